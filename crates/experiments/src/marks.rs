//! From the signs or weights of a file's edges to a few marks.

use bp_core::{Graph, Mark};

use crate::value::rounded;

/// Weights fall into this many ranks, or one more where a rank would hold both signs.
const RANKS: usize = 5;

/// Weights that agree to this many digits are equal, as 0.1 + 0.2 and 0.3 are.
const DIGITS: usize = 12;

/// The graph of these pairs, and the names of its marks. The values of one pair are added up, and then
/// if `is_signed` only the sign is kept.
pub fn marked(
    nodes: usize,
    pairs: impl Iterator<Item = ([u32; 2], f64)>,
    is_signed: bool,
) -> (Graph, Vec<String>) {
    let mut rows = Vec::from_iter(pairs.map(|([i, j], value)| ([i.min(j), i.max(j)], value)));
    rows.sort_unstable_by(|r, s| r.0.cmp(&s.0).then(r.1.total_cmp(&s.1)));
    let edges = Vec::from_iter(rows.chunk_by(|r, s| r.0 == s.0).map(|same| {
        let total = rounded(graph_io::total(same.iter().map(|row| row.1)), DIGITS);
        (same[0].0, if is_signed && total != 0.0 { total.signum() } else { total })
    }));
    let mut values = Vec::from_iter(edges.iter().map(|edge| edge.1));
    values.sort_unstable_by(f64::total_cmp);

    let tops = tops(&values);
    let bottom = |rank: usize| values[values.partition_point(|x| rank > 0 && *x <= tops[rank - 1])];
    let are_apart = |&digits: &_| {
        (1..tops.len()).all(|rank| rounded(tops[rank - 1], digits) < rounded(bottom(rank), digits))
    };
    let digits = (4..DIGITS).find(are_apart).unwrap_or(DIGITS);
    let name = |(rank, &top): (usize, &f64)| match [bottom(rank), top].map(|x| rounded(x, digits)) {
        _ if is_signed => ["negative", "mixed", "positive"][(top + 1.0) as usize].to_owned(),
        [low, high] if low == high => low.to_string(),
        [low, high] => format!("{low} to {high}"),
    };
    let mark =
        |&(pair, value): &([u32; 2], f64)| (pair, tops.partition_point(|&top| top < value) as Mark);
    let graph = Graph::marked(nodes, tops.len().max(1), &Vec::from_iter(edges.iter().map(mark)));
    (graph, tops.iter().enumerate().map(name).collect())
}

/// The greatest of the sorted `values` in each rank. Each rank takes an even share of what the lower
/// ones have left, so a value that most edges have does not use up the ranks.
fn tops(values: &[f64]) -> Vec<f64> {
    let (mut tops, mut rest) = (values.to_vec(), values);
    tops.dedup();
    if tops.len() <= RANKS {
        return tops;
    }
    tops.clear();
    while !rest.is_empty() {
        let top = rest[(rest.len() - 1) / (RANKS - tops.len())];
        rest = &rest[rest.partition_point(|&x| x <= top)..];
        tops.push(top);
    }
    tops.extend(values.iter().rfind(|&&x| x < 0.0));
    tops.sort_by(f64::total_cmp);
    tops.dedup();
    tops
}
