//! What `detect` is given: a network, and perhaps documents, or labels to hold fixed or to score against.

use std::path::Path;

use bp_core::detect::Request;
use bp_core::topics::Corpus;
use bp_core::{Confusion, Group, MAX_GROUPS, Revealed};
use graph_io::Labelling;

use crate::error::{BadInput, Origin};
use crate::network::{self, Loaded, Reading, only};
use crate::pictures::Place;
use crate::words::{aside, count, grouped};

pub struct Inputs {
    pub loaded: Loaded,
    pub truth: Option<Labelling>,
    pub known: Option<Labelling>,
    /// The documents, and their words.
    pub text: Option<(Corpus, Vec<String>)>,
}

/// The attribute or file that holds each.
pub struct Sources<'a> {
    pub truth: Option<&'a str>,
    pub known: Option<&'a str>,
    pub text: Option<&'a str>,
}

impl Inputs {
    pub fn read(
        path: &Path,
        reading: &Reading,
        Sources { truth, known, text }: Sources,
    ) -> Result<Self, BadInput> {
        let network = reading.read(path)?;
        let join = |source: Option<&str>| {
            source.map(|source| graph_io::labels(source, &network)).transpose()
        };
        let (truth, known) = (join(truth)?, join(known)?);
        let documents = text.map(|source| graph_io::documents(source, &network)).transpose()?;
        let (mut loaded, kept) = reading.load(path, network)?;
        let text = documents.map(|documents| {
            let (corpus, vocabulary, said) = network::corpus(documents, &kept);
            loaded.account.push(said);
            (corpus, vocabulary)
        });
        let [truth, known] = [("--truth", truth), ("--known", known)].map(|(flag, labelling)| {
            let labelling = labelling?;
            let labelling = Labelling { of_node: only(labelling.of_node, &kept), ..labelling };
            loaded.account.push(coverage(flag, &labelling));
            Some(labelling)
        });
        Ok(Self { loaded, truth, known, text })
    }

    /// The names of the known groups.
    pub fn classes(&self) -> &[String] {
        self.known.as_ref().map_or(&[], |known| &known.classes)
    }

    /// Refuses numbers of groups that cannot be.
    pub fn check(&self, request: &Request) -> Result<(), BadInput> {
        let (classes, nodes) = (self.classes().len(), self.loaded.graph.nodes());
        let (flag, why) = match request.groups {
            _ if classes > MAX_GROUPS => {
                ("--known", format!("it names {classes} groups, and the limit is {MAX_GROUPS}"))
            }
            Some(groups) if groups < classes => {
                ("--groups", format!("--known names {classes} groups. Ask for at least as many"))
            }
            Some(groups) if groups > nodes => (
                "--groups",
                format!("the network has {}. Ask for fewer groups", count(nodes, "node")),
            ),
            _ => return Ok(()),
        };
        Err(Origin::new(flag).error(why))
    }

    /// The known labels, which hold in every snapshot.
    pub fn revealed(&self) -> Revealed {
        let all = self.loaded.subject().nodes();
        let nodes =
            self.known.iter().flat_map(|known| known.of_node.iter().cycle().take(all).enumerate());
        Revealed::new(nodes.filter_map(|(node, class)| Some((node, (*class)? as Group))))
    }

    /// The true class and the group of each node that is scored: each that has both, and was not known.
    pub fn scored(&self, placing: &[Place]) -> impl Iterator<Item = (usize, usize)> {
        placing.iter().enumerate().filter_map(|(node, place)| {
            let is_hidden = self.known.as_ref().is_none_or(|known| known.of_node[node].is_none());
            let class = self.truth.as_ref()?.of_node[node].filter(|_| is_hidden)?;
            Some((class as usize, place.as_ref()?.0.into()))
        })
    }

    /// Compares `groups` groups with the truth, if there is one.
    pub fn compare(&self, placing: &[Place], groups: usize) -> Option<Confusion> {
        Some(Confusion::of_pairs(
            [self.truth.as_ref()?.classes.len(), groups],
            self.scored(placing),
        ))
    }
}

fn coverage(flag: &str, labelling: &Labelling) -> String {
    let labelled = grouped(labelling.of_node.iter().flatten().count());
    let (nodes, classes) =
        (count(labelling.of_node.len(), "node"), count(labelling.classes.len(), "class|classes"));
    let strangers = (labelling.strangers > 0).then(|| {
        format!("ignored {} naming no node of the network", count(labelling.strangers, "row"))
    });
    format!(
        "{flag} puts {labelled} of {nodes} in {classes}{}.",
        aside(strangers.iter().chain(&labelling.remarks))
    )
}
