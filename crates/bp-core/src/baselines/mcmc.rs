//! Heat-bath sampling of the exact posterior, absent edges included.
//!
//! ```text
//! P(t_i = a | the rest) ∝ n_a Π_b c_ab^(k_b) (1 − c_ab/n)^(N_b − k_b)
//! ```
//!
//! Node i has k_b neighbours among the N_b other nodes of group b. A sweep redraws each node in
//! turn. The marginals are time averages of these probabilities, which are less noisy than the
//! labels drawn from them.
//!
//! If the groups are alike and nothing is revealed, the exact marginals are uniform, and the chain
//! finds groups only because it keeps to one naming of them. On a small graph or near a threshold
//! the names can permute during a run, and the average then fades towards uniform.

use rand::Rng;

use crate::baselines::chain::Chain;
use crate::baselines::moves::{Moves, SETTLING};
use crate::baselines::posterior::{Posterior, with_field};
use crate::{BlockModel, Graph, Labels, Marginals, Revealed, spectral};

/// How long the chain runs.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The sweeps that are thrown away. From a random start, the structure of the model is raised
    /// from nothing over the first half of them, and moves of whole groups are tried in the second.
    pub burn_in: usize,
    /// The sweeps that are averaged. At least one is made.
    pub samples: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { burn_in: 2000, samples: 1000 }
    }
}

/// What the chain saw.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The time averages.
    pub marginals: Marginals,
    /// Every sweep, burn-in included.
    pub sweeps: usize,
}

/// Samples the labels of `graph`, from the `planted` ones if they are given, or else from the prior.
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
    let (n, q) = (graph.nodes(), model.groups());
    let start = planted.cloned().unwrap_or_else(|| Labels::random(n, model.sizes(), rng));
    let mut chain = Chain::new(graph, q, &start, revealed);
    let posterior = Posterior::new(model, n);

    let prepared = match planted {
        Some(_) => 0,
        None => warm_up(&mut chain, graph, model, revealed, options.burn_in / 2, rng),
    };
    for _ in prepared..options.burn_in {
        sweep(&mut chain, &posterior, revealed, rng, |_, _, _| {});
    }

    let samples = options.samples.max(1);
    let mut sums = vec![0.0; n * q];
    for _ in 0..samples {
        sweep(&mut chain, &posterior, revealed, rng, |i, weights, total| {
            let scale = 1.0 / total;
            sums[i * q..][..q].iter_mut().zip(weights).for_each(|(sum, w)| *sum += scale * w);
        });
    }
    for i in (0..n).filter(|&i| revealed.get(i).is_some()) {
        sums[i * q + chain.group(i)] = samples as f64;
    }
    let averages = sums.iter().map(|sum| (sum / samples as f64) as f32).collect();
    Outcome { marginals: Marginals::new(q, averages), sweeps: options.burn_in + samples }
}

/// Raises the structure over `sweeps` sweeps, and spends at most as many again on moves of whole groups.
/// Returns the number made.
fn warm_up(
    chain: &mut Chain,
    graph: &Graph,
    model: &BlockModel,
    revealed: &Revealed,
    sweeps: usize,
    rng: &mut impl Rng,
) -> usize {
    let n = chain.nodes();
    for step in 0..sweeps {
        let weakened = Posterior::weakened(model, n, step as f64 / sweeps as f64);
        sweep(chain, &weakened, revealed, rng, |_, _, _| {});
    }
    let posterior = Posterior::new(model, n);
    let moves = Moves::new(graph, model, revealed, rng);
    let trials = moves.improve(chain, sweeps / SETTLING, |chain, next, settling| {
        chain.make(next, revealed);
        (0..settling).for_each(|_| sweep(chain, &posterior, revealed, rng, |_, _, _| {}));
        chain.log_weight(&posterior, revealed)
    });
    sweeps + trials * SETTLING
}

/// Redraws each hidden node, and shows `observe` the node, its weights and their sum.
fn sweep(
    chain: &mut Chain,
    posterior: &Posterior,
    revealed: &Revealed,
    rng: &mut impl Rng,
    mut observe: impl FnMut(usize, &[f64], f64),
) {
    with_field(
        chain.counts().len(),
        #[inline(always)]
        |h| {
            for i in (0..chain.nodes()).filter(|&i| revealed.get(i).is_none()) {
                chain.field(i, posterior, h);
                let total = chain.redraw(i, h, rng);
                observe(i, h, total);
            }
        },
    );
}

/// About the most bytes that [`infer`] uses, beside the graph.
pub fn memory(nodes: f64, edges: f64, groups: usize) -> f64 {
    Chain::memory(nodes, edges, groups)
        + spectral::memory(nodes, edges, groups)
        + nodes * (2 + 12 * groups) as f64
}
