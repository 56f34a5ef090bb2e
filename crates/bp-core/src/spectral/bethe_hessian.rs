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

use super::inside::{Inside, resolution_for};
use super::neighbours::Neighbours;
use super::recurrence::{Diagonal, Links, Recurrence};
use super::search::Search;
use super::symmetric::Symmetric;
use super::vectors::Vectors;
use super::{Options, Outliers, Structure, non_backtracking};
use crate::Graph;

/// Up to `wanted` negative eigenvalues of H(√ρ) and H(−√ρ) together, the lowest first.
pub fn bethe_hessian(
    graph: &Graph,
    wanted: usize,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    let (neighbours, structure) = (Neighbours::new(graph, options.is_parallel), options.structure);
    let mut found = non_backtracking::outliers(&neighbours, resolution_for(graph), 1, options, rng);
    let Some(rho) = found.pairs.pop().map(|leading| leading.value.abs()) else {
        return found;
    };
    let top = upper_bound(&neighbours, rho.sqrt());

    // The leading vector belongs to H(+√ρ), so H(−√ρ) alone has one fewer.
    let has_leading = structure != Structure::Disassortative;
    let (groups, wanted) = (wanted, if has_leading { wanted } else { wanted.max(2) - 1 });
    // An eigenvalue of B at (1 + δ) √ρ makes one of H near −ρ δ².
    let mut resolution = 2.0 * resolution_for(graph) * (rho / top).sqrt();
    for sign in [1.0, -1.0].into_iter().filter(|&sign| structure.allows(sign)) {
        let r = sign * rho.sqrt();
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
    let found = found.map_values(|mu| top * (2.0 - mu - 1.0 / mu) / 4.0);
    let found = if has_leading { found } else { found.with_degrees_for_leading(graph) };
    let inside = Inside { graph, neighbours: &neighbours, rho, structure };
    fill_from_hessian(&inside, found, groups, options, rng).on(graph)
}

/// Makes up the `wanted` vectors with the next lowest of H(±√ρ).
pub(super) fn fill_from_hessian(
    inside: &Inside,
    found: Outliers,
    wanted: usize,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    let ends = || {
        let r = inside.rho.sqrt();
        let top = upper_bound(inside.neighbours, r);
        move |sign: f64| hessian(sign * r).rescaled(0.0, -top)
    };
    inside.fill(found, wanted, ends, options, rng)
}

/// H(r).
pub(super) fn hessian(r: f64) -> Symmetric {
    let diagonal = Diagonal { constant: r * r - 1.0, per_degree: 1.0 };
    Symmetric { links: Links::Adjacency, weight: -r, diagonal }
}

/// A number that no eigenvalue of H(±r) exceeds. For any positive x, max_i (|H| x)_i / x_i is one
/// (Collatz and Wielandt), and a few products with |H| make it nearly the least.
fn upper_bound(graph: &Neighbours, r: f64) -> f64 {
    let absolute = hessian(-r);
    let [mut x, mut y] = [(); 2].map(|()| Vectors::<f32>::zeros(graph.nodes(), 2));
    for (x_i, &degree) in x.entries.chunks_exact_mut(2).zip(&graph.degrees) {
        x_i[0] = absolute.diagonal.at(degree) as f32;
    }
    let unit = absolute.diagonal.at(graph.degrees[0]);
    for _ in 0..3 {
        absolute.rescaled(0.0, unit).recurrence(0.0).step(graph, &x, &mut y);
        std::mem::swap(&mut x, &mut y);
    }
    let ratios = x.entries.iter().zip(y.entries.iter()).step_by(2).map(|(new, old)| new / old);
    // The margin is for rounding.
    1.0001 * unit * f64::from(ratios.fold(0.0, f32::max))
}
