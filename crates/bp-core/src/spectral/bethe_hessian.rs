//! The Bethe Hessian (Saade, Krzakala and Zdeborová, 2014):
//!
//! ```text
//! H(r) = (r² − 1) I − r A + D,      r = ±√ρ
//! ```
//!
//! with ρ the leading eigenvalue of the non-backtracking matrix. Its bulk lies between 0 and some
//! top T. Negative eigenvalues ν are groups: assortative for r > 0, disassortative for r < 0.
//!
//! Chebyshev's recurrence x_{t+1} = (2 − 4H/T) x_t − x_{t−1} maps that bulk to the unit circle,
//! and ν to the μ with μ + 1/μ = 2 − 4ν/T.

use rand::Rng;

use super::recurrence::{Diagonal, Links, Neighbours, Recurrence};
use super::search::{Search, resolution};
use super::symmetric::Symmetric;
use super::{Options, Outliers, non_backtracking};
use crate::Graph;

/// Up to `wanted` negative eigenvalues of H(√ρ) and H(−√ρ) together, the lowest first.
pub fn bethe_hessian(
    graph: &Graph,
    wanted: usize,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    let neighbours = Neighbours::new(graph);
    let mut found = non_backtracking::outliers(&neighbours, 1, options, rng);
    let Some(rho) = found.pairs.pop().map(|leading| leading.value.abs()) else { return found };
    let top = upper_bound(graph, rho.sqrt());

    // An eigenvalue of B at (1 + δ) √ρ makes one of H near −ρ δ².
    let mut resolution = 2.0 * resolution(graph.nodes()) * (rho / top).sqrt();
    for r in [rho.sqrt(), -rho.sqrt()] {
        let recurrence = Recurrence {
            links: Links::Adjacency,
            neighbours: 4.0 * r / top,
            current: Diagonal { constant: 2.0 - 4.0 * (rho - 1.0) / top, per_degree: -4.0 / top },
            previous: Diagonal::uniform(-1.0),
        };
        let search = Search { recurrence, bulk: |_| 1.0, resolution, wanted };
        found.absorb(search.run(&neighbours, options, rng));
        found.pairs.sort_by(|p, q| q.value.total_cmp(&p.value));
        found.pairs.truncate(wanted);
        // With enough in hand, the other sign matters only where it beats the weakest of them.
        if let Some(weakest) = found.pairs.get(wanted - 1) {
            resolution = resolution.max(weakest.value - 1.0);
        }
    }
    found.map_values(|mu| top * (2.0 - mu - 1.0 / mu) / 4.0)
}

/// H(r).
pub(super) fn hessian(r: f64) -> Symmetric {
    let diagonal = Diagonal { constant: r * r - 1.0, per_degree: 1.0 };
    Symmetric { links: Links::Adjacency, weight: -r, diagonal }
}

/// A number that no eigenvalue of H(±r) exceeds. For any positive x, max_i (|H| x)_i / x_i is one
/// (Collatz and Wielandt), and a few products with |H| make it nearly the least.
fn upper_bound(graph: &Graph, r: f64) -> f64 {
    let diagonal: Vec<f64> = graph.degrees().iter().map(|&d| r * r - 1.0 + f64::from(d)).collect();
    let (mut x, mut bound) = (diagonal.clone(), f64::INFINITY);
    for _ in 0..3 {
        let mut y: Vec<f64> = x.iter().zip(&diagonal).map(|(x_i, h_ii)| h_ii * x_i).collect();
        for &[i, j] in graph.edges() {
            y[i as usize] += r * x[j as usize];
            y[j as usize] += r * x[i as usize];
        }
        bound = y.iter().zip(&x).map(|(y_i, x_i)| y_i / x_i).fold(0.0, f64::max);
        x = y;
    }
    bound
}
