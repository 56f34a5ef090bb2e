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
mod documents;
mod edge_list;
mod error;
mod formats;
mod guard;
mod join;
mod labels;
mod ledger;
mod marks;
mod names;
mod network;
mod source;
mod spelling;
mod syntax;
mod table;
mod text;
mod time;
mod weight;
mod write;

use std::path::Path;

pub use documents::{Documents, documents};
pub use error::Error;
pub use guard::{guard, unguard};
pub use labels::{Labelling, labels};
pub use ledger::total;
pub use network::{Attribute, Direction, Event, Network, Tally};
pub use syntax::{Mention, Syntax};
pub use time::{Clock, Time};
pub use weight::Weights;
pub use write::{Column, Values, write_graphml};

/// What the user says about a file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The columns of an edge list that hold the two ends: header names in any case, or numbers
    /// from 1.
    pub columns: Option<[String; 2]>,
    /// What becomes of the edges' weights and signs.
    pub weights: Weights,
    /// The column that holds them, named like those of the ends, or an edge attribute's name.
    pub weight_column: Option<String>,
    /// Where the edges' times are, if they are to be read.
    pub time: Option<Time>,
    /// How errors and remarks write the options that they suggest.
    pub syntax: Syntax,
}

/// Reads a network, gzipped or not. The contents tell the format.
pub fn read(path: &Path, options: &Options) -> Result<Network, Error> {
    text::parse(path, |text| formats::read(text, options))
}
