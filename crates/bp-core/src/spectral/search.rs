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

/// Single precision serves from this many nodes and this tolerance up. There the search begins with
/// no spare vectors, and takes them on only if it needs them.
const LARGE: usize = 5000;
const LOOSE: f64 = 1e-4;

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
    ///
    /// The generator is `dyn` so that the products are compiled once, and with this crate's optimisation.
    pub fn run(&self, graph: &Neighbours, options: &Options, mut rng: &mut dyn Rng) -> Outliers {
        let rng = &mut rng;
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
        let patience = patience(graph.nodes(), self.resolution);
        subspace.lean_positive();
        let (mut products, mut round) = (0, if subspace.is_complete() { 1 } else { 6 });
        let (mut safe, mut deadline, mut due) =
            (T::MAX_GROWTH.log10() as usize, patience, f64::MAX);
        let mut crowded_for = 0;
        loop {
            round = round.min(options.max_products - products).max(1);
            let estimates = run_round(&mut subspace, round, safe);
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

            // A residual shrinks as the bulk falls behind, so that says when to look again.
            let pace = |e: &&Estimate| libm::log(e.mu.norm() / radius);
            let needed = |e: &&Estimate| libm::log(2.0 * e.residual / options.tolerance) / pace(e);
            let no_more = candidates.len() == self.wanted || products as f64 >= deadline;
            let wait = match no_more {
                true => candidates.iter().map(needed).fold(0.0, f64::max),
                false => deadline - products as f64,
            };
            let converged =
                subspace.is_complete() || no_more && candidates.iter().all(|e| is_found(e));
            if converged || products >= options.max_products {
                let pairs = (candidates.iter())
                    .filter(|e| e.residual < excess(e))
                    .map(|e| Eigenpair { value: e.mu.re, vector: subspace.vector(&e.mix) })
                    .collect();
                return Outliers::new(pairs, products, converged);
            }

            // Modes that crowd a narrow subspace either hold up the candidates, or make it grow faster
            // than those and the bulk account for.
            let beyond_bulk =
                subspace.growth / round as f64 - subspace.width() as f64 * libm::log(radius);
            let is_crowded = match no_more {
                true => wait > due + round as f64 / 2.0,
                false => {
                    beyond_bulk - candidates.iter().map(pace).sum::<f64>() > 2.0 * self.resolution
                }
            };
            // A mode that is about to stand out does that too, but not for long.
            crowded_for = if is_crowded { crowded_for + round } else { 0 };
            if crowded_for > MAX_ROUND && subspace.width() < width(self.wanted) {
                subspace.widen(width(self.wanted), rng);
                deadline = products as f64 + patience;
            }
            safe = ((libm::log(T::MAX_GROWTH) / libm::log((leading / radius).max(1.1))) as usize)
                .max(1);
            round = (wait.ceil() as usize).max(products / 16 + 2).min(2 * round + 4).min(MAX_ROUND);
            due = if no_more { wait - round as f64 } else { f64::MAX };
        }
    }
}

/// The estimates after so many `steps`, in equal stretches of no more than are `safe` from rounding.
fn run_round<T: Real>(subspace: &mut Subspace<T>, steps: usize, safe: usize) -> Vec<Estimate> {
    let stretch = steps.div_ceil(steps.div_ceil(safe));
    subspace.growth = 0.0;
    for step in 1..steps {
        subspace.advance(1);
        if step % stretch == 0 && step + 1 < steps {
            subspace.orthonormalise();
        }
    }
    subspace.estimates()
}
