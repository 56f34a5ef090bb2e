//! The means that make the field, which stands for the absent edges. Each snapshot has its own.
//!
//! ```text
//! n̄_a = (1/n) Σ_i ψ^i_a        or, under each weight,        Σ_i w_i ψ^i_a / Σ_i w_i
//! ```

use super::{Marginals, Model};

pub(super) struct Field {
    groups: usize,
    /// The nodes of one snapshot.
    nodes: f64,
    /// For each snapshot, n̄_a and then its mean under each weight.
    means: Vec<Vec<f64>>,
    /// For each snapshot, the mean of its weights. They average to 1.
    masses: Vec<f64>,
}

impl Field {
    /// For `snapshots` of so many `nodes`, which have these `weights`.
    pub fn new(groups: usize, snapshots: usize, nodes: usize, weights: &[Vec<f32>]) -> Self {
        let masses = match weights.first().filter(|_| snapshots > 1) {
            Some(w) => w.chunks(nodes).map(|w| (total(w) / nodes as f64).max(1e-12)).collect(),
            None => vec![1.0; snapshots],
        };
        let means = vec![vec![0.0; groups * (1 + weights.len())]; snapshots];
        Self { groups, nodes: nodes as f64, means, masses }
    }

    /// Takes the plain means from `start`. The weighted ones are left at 0, to be [added](Self::add).
    pub fn reset(&mut self, start: &Marginals) {
        for (snapshot, means) in self.means.iter_mut().enumerate() {
            means.fill(0.0);
            let nodes = self.nodes as usize;
            means[..self.groups]
                .copy_from_slice(&start.means_of(snapshot * nodes..(snapshot + 1) * nodes));
        }
    }

    /// Adds `amount` to the sum behind one of a snapshot's means.
    #[inline(always)]
    pub fn add(&mut self, snapshot: usize, mean: usize, amount: f64) {
        let mass = if mean < self.groups { 1.0 } else { self.masses[snapshot] };
        self.means[snapshot][mean] += amount / (self.nodes * mass);
    }

    /// How many weights each node has.
    pub fn weights(&self) -> usize {
        self.means[0].len() / self.groups - 1
    }

    /// The total weight of a snapshot's nodes.
    pub fn weight(&self, snapshot: usize) -> f64 {
        self.nodes * self.masses[snapshot]
    }

    /// The means that make a snapshot's field: the weighted ones, if there are any.
    pub fn means(&self, snapshot: usize) -> &[f64] {
        &self.means[snapshot][self.groups * self.weights().min(1)..]
    }

    /// The expected nodes in each group, over all the snapshots.
    pub fn census(&self) -> Vec<f64> {
        let of_group =
            |a: usize| self.means.iter().map(|means| self.nodes * means[a].max(0.0)).sum();
        (0..self.groups).map(of_group).collect()
    }

    /// ½ Σ_ab c_ab n̄_a n̄_b, for each node.
    pub fn energy(&self, model: &Model) -> f64 {
        self.average(|means| {
            let mut fields = vec![0.0; means.len()];
            model.fields(means, &mut fields);
            means.iter().zip(fields).map(|(n_a, h_a)| n_a * h_a / 2.0).sum()
        })
    }

    /// The share of the pairs that are between groups a and b, under the weights.
    pub fn exposure(&self, a: usize, b: usize) -> f64 {
        self.average(|means| (means[a] * means[b]).max(0.0))
    }

    fn average(&self, of_means: impl Fn(&[f64]) -> f64) -> f64 {
        let each = self.masses.iter().enumerate().map(|(t, mass)| mass * of_means(self.means(t)));
        each.sum::<f64>() / self.masses.len() as f64
    }
}

fn total(weights: &[f32]) -> f64 {
    weights.iter().map(|&w| f64::from(w)).sum()
}
