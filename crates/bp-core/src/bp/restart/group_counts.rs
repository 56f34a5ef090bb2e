//! How well the groups that BP has found fit the model, under their present names or others.
//!
//! Names matter once the groups differ in size or affinity, or some nodes have priors of their own.
//! With N_a nodes in group a, and E_ab arcs from it to group b, the names σ have the log-likelihood
//!
//! ```text
//! Σ_a N_a log n_σa + ½ Σ_ab (E_ab log c_σa,σb − N_a N_b c_σa,σb / n)
//! ```
//!
//! The revealed nodes count as q further groups, whose names are fixed.

use crate::bp::Model;
use crate::partition::renaming::{pairs, swapped, try_swaps};
use crate::{Affinity, Graph, Labels};

/// A swap of two names is an improvement if it raises the log-likelihood by this much. Less is within the
/// noise of the counts.
const WORTHWHILE: f64 = 1.0;

/// Stands for a rate or a prior of zero, so that one wrong label costs much but not everything.
const LEAST: f64 = 1e-6;

/// The counts N_a and E_ab.
pub(super) struct GroupCounts<'a> {
    model: &'a Model,
    n: f64,
    nodes: Vec<f64>,
    arcs: Vec<Vec<f64>>,
    /// log c_ab
    logs: Affinity,
    /// For each group a and name b, Σ log (π^i_b / n_b) over the nodes in a that have priors of their own.
    of_priors: Vec<Vec<f64>>,
}

impl<'a> GroupCounts<'a> {
    pub fn new(graph: &Graph, model: &'a Model, found: &Labels) -> Self {
        let q = model.groups();
        let group = |node: usize| match model.prior.revealed.get(node) {
            Some(a) => q + usize::from(a),
            None => found.as_slice()[node].into(),
        };
        let (mut nodes, mut arcs) = (vec![0.0; 2 * q], vec![vec![0.0; 2 * q]; 2 * q]);
        (0..graph.nodes()).for_each(|node| nodes[group(node)] += 1.0);
        for arc in graph.arcs() {
            let [a, b] = arc.map(|node| group(node as usize));
            arcs[a][b] += 1.0;
        }
        let logs = model.coupling.map(|c_ab| libm::log(c_ab.max(LEAST)));
        let mut of_priors = vec![vec![0.0; q]; 2 * q];
        for (node, prior) in model.prior.of_nodes.iter().flat_map(|all| all.rows()).enumerate() {
            let log_ratio = |b: usize| libm::log(f64::from(prior[b]).max(LEAST) / model.sizes()[b]);
            (0..q).for_each(|b| of_priors[group(node)][b] += log_ratio(b));
        }
        Self { model, n: graph.nodes() as f64, nodes, arcs, logs, of_priors }
    }

    /// The names reached by swapping pairs for as long as that helps, if it helps at all.
    pub fn likelier_names(&self) -> Option<Vec<usize>> {
        let mut names = self.present_names();
        try_swaps(&Vec::from_iter(pairs(self.model.groups())), usize::MAX, |pair| {
            let is_better = self.gain(pair, &names) > WORTHWHILE;
            if is_better {
                names.swap(pair[0], pair[1]);
            }
            is_better
        });
        (names != self.present_names()).then_some(names)
    }

    /// The sets of names one swap away that lose less log-likelihood than `loss`, the best first.
    pub fn swaps_within(&self, loss: f64) -> impl Iterator<Item = Vec<usize>> {
        let names = self.present_names();
        let mut swaps: Vec<_> =
            pairs(self.model.groups()).map(|pair| (self.gain(pair, &names), pair)).collect();
        // Swapping two groups that the model treats alike changes nothing.
        swaps.retain(|(gain, _)| gain.abs() > 1e-6);
        swaps.sort_by(|s, t| t.0.total_cmp(&s.0));
        swaps
            .into_iter()
            .take_while(move |&(gain, _)| gain > -loss)
            .map(move |(_, pair)| exchanged(&names, pair))
    }

    /// Whether group a holds far more edges, or far fewer, than c_aa calls for.
    pub fn has_wrong_density(&self, a: usize) -> bool {
        let expected = self.nodes[a].powi(2) * self.model.coupling.get(a, a) / self.n;
        is_off_target(self.arcs[a][a] / 2.0, expected / 2.0)
    }

    fn present_names(&self) -> Vec<usize> {
        (0..self.model.groups()).cycle().take(self.nodes.len()).collect()
    }

    fn gain(&self, pair: [usize; 2], names: &[usize]) -> f64 {
        self.log_likelihood(pair, &exchanged(names, pair)) - self.log_likelihood(pair, names)
    }

    /// The terms of the log-likelihood that involve either group of `pair`.
    fn log_likelihood(&self, pair: [usize; 2], names: &[usize]) -> f64 {
        let one_way = |a: usize, b: usize| {
            let [c, log_c] = [&self.model.coupling, &self.logs].map(|c| c.get(names[a], names[b]));
            self.arcs[a][b] * log_c - self.nodes[a] * self.nodes[b] * c / self.n
        };
        let mut total = 0.0;
        for a in pair {
            total += self.nodes[a] * libm::log(self.model.sizes()[names[a]]);
            total += self.of_priors[a][names[a]];
            for b in 0..names.len() {
                let term =
                    one_way(a, b) + if self.model.kinds.is_directed { one_way(b, a) } else { 0.0 };
                total += if pair.contains(&b) { term / 2.0 } else { term };
            }
        }
        total
    }
}

/// Whether a count misses what was expected by a fifth, and by three times its scatter.
pub(super) fn is_off_target(count: f64, expected: f64) -> bool {
    (count - expected).abs() > (0.2 * expected).max(3.0 * expected.sqrt())
}

/// The `names`, once the two groups of `pair` have exchanged theirs.
fn exchanged(names: &[usize], pair: [usize; 2]) -> Vec<usize> {
    (0..names.len()).map(|a| names[swapped(a, pair)]).collect()
}
