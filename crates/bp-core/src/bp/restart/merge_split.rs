//! Merging two labels and splitting a third, when one label holds two true groups and another is spare.
//!
//! Such a label can have just the size and the density of one group. But a random walk that stays
//! inside it is slow to mix: it has an eigenvalue near ±1, whose vector parts the two groups.

use rand::{Rng, RngExt};

use crate::{Graph, Group, Labels, Mixing};

/// Steps of the power method. They shrink a mode that is a fifth weaker than the first a thousandfold.
const STEPS: usize = 30;

/// Each label is ranked by the size of its eigenvalue, and so many are tried.
const TRIED: usize = 3;

/// Other labels for the same nodes, the most promising first. In each, the two labels that are most
/// alike have become one, and the name that this frees has gone to half of another.
pub(super) fn merge_splits(graph: &Graph, found: &Labels, rng: &mut impl Rng) -> Vec<Labels> {
    let (q, mixing) = (found.groups(), Mixing::new(graph, found));
    let [a, b] = mixing.most_similar_pairs(false)[0].map(|a| a as Group);
    let merged = Vec::from_iter(found.as_slice().iter().map(|&c| if c == b { a } else { c }));

    let (vector, eigenvalues) = slowest_modes(graph, &merged, q, rng);
    let mut ranked = Vec::from_iter((0..q as Group).filter(|&c| c != b));
    ranked.sort_by(|&c, &d| eigenvalues[usize::from(d)].total_cmp(&eigenvalues[usize::from(c)]));
    let split = |&split: &Group| {
        let label = |(&c, &x): (&Group, &f64)| if c == split && x > 0.0 { b } else { c };
        Labels::new(q, merged.iter().zip(&vector).map(label).collect())
    };
    ranked.iter().take(TRIED).map(split).collect()
}

/// The second eigenvector of the walk inside each label, and the size of each one's eigenvalue.
fn slowest_modes(
    graph: &Graph,
    labels: &[Group],
    q: usize,
    rng: &mut impl Rng,
) -> (Vec<f64>, Vec<f64>) {
    let label = |node: usize| usize::from(labels[node]);
    let edges = graph.edges().iter().map(|edge| edge.map(|node| node as usize));
    let inside = Vec::from_iter(edges.filter(|&[i, j]| label(i) == label(j)));
    // One more step to nowhere from each node keeps dangling trees from being the slowest.
    let mut degrees = vec![1.0; labels.len()];
    inside.as_flattened().iter().for_each(|&node| degrees[node] += 1.0);
    let by_label = |term: &dyn Fn(usize) -> f64| {
        let mut sums = vec![0.0; q];
        (0..labels.len()).for_each(|node| sums[label(node)] += degrees[node] * term(node));
        sums
    };

    let volumes = by_label(&|_| 1.0);
    let mut x = Vec::from_iter(labels.iter().map(|_| rng.random::<f64>() - 0.5));
    let mut growth = vec![0.0; q];
    for _ in 0..STEPS {
        let mut next = vec![0.0; x.len()];
        for &[i, j] in &inside {
            next[i] += x[j] / degrees[i];
            next[j] += x[i] / degrees[j];
        }
        let totals = by_label(&|node| next[node]);
        let centred = |node: usize| next[node] - totals[label(node)] / volumes[label(node)];
        growth = by_label(&|node| centred(node).powi(2)).into_iter().map(f64::sqrt).collect();
        x = (0..x.len())
            .map(|node| centred(node) / growth[label(node)].max(f64::EPSILON))
            .collect();
    }
    (x, growth)
}
