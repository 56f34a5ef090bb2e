//! Looking for the real modes that grow faster than the bulk, and knowing when to give up.
//!
//! A mode that outgrows the bulk by a factor 1 + δ at each step starts as n^(−1/2) of a random
//! vector, and stands out after about log(√n) / δ steps. The edge of the bulk is itself blurred on
//! a finite graph, so there is a least δ worth waiting for. If nothing has stood out by then,
//! nothing leaves the bulk.

use rand::Rng;

use super::neighbours::Neighbours;
use super::recurrence::Recurrence;
use super::singles::WIDEST;
use super::subspace::{Estimate, Subspace, width};
use super::vectors::Real;
use super::{Eigenpair, Options, Outliers};

/// By the time the search gives up, a mode at its resolution would be this far above the noise.
const CONTRAST: f64 = 30.0;

/// The most steps between two estimates.
const MAX_ROUND: usize = 64;

/// Single precision serves from this many nodes and this tolerance up.
const LARGE: usize = 5000;
const LOOSE: f64 = 1e-4;

/// There the search begins with no spare vectors. It takes them on if it has not seen every mode after
/// so many products, or has not finished after three times as many.
const TRIAL: usize = 50;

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
        let Self { recurrence, wanted, .. } = *self;
        if graph.nodes() >= LARGE && options.tolerance >= LOOSE && width(wanted) <= WIDEST {
            let fewest = wanted.next_power_of_two().max(2);
            self.follow(
                Subspace::<f32>::of_width(graph, recurrence, fewest, rng),
                graph,
                options,
                rng,
            )
        } else {
            self.follow(
                Subspace::<f64>::random(graph, recurrence, wanted, rng),
                graph,
                options,
                rng,
            )
        }
    }

    fn follow<T: Real>(
        &self,
        mut subspace: Subspace<T>,
        graph: &Neighbours,
        options: &Options,
        rng: &mut impl Rng,
    ) -> Outliers {
        let mut patience = patience(graph.nodes(), self.resolution);
        subspace.lean_positive();
        let (mut products, mut round) = (0, if subspace.is_complete() { 1 } else { 6 });
        let mut safe = (T::MAX_GROWTH.log10() as usize).min(round);
        loop {
            round = round.min(options.max_products - products).max(1);
            // The steps are cut into equal stretches, over which rounding loses no mode.
            let stretch = round.div_ceil(round.div_ceil(safe));
            for step in 1..round {
                subspace.advance(1);
                if step % stretch == 0 && step + 1 < round {
                    subspace.orthonormalise();
                }
            }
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

            let (is_full, is_narrow) =
                (candidates.len() == self.wanted, subspace.width() < width(self.wanted));
            let no_more = is_full || !is_narrow && products as f64 >= patience;
            let converged =
                subspace.is_complete() || no_more && candidates.iter().all(|e| is_found(e));
            if converged || products >= options.max_products {
                let pairs = (candidates.iter())
                    .filter(|e| e.residual < excess(e))
                    .map(|e| Eigenpair { value: e.mu.re, vector: subspace.vector(&e.mix) })
                    .collect();
                return Outliers::new(pairs, products, converged);
            }
            if is_narrow && products >= if is_full { 3 * TRIAL } else { TRIAL } {
                subspace.widen(width(self.wanted), rng);
                patience = patience.max((products + TRIAL) as f64);
            }
            let growth = libm::log((leading / radius).max(1.1));
            safe = (libm::log(T::MAX_GROWTH) / growth).max(1.0) as usize;
            // A residual shrinks as the bulk falls behind, so that says when to look again.
            let needed = |e: &&Estimate| {
                libm::log(2.0 * e.residual / options.tolerance) / libm::log(e.mu.norm() / radius)
            };
            let wait = match no_more {
                true => candidates.iter().map(needed).fold(0.0, f64::max),
                false => patience - products as f64,
            };
            round = (wait.ceil() as usize).max(products / 16 + 2).min(2 * round + 4).min(MAX_ROUND);
        }
    }
}
