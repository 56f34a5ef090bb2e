//! The modularity matrix M = A − ddᵀ/2m.
//!
//! The second term removes A's leading eigenvalue, so q groups show as q − 1 eigenvalues, near cλ
//! at large c. The rest of A's spectrum stays, with its semicircle and the eigenvalues of its hubs.

use rand::Rng;

use super::ends::Ends;
use super::recurrence::Links;
use super::symmetric::Symmetric;
use super::{Options, Outliers};
use crate::Graph;

/// Up to `wanted` − 1 eigenvalues from the ends of M's spectrum.
pub fn modularity_matrix(
    graph: &Graph,
    wanted: usize,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    // D^−½ M D^−½ is the walk with its eigenvalue 1 moved to 0, so |M| is at most the top degree.
    let most = f64::from(graph.degrees().into_iter().max().unwrap_or(0));
    let matrix = Symmetric::of(Links::Modularity);
    let ends = Ends { matrix, bounds: [most, -most], middle: 0.0, known: Vec::new() };
    ends.run(graph, wanted, options, rng).with_degrees_for_leading(graph).on(graph)
}
