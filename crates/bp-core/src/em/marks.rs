//! The laws of the marks: where EM begins them, and what they cost.

use super::Fit;
use crate::model::mark_laws;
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
    let (totals, links) = (graph.edges_by_mark(), graph.links());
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
        terms.sum::<f64>() / links.max(1) as f64
    };
    let mean = average(&|mark| mark);
    let deviation = average(&|mark| (mark - mean).powi(2)).sqrt().max(0.25);
    let tilted = counts.iter().enumerate().map(|(mark, count)| {
        let z = (mark as f64 - mean) / deviation;
        Affinity::from_fn(q, |a, b| {
            count[a * q + b] * libm::exp(z * lean(a, b).clamp(-STEEPEST, STEEPEST))
        })
    });
    mark_laws(&Vec::from_iter(tilted), q, graph.is_directed())
}

/// How much more it costs to give each pair of groups a law of its own than to give all the same.
///
/// A law costs its greatest log-likelihood, less the logarithm of its mean under a Dirichlet prior.
/// Unlike the BIC, that leaves nothing to gain from a block of one edge.
pub(super) fn penalty(graph: &Graph, fit: &Fit) -> f64 {
    let (laws, totals) = (fit.parameters.mark_laws(), graph.edges_by_mark());
    let (strength, links, q) = (laws.len() as f64 / 2.0, graph.links(), fit.parameters.groups());
    let cost = |counts: &[f64]| {
        let (all, rise) =
            (counts.iter().sum::<f64>(), |x, by| libm::lgamma(x + by) - libm::lgamma(x));
        let of_mark = |(&e, &m_l): (&f64, &f64)| match e > 0.0 && m_l > 0.0 {
            true => e * libm::log(e / all) - rise(strength * m_l / links as f64, e),
            false => 0.0,
        };
        counts.iter().zip(&totals).map(of_mark).sum::<f64>() + rise(strength, all)
    };
    let of_block = |(a, b): (usize, usize)| {
        let edges = fit.mixing.arcs[a][b] / if a == b && !graph.is_directed() { 2.0 } else { 1.0 };
        cost(&Vec::from_iter(laws.iter().map(|law| edges * law.get(a, b))))
    };
    let rows = |b: usize| if graph.is_directed() { q } else { b + 1 };
    let blocks = (0..q).flat_map(|b| (0..rows(b)).map(move |a| (a, b)));
    if laws.is_empty() { 0.0 } else { blocks.map(of_block).sum::<f64>() - cost(&totals) }
}
