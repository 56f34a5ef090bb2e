//! The methods that a `[[method]]` may name. A new one is a [`Method`] and a place in [`METHODS`].

pub mod assumed;
pub mod learning;
pub mod modularity;
pub mod spectral;
pub mod start;

mod active;
mod annealing;
mod bp;
mod cavity;
mod links;
mod mcmc;
mod mean_field;
mod pseudo_likelihood;
mod size;
mod svi;
mod topics;

pub use size::{Graphs, Size};

use bp_core::bp::Watcher;
use bp_core::links::{Rates, Rating};
use bp_core::topics::Corpus;
use bp_core::{BlockModel, Generator, Graph, Labels, Marginals, Revealed};

use crate::key::{Key, Parameters};
use crate::oracle::Oracle;
use crate::record::Record;
use crate::table::{MEMBERSHIPS, PARTITIONS};

pub static METHODS: [&Method; 19] = [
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
    &pseudo_likelihood::PSEUDO_LIKELIHOOD,
    &topics::LINK_EM,
    &svi::SVI,
    &topics::TEXT_LINK_EM,
    &active::ACTIVE,
    &links::COMMON_NEIGHBOURS,
    &links::DEGREE_PRODUCT,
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
    pub abilities: &'static [Ability],
    /// Whether, with these options, it solves the true posterior's BP equations. Then its
    /// confidence says how much it has found, and its transitions are those between the phases.
    pub is_optimal: fn(&Parameters) -> bool,
    pub run: Run,
    /// Roughly the seconds and the bytes that it needs, or why it cannot do the job.
    pub needs: fn(Size, &Parameters) -> Result<Needs, Refusal>,
}

/// What only some methods can do.
#[derive(Clone, Copy, PartialEq)]
pub enum Ability {
    /// Use a model with directions, marks or any degrees.
    UseAnyModel,
    FollowTime,
    RateLinks,
    /// Rate links, which it needs to be asked to, and find no groups.
    OnlyRateLinks,
    /// Use the nodes' documents, which it needs.
    Read,
    /// Ask for labels, one at a time.
    Ask,
}

pub enum Run {
    OnGraph(fn(&Evidence, &Parameters, &mut Generator) -> Answer),
    /// At n = ∞, from the model and `alpha`.
    InTheLimit(fn(&BlockModel, f64, &Parameters, &mut Generator) -> Record),
}

type Judge<'a> = &'a dyn Fn(&dyn Rating);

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
    /// Likewise scores a rating of the links, if some are missing or false.
    pub judge: Option<Judge<'a>>,
    pub corpus: Option<&'a Corpus>,
    pub oracle: Option<&'a Oracle<'a>>,
}

pub struct Answer {
    /// `None` if it found no structure.
    pub labels: Option<Labels>,
    pub record: Record,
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

    pub fn can(&self, ability: Ability) -> bool {
        self.abilities.contains(&ability)
    }

    /// Says what it is for, if that is not such graphs.
    pub fn check(&self, graphs: Graphs) -> Result<(), &'static str> {
        match () {
            () if self.can(Ability::Read) && !graphs.has_text => {
                Err("needs documents: `words` on a drawn graph, or `text` on a file")
            }
            () if self.can(Ability::OnlyRateLinks) && !graphs.has_mistakes => {
                Err("finds no groups, and needs links to rate: `missing` or `false_links`")
            }
            () if graphs.is_dynamic && !self.can(Ability::FollowTime) => {
                Err("is for static graphs. Only \"bp\" and \"non-backtracking\" follow snapshots")
            }
            () if self.knows_model && !graphs.is_plain() && !self.can(Ability::UseAnyModel) => {
                Err("is for undirected block models with no `tail`, signs or weights")
            }
            () => Ok(()),
        }
    }

    /// Whether it is told a model's parameters. No spectral method can follow time without them.
    pub fn is_told_parameters(&self, options: &Parameters, graphs: Graphs) -> bool {
        (self.knows_model || graphs.is_dynamic) && !options.is_on(&learning::LEARN)
    }

    /// What it knows beside the graph, for the `granted` column.
    pub fn grants(&self, options: &Parameters, graphs: Graphs) -> String {
        let is_assuming = assumed::is_any_in(options);
        let grants = [
            ("groups", true),
            ("parameters", self.is_told_parameters(options, graphs) && !is_assuming),
            ("assumed", is_assuming),
            ("revealed", self.knows_model),
            ("planted", start::informed(options) > 0.0),
            ("answers", self.can(Ability::Ask)),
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

    /// Hands in the rates that BP's `marginals` under this `model` imply, if they are wanted.
    fn rate_links(&self, marginals: &Marginals, model: &BlockModel, options: &Parameters) {
        if let Some(judge) = self.judge {
            judge(&Rates::new(
                self.graph,
                marginals,
                model.affinity(),
                self.is_degree_corrected(options),
            ));
        }
    }

    /// The answer that `marginals` give, with what they say of themselves.
    fn answer(&self, marginals: &Marginals, record: Record, rng: &mut Generator) -> Answer {
        let record = record
            .with("confidence", marginals.confidence(self.model().sizes()))
            .with("predicted_accuracy", marginals.predicted_accuracy(self.revealed));
        Answer { labels: Some(marginals.labels(rng)), record }
    }
}

/// The answer of a method whose nodes have `shares` in several groups, with the tables that `options` ask for.
fn overlapping(shares: &Marginals, labels: Labels, options: &Parameters, record: Record) -> Answer {
    const LEAST_SHARE: f32 = 0.01;
    let memberships = || {
        (0u32..).zip(shares.rows()).flat_map(|(node, shares)| {
            let held = (0u32..).zip(shares).filter(|(_, share)| **share >= LEAST_SHARE);
            held.map(move |(a, &share)| [node.into(), f64::NAN, a.into(), share.into()])
        })
    };
    let record = record
        .with_table(PARTITIONS.if_asked(options, || partition(1.0, shares, &labels)))
        .with_table(MEMBERSHIPS.if_asked(options, memberships));
    Answer { labels: Some(labels), record }
}

/// The rows of [`PARTITIONS`] for one partition. The job fills in the true group.
fn partition(rank: f64, marginals: &Marginals, labels: &Labels) -> impl Iterator<Item = [f64; 5]> {
    let nodes = (0u32..).zip(marginals.rows().zip(labels.as_slice()));
    nodes.map(move |(node, (psi, &a))| {
        [rank, node.into(), f64::NAN, a.into(), psi[usize::from(a)].into()]
    })
}
