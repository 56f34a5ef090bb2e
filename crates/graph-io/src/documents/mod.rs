//! The words of the nodes' documents, from an attribute or from a file.

mod bags;
mod file;
mod header;
mod key;
mod shape;
mod tokenise;

use std::path::Path;

use bags::Bags;

use crate::error::Error;
use crate::join::Source;
use crate::network::Network;
use crate::stream;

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
    match Source::of(source, network)? {
        Source::File(file, column) => {
            stream::parse(Path::new(file), |text| file::read(text, file, column, network))
        }
        Source::Attribute(attribute) => {
            let mut bags = Bags::new(network);
            let mut texts = attribute.values.iter().enumerate();
            let read = texts.try_for_each(|(node, text)| {
                bags.add_text(node, text.as_deref().unwrap_or_default())
            });
            read.and_then(|()| bags.finish(Vec::new())).map_err(|error| error.in_file(source))
        }
    }
}
