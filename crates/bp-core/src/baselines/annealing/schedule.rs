//! The temperatures of a run, which fall geometrically.
//!
//! ```text
//! β_hot = log(1 + q/c) / R          β_cold = (6 + log q) / g
//! ```
//!
//! R is the range of the couplings J_ab, and g the smallest gap between two of them. Even groups
//! with no edges between them order only at about β_hot, and at β_cold a move that costs g is rare.
//!
//! With no structure there are no groups to wait for, and the run begins at 1.6 β*, inside the glass
//! that forms at β* = log(1 + q/(√(c − 1) − 1)). Time spent at β* buys a slightly smaller cut, but
//! draws every run towards the same few eigenvectors of the graph.
//!
//! An infinite coupling would freeze the chain at once. It begins R beyond the finite ones, and
//! recedes as β grows, until no gain elsewhere pays for breaking its rule.

use crate::baselines::posterior::{LOG_ZERO, Posterior};
use crate::{Affinity, BlockModel, Graph};

/// At β_cold, a node makes a move that costs g about once in exp(this) sweeps. That is 400 sweeps, so
/// little is left to anneal.
const FROZEN: f64 = 6.0;

/// β_hot / β* for a model with no structure.
const QUENCH: f64 = 1.6;

/// Gaps below this fraction of R are not worth the sweeps that it would take to resolve them.
const FINEST: f64 = 0.05;

pub(super) struct Schedule {
    groups: usize,
    coupling: Affinity,
    /// The lowest and highest of the finite couplings.
    finite: (f64, f64),
    hot: f64,
    cold: f64,
}

impl Schedule {
    pub fn new(graph: &Graph, model: &BlockModel) -> Self {
        let q = model.groups();
        let mut coupling = Posterior::new(model, graph.nodes()).edge;
        let is_structureless = coupling.range().0 == coupling.range().1;
        if is_structureless {
            coupling = Affinity::Potts { within: 1.0, between: 0.0 };
        }
        let mut levels: Vec<f64> = (0..q * q).map(|k| coupling.get(k / q, k % q)).collect();
        levels.retain(|j| j.abs() < LOG_ZERO.abs() / 2.0);
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        let finite = (*levels.first().unwrap_or(&0.0), *levels.last().unwrap_or(&0.0));
        let range = if levels.len() > 1 { finite.1 - finite.0 } else { 1.0 };
        let gap = levels.windows(2).map(|pair| pair[1] - pair[0]).fold(range, f64::min);

        let (groups, c) = (q as f64, graph.mean_degree());
        let cold = (FROZEN + libm::log(groups)) / gap.max(FINEST * range);
        let hot = if is_structureless {
            QUENCH * libm::log1p(groups / ((c.max(3.0) - 1.0).sqrt() - 1.0))
        } else {
            libm::log1p(groups / c.max(1.0)) / range
        };
        Self { groups: q, coupling, finite, hot, cold }
    }

    /// The weights whose logarithm is −E.
    pub fn objective(&self) -> Posterior {
        self.on_edges(self.coupling.clone())
    }

    /// The β and the couplings at a fraction `progress` of the run.
    pub fn at(&self, progress: f64) -> (f64, Posterior) {
        let cooling = libm::pow(self.cold / self.hot, progress);
        let (low, high) = self.finite;
        // With one finite level the rules are all there is, and β alone hardens them.
        let wall = if high > low { (high - low) * cooling } else { 1.0 };
        let softened = self.coupling.map(|j| j.clamp(low - wall, high + wall) - low);
        (self.hot * cooling, self.on_edges(softened))
    }

    fn on_edges(&self, edge: Affinity) -> Posterior {
        let pair = Affinity::Potts { within: 0.0, between: 0.0 };
        Posterior { node: vec![0.0; self.groups], edge, pair }
    }
}
