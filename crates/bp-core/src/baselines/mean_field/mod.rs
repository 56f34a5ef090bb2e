//! Naive mean field: the product of marginals that is nearest to the exact posterior.
//!
//! ```text
//! f     = (1/n) [ −⟨log W⟩ + Σ_i Σ_a ψ^i_a log ψ^i_a ]  ≥  −(1/n) log Z
//! ψ^i_a ∝ n_a exp( Σ_{k ∈ ∂i} Σ_b ψ^k_b log c_ab + Σ_{k ∉ ∂i, k ≠ i} Σ_b ψ^k_b log(1 − c_ab/n) )
//! ```
//!
//! W is the weight of a labelling, and Z the sum of all weights. The update minimises f over one
//! node's marginal, so f never rises.
//!
//! Unlike BP, mean field hears each node's own echo from its neighbours, and at the true couplings
//! it freezes around whatever noise it starts from. So it starts from a warm-up, in which the
//! structure of the model is raised from nothing and the strongest pattern grows first.

mod product;

use rand::{Rng, RngExt};

use crate::baselines::moves::{Moves, SETTLING};
use crate::baselines::posterior::{self, Posterior};
use crate::graph::AdjacencyList;
use crate::{BlockModel, Graph, Labels, Marginals, Revealed, spectral};
use product::{Movement, Product};

/// The sweeps over which the structure is raised. Mean field freezes into whatever forms first, so the ramp
/// must be slow.
const RAMP: usize = 1000;

/// The most moves of whole groups that are tried. Each takes 20 sweeps, so together they cost less than the
/// ramp.
const TRIALS: usize = 32;

/// The width of the random field in the warm-up. Without it the marginals would settle on the
/// uniform point while that is stable, and have nothing left to grow from.
const NOISE: f64 = 0.1;

/// While the marginals still leave the prior, a change must be this small beside the distance gone.
const RELATIVE: f64 = 1e-3;

/// How mean field iterates.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// It has converged when the marginals move by less than this in a sweep, on average.
    pub tolerance: f64,
    /// The most sweeps of descent.
    pub max_sweeps: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { tolerance: 1e-6, max_sweeps: 1000 }
    }
}

/// Where the descent ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The last marginals, whether or not they had converged.
    pub marginals: Marginals,
    /// Their variational free energy per node, in the convention of BP's, and never below the exact
    /// one. It is infinite if they allow labels that a zero of c_ab or of 1 − c_ab/n rules out.
    pub free_energy: f64,
    /// Whether they had converged.
    pub converged: bool,
    /// The sweeps of descent.
    pub sweeps: usize,
    /// Those, and the sweeps of the warm-up.
    pub sweeps_total: usize,
}

/// Runs mean field on `graph`, from the `planted` labels if they are given.
///
/// # Panics
/// If `planted` is of another graph, or a planted or revealed group is not in the model.
pub fn infer(
    graph: &Graph,
    model: &BlockModel,
    revealed: &Revealed,
    planted: Option<&Labels>,
    options: &Options,
    rng: &mut impl Rng,
) -> Outcome {
    let n = graph.nodes();
    let start = planted.cloned().unwrap_or_else(|| Labels::random(n, model.sizes(), rng));
    let adjacency = AdjacencyList::new(graph);
    let mut state = Product::new(&adjacency, model, revealed, &start);
    let warming =
        if planted.is_none() { warm_up(&mut state, graph, model, revealed, rng) } else { 0 };

    let posterior = Posterior::new(model, n);
    let (mut sweeps, mut converged, mut last_spread) = (0, false, 0.0);
    while !converged && sweeps < options.max_sweeps {
        let Movement { change, spread } = state.sweep(&posterior, || 0.0);
        let is_growing = spread > last_spread && change > RELATIVE * spread;
        converged = change < options.tolerance && !is_growing;
        (sweeps, last_spread) = (sweeps + 1, spread);
    }

    let energy = posterior::energy(model, n, |terms| state.mean_log_weight(terms));
    let free_energy = energy - state.entropy() / n.max(1) as f64;
    Outcome {
        marginals: state.marginals(),
        free_energy,
        converged,
        sweeps,
        sweeps_total: warming + sweeps,
    }
}

/// Returns the number of sweeps made.
fn warm_up(
    state: &mut Product,
    graph: &Graph,
    model: &BlockModel,
    revealed: &Revealed,
    rng: &mut impl Rng,
) -> usize {
    let n = graph.nodes();
    for step in 0..RAMP {
        let weakened = Posterior::weakened(model, n, step as f64 / RAMP as f64);
        state.sweep(&weakened, || NOISE * rng.random::<f64>());
    }
    let posterior = Posterior::new(model, n);
    let moves = Moves::new(graph, model, revealed, rng);
    let trials = moves.improve(state, TRIALS, |state, next, settling| {
        state.make(next);
        for _ in 0..settling {
            state.sweep(&posterior, || 0.0);
        }
        state.mean_log_weight(&posterior) + state.entropy()
    });
    RAMP + trials * SETTLING
}

/// About the most bytes that [`infer`] uses, beside the graph.
pub fn memory(nodes: f64, edges: f64, groups: usize) -> f64 {
    AdjacencyList::memory(nodes, edges)
        + spectral::memory(nodes, edges, groups)
        + nodes * (2 + 16 * groups) as f64
}
