//! The width and opacity of links, which fall as their total length per unit of area rises.

use super::arrangement::Arrangement;
use super::subgraph::Subgraph;
use super::vector::Vector;
use crate::draw::Strokes;
use crate::export::HAIRLINE;

/// More links than this are drawn as hairlines.
const HAIRLINE_THRESHOLD: usize = 900;

/// The share of a panel that lines darken, and their least and greatest opacity.
const COVERAGE: f64 = 0.085;
const OPACITIES: [f64; 2] = [0.04, 0.45];

/// A node with a quarter of the mean degree or less has its links drawn at least this opaque, or
/// it would seem to have none.
const LOW_DEGREE_OPACITY: f64 = 0.2;

/// The links of a panel whose corner is at `origin`.
pub(super) fn strokes(subgraph: &Subgraph, dots: &Arrangement, origin: Vector) -> [Strokes; 2] {
    let length = |&[a, b]: &[usize; 2]| (dots.positions[a] - dots.positions[b]).length();
    let area = (dots.size.0 * dots.size.1).max(1.0);
    let density = (subgraph.links.iter().map(length).sum::<f64>() / area).max(1e-9);
    let width =
        if are_hairlines(subgraph) { HAIRLINE } else { (0.17 / density.sqrt()).clamp(0.2, 0.5) };
    let opacity = (COVERAGE / (density * width)).clamp(OPACITIES[0], OPACITIES[1]);

    let has_low_degree = |end: &usize| {
        2 * subgraph.graph.neighbours[*end].len() * subgraph.nodes.len() <= subgraph.links.len()
    };
    [(false, opacity), (true, opacity.max(LOW_DEGREE_OPACITY))].map(|(is_low, opacity)| {
        let links = subgraph.links.iter().filter(|link| link.iter().any(has_low_degree) == is_low);
        let ends = links.map(|link| link.map(|end| (origin + dots.positions[end]).position()));
        Strokes { ends: ends.collect(), width, opacity }
    })
}

pub(super) fn are_hairlines(subgraph: &Subgraph) -> bool {
    subgraph.links.len() > HAIRLINE_THRESHOLD
}
