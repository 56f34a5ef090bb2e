//! Looking for the real modes that grow faster than the bulk, and knowing when to give up.
//!
//! A mode that outgrows the bulk by a factor 1 + δ at each step starts as n^(−1/2) of a random
//! vector, and stands out after about log(√n) / δ steps. The edge of the bulk is itself blurred on
//! a finite graph, so there is a least δ worth waiting for. If nothing has stood out by then,
//! nothing leaves the bulk.

use rand::Rng;

use super::recurrence::{Neighbours, Recurrence};
use super::subspace::{Estimate, Subspace};
use super::{Eigenpair, Options, Outliers};

/// By the time the search gives up, a mode at its resolution would be this far above the noise.
const CONTRAST: f64 = 30.0;

/// Between orthonormalisations, the fastest mode may outgrow the bulk by this much...
pub(super) const MAX_GROWTH: f64 = 1e6;

/// ...in at most this many steps.
const MAX_ROUND: usize = 32;

pub(super) struct Search {
    pub recurrence: Recurrence,
    /// The radius of the bulk, given the largest |μ|.
    pub bulk: fn(f64) -> f64,
    /// The least δ worth waiting for.
    pub resolution: f64,
    pub wanted: usize,
}

/// The resolution that suits a graph of this size: half of n^(−1/3), and at most 2%.
pub(super) fn resolution(nodes: usize) -> f64 {
    (0.5 / libm::cbrt(nodes as f64)).min(0.02)
}

/// The number of steps after which a mode at this resolution has stood out.
pub(super) fn patience(nodes: usize, resolution: f64) -> f64 {
    libm::log(CONTRAST * (nodes as f64).sqrt()) / libm::log1p(resolution)
}

impl Search {
    /// The fastest modes outside the bulk. Their `value` is μ.
    pub fn run(&self, graph: &Neighbours, options: &Options, rng: &mut impl Rng) -> Outliers {
        if graph.nodes() == 0 {
            return Outliers::new(Vec::new(), 0, true);
        }
        let patience = patience(graph.nodes(), self.resolution);
        let mut subspace = Subspace::random(graph, self.recurrence, self.wanted, rng);
        let (mut products, mut round) = (0, if subspace.is_complete() { 1 } else { 6 });
        loop {
            round = round.min(options.max_products - products).max(1);
            subspace.advance(round - 1);
            let estimates = subspace.estimates();
            products += round;

            let leading = estimates.first().map_or(0.0, |e| e.mu.norm());
            let radius = (self.bulk)(leading);
            let excess = |e: &Estimate| 1.0 - radius / e.mu.norm();
            // Where two modes merge, as on a ring, μ is only as good as the root of the residual.
            let is_found = |e: &Estimate| {
                e.residual < options.tolerance && excess(e) > e.residual.sqrt().max(1e-4)
            };
            let candidates: Vec<&Estimate> = (estimates.iter())
                .filter(|e| e.mu.im.abs() <= 1e-3 * e.mu.re.abs())
                .filter(|e| is_found(e) || excess(e) > self.resolution / (1.0 + self.resolution))
                .take(self.wanted)
                .collect();

            let no_more = candidates.len() == self.wanted || products as f64 >= patience;
            let converged =
                subspace.is_complete() || no_more && candidates.iter().all(|e| is_found(e));
            if converged || products >= options.max_products {
                let pairs = (candidates.iter())
                    .filter(|e| e.residual < excess(e))
                    .map(|e| Eigenpair { value: e.mu.re, vector: subspace.vector(&e.mix) })
                    .collect();
                return Outliers::new(pairs, products, converged);
            }
            let safe = libm::log(MAX_GROWTH) / libm::log((leading / radius).max(1.1));
            round = (safe as usize).min(2 * round).min(MAX_ROUND);
        }
    }
}
