//! The methods that a `[[method]]` may name. A new one is a [`Method`] and a place in [`METHODS`].

mod bp;
mod spectral;

use bp_core::{BlockModel, Generator, Graph, Labels, Revealed};

use crate::key::{Key, Parameters};
use crate::record::Record;

pub static METHODS: [&Method; 4] =
    [&bp::BP, &spectral::NON_BACKTRACKING, &spectral::BETHE_HESSIAN, &spectral::ADJACENCY];

pub struct Method {
    pub name: &'static str,
    /// Its name in a legend.
    pub title: &'static str,
    /// Raised by hand whenever the same job would give another result.
    pub revision: u32,
    pub options: &'static [&'static Key],
    /// What it records, beside the columns that every run has.
    pub columns: &'static [&'static str],
    /// What it may know, with these options.
    pub grants: fn(&Parameters) -> Grants,
    pub run: fn(&Evidence, &Parameters, &mut Generator) -> Answer,
    /// How much a run found: 0 for nothing, 1 for everything, and linear near a threshold.
    pub order: fn(&Record, &BlockModel) -> Option<f64>,
    /// Roughly the seconds and the bytes that it needs.
    pub needs: fn(Size) -> Needs,
}

/// What a method may know beside the graph and the number of groups.
#[derive(Clone, Copy, Default)]
pub struct Grants {
    /// The true n_a and c_ab.
    pub parameters: bool,
    /// The labels that `alpha` reveals.
    pub revealed: bool,
    /// All the true labels, to start from.
    pub planted: bool,
}

/// All that a method is shown. What it was not granted is `None`.
pub struct Evidence<'a> {
    pub graph: &'a Graph,
    pub groups: usize,
    pub parameters: Option<&'a BlockModel>,
    pub revealed: Option<&'a Revealed>,
    pub planted: Option<&'a Labels>,
}

pub struct Answer {
    /// `None` if it found no structure.
    pub labels: Option<Labels>,
    pub record: Record,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub nodes: f64,
    pub edges: f64,
    pub groups: usize,
}

#[derive(Clone, Copy)]
pub struct Needs {
    pub seconds: f64,
    pub bytes: f64,
}

impl Grants {
    /// For the `granted` column.
    pub fn describe(self) -> String {
        let grants = [
            ("groups", true),
            ("parameters", self.parameters),
            ("revealed", self.revealed),
            ("planted", self.planted),
        ];
        grants.iter().filter(|grant| grant.1).map(|grant| grant.0).collect::<Vec<_>>().join("+")
    }
}
