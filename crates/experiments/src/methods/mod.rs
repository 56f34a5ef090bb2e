//! The methods that a `[[method]]` may name. A new one is a [`Method`] and a place in [`METHODS`].

pub mod assumed;
pub mod learning;
pub mod modularity;
pub mod spectral;
pub mod start;

mod annealing;
mod bp;
mod cavity;
mod mcmc;
mod mean_field;

use bp_core::bp::Watcher;
use bp_core::{BlockModel, Generator, Graph, Labels, Marginals, Revealed};

use crate::key::{Key, Parameters};
use crate::record::Record;

pub static METHODS: [&Method; 12] = [
    &bp::BP,
    &cavity::CAVITY,
    &spectral::NON_BACKTRACKING,
    &spectral::BETHE_HESSIAN,
    &spectral::ADJACENCY,
    &spectral::LAPLACIAN,
    &spectral::RANDOM_WALK,
    &spectral::MODULARITY_MATRIX,
    &modularity::MODULARITY_BP,
    &mcmc::MCMC,
    &annealing::ANNEALING,
    &mean_field::MEAN_FIELD,
];

pub struct Method {
    pub name: &'static str,
    /// Its name in a legend.
    pub title: &'static str,
    /// Raised by hand whenever the same job would give another result.
    pub revision: u32,
    /// In sets, since methods share some.
    pub options: &'static [&'static [&'static Key]],
    /// What it records, beside the scores of its labels.
    pub columns: &'static [&'static str],
    /// Whether it is told the model's parameters, and the labels that `alpha` reveals.
    pub knows_model: bool,
    /// Whether, with these options, it solves the true posterior's BP equations. Then its
    /// confidence says how much it has found, and its transitions are those between the phases.
    pub is_optimal: fn(&Parameters) -> bool,
    pub run: Run,
    /// Roughly the seconds and the bytes that it needs, or why it cannot do the job.
    pub needs: fn(Size, &Parameters) -> Result<Needs, Refusal>,
}

pub enum Run {
    OnGraph(fn(&Evidence, &Parameters, &mut Generator) -> Answer),
    /// At n = ∞, from the model and `alpha`.
    InTheLimit(fn(&BlockModel, f64, &Parameters, &mut Generator) -> Record),
}

/// The option at fault, and what is wrong with it.
pub type Refusal = (&'static Key, String);

/// All that a method is shown. What it was not granted is `None`, or empty.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub graph: &'a Graph,
    pub groups: usize,
    /// Whether the degrees are free of the groups, as with a tail or in a file.
    pub has_any_degrees: bool,
    /// The true ones, or those that it is to assume.
    pub parameters: Option<&'a BlockModel>,
    pub revealed: &'a Revealed,
    /// All the true labels, to start from.
    pub planted: Option<&'a Labels>,
    /// Scores each sweep for the trace, and tells the method nothing.
    pub watcher: Option<Watcher<'a>>,
}

pub struct Answer {
    /// `None` if it found no structure.
    pub labels: Option<Labels>,
    pub record: Record,
}

/// In the limit, that of one node's share of a graph.
#[derive(Clone, Copy)]
pub struct Size {
    pub nodes: f64,
    pub edges: f64,
    pub groups: usize,
    pub graphs: Graphs,
}

/// How graphs depart from the plain block model.
#[derive(Clone, Copy)]
pub struct Graphs {
    pub is_directed: bool,
    pub has_tail: bool,
    pub is_file: bool,
}

#[derive(Clone, Copy)]
pub struct Needs {
    pub seconds: f64,
    pub bytes: f64,
}

impl Method {
    pub fn options(&self) -> impl Iterator<Item = &'static Key> {
        self.options.iter().copied().flatten().copied()
    }

    pub fn is_theory(&self) -> bool {
        matches!(self.run, Run::InTheLimit(_))
    }

    /// Of the methods that use a model, only BP has any but the plain one.
    pub fn takes(&self, graphs: Graphs) -> bool {
        graphs.is_plain() || !self.knows_model || std::ptr::eq(self, &bp::BP)
    }

    /// What it knows beside the graph, for the `granted` column.
    pub fn grants(&self, options: &Parameters) -> String {
        let is_assuming = assumed::is_any_in(options);
        let grants = [
            ("groups", true),
            ("parameters", self.knows_model && !is_assuming && !options.is_on(&learning::LEARN)),
            ("assumed", is_assuming),
            ("revealed", self.knows_model),
            ("planted", start::informed(options) > 0.0),
        ];
        grants.iter().filter(|grant| grant.1).map(|grant| grant.0).collect::<Vec<_>>().join("+")
    }
}

impl<'a> Evidence<'a> {
    fn model(&self) -> &'a BlockModel {
        self.parameters.expect("the method knows the model")
    }

    fn is_degree_corrected(&self, options: &Parameters) -> bool {
        options.switch(&bp::DEGREE_CORRECTED).unwrap_or(self.has_any_degrees)
    }

    /// The answer that `marginals` give, with what they say of themselves.
    fn answer(&self, marginals: &Marginals, record: Record, rng: &mut Generator) -> Answer {
        let record = record
            .with("confidence", marginals.confidence(self.model().sizes()))
            .with("predicted_accuracy", marginals.predicted_accuracy(self.revealed));
        Answer { labels: Some(marginals.labels(rng)), record }
    }
}

/// The rows of [`crate::table::PARTITIONS`] for one partition. The job fills in the true group.
fn partition(rank: f64, marginals: &Marginals, labels: &Labels) -> impl Iterator<Item = [f64; 5]> {
    let nodes = (0u32..).zip(marginals.rows().zip(labels.as_slice()));
    nodes.map(move |(node, (psi, &a))| {
        [rank, node.into(), f64::NAN, a.into(), psi[usize::from(a)].into()]
    })
}

impl Graphs {
    pub fn is_plain(self) -> bool {
        !(self.is_directed || self.has_tail || self.is_file)
    }
}

impl Size {
    /// What one pass over the graph works on: each group of each arc and node.
    fn entries(self) -> f64 {
        (2.0 * self.edges + self.nodes) * self.groups as f64
    }
}
