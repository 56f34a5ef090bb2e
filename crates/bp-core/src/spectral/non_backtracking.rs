//! The non-backtracking matrix B (Krzakala et al., 2013).
//!
//! Apart from ±1, its eigenvalues are those of
//!
//! ```text
//! [ A  I − D ]
//! [ I    0   ]      that is, of      x_{t+1} = A x_t + (I − D) x_{t−1}.
//! ```
//!
//! The leading one, ρ, is about c. The bulk is a disc of radius √ρ, and each real eigenvalue
//! outside it, of either sign, is one more group.
//!
//! Hubs that are all joined to each other add large complex eigenvalues, which crowd a search, and
//! a negative one that only parts the hubs from the rest. So where there are hubs, the real
//! eigenvalues are found through the Bethe Hessian, and that one is dropped.

use rand::Rng;

use super::bethe_hessian::fill_from_hessian;
use super::contrast::Contrast;
use super::count::real_outliers;
use super::inside::{Inside, resolution_for};
use super::neighbours::Neighbours;
use super::recurrence::{Diagonal, Links, Recurrence};
use super::search::Search;
use super::{Options, Outliers, Structure, has_hubs};
use crate::Graph;

/// The places that are left for the hubs' eigenvalues: one of each sign.
const SPARE: usize = 2;

/// Up to `wanted` real eigenvalues of B outside its bulk, by falling magnitude, each with the
/// first n entries of its eigenvector.
pub fn non_backtracking(
    graph: &Graph,
    wanted: usize,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    let neighbours = Neighbours::new(graph, options.is_parallel);
    let found = match wanted > 1 && has_hubs(&graph.degrees()) {
        true => past_hubs(graph, &neighbours, wanted, options, rng),
        false => outliers(&neighbours, resolution_for(graph), wanted, options, rng),
    };
    let Some(rho) = found.pairs.first().map(|leading| leading.value.abs()) else { return found };
    let inside = Inside { graph, neighbours: &neighbours, rho, structure: Structure::Either };
    fill_from_hessian(&inside, found, wanted, options, rng).on(graph)
}

/// The `wanted` largest, except that a negative one gives way to a smaller one of more contrast.
fn past_hubs(
    graph: &Graph,
    neighbours: &Neighbours,
    wanted: usize,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    let mut found = real_outliers(graph, neighbours, wanted + SPARE, options, rng);
    while found.pairs.len() > wanted {
        let contrast = Contrast::new(graph, found.pairs[0].value.abs());
        let size = |k: usize| contrast.of(&found.pairs[k].vector).abs();
        let last = found.pairs.len() - 1;
        let suspects = (1..=last).filter(|&k| k == last || found.pairs[k].value < 0.0);
        found.pairs.remove(suspects.min_by(|&j, &k| size(j).total_cmp(&size(k))).unwrap_or(last));
    }
    found
}

pub(super) fn outliers(
    graph: &Neighbours,
    resolution: f64,
    wanted: usize,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    let recurrence = Recurrence {
        links: Links::Adjacency,
        neighbours: 1.0,
        current: Diagonal::uniform(0.0),
        previous: Diagonal { constant: 1.0, per_degree: -1.0 },
    };
    let bulk = |rho: f64| rho.max(1.0).sqrt();
    Search { recurrence, bulk, resolution, wanted }.run(graph, options, rng)
}
