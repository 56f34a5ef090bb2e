//! The Laplacian L = D − A, and the random walk P = D⁻¹A.
//!
//! Every component has a constant eigenvector, with eigenvalue 0 of L and 1 of P. Those of the
//! small components would crowd out the groups, so both matrices are taken on the giant component.
//!
//! At large c, groups add eigenvalues near c(1 − λ) to L, and near λ to P. The bulk of P ends near
//! ±2/√c, but that of L is as wide as the range of the degrees. On sparse graphs, dangling trees
//! have eigenvalues near 0 of L and ±1 of P, with eigenvectors that are localised on them.

use rand::Rng;

use super::ends::Ends;
use super::recurrence::{Diagonal, Links};
use super::symmetric::Symmetric;
use super::{Options, Outliers};
use crate::Graph;
use crate::Subgraph;

pub(super) const LAPLACIAN: Symmetric = Symmetric {
    links: Links::Adjacency,
    weight: -1.0,
    diagonal: Diagonal { constant: 0.0, per_degree: 1.0 },
};

/// The eigenvalue 0 of L, and up to `wanted` − 1 more from the ends of its spectrum. The vectors
/// are zero outside the giant component.
pub fn laplacian(graph: &Graph, wanted: usize, options: &Options, rng: &mut impl Rng) -> Outliers {
    on_giant(graph, |giant| {
        let degrees = giant.degrees();
        // No eigenvalue exceeds the largest d_i + d_j on an edge.
        let sums = giant.edges().iter().map(|&[i, j]| degrees[i as usize] + degrees[j as usize]);
        let bounds = [0.0, sums.max().unwrap_or(0).into()];
        Ends { matrix: LAPLACIAN, bounds, middle: giant.mean_degree(), trivial: 1 }
            .run(giant, wanted, options, rng)
    })
}

/// The eigenvalue 1 of P, and up to `wanted` − 1 more from the ends of its spectrum. The vectors
/// are right eigenvectors, and zero outside the giant component.
pub fn random_walk(
    graph: &Graph,
    wanted: usize,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    let matrix = Symmetric::of(Links::Walk);
    let ends = Ends { matrix, bounds: [1.0, -1.0], middle: 0.0, trivial: 1 };
    on_giant(graph, |giant| ends.run(giant, wanted, options, rng))
}

fn on_giant(graph: &Graph, solve: impl FnOnce(&Graph) -> Outliers) -> Outliers {
    let giant = Subgraph::giant(graph);
    let mut found = solve(&giant.graph);
    found.pairs.iter_mut().for_each(|pair| pair.vector = giant.extend(&pair.vector));
    found
}
