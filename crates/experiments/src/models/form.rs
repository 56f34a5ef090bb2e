//! One way to specify a model: its keys, and the ensemble that they describe.

use bp_core::links::Errors;
use bp_core::theory::{self, Root};
use bp_core::{Ensemble, ModelError};

use super::Features;
use crate::keys::{ALPHA, GROUPS, Key, NODES, OF_ERRORS, OF_FILES, PATH, Parameters};

pub type Built = Result<Box<dyn Ensemble>, ModelError>;

/// The keys that a `[graph]` of one model may have, beside `alpha`.
pub struct Schema {
    pub model: &'static str,
    /// Those that describe it. The last is blamed when they describe no graph.
    pub keys: &'static [&'static Key],
    /// Those that may be left out, in sets.
    pub optional: &'static [&'static [&'static Key]],
}

/// A user's network. Nothing is known of it but the number of groups to look for.
pub static FILE: Schema =
    Schema { model: "file", keys: &[&GROUPS, &PATH], optional: &[&OF_FILES, &OF_ERRORS] };

pub struct Form {
    pub schema: Schema,
    /// The ensemble at a point, before any links are lost or made up.
    pub build: fn(&Parameters) -> Built,
    /// What to do when the keys give an edge a negative probability.
    pub remedy: &'static str,
    /// Those that its parameters do not show.
    pub features: Features,
    /// Tells its jobs from those of other samplers of the same parameters. A released one never changes.
    pub sampler: &'static str,
    /// Whether figures name the model, which its keys alone would not describe.
    pub is_named_in_figures: bool,
    /// Its threshold on sparse graphs of so many groups, if that is not written c λ² = 1.
    pub formula: Option<fn(usize) -> String>,
}

impl Schema {
    pub fn takes(&self, key: &Key) -> bool {
        key == &ALPHA || self.optional.iter().chain([&self.keys]).any(|set| set.contains(&key))
    }
}

impl Form {
    /// The ensemble of the graphs that methods meet at one point, after any errors in their links.
    pub fn observed(&self, point: &Parameters) -> Built {
        let intact = (self.build)(point)?;
        match link_errors(point) {
            Some(errors) => Ok(Box::new(errors.on_model(intact.parameters().clone())?)),
            None => Ok(intact),
        }
    }

    /// The predicted thresholds as `axis` varies from `point`, within `range` and far to either side.
    /// A point with no `nodes` is infinite.
    pub fn thresholds(&self, point: &Parameters, axis: &Key, range: [f64; 2]) -> Vec<Root> {
        let snr = |x: f64| {
            let ensemble = self.observed(&point.with(axis, x)).ok()?;
            let Some(n) = point.given(&NODES) else { return theory::kesten_stigum(&*ensemble) };
            ensemble.parameters().group_counts(n as usize).ok()?;
            theory::kesten_stigum_on(&*ensemble, n)
        };
        theory::roots(snr, range)
    }
}

/// What is wrong with the links at a point, if it says that anything is.
pub fn link_errors(point: &Parameters) -> Option<Errors> {
    let [missing, spurious] = OF_ERRORS.map(|key| point.given(key));
    missing
        .or(spurious)
        .map(|_| Errors { missing: missing.unwrap_or(0.0), spurious: spurious.unwrap_or(0.0) })
}
