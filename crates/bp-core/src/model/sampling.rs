//! Drawing a graph from a block model in O(n + m) time.
//!
//! Among pairs that are each joined with probability p, the number passed over before the next
//! edge is ⌊E / −log(1 − p)⌋ with E exponential, so only the edges are ever visited.

use rand::{Rng, RngExt, seq::SliceRandom};
use rand_distr::Exp1;

use super::tail::power_law;
use crate::numeric::pick;
use crate::{BlockModel, Graph, Group, Labels, Mark, ModelError};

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

    /// A graph of `nodes` nodes and its hidden labels, which are dealt to the nodes at random. A
    /// dynamic one has that many in each snapshot.
    pub fn sample(&self, nodes: usize, rng: &mut impl Rng) -> Result<(Graph, Labels), ModelError> {
        let mut labels = self.deal(nodes, rng)?;
        if let Some(dynamics) = self.dynamics() {
            labels = dynamics.evolve(&labels, self.sizes(), rng);
        }
        let (group, all) = (labels.as_slice(), labels.as_slice().len());
        let mut links = Vec::with_capacity((1.01 * self.links_per_node() * all as f64) as usize);
        for first in (0..all).step_by(nodes) {
            self.join(first as u32, &group[first..][..nodes], &mut links, rng);
        }
        let graph = match self.mark_laws() {
            [] if self.is_directed() => Graph::directed(all, &links),
            [] => Graph::new(all, &links),
            laws => {
                let marked = links.into_iter().map(|pair| {
                    let [a, b] = pair.map(|node| usize::from(group[node as usize]));
                    (pair, pick(laws.iter().map(|law| law.get(a, b)), rng) as Mark)
                });
                let build = if self.is_directed() { Graph::directed_marked } else { Graph::marked };
                build(all, laws.len(), &Vec::from_iter(marked))
            }
        };
        Ok((graph.in_snapshots(all / nodes), labels))
    }

    /// Adds the links among nodes of these groups, which are numbered from `first`.
    fn join(&self, first: u32, group: &[Group], links: &mut Vec<[u32; 2]>, rng: &mut impl Rng) {
        let nodes = group.len();
        let room = |n_a: &f64| Vec::with_capacity((n_a * nodes as f64) as usize + 1);
        let mut members: Vec<Vec<u32>> = self.sizes().iter().map(room).collect();
        for (node, &a) in (first..).zip(group) {
            members[usize::from(a)].push(node);
        }

        // Weights go by a node's place among the members, which must not show in its number.
        let weights = self.tail().map(|exponent| {
            members.iter_mut().for_each(|group| group.shuffle(rng));
            Vec::from_iter(members.iter().map(|group| power_law(group.len(), exponent)))
        });

        for (a, rows) in members.iter().enumerate() {
            for (b, columns) in
                members.iter().enumerate().skip(if self.is_directed() { 0 } else { a })
            {
                let mut join = |row: usize, column: usize| {
                    // Within a group the square of pairs holds each one twice. Taking the second back
                    // is faster than a branch that goes either way at random.
                    let is_second = !self.is_directed() & (a == b) & (row >= column);
                    links.push([rows[row], columns[column]]);
                    links.truncate(links.len() - usize::from(is_second));
                };
                let (p, width) = (self.affinity().get(a, b) / nodes as f64, columns.len() as u64);
                match &weights {
                    None => successes(rows.len() as u64 * width, p.min(1.0), rng)
                        .for_each(|pair| join((pair / width) as usize, (pair % width) as usize)),
                    Some(w) => (0..rows.len()).for_each(|row| {
                        falling_successes(p * w[a][row], &w[b], rng).for_each(|k| join(row, k));
                    }),
                }
            }
        }
    }
}

/// Which trials succeed, if the k-th does with probability `p` × `falling[k]`, or 1 at most. Each
/// skip is drawn at the last probability seen, and its landing kept in proportion to the true one.
fn falling_successes(p: f64, falling: &[f64], rng: &mut impl Rng) -> impl Iterator<Item = usize> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let bound = (p * falling.get(next)?).min(1.0);
            let k = next + successes((falling.len() - next) as u64, bound, rng).next()? as usize;
            next = k + 1;
            if rng.random::<f64>() * bound < p * falling[k] {
                return Some(k);
            }
        }
    })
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
