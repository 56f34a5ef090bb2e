//! The field h_a, which stands for the absent edges, and the sums that make it. Each snapshot has its own.
//!
//! ```text
//! n̄_a = (1/n) Σ_k ψ^k_a        or, under each weight,        Σ_k w_k ψ^k_a / Σ_k w_k
//! h_a = Σ_b c_ab n̄_b           for Poisson factors, and      −Σ_k w_k log v^k_a for Bernoulli ones
//! ```

use crate::Affinity;
use crate::Marginals;
use crate::bp::weights::Weights;

pub(super) struct Field {
    groups: usize,
    /// The nodes of one snapshot.
    nodes: f64,
    is_directed: bool,
    /// As in [`Weights`].
    senders: usize,
    exposure: Vec<Vec<f64>>,
    /// Each class's share of the weight.
    shares: Vec<f64>,
    /// For each snapshot, n̄_a and then its mean under each weight.
    means: Vec<Vec<f64>>,
    /// For each snapshot, Σ_k w_k log v^k_a under each weight, or under none.
    logs: Vec<Vec<f64>>,
    /// For each snapshot, the mean of its weights. They average to 1.
    masses: Vec<f64>,
}

impl Field {
    /// For `snapshots` of so many `nodes`.
    pub fn new(
        groups: usize,
        [snapshots, nodes]: [usize; 2],
        is_directed: bool,
        weights: Weights,
    ) -> Self {
        let (shares, masses) =
            (weights.shares(), weights.masses(nodes).unwrap_or(vec![1.0; snapshots]));
        let Weights { senders, exposure, .. } = weights;
        Self {
            means: vec![vec![0.0; groups * (1 + shares.len())]; snapshots],
            shares,
            logs: vec![vec![0.0; groups * exposure.len()]; snapshots],
            nodes: nodes as f64,
            groups,
            is_directed,
            senders,
            exposure,
            masses,
        }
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

    /// Each snapshot's sums of log v^k_a.
    pub fn logs(&mut self) -> &mut Vec<Vec<f64>> {
        &mut self.logs
    }

    /// How many weights each node has.
    pub fn weights(&self) -> usize {
        self.shares.len()
    }

    /// Whether a weight is a class of out-degree.
    pub fn is_of_senders(&self, weight: usize) -> bool {
        weight < self.senders
    }

    /// The sum of one weight over a snapshot's nodes.
    pub fn total(&self, snapshot: usize, weight: usize) -> f64 {
        self.nodes * self.masses[snapshot] * self.shares[weight]
    }

    /// The means that make a snapshot's field: the weighted ones, if there are any.
    pub fn means(&self, snapshot: usize) -> &[f64] {
        &self.means[snapshot][self.groups * self.weights().min(1)..]
    }

    /// Sets the `fields` of a snapshot, one for each weight or else one in all. `source` is room for q numbers.
    #[inline(always)]
    pub fn fields(
        &self,
        snapshot: usize,
        poisson: Option<&Affinity>,
        fields: &mut [f64],
        source: &mut [f64],
    ) {
        let q = self.groups;
        fields.fill(0.0);
        for (h, means) in self.means(snapshot).chunks(q).enumerate() {
            let inward =
                |c: &Affinity, a: usize| (0..q).map(|b| means[b] * c.get(b, a)).sum::<f64>();
            match poisson {
                None => source.fill(0.0),
                Some(c) if self.is_of_senders(h) => (0..q).for_each(|a| source[a] = inward(c, a)),
                Some(c) => {
                    c.multiply(means, source);
                    if self.is_directed && self.weights() == 0 {
                        (0..q).for_each(|a| source[a] += inward(c, a));
                    }
                }
            }
            let (logs, per_mass) = (&self.logs[snapshot][h * q..], 1.0 / self.masses[snapshot]);
            for (field, exposure) in fields.chunks_mut(q).zip(&self.exposure[h]) {
                (0..q).for_each(|a| field[a] += exposure * (source[a] - logs[a] * per_mass));
            }
        }
    }

    /// The expected nodes in each group, over all the snapshots.
    pub fn group_sizes(&self) -> Vec<f64> {
        let of_group =
            |a: usize| self.means.iter().map(|means| self.nodes * means[a].max(0.0)).sum();
        (0..self.groups).map(of_group).collect()
    }

    /// ½ Σ_a n̄_a h_a, for each node.
    pub fn energy(&self, poisson: Option<&Affinity>) -> f64 {
        let (mut fields, mut source) = (self.means(0).to_vec(), vec![0.0; self.groups]);
        self.average(|snapshot| {
            self.fields(snapshot, poisson, &mut fields, &mut source);
            self.means(snapshot).iter().zip(&fields).map(|(n_a, h_a)| n_a * h_a / 2.0).sum()
        })
    }

    /// The sum of `term(g, h)` over the ordered pairs of weights, each in proportion to its exposure.
    pub fn over_classes(&self, snapshot: usize, term: impl Fn(usize, usize) -> f64) -> f64 {
        let count = self.exposure.len();
        let each = (0..count).flat_map(|g| (0..count).map(move |h| (g, h)));
        each.map(|(g, h)| self.exposure[g][h] * term(g, h)).sum::<f64>() / self.masses[snapshot]
    }

    /// The share of the ordered pairs that run from group a to group b, under the weights.
    pub fn pairs(&self, a: usize, b: usize) -> f64 {
        self.average(|snapshot| {
            let mean = |g: usize, a: usize| self.means(snapshot)[g * self.groups + a].max(0.0);
            let term = |g: usize, h: usize| match self.is_of_senders(h) {
                true => 0.0,
                false => mean(g, a) * mean(h, b),
            };
            self.masses[snapshot] * self.over_classes(snapshot, term)
        })
    }

    fn average(&self, mut of_snapshot: impl FnMut(usize) -> f64) -> f64 {
        let each = self.masses.iter().enumerate().map(|(t, mass)| mass * of_snapshot(t));
        each.sum::<f64>() / self.masses.len() as f64
    }
}
