//! Heat-bath sampling of the labels, with the rates between groups integrated out.
//!
//! With e links among the N pairs between two groups, and a uniform prior on their probability, that
//! block has the weight e! (N − e)! / (N + 1)!. With degree correction chance would put X links
//! there, and an exponential prior on the ratio gives e! / (X + 1)^(e + 1).

use std::sync::LazyLock;

use rand::{Rng, RngExt};

use crate::em::Problem;
use crate::numeric::boltzmann::exponentiate;
use crate::numeric::pick;
use crate::{Graph, Group, Marginals};

/// Each node's successors, and its predecessors. Without directions they are all successors.
pub(super) struct Links {
    of_node: Vec<[Vec<u32>; 2]>,
    arcs: f64,
}

pub(super) struct Chain<'a> {
    problem: &'a Problem<'a>,
    links: &'a Links,
    pub labels: Vec<Group>,
    blocks: Blocks,
}

#[derive(Clone)]
struct Blocks {
    /// The links from each group to each. Without directions both (a, b) and (b, a) hold them.
    links: Vec<Vec<f64>>,
    /// Each group's nodes, twice over, or else its out-degrees and in-degrees.
    masses: Vec<[f64; 2]>,
}

impl Links {
    pub fn new(graph: &Graph) -> Self {
        let mut of_node = vec![[Vec::new(), Vec::new()]; graph.nodes()];
        for [i, j] in graph.arcs() {
            of_node[i as usize][0].push(j);
            of_node[j as usize][1].extend(graph.is_directed().then_some(i));
        }
        Self { of_node, arcs: graph.arcs().count().max(1) as f64 }
    }
}

impl<'a> Chain<'a> {
    pub fn new(
        problem: &'a Problem,
        links: &'a Links,
        groups: usize,
        start: Option<&Marginals>,
        rng: &mut impl Rng,
    ) -> Self {
        let label = |node: usize| match (problem.revealed.get(node), start) {
            (Some(a), _) => a,
            (None, Some(start)) => pick(start.of(node).iter().map(|&p| p.into()), rng) as Group,
            (None, None) => rng.random_range(0..groups as Group),
        };
        let labels = Vec::from_iter((0..problem.graph.nodes()).map(label));
        let blocks = Blocks { links: Vec::new(), masses: vec![[0.0; 2]; groups] };
        let mut chain = Self { problem, links, labels, blocks };
        chain.blocks = chain.count(&chain.labels);
        chain
    }

    /// Tries other names for the groups, and then draws each hidden label in turn from its law given
    /// the others. Every node's law is shown to `watch`.
    pub fn sweep(&mut self, rng: &mut impl Rng, mut watch: impl FnMut(usize, &[f64])) {
        let q = self.blocks.masses.len();
        (1..q).for_each(|_| self.try_swap([(); 2].map(|()| rng.random_range(0..q as Group)), rng));
        let (mut law, mut neighbours) = (vec![0.0; q], [vec![0.0; q], vec![0.0; q]]);
        for node in 0..self.labels.len() {
            if let Some(known) = self.problem.revealed.get(node) {
                (0..q).for_each(|a| law[a] = f64::from(a == usize::from(known)));
                watch(node, &law);
                continue;
            }
            for (counts, list) in neighbours.iter_mut().zip(&self.links.of_node[node]) {
                counts.fill(0.0);
                list.iter().for_each(|&k| counts[usize::from(self.labels[k as usize])] += 1.0);
            }
            self.shift(node, self.labels[node].into(), &neighbours, -1.0);
            for a in 0..q {
                let without = self.around(a);
                self.shift(node, a, &neighbours, 1.0);
                law[a] = self.around(a) - without;
                self.shift(node, a, &neighbours, -1.0);
            }
            let total = exponentiate(&mut law);
            law.iter_mut().for_each(|p| *p /= total);
            watch(node, &law);
            self.labels[node] = pick(law.iter().copied(), rng) as Group;
            self.shift(node, self.labels[node].into(), &neighbours, 1.0);
        }
    }

    /// A Metropolis step that swaps two names on the hidden nodes, which single steps never would.
    fn try_swap(&mut self, [a, b]: [Group; 2], rng: &mut impl Rng) {
        let swapped = |(node, &c): (usize, &Group)| match self.problem.revealed.get(node) {
            None if c == a || c == b => a + b - c,
            _ => c,
        };
        let labels = Vec::from_iter(self.labels.iter().enumerate().map(swapped));
        let blocks = self.count(&labels);
        if libm::log(rng.random::<f64>()) < self.log_weight(&blocks) - self.log_weight(&self.blocks)
        {
            (self.labels, self.blocks) = (labels, blocks);
        }
    }

    fn count(&self, labels: &[Group]) -> Blocks {
        let q = self.blocks.masses.len();
        let (mut links, mut masses) = (vec![vec![0.0; q]; q], vec![[0.0; 2]; q]);
        for (node, a) in labels.iter().map(|&a| usize::from(a)).enumerate() {
            (0..2).for_each(|k| masses[a][k] += self.mass(node)[k]);
            let successors = self.links.of_node[node][0].iter();
            successors.for_each(|&k| links[a][usize::from(labels[k as usize])] += 1.0);
        }
        if !self.problem.graph.is_directed() {
            (0..q).for_each(|a| links[a][a] /= 2.0);
        }
        Blocks { links, masses }
    }

    fn mass(&self, node: usize) -> [f64; 2] {
        let [out, into] = self.links.of_node[node].each_ref().map(|list| list.len() as f64);
        match (self.problem.is_degree_corrected, self.problem.graph.is_directed()) {
            (false, _) => [1.0; 2],
            (true, false) => [out; 2],
            (true, true) => [out, into],
        }
    }

    /// Puts a node with these `neighbours` into group a, or for the sign −1 takes it out.
    fn shift(&mut self, node: usize, a: usize, [out, into]: &[Vec<f64>; 2], sign: f64) {
        let (mass, is_directed) = (self.mass(node), self.problem.graph.is_directed());
        let Blocks { links, masses } = &mut self.blocks;
        (0..2).for_each(|k| masses[a][k] += sign * mass[k]);
        for b in 0..out.len() {
            links[a][b] += sign * out[b];
            links[b][a] += sign * if is_directed || a == b { into[b] } else { out[b] };
        }
    }

    /// The logarithm of the weights of the blocks that involve group a.
    fn around(&self, a: usize) -> f64 {
        let both_ways = |b: usize| {
            let has_twin = self.problem.graph.is_directed() && a != b;
            self.block(&self.blocks, a, b)
                + if has_twin { self.block(&self.blocks, b, a) } else { 0.0 }
        };
        (0..self.blocks.masses.len()).map(both_ways).sum()
    }

    fn log_weight(&self, blocks: &Blocks) -> f64 {
        let q = blocks.masses.len();
        let pairs = (0..q).flat_map(|a| (0..q).map(move |b| (a, b)));
        let distinct = pairs.filter(|(a, b)| self.problem.graph.is_directed() || a <= b);
        distinct.map(|(a, b)| self.block(blocks, a, b)).sum()
    }

    fn block(&self, blocks: &Blocks, a: usize, b: usize) -> f64 {
        let (e, from, to) = (blocks.links[a][b], blocks.masses[a][0], blocks.masses[b][1]);
        let share = if a == b && !self.problem.graph.is_directed() { 0.5 } else { 1.0 };
        if self.problem.is_degree_corrected {
            return log_factorial(e) - (e + 1.0) * libm::log1p(share * from * to / self.links.arcs);
        }
        let pairs = share * from * (to - f64::from(a == b));
        log_factorial(e) + log_factorial(pairs - e) - log_factorial(pairs + 1.0)
    }
}

fn log_factorial(k: f64) -> f64 {
    static TABLE: LazyLock<Vec<f64>> =
        LazyLock::new(|| (1..=1 << 16).map(|k| libm::lgamma(f64::from(k))).collect());
    TABLE.get(k as usize).copied().unwrap_or_else(|| libm::lgamma(k + 1.0))
}
