//! Groups that change in time (Ghasemian, Zhang, Clauset, Moore and Peel, 2016).
//!
//! Each of T snapshots is a block model's graph of its own. From one to the next, an individual
//! keeps its group with probability η, and otherwise draws it again from the n_a.

use std::borrow::Cow;

use rand::{Rng, RngExt, seq::SliceRandom};

use crate::sample::pick;
use crate::{Affinity, Graph, Group, Labels, Mark};

/// How the groups change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dynamics {
    /// T
    pub snapshots: usize,
    /// η
    pub persistence: f64,
}

impl Dynamics {
    /// G, the largest eigenvalue of the T × T matrix η^(2|s − t|). Groups are detectable when
    /// c λ² G > 1. It tends to (1 + η²) / (1 − η²) as T grows.
    pub fn gain(self) -> f64 {
        let (r, t) = (self.persistence * self.persistence, self.snapshots as f64);
        if r > 1.0 - 1e-9 {
            return t;
        }
        // The eigenvector is a cosine about the middle snapshot, whose frequency the ends fix.
        let (mut low, mut high) = (0.0, std::f64::consts::PI / (t + 1.0));
        for _ in 0..60 {
            let k: f64 = f64::midpoint(low, high);
            let is_below = libm::cos(k * (t + 1.0) / 2.0) > r * libm::cos(k * (t - 1.0) / 2.0);
            *(if is_below { &mut low } else { &mut high }) = k;
        }
        (1.0 - r * r) / ((1.0 - r).powi(2) + 4.0 * r * libm::sin(low / 2.0).powi(2))
    }

    /// The coupling of an individual to itself a snapshot later: η δ_ab / n_a + 1 − η.
    pub(crate) fn coupling(self, sizes: &[f64]) -> Affinity {
        let eta = self.persistence;
        let entry = |a: usize, b: usize| 1.0 - eta + if a == b { eta / sizes[a] } else { 0.0 };
        Affinity::from_fn(sizes.len(), entry).simplified(sizes.len())
    }

    /// The labels of every snapshot, from those of the `first`.
    pub(crate) fn evolve(self, first: &Labels, sizes: &[f64], rng: &mut impl Rng) -> Labels {
        let mut group = first.as_slice().to_vec();
        for earlier in 0..group.len() * (self.snapshots - 1) {
            group.push(match rng.random::<f64>() < self.persistence {
                true => group[earlier],
                false => pick(sizes.iter().copied(), rng) as Group,
            });
        }
        Labels::new(first.groups(), group)
    }
}

impl Graph {
    /// The individuals, joined if they are in any snapshot. A static graph is its own.
    pub fn over_all_time(&self) -> Cow<'_, Self> {
        let n = self.individuals();
        if self.snapshots() == 1 {
            return Cow::Borrowed(self);
        }
        let pairs = self.edges().iter().map(|edge| edge.map(|node| node % n as u32));
        Cow::Owned(Self::new(n, &Vec::from_iter(pairs)))
    }

    /// The same graph with each individual joined to its next self, by an edge of one further mark.
    pub(crate) fn chained(&self) -> Self {
        let (n, through_time) = (self.individuals() as u32, self.mark_count() as Mark);
        let chains = (n..self.nodes() as u32).map(|node| ([node - n, node], through_time));
        let edges = Vec::from_iter(self.marked_edges().chain(chains));
        Self::marked(self.nodes(), self.mark_count() + 1, &edges).in_snapshots(self.snapshots())
    }

    /// The graph in which each pair of the `skeleton` has the history of a random pair of this one:
    /// its snapshots, and its mark in each. So pairs meet again as often as they do here.
    pub(crate) fn histories_on(&self, skeleton: Self, rng: &mut impl Rng) -> Self {
        if self.snapshots() == 1 && self.mark_count() == 1 {
            return skeleton;
        }
        let n = self.individuals() as u32;
        let meeting = |([i, j], mark): ([u32; 2], Mark)| ([i % n, j % n], i - i % n, mark);
        let mut meetings = Vec::from_iter(self.marked_edges().map(meeting));
        meetings.sort_unstable();
        let mut histories = Vec::from_iter(meetings.chunk_by(|s, t| s.0 == t.0));
        histories.shuffle(rng);
        let edges =
            skeleton.edges().iter().zip(histories.iter().cycle()).flat_map(|(pair, all)| {
                all.iter().map(|&(_, first, mark)| (pair.map(|i| first + i), mark))
            });
        Self::marked(self.nodes(), self.mark_count(), &Vec::from_iter(edges))
            .in_snapshots(self.snapshots())
    }
}
