//! The Laplacian L = D − A, and the random walk P = D⁻¹A.
//!
//! Every component has a constant eigenvector, with eigenvalue 0 of L and 1 of P. Those of the
//! small components would crowd out the groups, so both matrices are taken on the large components.
//!
//! At large c, groups add eigenvalues near c(1 − λ) to L, and near λ to P. The bulk of P ends near
//! ±2/√c, but that of L is as wide as the range of the degrees. On sparse graphs, dangling trees
//! have eigenvalues near 0 of L and ±1 of P, with eigenvectors that are localised on them.

use rand::Rng;

use super::components::Components;
use super::ends::Ends;
use super::recurrence::{Diagonal, Links};
use super::symmetric::Symmetric;
use super::{Options, Outliers};
use crate::Graph;

pub(super) const LAPLACIAN: Symmetric = Symmetric {
    links: Links::Adjacency,
    weight: -1.0,
    diagonal: Diagonal { constant: 0.0, per_degree: 1.0 },
};

/// The eigenvalue 0 of L, and up to `wanted` − 1 more from the ends of its spectrum. The vectors
/// are zero on small components.
pub fn laplacian(graph: &Graph, wanted: usize, options: &Options, rng: &mut impl Rng) -> Outliers {
    on_large_components(graph, wanted, |large, known| {
        let degrees = large.degrees();
        // No eigenvalue exceeds the largest d_i + d_j on an edge.
        let sums = large.edges().iter().map(|&[i, j]| degrees[i as usize] + degrees[j as usize]);
        let bounds = [0.0, sums.max().unwrap_or(0).into()];
        Ends { matrix: LAPLACIAN, bounds, middle: large.mean_degree(), known }
            .run(large, wanted, options, rng)
    })
}

/// The eigenvalue 1 of P, and up to `wanted` − 1 more from the ends of its spectrum. The vectors
/// are right eigenvectors, and zero on small components.
pub fn random_walk(
    graph: &Graph,
    wanted: usize,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    on_large_components(graph, wanted, |large, known| {
        Ends { matrix: Symmetric::of(Links::Walk), bounds: [1.0, -1.0], middle: 0.0, known }
            .run(large, wanted, options, rng)
    })
}

/// Hands `solve` the large components and their constant vectors.
fn on_large_components(
    graph: &Graph,
    most: usize,
    solve: impl FnOnce(&Graph, Vec<Vec<f64>>) -> Outliers,
) -> Outliers {
    let large = Components::large(graph, most);
    solve(&large.subgraph.graph, large.constants()).extended(&large.subgraph).on(graph)
}
