//! The cavity method: BP on an infinite graph, by population dynamics.
//!
//! There the messages that reach a node are independent, so BP becomes an iteration of their
//! distribution, which a population of samples stands for. With the true parameters the marginals
//! are the posterior's, and so say themselves how often they are right:
//!
//! ```text
//! accuracy = ⟨max_a ψ_a⟩
//! ```

mod modes;
mod population;
mod settling;
mod strata;

use rand::Rng;

use crate::{BlockModel, theory};
use modes::Modes;
use population::Population;

/// The uninformed start has this confidence, times the smallest n_a. A stronger bias would carry
/// it over the barrier of a hard phase.
const WEAK: f64 = 2e-3;

/// How the population is iterated.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many messages stand for the distribution.
    pub population: usize,
    /// It has converged when its later sweeps agree to this fraction, and show no slow drift.
    pub tolerance: f64,
    /// The most times that the whole population is replaced.
    pub max_sweeps: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { population: 20_000, tolerance: 0.05, max_sweeps: 1500 }
    }
}

/// Averages over the nodes of an infinite graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    /// The fraction of the unrevealed nodes that are labelled correctly.
    pub accuracy: f64,
    /// The same if every group weighs alike, and each node takes its greatest ψ_a / n_a.
    pub balanced_accuracy: f64,
    /// ⟨Σ_a ψ_a²⟩ − Σ_a n_a², over all the nodes.
    pub confidence: f64,
    /// The Bethe free energy per node.
    pub free_energy: f64,
    /// ⟨Σ_a (ψ_a − n_a)² / n_a⟩ over the unrevealed nodes, in which a small group counts fully.
    spread: f64,
}

/// Where the population ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The fixed point, or else the average of the last sweeps.
    pub state: State,
    /// Whether it had settled.
    pub converged: bool,
    /// The state after each sweep.
    pub history: Vec<State>,
}

/// The fixed point that BP reaches at n = ∞ with a fraction `alpha` of the labels revealed.
/// A fraction `informed` of the messages begin at the truth: 0 is the uninformed start, and 1 the
/// planted one.
///
/// # Panics
/// If the model has directions, a tail, marks or snapshots.
pub fn solve(
    model: &BlockModel,
    alpha: f64,
    informed: f64,
    options: &Options,
    rng: &mut impl Rng,
) -> Outcome {
    assert!(model.is_plain(), "the cavity equations are those of the plain block model");
    let weak = WEAK * model.sizes().iter().copied().fold(1.0, f64::min);
    let mut population = Population::new(model, alpha, options.population, informed, weak.sqrt());
    let has_one_mode = model.groups() == 2 || model.has_alike_groups();
    let (mut history, mut modes, mut since) = (Vec::<State>::new(), Vec::new(), 0);
    loop {
        history.push(population.sweep(rng));
        // The weak start puts a spread of `weak` in every direction, and all have died away.
        if let [.., before, now] = history[..]
            && alpha == 0.0
            && now.spread <= before.spread.min(weak / 5.0)
        {
            return Outcome { state: State::uniform(model), converged: true, history };
        }
        if !has_one_mode && (history.len() - since).is_multiple_of(modes::INTERVAL) {
            modes.push(Modes::of(population.messages(), model.sizes()));
        }
        let mut converged = settling::has_settled(&history[since..], options.tolerance);
        if let (true, Some(now)) = (converged, modes.last()) {
            // Two single measurements differ by about twice as much as the window's means do.
            converged = !now.is_growing(&modes[modes.len() / 2 - 1], 2.0 * options.tolerance);
            if converged && since == 0 && now.is_any_lost() {
                population.lean(weak.sqrt());
                (converged, since, modes) = (false, history.len(), Vec::new());
            }
        }
        if converged || history.len() >= options.max_sweeps {
            return Outcome { state: State::mean(settling::window(&history)), converged, history };
        }
    }
}

/// About the most bytes that [`solve`] uses.
pub fn memory(population: f64, groups: usize) -> f64 {
    population * (24 + 20 * groups) as f64
}

impl State {
    /// Every marginal is the prior.
    fn uniform(model: &BlockModel) -> Self {
        Self {
            accuracy: model.largest_size(),
            balanced_accuracy: 1.0 / model.groups() as f64,
            confidence: 0.0,
            free_energy: theory::uniform_free_energy(model, model.degree()),
            spread: 0.0,
        }
    }

    fn mean(states: &[Self]) -> Self {
        let mean = |of: fn(&Self) -> f64| states.iter().map(of).sum::<f64>() / states.len() as f64;
        Self {
            accuracy: mean(|state| state.accuracy),
            balanced_accuracy: mean(|state| state.balanced_accuracy),
            confidence: mean(|state| state.confidence),
            free_energy: mean(|state| state.free_energy),
            spread: mean(|state| state.spread),
        }
    }
}
