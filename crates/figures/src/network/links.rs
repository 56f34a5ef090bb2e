//! How the links are inked: the more line there is to each unit of area, the thinner and fainter.

use super::arrangement::Arrangement;
use super::part::Part;
use super::vector::Vector;
use crate::draw::canvas::Strokes;
use crate::export::HAIRLINE;

/// More links than this are drawn as hairlines.
const MANY: usize = 900;

/// The share of a panel that lines darken, and their least and greatest opacity.
const COVERAGE: f64 = 0.085;
const OPACITIES: [f64; 2] = [0.04, 0.45];

/// A node with a quarter of the mean degree or less has its links drawn at least this opaque, or
/// it would seem to have none.
const OUTLYING: f64 = 0.2;

/// The links of a panel whose corner is at `origin`.
pub(super) fn strokes(part: &Part, dots: &Arrangement, origin: Vector) -> [Strokes; 2] {
    let length = |&[a, b]: &[usize; 2]| (dots.places[a] - dots.places[b]).length();
    let area = (dots.size.0 * dots.size.1).max(1.0);
    let density = (part.links.iter().map(length).sum::<f64>() / area).max(1e-9);
    let width =
        if are_hairlines(part) { HAIRLINE } else { (0.17 / density.sqrt()).clamp(0.2, 0.5) };
    let opacity = (COVERAGE / (density * width)).clamp(OPACITIES[0], OPACITIES[1]);

    let is_outlying =
        |end: &usize| 2 * part.graph.neighbours[*end].len() * part.nodes.len() <= part.links.len();
    [(false, opacity), (true, opacity.max(OUTLYING))].map(|(outlying, opacity)| {
        let links = part.links.iter().filter(|link| link.iter().any(is_outlying) == outlying);
        let ends = links.map(|link| link.map(|end| (origin + dots.places[end]).position()));
        Strokes { ends: ends.collect(), width, opacity }
    })
}

pub(super) fn are_hairlines(part: &Part) -> bool {
    part.links.len() > MANY
}
