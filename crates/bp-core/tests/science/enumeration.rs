//! The exact posterior of a small graph, absent edges included, by a sum over every labelling.

use bp_core::{Affinity, BlockModel, Graph, Group, Revealed, seeded};
use rand::RngExt;

pub struct Case {
    pub graph: Graph,
    pub model: BlockModel,
    pub revealed: Revealed,
}

impl Case {
    /// A graph from a model of unequal groups. Each c_ab is 0 or n with probability `hard`.
    pub fn random(seed: u64, n: usize, q: usize, hard: f64) -> Self {
        let rng = &mut seeded(seed);
        let weights: Vec<f64> = (0..q).map(|_| rng.random_range(1.0..2.0)).collect();
        let sizes: Vec<f64> = weights.iter().map(|w| w / weights.iter().sum::<f64>()).collect();
        let mut rows = vec![vec![0.0; q]; q];
        for (a, b) in (0..q).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let p: f64 = rng.random_range(0.1..0.7);
            rows[a][b] = n as f64 * if rng.random_bool(hard) { p.round() } else { p };
            rows[b][a] = rows[a][b];
        }
        let model = BlockModel::new(&sizes, Affinity::General(rows)).unwrap();
        Self::sampled(model, n, rng.random_range(0.0..0.3), seed)
    }

    pub fn sampled(model: BlockModel, n: usize, alpha: f64, seed: u64) -> Self {
        let rng = &mut seeded(seed);
        let (graph, truth) = model.sample(n, rng).unwrap();
        Self { graph, model, revealed: truth.reveal(alpha, rng) }
    }

    /// The probability of the graph and the hidden labels, times n^m.
    pub fn weight(&self, labels: &[Group]) -> f64 {
        let (n, mut weight) = (labels.len(), 1.0);
        for (j, &b) in labels.iter().enumerate() {
            let prior = self.model.sizes()[usize::from(b)];
            weight *= self.revealed.get(j).map_or(prior, |known| f64::from(known == b));
            for (i, &a) in labels[..j].iter().enumerate() {
                let c = self.model.affinity().get(a.into(), b.into());
                let is_edge = self.graph.edges().contains(&[i as u32, j as u32]);
                weight *= if is_edge { c } else { 1.0 - c / n as f64 };
            }
        }
        weight
    }

    pub fn labellings(&self) -> impl Iterator<Item = Vec<Group>> {
        let (n, q) = (self.graph.nodes() as u32, self.model.groups());
        (0..q.pow(n)).map(move |code| (0..n).map(|i| (code / q.pow(i) % q) as Group).collect())
    }

    pub fn free_energy(&self) -> f64 {
        -self.labellings().map(|t| self.weight(&t)).sum::<f64>().ln() / self.graph.nodes() as f64
    }

    /// The q marginals of each node in turn.
    pub fn marginals(&self) -> Vec<f64> {
        let q = self.model.groups();
        let mut sums = vec![0.0; self.graph.nodes() * q];
        for labels in self.labellings() {
            let weight = self.weight(&labels);
            labels.iter().enumerate().for_each(|(i, &a)| sums[i * q + usize::from(a)] += weight);
        }
        let z: f64 = sums[..q].iter().sum();
        sums.iter().map(|sum| sum / z).collect()
    }
}
