//! The methods that a `[[method]]` may name. A new one is a [`Method`] and a place in [`METHODS`].

pub mod assumed;
pub mod effect;
pub mod learning;
pub mod modularity;
pub mod spectral;
pub mod start;

mod active;
mod annealing;
mod bp;
mod by_degree;
mod cavity;
mod evidence;
mod links;
mod mcmc;
mod mean_field;
mod pseudo_likelihood;
mod size;
mod svi;
mod topics;

pub use bp::has_sparse_equations;
pub use evidence::{Answer, Evidence};
pub use size::{Graphs, Size};

use bp_core::{BlockModel, Generator};

use crate::key::{Key, Parameters};
use crate::record::Record;
use crate::words::listed;
use evidence::{overlapping, partition};

pub static METHODS: &[&Method] = &[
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
    &by_degree::BY_DEGREE,
];

pub struct Method {
    pub name: &'static str,
    /// Its name in a legend.
    pub title: &'static str,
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
    /// Return groups even from noise. It knows no sizes, and sees groups only in how the edges run.
    SplitNoise,
}

pub enum Run {
    OnGraph(fn(&Evidence, &Parameters, &mut Generator) -> Answer),
    /// At n = ∞, from the model and `alpha`.
    InTheLimit(fn(&BlockModel, f64, &Parameters, &mut Generator) -> Record),
}

/// The option at fault, and what is wrong with it.
pub type Refusal = (&'static Key, String);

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
    pub fn check(&self, graphs: Graphs) -> Result<(), String> {
        let why = match () {
            () if self.can(Ability::Read) && !graphs.has_text => {
                "needs documents: `words` on a drawn graph, or `text` on a file"
            }
            () if self.can(Ability::OnlyRateLinks) && !graphs.has_mistakes => {
                "finds no groups, and needs links to rate: `missing` or `false_links`"
            }
            () if graphs.is_dynamic && !self.can(Ability::FollowTime) => {
                let able = METHODS.iter().filter(|method| method.can(Ability::FollowTime));
                let names = Vec::from_iter(able.map(|method| format!("\"{}\"", method.name)));
                &format!("is for static graphs. Only {} follow snapshots", listed(&names))
            }
            () if self.knows_model && !graphs.is_plain() && !self.can(Ability::UseAnyModel) => {
                "is for undirected block models with no `tail`, signs or weights"
            }
            () => return Ok(()),
        };
        Err(why.into())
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
