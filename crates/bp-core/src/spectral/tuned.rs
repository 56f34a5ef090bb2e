//! The tuned Bethe Hessian (Dall'Amico, Couillet and Tremblay, 2019).
//!
//! As |r| falls from √ρ to 1, each negative eigenvalue of H(r) passes through 0:
//!
//! ```text
//! H(r_p) x_p = 0,      1 = r_1 ≤ |r_2| ≤ … ≤ |r_q| < √ρ.
//! ```
//!
//! In a block model r_p = 1/λ_p, and the mean of x_p on a node depends on its group but not on its
//! degree. So the nodes are clustered by their positions, and not by their directions.
//!
//! H(1) is the Laplacian, so every component has its own r = 1. Small ones would take the places
//! of the groups, and are left out.

use rand::Rng;

use super::bethe_hessian::fill_from_hessian;
use super::cluster::Points;
use super::components::Components;
use super::crossings::Crossings;
use super::inside::Inside;
use super::neighbours::Neighbours;
use super::{Eigenpair, Options, Outliers, Rounding, Structure};
use crate::Graph;

/// The least r. At 1 itself, every component has an eigenvalue of 0.
const LEAST_R: f64 = 1.0 + 1e-9;

/// Up to `wanted` values of r at which H(r) is singular, by rising magnitude from r = 1, each with
/// its null vector. There is one for each negative eigenvalue of H(±√ρ), and r is negative for
/// disassortative groups. The vectors are zero on small components.
pub fn tuned_bethe_hessian(
    graph: &Graph,
    wanted: usize,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    let components = Components::large(graph, wanted);
    let large = &components.subgraph.graph;
    let neighbours = Neighbours::new(large, options.is_parallel);
    let Some((crossings, count)) =
        Crossings::at_bulk_edge(large, &neighbours, wanted, options, rng)
    else {
        return Outliers::new(Vec::new(), 0, true);
    };
    let rho = crossings.rho();
    let mut found = crossings.follow(count, components.count, LEAST_R);

    let constant =
        components.constants().into_iter().map(|vector| Eigenpair { value: 1.0, vector });
    found.pairs.splice(..0, constant.take(count - found.pairs.len()));
    // On a bipartite graph −1 ties with 1, and comes second.
    let size = |r: f64| r.abs() - 1e-6 * r;
    found.pairs.sort_by(|p, q| size(p.value).total_cmp(&size(q.value)));

    let inside =
        Inside { graph: large, neighbours: &neighbours, rho, structure: Structure::Either };
    let found = fill_from_hessian(&inside, found, wanted, options, rng);
    let rounding = Rounding::Mixture(Points::Positions);
    Outliers { rounding, ..found }.extended(&components.subgraph).on(graph)
}
