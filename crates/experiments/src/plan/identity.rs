//! Naming a job by its content, and drawing its random numbers from that name.
//!
//! `naming.rs` chooses what goes in. Names, labels, the order of lists and the way that a model is
//! written do not, so editing those repeats no work.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use bp_core::model::Degrees;
use bp_core::{Affinity, BlockModel, Dynamics, Ensemble, Generator};
use rand::SeedableRng;
use sha2::{Digest, Sha256};

use crate::input::Dataset;
use crate::keys::Parameters;
use crate::models::{Features, Form};

/// The first half of a SHA-256 hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity(u128);

impl Identity {
    /// Of the graphs drawn at one point. All methods, and all values of `alpha`, meet the same ones.
    pub fn of_ensemble(
        seed: u64,
        nodes: Option<f64>,
        form: &Form,
        ensemble: &dyn Ensemble,
    ) -> Self {
        // With no groups to find, the theory does not depend on the law of the degrees.
        let sampler = match ensemble.degrees() {
            Degrees::Infinite => " degree=inf",
            _ if nodes.is_none() && form.features.contains(Features::NO_GROUPS) => "",
            _ => form.sampler,
        };
        let (nodes, model) =
            (nodes.unwrap_or(f64::INFINITY), Self::describe(ensemble.parameters()));
        Self::hash(&format!("seed={seed} nodes={nodes} {model}{sampler}"))
    }

    /// Of a network from a file, which is named by what it holds and by the `groups` that are sought.
    pub fn of_dataset(seed: u64, Dataset { graph, digest, .. }: &Dataset, groups: usize) -> Self {
        // Released journals have equal sizes and two rates of zero in this name.
        let numbers = digits(std::iter::repeat_n(1.0 / groups as f64, groups).chain([0.0; 2]));
        let (nodes, directed) = (graph.nodes(), if graph.is_directed() { " directed" } else { "" });
        Self::hash(&format!(
            "seed={seed} nodes={nodes} groups={groups}{numbers}{directed} {digest}"
        ))
    }

    /// Of this ensemble's graphs with the errors, text and metadata that are `added` to them, if any.
    pub fn with_observation_model(self, added: &Parameters) -> Self {
        let settings = added.0.iter().map(|(key, value)| format!(" {}={value}", key.name));
        match String::from_iter(settings).as_str() {
            "" => self,
            settings => Self::hash(&format!("{self}{settings}")),
        }
    }

    /// Of this ensemble's graphs when they are taken for those of another model.
    pub fn assuming(self, model: &BlockModel) -> Self {
        Self::hash(&format!("{self} assumed {}", Self::describe(model)))
    }

    /// The same text for every way of writing one model.
    pub fn describe(model: &BlockModel) -> String {
        let entries = |matrix: &Affinity| match matrix {
            Affinity::Potts { within, between } => vec![*within, *between],
            Affinity::General(rows) => rows.concat(),
        };
        let matrices = [model.affinity()].into_iter().chain(model.mark_laws()).flat_map(entries);
        let numbers = digits(model.sizes().iter().copied().chain(matrices));
        let mut text = format!("groups={}{numbers}", model.groups());
        if let Some(Dynamics { snapshots, persistence }) = model.dynamics() {
            text += &format!(" snapshots={snapshots} persistence={persistence}");
        }
        text += if model.is_directed() { " directed" } else { "" };
        text + &model.tail().map(|exponent| format!(" tail={exponent}")).unwrap_or_default()
    }

    /// Of what one method does with this ensemble's graphs.
    pub fn of_case(self, alpha: f64, method: &str, revision: usize, options: &Parameters) -> Self {
        let mut settings: Vec<String> =
            options.0.iter().map(|(key, value)| format!(" {}={value}", key.name)).collect();
        settings.sort();
        let settings = settings.concat();
        Self::hash(&format!("{self} alpha={alpha} {method} revision=1.{revision}{settings}"))
    }

    /// A generator of its own for one `part` of a job, such as its text.
    pub fn generator_of(self, part: &str, replicate: u32) -> Generator {
        Self::hash(&format!("{self} {part}")).generator(replicate)
    }

    pub fn generator(self, replicate: u32) -> Generator {
        Generator::from_seed(Self::hash(&format!("{self} replicate={replicate}")).0.to_le_bytes())
    }

    pub fn hash(text: &str) -> Self {
        Self(u128::from_be_bytes(
            *Sha256::digest(text).first_chunk().expect("a digest has 32 bytes"),
        ))
    }
}

/// Twelve digits hide the rounding by which two ways of writing one model differ.
fn digits(numbers: impl Iterator<Item = f64>) -> String {
    numbers.map(|number| format!(" {number:.11e}")).collect()
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl FromStr for Identity {
    type Err = ParseIntError;

    fn from_str(digits: &str) -> Result<Self, ParseIntError> {
        u128::from_str_radix(digits, 16).map(Self)
    }
}
