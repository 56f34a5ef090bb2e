//! Simulated annealing towards the likeliest labels that have exactly the model's group sizes.
//!
//! At fixed sizes only the edges tell one labelling from another, so it minimises
//!
//! ```text
//! E = −Σ_edges J_ab,   J_ab = log( c_ab / (1 − c_ab/n) )
//! ```
//!
//! For assortative groups that is the cut. A model with no structure is given J_ab = δ_ab, so that
//! it asks for the smallest cut too. The chain is a heat bath, cooled in stages. Each stage ends
//! with exact sizes, and the best of those ends is returned.

mod quota;
mod schedule;

use rand::Rng;

use crate::baselines::chain::Chain;
use crate::baselines::moves::{Moves, SETTLING};
use crate::baselines::posterior;
use crate::{BlockModel, Graph, Labels, Revealed, spectral};
use quota::Quota;
use schedule::Schedule;

/// The most temperatures that a run passes through. Each needs its weights worked out again, and finer
/// steps are lost in the thermal noise.
const STAGES: usize = 200;

/// Trying moves of whole groups adds at most one sweep in this many.
const NAMING_SHARE: usize = 4;

/// How slowly to cool.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The sweeps from the highest temperature to the lowest.
    pub sweeps: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { sweeps: 6000 }
    }
}

/// The best labels that were found.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The group of each node.
    pub labels: Labels,
    /// The fraction of the edges that join different groups, or 0 if there are no edges.
    pub cut: f64,
    /// Minus the log-likelihood of graph and labels, per node. As in the free energies, the factor
    /// n^(−m) is left out. It is infinite if a zero of c_ab or of 1 − c_ab/n rules the labels out.
    pub energy: f64,
}

/// Anneals the labels of `graph`, with the sizes [`BlockModel::group_counts`].
///
/// Revealed nodes keep their labels even if they overfill a group, and the other groups then go
/// short. If the model has no graph of this size, the sizes are drawn from its prior.
///
/// # Panics
/// If a revealed group is not in the model.
pub fn ground_state(
    graph: &Graph,
    model: &BlockModel,
    revealed: &Revealed,
    options: &Options,
    rng: &mut impl Rng,
) -> Outcome {
    let (n, q) = (graph.nodes(), model.groups());
    let mut chain = Chain::new(graph, q, &Labels::random(n, model.sizes(), rng), revealed);
    let mut quota = Quota::new(n, model, revealed, rng);
    quota.impose(&mut chain, rng);
    let schedule = Schedule::new(graph, model);
    let objective = schedule.objective();
    let (mut best, mut labels) = (chain.log_weight(&objective, revealed), chain.labels());

    let stages = STAGES.min(options.sweeps);
    for stage in 0..stages {
        let (beta, bath) = schedule.at((stage + 1) as f64 / stages as f64);
        if stage == stages / 2 {
            let trials = options.sweeps / NAMING_SHARE / SETTLING;
            let moves = Moves::new(graph, model, revealed, rng);
            moves.improve(&mut chain, trials, |chain, next, settling| {
                chain.make(next, revealed);
                quota.impose(chain, rng);
                (0..settling).for_each(|_| quota.sweep(chain, beta, &bath, rng));
                quota.restore(chain, &objective);
                chain.log_weight(&objective, revealed)
            });
        }
        for _ in (stage..options.sweeps).step_by(stages) {
            quota.sweep(&mut chain, beta, &bath, rng);
        }
        quota.restore(&mut chain, &objective);
        let score = chain.log_weight(&objective, revealed);
        if score > best {
            (best, labels) = (score, chain.labels());
        }
    }

    labels.as_slice().iter().enumerate().for_each(|(i, &a)| chain.relabel(i, a.into()));
    let energy = posterior::energy(model, n, |terms| chain.log_weight(terms, revealed));
    Outcome { cut: cut(graph, &labels), energy, labels }
}

/// About the most bytes that [`ground_state`] uses, beside the graph.
pub fn memory(nodes: f64, edges: f64, groups: usize) -> f64 {
    Chain::memory(nodes, edges, groups) + spectral::memory(nodes, edges, groups) + 20.0 * nodes
}

fn cut(graph: &Graph, labels: &Labels) -> f64 {
    let group = |i: u32| labels.as_slice()[i as usize];
    let between = graph.edges().iter().filter(|&&[i, j]| group(i) != group(j)).count();
    between as f64 / graph.edges().len().max(1) as f64
}
