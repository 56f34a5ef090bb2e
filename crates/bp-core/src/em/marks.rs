//! The laws of the marks that EM begins from.

use crate::mixing::mark_laws;
use crate::{Affinity, Graph, Marginals};

/// No first law leans further than this, in the logarithm for each standard deviation of the marks.
const STEEPEST: f64 = 1.5;

/// The laws that the marginals of `start` show, or else the same one between all groups. Each is
/// then tilted towards the higher marks, by `lean(a, b)`.
pub(super) fn leaning_laws(
    graph: &Graph,
    q: usize,
    start: Option<&Marginals>,
    lean: impl Fn(usize, usize) -> f64,
) -> Vec<Affinity> {
    if graph.mark_count() == 1 {
        return Vec::new();
    }
    let totals = graph.edges_by_mark();
    let mut counts = Vec::from_iter(totals.iter().map(|m_l| vec![m_l / (q * q) as f64; q * q]));
    if let Some(start) = start {
        counts.iter_mut().for_each(|count| count.fill(0.0));
        for (edge, mark) in graph.marked_edges() {
            let [x, y] = edge.map(|node| start.of(node as usize));
            (0..q * q).for_each(|k| counts[usize::from(mark)][k] += f64::from(x[k / q] * y[k % q]));
        }
    }
    let average = |f: &dyn Fn(f64) -> f64| {
        let terms = totals.iter().enumerate().map(|(mark, m_l)| m_l * f(mark as f64));
        terms.sum::<f64>() / graph.edges().len().max(1) as f64
    };
    let mean = average(&|mark| mark);
    let deviation = average(&|mark| (mark - mean).powi(2)).sqrt().max(0.25);
    let tilted = counts.iter().enumerate().map(|(mark, count)| {
        let z = (mark as f64 - mean) / deviation;
        Affinity::from_fn(q, |a, b| {
            count[a * q + b] * libm::exp(z * lean(a, b).clamp(-STEEPEST, STEEPEST))
        })
    });
    mark_laws(&Vec::from_iter(tilted), q)
}
