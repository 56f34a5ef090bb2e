//! The state of a Markov chain over labels, with the counts k^i_b and N_b that its fields need.
//!
//! The counts are updated when a node moves, so a node that stays put costs nothing per edge.

use std::rc::Rc;

use rand::{Rng, RngExt};

use crate::baselines::moves::Move;
use crate::baselines::posterior::Posterior;
use crate::graph::AdjacencyList;
use crate::numeric::boltzmann;
use crate::partition::renaming::swapped;
use crate::{Graph, Group, Labels, Revealed};

#[derive(Clone)]
pub(crate) struct Chain {
    adjacency: Rc<AdjacencyList>,
    labels: Vec<Group>,
    neighbours: Vec<u32>,
    counts: Vec<f64>,
}

impl Chain {
    /// Begins at `start`, except where a label is revealed.
    pub fn new(graph: &Graph, groups: usize, start: &Labels, revealed: &Revealed) -> Self {
        let labels = revealed_over(start, revealed, graph.nodes(), groups);
        let adjacency = Rc::new(AdjacencyList::new(graph));
        let (mut neighbours, mut counts) = (vec![0; labels.len() * groups], vec![0.0; groups]);
        for (i, &a) in labels.iter().enumerate() {
            counts[usize::from(a)] += 1.0;
            adjacency.of(i).for_each(|k| neighbours[k * groups + usize::from(a)] += 1);
        }
        Self { adjacency, labels, neighbours, counts }
    }

    pub fn nodes(&self) -> usize {
        self.labels.len()
    }

    pub fn group(&self, i: usize) -> usize {
        self.labels[i].into()
    }

    pub fn labels(&self) -> Labels {
        Labels::new(self.counts.len(), self.labels.clone())
    }

    /// The number of nodes in each group.
    pub fn counts(&self) -> &[f64] {
        &self.counts
    }

    /// Writes the local field of node i.
    #[inline(always)]
    pub fn field(&mut self, i: usize, posterior: &Posterior, h: &mut [f64]) {
        let (a, q) = (self.group(i), h.len());
        self.counts[a] -= 1.0;
        posterior.field(&self.neighbours[i * q..][..q], &self.counts, h);
        self.counts[a] += 1.0;
    }

    /// The heat bath: puts node i in group a with probability ∝ exp(h_a). Leaves the Boltzmann
    /// weights in `h`, and returns their sum.
    #[inline(always)]
    pub fn redraw(&mut self, i: usize, h: &mut [f64], rng: &mut impl Rng) -> f64 {
        let total = boltzmann::exponentiate(h);
        let (mark, mut below, mut group) = (total * rng.random::<f64>(), 0.0, 0);
        for weight in &h[..h.len() - 1] {
            below += weight;
            group += usize::from(below <= mark);
        }
        if group != self.group(i) {
            self.relabel(i, group);
        }
        total
    }

    pub fn relabel(&mut self, i: usize, to: usize) {
        let (from, q) = (self.group(i), self.counts.len());
        self.labels[i] = to as Group;
        self.counts[from] -= 1.0;
        self.counts[to] += 1.0;
        for k in self.adjacency.of(i) {
            self.neighbours[k * q + from] -= 1;
            self.neighbours[k * q + to] += 1;
        }
    }

    /// Moves whole groups, except for the nodes that are revealed.
    pub fn make(&mut self, next: Move, revealed: &Revealed) {
        for i in (0..self.nodes()).filter(|&i| revealed.get(i).is_none()) {
            let to = match next {
                Move::Stay => return,
                Move::Swap(pair) => swapped(self.group(i), pair),
                Move::Restart(labels) => labels.as_slice()[i].into(),
            };
            if to != self.group(i) {
                self.relabel(i, to);
            }
        }
    }

    /// log W of the present labels.
    pub fn log_weight(&mut self, posterior: &Posterior, revealed: &Revealed) -> f64 {
        let mut h = vec![0.0; self.counts.len()];
        let shares = (0..self.labels.len()).map(|i| {
            self.field(i, posterior, &mut h);
            posterior.share(self.group(i), &h, revealed.get(i).is_some())
        });
        shares.sum()
    }

    /// The bytes of a chain and one clone of it.
    pub fn memory(nodes: f64, edges: f64, groups: usize) -> f64 {
        AdjacencyList::memory(nodes, edges) + 2.0 * nodes * (2 + 4 * groups) as f64
    }
}

/// The labels of `start`, with the revealed ones written over them.
pub(crate) fn revealed_over(
    start: &Labels,
    revealed: &Revealed,
    nodes: usize,
    groups: usize,
) -> Vec<Group> {
    assert_eq!(start.as_slice().len(), nodes, "the labels are of another graph");
    let labels: Vec<Group> =
        start.as_slice().iter().enumerate().map(|(i, &a)| revealed.get(i).unwrap_or(a)).collect();
    assert!(labels.iter().all(|&a| usize::from(a) < groups), "a label is not in the model");
    labels
}
