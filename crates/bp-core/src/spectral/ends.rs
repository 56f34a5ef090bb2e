//! The eigenpairs at both ends of a symmetric matrix's spectrum, wherever its bulk may stop.
//!
//! Chebyshev's polynomial T_k stays within ±1 on an interval, and grows outside it faster than any
//! other. To find the top eigenvalues, the interval runs from the floor of the spectrum up to the
//! subspace's lowest estimate, and is redrawn after each round of k steps. Eigenvalues a fraction
//! g of the spectrum above that edge then stand out in about 1/√g steps.
//!
//! Assortative groups show at one end and disassortative ones at the other. Localised vectors sit
//! at both, and can lie further out, so the ends are compared by how well their vectors cut the
//! graph, and not by their eigenvalues.

use rand::Rng;

use super::cut::Cut;
use super::neighbours::Neighbours;
use super::subspace::Subspace;
use super::symmetric::Symmetric;
use super::vectors::Real;
use super::{Eigenpair, Options, Outliers, Rounding, Structure};
use crate::Graph;

/// The highest degree of the polynomial.
const MAX_ROUND: usize = 64;

/// Eigenvalues closer than this fraction of the spectrum count as one that is repeated.
const LEAST_GAP: f64 = 1e-4;

/// An eigenvalue this close to the middle belongs to neither side.
const NEUTRAL: f64 = 1e-10;

pub(super) struct Ends {
    pub matrix: Symmetric,
    /// Bounds on the spectrum, at its assortative end and at its disassortative end.
    pub bounds: [f64; 2],
    /// The eigenvalue that parts those two sides.
    pub middle: f64,
    /// How many eigenvalues at the assortative end are there in any graph.
    pub trivial: usize,
}

impl Ends {
    /// The trivial eigenpairs, and then the q − 1 with the strongest cuts, of q − 1 from each end.
    pub fn run(&self, graph: &Graph, q: usize, options: &Options, rng: &mut impl Rng) -> Outliers {
        let mut found = Outliers::new(Vec::new(), 0, true);
        if graph.edges().is_empty() {
            return found;
        }
        let neighbours = Neighbours::new(graph, options.is_parallel);
        let informative = q.clamp(1, graph.nodes()) - 1;
        let unless = |other: Structure| if options.structure == other { 0 } else { informative };
        let searches = [
            (self.trivial + unless(Structure::Disassortative), self.bounds[1]),
            (unless(Structure::Assortative), self.bounds[0]),
        ];
        for (wanted, far) in searches.into_iter().filter(|&(wanted, _)| wanted > 0) {
            // This puts the middle at 0, and the far end just above −1.
            let unit = 1.01 * (self.middle - far);
            let matrix = self.matrix.rescaled(self.middle, unit);
            let mut end = top(matrix, &neighbours, wanted, options, rng);
            end.pairs.retain(|pair| pair.value > NEUTRAL);
            found.absorb(end.map_values(|value| self.middle + unit * value));
        }

        let candidates = found.pairs.drain(self.trivial.min(found.pairs.len())..);
        let mut ranked: Vec<(Cut, Eigenpair)> =
            candidates.map(|pair| (Cut::best(graph, &pair.vector), pair)).collect();
        ranked.sort_by(|p, q| q.0.strength.total_cmp(&p.0.strength));
        let cut = ranked.first().map(|&(cut, _)| cut);
        found.pairs.extend(ranked.into_iter().take(informative).map(|(_, pair)| pair));
        Outliers { rounding: Rounding::Informative { trivial: self.trivial, cut }, ..found }
    }
}

/// The `wanted` highest eigenpairs of a matrix that has none below −1.
fn top(
    matrix: Symmetric,
    graph: &Neighbours,
    wanted: usize,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    let product = matrix.recurrence(0.0);
    let mut subspace: Subspace = Subspace::random(graph, product, wanted, rng);
    let (mut products, mut round) = (0, 3);
    loop {
        let mut estimates = subspace.follow(product).symmetric_estimates();
        products += 1;
        let lowest = estimates[estimates.len() - 1].value;
        estimates.truncate(wanted);
        let (highest, weakest) = (estimates[0].value, estimates[estimates.len() - 1].value);

        // A vector's error is its residual over the gap to the eigenvalues outside the subspace.
        let gap = |value: f64| (value - lowest).max(LEAST_GAP * (highest + 1.0));
        let converged = subspace.is_complete()
            || estimates.len() == wanted
                && estimates.iter().all(|e| e.residual < options.tolerance * gap(e.value));
        if converged || products >= options.max_products {
            let pairs = (estimates.iter())
                .map(|e| Eigenpair { value: e.value, vector: subspace.vector(&e.mix) })
                .collect();
            return Outliers::new(pairs, products, converged);
        }

        // If a repeated eigenvalue fills the subspace, the edge must still be clear of it.
        let edge = lowest.min(weakest - (weakest + 1.0) / (4 * round * round).max(16) as f64);
        let (centre, radius) = ((edge - 1.0) / 2.0, (edge + 1.0) / 2.0);
        let safe = libm::log(f64::MAX_GROWTH) / libm::acosh((highest - centre) / radius);
        round = (safe as usize).clamp(1, MAX_ROUND).min(2 * round);
        round = round.min(options.max_products - products - 1);
        if round > 0 {
            // T_1 = z, and T_{k+1} = 2z T_k − T_{k−1}.
            let [z, twice_z] = [radius, radius / 2.0].map(|unit| matrix.rescaled(centre, unit));
            subspace.follow(z.recurrence(0.0)).advance(1);
            subspace.follow(twice_z.recurrence(-1.0)).advance(round - 1);
            products += round;
        }
    }
}
