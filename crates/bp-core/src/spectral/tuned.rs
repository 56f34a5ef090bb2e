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

use super::crossings::Crossings;
use super::neighbours::Neighbours;
use super::{Eigenpair, Options, Outliers, Rounding};
use crate::Graph;
use crate::Subgraph;

/// A component is left out if the largest has over this many times its nodes.
const SMALL: usize = 10;

/// The least r. At 1 itself, the regularised walk would divide by 0 on isolated nodes.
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
    let (graph, components) = large_components(graph, wanted);
    let neighbours = Neighbours::new(&graph, options.is_parallel);
    let Some((crossings, count)) =
        Crossings::at_bulk_edge(&graph, &neighbours, wanted, options, rng)
    else {
        return Outliers::new(Vec::new(), 0, true);
    };
    let mut found = crossings.follow(count, components.len(), LEAST_R);

    let degrees = graph.degrees();
    for pair in &mut found.pairs {
        pair.vector.iter_mut().zip(&degrees).filter(|(_, d)| **d == 0).for_each(|(x, _)| *x = 0.0);
    }
    let constant = components.into_iter().map(|vector| Eigenpair { value: 1.0, vector });
    found.pairs.splice(..0, constant.take(count - found.pairs.len()));
    // On a bipartite graph −1 ties with 1, and comes second.
    let size = |r: f64| r.abs() - 1e-6 * r;
    found.pairs.sort_by(|p, q| size(p.value).total_cmp(&size(q.value)));
    Outliers { rounding: Rounding::Positions, ..found }
}

/// The edges of up to `most` large components with more than one cycle, and the constant unit
/// vector on each.
fn large_components(graph: &Graph, most: usize) -> (Graph, Vec<Vec<f64>>) {
    let (mut rest, mut kept) = (graph.edges().to_vec(), Vec::new());
    let (mut constants, mut largest) = (Vec::new(), 0);
    for _ in 0..most {
        let giant = Subgraph::giant(&Graph::new(graph.nodes(), &rest));
        let nodes = giant.graph.nodes();
        if rest.is_empty() || SMALL * nodes < largest {
            break;
        }
        let edges = Vec::from_iter(rest.extract_if(.., |edge| giant.contains[edge[0] as usize]));
        if edges.len() > nodes {
            kept.extend(edges);
            constants.push(giant.extend(&vec![1.0 / (nodes as f64).sqrt(); nodes]));
            largest = largest.max(nodes);
        }
    }
    (Graph::new(graph.nodes(), &kept), constants)
}
