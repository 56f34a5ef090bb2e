//! The highest eigenpairs of a symmetric matrix, wherever its bulk may stop.
//!
//! Chebyshev's polynomial T_k stays within ±1 on an interval, and grows outside it faster than any
//! other. The interval runs from the floor of the spectrum up to the subspace's lowest estimate,
//! and is redrawn after each round of k steps. Eigenvalues a fraction g of the spectrum above that
//! edge then stand out in about 1/√g steps.

use rand::Rng;

use super::neighbours::Neighbours;
use super::subspace::Subspace;
use super::symmetric::Symmetric;
use super::{Eigenpair, Options, Outliers};

/// The highest degree of the polynomial.
const MAX_ROUND: usize = 64;

/// Eigenvalues closer than this fraction of the spectrum count as one that is repeated.
const LEAST_GAP: f64 = 1e-4;

/// The `wanted` highest eigenpairs of a matrix that has none below −1.
pub(super) fn top(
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
        round = (2 * round).min(MAX_ROUND).min(options.max_products - products - 1);
        subspace.filter(matrix, [centre, radius], (highest - centre) / radius, round);
        products += round;
    }
}
