//! How groups mix: the N_a nodes in each, and the e_ab arcs from one to another.
//!
//! An edge with no direction is two arcs. With D arcs in all, of which D_a leave group a and D′_b
//! enter group b, chance would put D_a D′_b / D between them.
//!
//! ```text
//! modularity         Q    = Σ_a (e_aa / D − D_a D′_a / D²)
//! plain model        c_ab = n e_ab / (N_a N_b)
//! degree-corrected   c_ab = (D² / n) e_ab / (D_a D′_b)
//! ```

use crate::partition::renaming;
use crate::{Affinity, BlockModel, Graph, Labels};

/// Each count is given this much more, so that an empty group or block has finite parameters.
pub(crate) const PSEUDOCOUNT: f64 = 0.01;

/// The counts, which need not be whole: BP gives their expectations.
#[derive(Clone, Debug, PartialEq)]
pub struct Mixing {
    /// N_a
    pub nodes: Vec<f64>,
    /// e_ab, by rows
    pub arcs: Vec<Vec<f64>>,
}

impl Mixing {
    /// The counts for the given labels.
    pub fn new(graph: &Graph, labels: &Labels) -> Self {
        let (q, group) = (labels.groups(), labels.as_slice());
        let (mut nodes, mut arcs) = (vec![0.0; q], vec![vec![0.0; q]; q]);
        group.iter().for_each(|&a| nodes[usize::from(a)] += 1.0);
        for arc in graph.arcs() {
            let [a, b] = arc.map(|node| usize::from(group[node as usize]));
            arcs[a][b] += 1.0;
        }
        Self { nodes, arcs }
    }

    /// The modularity Q, which is 0 where there are no edges.
    pub fn modularity(&self) -> f64 {
        let ([leaving, entering], total) = (self.degrees(), self.total().max(1.0));
        let term = |a: usize| (self.arcs[a][a] - leaving[a] * entering[a] / total) / total;
        (0..self.nodes.len()).map(term).sum()
    }

    /// The arcs from each group to each other, over those that chance would put there.
    pub fn over_chance(&self) -> Vec<Vec<f64>> {
        let ([leaving, entering], total) = (self.degrees(), self.total());
        let entry = |a: usize, b: usize| match leaving[a] * entering[b] {
            0.0 => 1.0,
            product => self.arcs[a][b] * total / product,
        };
        let q = self.nodes.len();
        (0..q).map(|a| (0..q).map(|b| entry(a, b)).collect()).collect()
    }

    /// The likeliest parameters, if there are at least two groups.
    pub fn parameters(&self, is_degree_corrected: bool, is_directed: bool) -> Option<BlockModel> {
        let (n, total) = (self.nodes.iter().sum::<f64>(), self.total().max(PSEUDOCOUNT));
        let padded = n + PSEUDOCOUNT * self.nodes.len() as f64;
        let sizes = Vec::from_iter(self.nodes.iter().map(|n_a| (n_a + PSEUDOCOUNT) / padded));
        let [from, to] = self.shares(is_degree_corrected);
        let affinity = Affinity::from_fn(sizes.len(), |a, b| {
            // Rounding must not make an undirected matrix asymmetric.
            let (a, b) = if is_directed { (a, b) } else { (a.min(b), a.max(b)) };
            total / n * (self.arcs[a][b] + PSEUDOCOUNT) / (total * from[a] * to[b] + PSEUDOCOUNT)
        });
        (if is_directed { BlockModel::directed } else { BlockModel::new })(&sizes, affinity).ok()
    }

    /// The counts once each group a is called `names[a]`. Groups of one name merge.
    pub(crate) fn renamed(&self, names: &[usize]) -> Self {
        let q = names.iter().max().map_or(0, |&a| a + 1);
        let (mut nodes, mut arcs) = (vec![0.0; q], vec![vec![0.0; q]; q]);
        for (a, row) in self.arcs.iter().enumerate() {
            nodes[names[a]] += self.nodes[a];
            row.iter().zip(names).for_each(|(e_ab, &b)| arcs[names[a]][b] += e_ab);
        }
        Self { nodes, arcs }
    }

    /// The pairs of groups, from that which it would cost the least likelihood to merge.
    pub(crate) fn most_similar_pairs(&self, is_degree_corrected: bool) -> Vec<[usize; 2]> {
        let ([from, to], q) = (self.shares(is_degree_corrected), self.nodes.len());
        // What is lost when two counts, with the given exposures, must share one rate.
        let loss = |[e, f]: [f64; 2], [x, y]: [f64; 2]| {
            let term = |e: f64, x: f64| e * libm::log(e.max(1e-12) / x.max(1e-12));
            term(e, x) + term(f, y) - term(e + f, x + y)
        };
        let cost = |&[a, b]: &[usize; 2]| -> f64 {
            let e = &self.arcs;
            let rows = (0..q).map(|c| loss([e[a][c], e[b][c]], [from[a], from[b]]));
            rows.chain((0..q).map(|c| loss([e[c][a], e[c][b]], [to[a], to[b]]))).sum()
        };
        let mut pairs = Vec::from_iter(renaming::pairs(q).map(|pair| (cost(&pair), pair)));
        pairs.sort_by(|s, t| s.0.total_cmp(&t.0));
        pairs.into_iter().map(|(_, pair)| pair).collect()
    }

    pub(crate) fn total(&self) -> f64 {
        self.arcs.iter().flatten().sum()
    }

    /// D_a and D′_a
    fn degrees(&self) -> [Vec<f64>; 2] {
        let entering = (0..self.nodes.len()).map(|b| self.arcs.iter().map(|row| row[b]).sum());
        [self.arcs.iter().map(|row| row.iter().sum()).collect(), entering.collect()]
    }

    /// Each group's share of the chances to send an arc, and to receive one.
    fn shares(&self, is_degree_corrected: bool) -> [Vec<f64>; 2] {
        let counts =
            if is_degree_corrected { self.degrees() } else { [0, 1].map(|_| self.nodes.clone()) };
        counts.map(|counts| {
            let total = counts.iter().sum::<f64>().max(PSEUDOCOUNT);
            counts.iter().map(|count| count / total).collect()
        })
    }
}

/// The probability of each mark from each group to each other, given the `counts` of each mark's arcs.
pub(crate) fn mark_laws(counts: &[Affinity], groups: usize, is_directed: bool) -> Vec<Affinity> {
    let padded = |e: &Affinity, a, b| {
        e.get(a, b) + if is_directed { 0.0 } else { e.get(b, a) } + PSEUDOCOUNT
    };
    let all = Affinity::from_fn(groups, |a, b| counts.iter().map(|e| padded(e, a, b)).sum());
    let law = |e: &Affinity| Affinity::from_fn(groups, |a, b| padded(e, a, b) / all.get(a, b));
    counts.iter().map(law).collect()
}
