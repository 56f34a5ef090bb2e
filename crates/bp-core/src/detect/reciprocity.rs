//! Arcs that come in opposite pairs.
//!
//! The directed block model draws the two arcs of a pair independently. Many networks return their arcs
//! far more often than that, and a fit would make a tiny group of each mutual pair. So there the search
//! counts a mutual pair once, as one of its two arcs.

use std::borrow::Cow;

use rand::{Rng, RngExt};

use crate::{Direction, Graph};

/// Groups make pairs mutual more often than the degrees alone would, but only very strong ones by this factor.
/// Those are still plain to see with one arc of each pair.
const EXCESS: f64 = 5.0;

/// Below this share of the joined pairs, mutual ones cannot outweigh the BIC penalty of a group.
const LEAST_SHARE: f64 = 0.05;

/// Whether [`detect`](super::detect) counts each mutual pair of this graph once. It does if they are far
/// more common than the degrees explain, or are most of the pairs.
pub fn has_excess_reciprocity(graph: &Graph) -> bool {
    let mutual =
        graph.directions().filter(|&direction| direction == Direction::Both).count() as f64;
    graph.is_directed()
        && mutual > LEAST_SHARE * graph.edges().len() as f64
        && mutual > (EXCESS * mutual_by_chance(graph)).min(graph.edges().len() as f64 / 2.0)
}

/// The mutual pairs of a random graph with these degrees: (Σ d_out d_in / m)² / 2 in each snapshot.
fn mutual_by_chance(graph: &Graph) -> f64 {
    let ([leaving, entering], n) = (graph.degrees_each_way(), graph.individuals());
    let of_snapshot = |(leaving, entering): (&[u32], &[u32])| {
        let paths: f64 =
            leaving.iter().zip(entering).map(|(&d, &e)| f64::from(d) * f64::from(e)).sum();
        (paths / f64::from(leaving.iter().sum::<u32>().max(1))).powi(2) / 2.0
    };
    leaving.chunks(n).zip(entering.chunks(n)).map(of_snapshot).sum()
}

/// The graph with one arc of each mutual pair, drawn at random, if it has an excess of them.
pub(super) fn counted_once<'a>(graph: &'a Graph, rng: &mut impl Rng) -> Cow<'a, Graph> {
    if !has_excess_reciprocity(graph) {
        return Cow::Borrowed(graph);
    }
    let arcs =
        graph.edges().iter().zip(graph.marks_each_way()).filter_map(|(&[i, j], [out, back])| {
            let [out, back] = [out.map(|mark| ([i, j], mark)), back.map(|mark| ([j, i], mark))];
            if rng.random() { out.or(back) } else { back.or(out) }
        });
    Cow::Owned(
        graph
            .with_marked_links(graph.nodes(), &Vec::from_iter(arcs))
            .in_snapshots(graph.snapshots()),
    )
}
