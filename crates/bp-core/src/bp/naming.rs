//! Giving the groups that BP has found their likeliest names.
//!
//! Names matter once the groups differ in size or affinity, or some labels are revealed. With N_a
//! nodes in group a, and E_ab arcs from it to group b, the names σ have the log-likelihood
//!
//! ```text
//! Σ_a N_a log n_σa + ½ Σ_ab (E_ab log c_σa,σb − N_a N_b c_σa,σb / n)
//! ```
//!
//! The revealed nodes count as q further groups, whose names are fixed.

use rand::Rng;

use super::{Marginals, Model};
use crate::{Affinity, Graph};

/// A swap of two names must raise the log-likelihood by this much.
const WORTHWHILE: f64 = 1.0;

/// The marginals with their groups renamed, if swapping names makes the graph likelier.
pub(super) fn better_names(
    graph: &Graph,
    model: &Model,
    marginals: &Marginals,
    rng: &mut impl Rng,
) -> Option<Marginals> {
    let q = model.groups();
    let alike = matches!(model.coupling, Affinity::Potts { .. })
        && model.prior.iter().all(|&n_a| n_a == model.prior[0]);
    if alike && model.revealed.is_empty() {
        return None;
    }
    let census = Census::new(graph, model, marginals, rng);
    let original: Vec<usize> = (0..2 * q).map(|a| a % q).collect();
    let mut names = original.clone();
    loop {
        let before = names.clone();
        for (a, b) in (0..q).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let unswapped = census.log_likelihood([a, b], &names);
            names.swap(a, b);
            if census.log_likelihood([a, b], &names) < unswapped + WORTHWHILE {
                names.swap(a, b);
            }
        }
        if names == before {
            break;
        }
    }
    (names != original).then(|| {
        let mut renamed = marginals.clone();
        for (node, (new, old)) in renamed.rows_mut().zip(marginals.rows()).enumerate() {
            if model.revealed.get(node).is_none() {
                (0..q).for_each(|a| new[names[a]] = old[a]);
            }
        }
        renamed
    })
}

/// The counts N_a and E_ab.
struct Census<'a> {
    model: &'a Model,
    n: f64,
    nodes: Vec<f64>,
    arcs: Vec<Vec<f64>>,
}

impl<'a> Census<'a> {
    fn new(graph: &Graph, model: &'a Model, marginals: &Marginals, rng: &mut impl Rng) -> Self {
        let (q, labels) = (model.groups(), marginals.labels(rng));
        let group = |node: usize| match model.revealed.get(node) {
            Some(a) => q + usize::from(a),
            None => labels.as_slice()[node].into(),
        };
        let (mut nodes, mut arcs) = (vec![0.0; 2 * q], vec![vec![0.0; 2 * q]; 2 * q]);
        (0..graph.nodes()).for_each(|node| nodes[group(node)] += 1.0);
        for edge in graph.edges() {
            let [a, b] = edge.map(|node| group(node as usize));
            arcs[a][b] += 1.0;
            arcs[b][a] += 1.0;
        }
        Self { model, n: graph.nodes() as f64, nodes, arcs }
    }

    /// The terms of the log-likelihood that involve either group of `pair`.
    fn log_likelihood(&self, pair: [usize; 2], names: &[usize]) -> f64 {
        let mut total = 0.0;
        for a in pair {
            total += self.nodes[a] * libm::log(self.model.prior[names[a]]);
            for b in 0..names.len() {
                let c = self.model.coupling.get(names[a], names[b]).max(1e-6);
                let term = self.arcs[a][b] * libm::log(c) - self.nodes[a] * self.nodes[b] * c / self.n;
                total += if pair.contains(&b) { term / 2.0 } else { term };
            }
        }
        total
    }
}
