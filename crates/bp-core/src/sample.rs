//! Drawing a graph from a block model in O(n + m) time.
//!
//! Among pairs that are each joined with probability p, the number passed over before the next
//! edge is ⌊E / −log(1 − p)⌋ with E exponential, so only the edges are ever visited.

use rand::{Rng, RngExt, seq::SliceRandom};
use rand_distr::Exp1;

use crate::{BlockModel, Graph, Group, Labels, ModelError};

impl BlockModel {
    /// Labels for `nodes` nodes, in groups of the model's sizes and in random order.
    pub fn deal(&self, nodes: usize, rng: &mut impl Rng) -> Result<Labels, ModelError> {
        let mut labels: Vec<Group> = Vec::with_capacity(nodes);
        for (a, &count) in self.group_counts(nodes)?.iter().enumerate() {
            labels.resize(labels.len() + count, a as Group);
        }
        labels.shuffle(rng);
        Ok(Labels::new(self.groups(), labels))
    }

    /// A graph of `nodes` nodes and its hidden labels, which are dealt to the nodes at random.
    pub fn sample(&self, nodes: usize, rng: &mut impl Rng) -> Result<(Graph, Labels), ModelError> {
        let (counts, labels) = (self.group_counts(nodes)?, self.deal(nodes, rng)?);
        let mut members: Vec<Vec<u32>> = counts.into_iter().map(Vec::with_capacity).collect();
        for (node, &a) in labels.as_slice().iter().enumerate() {
            members[usize::from(a)].push(node as u32);
        }

        let mut edges = Vec::with_capacity((0.505 * self.degree() * nodes as f64) as usize);
        for (a, rows) in members.iter().enumerate() {
            for (b, columns) in members.iter().enumerate().skip(a) {
                let p = (self.affinity().get(a, b) / nodes as f64).min(1.0);
                let width = columns.len() as u64;
                for pair in successes(rows.len() as u64 * width, p, rng) {
                    let (row, column) = ((pair / width) as usize, (pair % width) as usize);
                    // Within a group the square of pairs holds each one twice.
                    if a != b || row < column {
                        edges.push([rows[row], columns[column]]);
                    }
                }
            }
        }
        Ok((Graph::new(nodes, &edges), labels))
    }
}

/// Which of `trials` independent trials succeed, if each does with probability `p`.
fn successes(trials: u64, p: f64, rng: &mut impl Rng) -> impl Iterator<Item = u64> {
    let gap = -1.0 / libm::log1p(-p);
    let mut next = if p > 0.0 { 0 } else { trials };
    std::iter::from_fn(move || {
        let success = next.saturating_add((gap * rng.sample::<f64, _>(Exp1)) as u64);
        next = success.saturating_add(1);
        (success < trials).then_some(success)
    })
}
