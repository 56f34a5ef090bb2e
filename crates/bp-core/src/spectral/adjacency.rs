//! The adjacency matrix A (Nadakuditi and Newman, 2012).
//!
//! At large c its bulk is a semicircle out to ±2√c, and each group adds an eigenvalue outside it.
//! On sparse graphs every hub adds some too, with eigenvectors that say nothing about the groups.
//!
//! Chebyshev's recurrence x_{t+1} = (2A/E) x_t − x_{t−1} maps a bulk between ±E to the unit
//! circle, and an eigenvalue λ to the μ with μ + 1/μ = 2λ/E.

use rand::Rng;

use super::neighbours::Neighbours;
use super::recurrence::{Diagonal, Links, Recurrence};
use super::search::{Search, resolution};
use super::{Options, Outliers};
use crate::Graph;

/// Up to `wanted` eigenvalues of A outside the semicircle, by falling magnitude.
pub fn adjacency(graph: &Graph, wanted: usize, options: &Options, rng: &mut impl Rng) -> Outliers {
    let edge = edge_of_bulk(graph);
    let recurrence = Recurrence {
        links: Links::Adjacency,
        neighbours: 2.0 / edge,
        current: Diagonal::uniform(0.0),
        previous: Diagonal::uniform(-1.0),
    };
    let search =
        Search { recurrence, bulk: |_| 1.0, resolution: resolution(graph.nodes()), wanted };
    search
        .run(&Neighbours::new(graph, options.is_parallel), options, rng)
        .map_values(|mu| edge * (mu + 1.0 / mu) / 2.0)
}

/// E = 2σ + 1/σ, where σ² = c (1 − c/n) is the variance of a degree. The second term is the first
/// correction to the semicircle for a sparse graph.
fn edge_of_bulk(graph: &Graph) -> f64 {
    let c = graph.mean_degree();
    let sigma = (c * (1.0 - c / graph.nodes() as f64)).max(1.0).sqrt();
    2.0 * sigma + 1.0 / sigma
}
