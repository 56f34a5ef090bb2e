//! Belief propagation for the block model (Decelle, Krzakala, Moore and Zdeborová, 2011).
//!
//! ```text
//! h_a       = (1/n) Σ_k Σ_b c_ab ψ^k_b
//! ψ^{i→j}_a ∝ n_a exp(−h_a) Π_{k ∈ ∂i∖j} Σ_b c_ab ψ^{k→i}_b
//! ψ^i_a     ∝ n_a exp(−h_a) Π_{k ∈ ∂i}   Σ_b c_ab ψ^{k→i}_b
//! ```
//!
//! Those are the equations of a sparse graph. By default BP also keeps the terms of order c/n, which
//! small and dense graphs need: see [`NonEdges`]. [`reference`](mod@reference) has the plain equations as a page of code,
//! and `engine/` has the same made fast.

pub mod reference;

mod attempt;
mod damping;
mod engine;
mod information;
mod model;
mod non_edges;
mod prior;
mod restart;
mod stability;
mod start;
mod uniform;
mod weights;

pub(crate) use attempt::has_converged;
pub(crate) use damping::{FAR_FROM_REST, Stall};
pub use engine::memory::{memory, memory_in_snapshots, memory_of_kinds, stability_memory};
pub(crate) use engine::{Counts, Engine, Estimates, Residual};
pub use fearless_simd::Level as InstructionSet;
pub use model::Model;
pub use non_edges::NonEdges;
pub(crate) use restart::realigned;
pub use start::Start;

use rand::Rng;

use crate::numeric::parallel;
use crate::{Graph, Marginals};
use attempt::Attempt;
use restart::Restart;

/// A restart has found something new when it lowers the free energy by more than rounding can.
const IMPROVEMENT: f64 = 1e-5;

/// A restart's trial takes twice the sweeps of the best run, within these bounds. Groups need the
/// fewer to form again, and the greater bounds the cost of the many restarts that fail.
const TRIAL_SWEEPS: [usize; 2] = [50, 200];

/// From this many nodes, another thread may lay out the graph while this one draws the start.
const MANY_NODES: usize = 1 << 19;

/// How BP iterates.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The fraction of each old message and marginal that an update keeps. With degree correction, and in EM, it is raised if the sweeps stall.
    pub damping: f64,
    /// BP has converged when the marginals move by less than this in a sweep, on average.
    pub tolerance: f64,
    /// The most sweeps in one attempt.
    pub max_sweeps: usize,
    /// Where a random start may have led to a poor fixed point, BP restarts from variations on it,
    /// until this many in a row, or q² if that is fewer, have failed to lower the free energy.
    pub restarts: usize,
    /// Whether to measure the stability of the fixed point. It is measured only where the edges are all alike.
    pub stability: bool,
    /// Whether sweeps share the threads of the rayon pool in use. The result is the same.
    pub is_parallel: bool,
    /// By default, the widest that the processor has. All give the same result.
    pub instruction_set: InstructionSet,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            damping: 0.2,
            tolerance: 1e-6,
            max_sweeps: 1000,
            restarts: 64,
            stability: false,
            is_parallel: false,
            instruction_set: InstructionSet::new(),
        }
    }
}

/// Where BP ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The last marginals, whether or not they had converged.
    pub marginals: Marginals,
    /// The Bethe free energy per node.
    pub free_energy: f64,
    /// Whether the attempt that was kept converged.
    pub converged: bool,
    /// The sweeps of the attempt that was kept.
    pub sweeps: usize,
    /// The sweeps of every attempt.
    pub sweeps_total: usize,
    /// How many nodes have every group ruled out, by zeros in c_ab or by revealed labels. If any
    /// do, the marginals and free energy are those of a model with those zeros raised to 10⁻⁶ c.
    pub contradictions: usize,
    /// The factor by which one parallel, undamped sweep multiplies the mean square of a small
    /// random change to the messages, if it was asked for and BP converged. Below 1 is stable.
    pub stability: Option<f64>,
}

/// Is shown the marginals at the start, and after each sweep with how far they moved in it.
pub type Watcher<'a> = &'a dyn Fn(&Marginals, Option<f64>);

/// Runs BP on `graph`.
///
/// # Panics
/// If the graph has no nodes.
pub fn infer(
    graph: &Graph,
    model: &Model,
    start: Start,
    options: &Options,
    rng: &mut impl Rng,
) -> Outcome {
    infer_watched(graph, model, start, options, None, rng)
}

/// The same run as [`infer`]'s, with every sweep of every attempt shown to a `watcher`.
pub fn infer_watched(
    graph: &Graph,
    model: &Model,
    start: Start,
    options: &Options,
    watcher: Option<Watcher>,
    rng: &mut impl Rng,
) -> Outcome {
    assert!(graph.nodes() > 0, "the graph has no nodes");
    let model = &*model.scaled_to(graph);
    let (mut engine, first) = parallel::join(
        options.is_parallel && graph.nodes() >= MANY_NODES,
        || Engine::new(graph, model, model.stiffness(), options),
        || start.marginals(graph.nodes(), model, rng),
    );
    watcher.inspect(|watch| watch(&first, None));
    let mut attempt = Attempt::begin(&mut engine, first, options, watcher);
    // Unlike groups that have grown under the wrong names never settle. So an attempt that is still restless after a trial
    // is set aside, and goes on only if no restart does better.
    let is_random = matches!(start, Start::Random) && options.restarts > 0;
    let [fewest, most] = TRIAL_SWEEPS;
    let may_wait = |attempt: &Attempt, outcome: &Outcome| {
        is_random && !model.has_alike_groups() && outcome.sweeps >= most && attempt.is_restless()
    };
    let outcome = match is_random {
        true if model.kinds.dynamics.is_some() => attempt.run_realigning(),
        true if !model.has_alike_groups() => match attempt.run_until(most) {
            outcome if outcome.converged || may_wait(&attempt, &outcome) => outcome,
            _ => attempt.run_until(options.max_sweeps),
        },
        _ => attempt.run_until(options.max_sweeps),
    };
    let mut best = attempt.keep(outcome);
    let mut sweeps_total = best.sweeps;

    let is_unfinished =
        |outcome: &Outcome| !outcome.converged && outcome.sweeps < options.max_sweeps;
    let patience = options.restarts.min(model.groups().pow(2));
    let mut improved = matches!(start, Start::Random);
    while std::mem::take(&mut improved) {
        let aligned = realigned(&mut engine, &best.marginals);
        for restart in Restart::plan(graph, model, &best.marginals, aligned, patience, rng) {
            let is_better =
                |outcome: &Outcome| outcome.free_energy < best.free_energy - IMPROVEMENT;
            let start = restart.start(graph, model, &best.marginals, rng);
            let mut attempt = Attempt::begin(&mut engine, start, options, watcher);
            // Poor fixed points are often glassy, so a restart must soon show that it is ahead.
            // The free energy of one that is still moving is rough, so it must also stay ahead.
            let mut outcome = attempt.run_until((2 * best.sweeps).clamp(fewest, most));
            while is_better(&outcome) && is_unfinished(&outcome) && !may_wait(&attempt, &outcome) {
                outcome = attempt.run_until(outcome.sweeps + outcome.sweeps / 2);
            }
            sweeps_total += outcome.sweeps;
            if is_better(&outcome) {
                (best, improved) = (attempt.keep(outcome), true);
                break;
            }
        }
    }
    if is_unfinished(&best) {
        let mut attempt =
            Attempt::begin(&mut engine, best.marginals, options, watcher).after(best.sweeps);
        let outcome = attempt.run_until(options.max_sweeps);
        sweeps_total += outcome.sweeps - best.sweeps;
        best = attempt.keep(outcome);
    }
    Outcome { sweeps_total, ..best }
}
