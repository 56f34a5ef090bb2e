//! Finds the node that a row of labels or of documents names.

mod key;
mod source;

use hashbrown::HashMap;

pub use key::{Key, inexact_remark};
pub use source::{NodeFile, read_source};

use crate::network::Network;
use crate::values::{normalised, unguard};

/// The nodes by one kind of name.
pub struct Index<'a> {
    /// The attribute that holds the names, unless they are the ids.
    pub attribute: Option<&'a str>,
    exact: HashMap<&'a str, Match>,
    /// The names that normalising changes.
    normalised: HashMap<String, Match>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Match {
    Node(usize),
    Several,
}

impl<'a> Index<'a> {
    /// By id, and then by the attributes in which programs keep a node's name.
    pub fn all(network: &'a Network) -> Vec<Self> {
        let ids = Self::new(None, network.names.iter().map(Some));
        let attributes = ["label", "name"].into_iter().filter_map(|name| network.attribute(name));
        let others =
            attributes.map(|a| Self::new(Some(&a.name), a.values.iter().map(Option::as_ref)));
        [ids].into_iter().chain(others).collect()
    }

    fn new(attribute: Option<&'a str>, names: impl Iterator<Item = Option<&'a String>>) -> Self {
        let (mut exact, mut changed) = (HashMap::new(), HashMap::new());
        let again = |found: &mut Match| *found = Match::Several;
        for (node, name) in names.enumerate().filter_map(|(node, name)| Some((node, name?))) {
            exact.entry(name.as_str()).and_modify(again).or_insert(Match::Node(node));
            if !name.bytes().all(|byte| byte.is_ascii_graphic()) && normalised(name) != *name {
                changed.entry(normalised(name)).and_modify(again).or_insert(Match::Node(node));
            }
        }
        Self { attribute, exact, normalised: changed }
    }

    pub fn exactly(&self, cell: &str) -> Option<Match> {
        self.exact.get(&*unguard(cell)).or_else(|| self.exact.get(cell)).copied()
    }

    /// Exactly, or else once both are normalised.
    pub fn find(&self, cell: &str) -> Option<Match> {
        self.exactly(cell).or_else(|| {
            let name = normalised(&unguard(cell));
            match (self.exact.get(name.as_str()), self.normalised.get(&name)) {
                (Some(_), Some(_)) => Some(Match::Several),
                (plain, spaced) => plain.or(spaced).copied(),
            }
        })
    }
}
