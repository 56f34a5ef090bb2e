//! The words of the nodes' documents, from an attribute or from a file.

mod bags;
mod file;
mod header;
mod key;
mod shape;
mod tokenise;

use bags::Bags;

use crate::error::{self, Error};
use crate::join::read_source;
use crate::network::{Attribute, Network};

/// How often each node uses each word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Documents {
    /// Distinct, and sorted as text. A table of counts may list a word that no node uses.
    pub vocabulary: Vec<String>,
    /// For each node, the places of its words in `vocabulary`, rising, and their counts, above 0.
    /// Empty if the node has no document.
    pub counts: Vec<Vec<(u32, u32)>>,
    /// A short phrase on each choice made in reading.
    pub remarks: Vec<String>,
}

/// The documents in `source`: a node attribute's name, a file, or `FILE:COLUMN`, as for labels.
/// A file holds texts, rows of node, word and count, or a matrix with a column for each word.
pub fn documents(source: &str, network: &Network) -> Result<Documents, Error> {
    read_source(source, network, from_attribute, file::read)
}

fn from_attribute(attribute: &Attribute, network: &Network) -> error::Result<Documents> {
    let mut bags = Bags::new(network);
    for (node, text) in attribute.values.iter().enumerate() {
        bags.add_text(node, text.as_deref().unwrap_or_default())?;
    }
    bags.finish(Vec::new())
}
