//! Networks in and out of files: edge lists, GML, GraphML, Pajek and Matrix Market.
//!
//! A file gives the right graph or an error that says what to do. Whatever had to be chosen on the
//! way is told in the remarks.
//!
//! ```no_run
//! let network = graph_io::read("polbooks.gml".as_ref(), &graph_io::Options::default())?;
//! let leaning = graph_io::labels("value", &network)?;
//! assert_eq!(leaning.of_node.len(), network.names.len());
//! # Ok::<(), graph_io::Error>(())
//! ```

pub mod limits;

mod attributes;
mod builder;
mod edge_list;
mod error;
mod formats;
mod guard;
mod labels;
mod names;
mod network;
mod spelling;
mod table;
mod text;
mod weight;
mod write;

use std::path::Path;

pub use error::Error;
pub use guard::{guard, unguard};
pub use labels::{Labelling, labels};
pub use network::{Attribute, Direction, Network, Tally};
pub use write::{Column, Values, write_graphml};

/// What the user says about a file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The columns of an edge list that hold the two ends: header names in any case, or numbers
    /// from 1.
    pub columns: Option<[String; 2]>,
    /// Whether an edge of negative weight counts as an ordinary edge. If not, it is an error.
    pub ignore_signs: bool,
}

/// Reads a network, gzipped or not. The contents tell the format.
pub fn read(path: &Path, options: &Options) -> Result<Network, Error> {
    text::parse(path, |text| formats::read(text, options))
}
