//! The exact posterior of a block model, as a Potts model on the graph.
//!
//! Labels t have the weight W = Π_i n_a Π_edges c_ab Π_non-edges (1 − c_ab/n), which is their
//! joint probability with the graph, less a factor n^(−m). A revealed node has no factor n_a.
//!
//! ```text
//! log W = Σ_i log n_a + Σ_edges J_ab + Σ_pairs A_ab,   A = log(1 − c/n),   J = log c − A
//! h^i_a = log n_a + Σ_b J_ab k^i_b + Σ_b A_ab N^i_b
//! ```
//!
//! The local field h^i is the part of log W that depends on node i, which has k^i_b neighbours in
//! group b, among N^i_b other nodes. Those counts may be expectations.

use crate::{Affinity, BlockModel};

/// What stands for log 0. It outweighs the edges of any hub, but it is finite, so that a node with
/// every group ruled out takes those that break the fewest rules.
pub(crate) const LOG_ZERO: f64 = -1e6;

/// Fewer broken rules than this for each node are only rounding.
const NEGLIGIBLE: f64 = 1e-11;

/// The three terms of log W.
pub(crate) struct Posterior {
    pub node: Vec<f64>,
    pub edge: Affinity,
    pub pair: Affinity,
}

impl Posterior {
    pub fn new(model: &BlockModel, nodes: usize) -> Self {
        Self::weakened(model, nodes, 1.0)
    }

    /// The posterior with each c_ab replaced by (1 − s) c + s c_ab, which has no zeros while s < 1.
    /// Raising s with `progress` lets the groups form before anything can freeze. It lingers near
    /// 0, where strong structure appears, and near 1, where weak structure does.
    pub fn weakened(model: &BlockModel, nodes: usize, progress: f64) -> Self {
        let strength = progress * progress * (3.0 - 2.0 * progress);
        let blur = (1.0 - strength) * model.degree();
        let affinity = model.affinity().map(|c_ab| blur + strength * c_ab);
        Self::with_log(model.sizes(), &affinity, nodes, |x| libm::log(x).max(LOG_ZERO))
    }

    fn with_log(sizes: &[f64], affinity: &Affinity, nodes: usize, log: fn(f64) -> f64) -> Self {
        let absent = |c_ab: f64| log((1.0 - c_ab / nodes as f64).max(0.0));
        Self {
            node: sizes.iter().map(|&n_a| log(n_a)).collect(),
            edge: affinity.map(|c_ab| log(c_ab) - absent(c_ab)),
            pair: affinity.map(absent),
        }
    }

    /// Writes the field h of a node, given its k_b `neighbours` and the N_b `others`.
    #[inline(always)]
    pub fn field(&self, neighbours: &[impl Copy + Into<f64>], others: &[f64], h: &mut [f64]) {
        h.copy_from_slice(&self.node[..h.len()]);
        add_product(&self.edge, neighbours, h);
        add_product(&self.pair, others, h);
    }

    /// A node's share of log W if it is in group a: its prior, and half of each of its pairs.
    pub fn share(&self, a: usize, h: &[f64], is_revealed: bool) -> f64 {
        (h[a] + if is_revealed { -self.node[a] } else { self.node[a] }) / 2.0
    }
}

/// The energy −(log W)/n of a state, given how to sum log W over it. The zeros of the model are
/// counted apart, so the energy is infinite if the state meets one, and never depends on `LOG_ZERO`.
pub(crate) fn energy(
    model: &BlockModel,
    nodes: usize,
    mut log_weight: impl FnMut(&Posterior) -> f64,
) -> f64 {
    let mut per_node = |log| {
        let terms = Posterior::with_log(model.sizes(), model.affinity(), nodes, log);
        log_weight(&terms) / nodes.max(1) as f64
    };
    if per_node(|x| f64::from(x == 0.0)) > NEGLIGIBLE {
        return f64::INFINITY;
    }
    -per_node(|x| if x == 0.0 { 0.0 } else { libm::log(x) })
}

/// Lends `work` room for one field. Where q is small it is known when compiling, so the loops over
/// the groups unroll.
#[inline(always)]
pub(crate) fn with_field<T>(groups: usize, mut work: impl FnMut(&mut [f64]) -> T) -> T {
    match groups {
        2 => work(&mut [0.0; 2]),
        3 => work(&mut [0.0; 3]),
        4 => work(&mut [0.0; 4]),
        _ => work(&mut vec![0.0; groups]),
    }
}

/// h_a += Σ_b M_ab x_b, without allocating, and passing over the many x_b that are 0.
#[inline(always)]
fn add_product(matrix: &Affinity, x: &[impl Copy + Into<f64>], h: &mut [f64]) {
    let x = x[..h.len()].iter().map(|&x_b| x_b.into());
    match matrix {
        Affinity::Potts { within, between } => {
            let shared = between * x.clone().sum::<f64>();
            h.iter_mut().zip(x).for_each(|(h_a, x_a)| *h_a += shared + (within - between) * x_a);
        }
        Affinity::General(rows) => {
            for (row, x_b) in rows.iter().zip(x).filter(|&(_, x_b)| x_b != 0.0) {
                h.iter_mut().zip(row).for_each(|(h_a, m_ab)| *h_a += m_ab * x_b);
            }
        }
    }
}
