//! The adjacency matrix A (Nadakuditi and Newman, 2012).
//!
//! At large c its bulk is a semicircle out to ±2√c, and each group adds an eigenvalue outside it.
//! On sparse graphs every hub adds some too, with eigenvectors that say nothing about the groups.
//! The diagonal is empty where the other entries have the mean p, so the bulk is centred on −p.
//!
//! Chebyshev's recurrence x_{t+1} = (2(A + p)/E) x_t − x_{t−1} maps a bulk of radius E to the unit
//! circle, and an eigenvalue λ to the μ with μ + 1/μ = 2(λ + p)/E.

use rand::Rng;

use super::contrast::Contrast;
use super::inside::{Inside, resolution_for};
use super::neighbours::Neighbours;
use super::recurrence::Links;
use super::search::Search;
use super::symmetric::Symmetric;
use super::{Eigenpair, Options, Outliers, Rounding, Structure};
use crate::Graph;

/// Up to `wanted` eigenvalues of A outside the semicircle, the furthest first.
pub fn adjacency(graph: &Graph, wanted: usize, options: &Options, rng: &mut impl Rng) -> Outliers {
    let (matrix, p, edge) =
        (Symmetric::of(Links::Adjacency), graph.density_as(false), edge_of_bulk(graph));
    let neighbours = Neighbours::new(graph, options.is_parallel);
    let recurrence = matrix.rescaled(-p, edge / 2.0).recurrence(-1.0);
    let search = Search { recurrence, bulk: |_| 1.0, resolution: resolution_for(graph), wanted };
    let found =
        search.run(&neighbours, options, rng).map_values(|mu| edge * (mu + 1.0 / mu) / 2.0 - p);

    let Some(leading) = found.pairs.first().map(|pair| pair.value.abs()) else { return found };
    // The margin is for the error in the leading eigenvalue.
    let ends = || move |sign: f64| matrix.rescaled(0.0, sign * 1.01 * leading);
    let rho = graph.excess_degree();
    let inside = Inside { graph, neighbours: &neighbours, rho, structure: Structure::Either };
    let mut found = inside.fill(found, wanted, ends, options, rng).on(graph);

    let contrast = Contrast::new(graph, rho);
    let is_spread = |pair: &Eigenpair| contrast.after_step(&pair.vector).abs() > 1.0;
    if found.others.is_empty() && found.pairs.len() > 1 && !found.pairs[1..].iter().any(is_spread) {
        found.rounding = Rounding::Even { trivial: 0, cut: None };
    }
    found
}

/// E = 2σ + 1/σ, where σ² = c (1 − c/n) is the variance of a degree. The second term is the first
/// correction to the semicircle for a sparse graph.
fn edge_of_bulk(graph: &Graph) -> f64 {
    let c = graph.mean_degree();
    let sigma = (c * (1.0 - c / graph.nodes() as f64)).max(1.0).sqrt();
    2.0 * sigma + 1.0 / sigma
}
