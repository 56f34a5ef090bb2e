//! Sums over the nodes that the Bernoulli model needs, with ℓ^k_a = log v^k_a.
//!
//! Its free energy has a term for every pair. To second order in the contrast between the groups,
//!
//! ```text
//! log Σ_a ψ^i_a v^j_a = Σ_a ψ^i_a ℓ^j_a + ½ Σ_ab (δ_ab ψ^i_a − ψ^i_a ψ^i_b) ℓ^j_a ℓ^j_b
//! ```
//!
//! which is also exact where node i is certain. So sums over i and over j suffice.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};

use super::Engine;
use super::bernoulli::{Bernoulli, Probability, log_of_one_minus, weight};
use super::block_weights::BlockWeights;
use crate::numeric::simd::dispatch;

/// The sums over some nodes, under one weight.
struct Moments {
    /// Σ w ℓ_a
    logs: Vec<f64>,
    /// Σ w Σ_a ψ_a ℓ_a
    expected_log: f64,
    /// Σ w ψ_a ψ_b, for b ≤ a.
    marginal_products: Vec<f64>,
    /// Σ w (ℓ_a − ℓ_0) (ℓ_b − ℓ_0), for b ≤ a.
    log_products: Vec<f64>,
}

/// One class of the nodes' weights, and what its nodes add to the field.
#[derive(Clone, Copy)]
struct Weight<'a> {
    all: &'a BlockWeights,
    class: usize,
    probability: &'a Probability,
}

/// Whether the products are wanted.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    First,
    Second,
}

impl Moments {
    /// The second-order term, summed over these nodes as i and the `others` as j.
    fn variance_with(&self, others: &Self) -> f64 {
        let q = self.logs.len();
        let logs = |a: usize, b: usize| others.log_products[a * q + b];
        let spread = |a: usize, b: usize| logs(a, a) + logs(b, b) - 2.0 * logs(a, b);
        let term = |(a, b)| self.marginal_products[a * q + b] * spread(a, b);
        (0..q).flat_map(|a| (0..a).map(move |b| (a, b))).map(term).sum::<f64>() / 2.0
    }
}

impl Engine<'_> {
    /// Makes the field's sums of log v^k_a afresh.
    pub(super) fn sum_logs(&mut self) {
        let Some(bernoulli) = &self.interactions.bernoulli else { return };
        let of_snapshot = |blocks: Range<usize>| {
            let all = self.classes(bernoulli).map(|w| self.moments(w, &blocks, Order::First));
            all.flat_map(|moments| moments.logs).collect()
        };
        *self.field.logs() = self.layout.snapshots().map(of_snapshot).collect();
    }

    /// Σ_{i<j} log Σ_ab ψ^i_a (the factor of an absent edge) ψ^j_b. It also makes those sums afresh.
    pub(super) fn log_of_all_pairs(&mut self) -> f64 {
        let mut total = 0.0;
        if let Some(bernoulli) = &self.interactions.bernoulli {
            for (snapshot, blocks) in self.layout.snapshots().enumerate() {
                let all = self.classes(bernoulli).map(|w| self.moments(w, &blocks, Order::Second));
                let all = Vec::from_iter(all);
                total += self.field.over_classes(snapshot, |g, h| all[g].variance_with(&all[h]));
                total -= match self.own_weights.is_empty() {
                    true => all[0].expected_log,
                    false => self.moments(self.own(bernoulli), &blocks, Order::First).expected_log,
                };
                self.field.logs()[snapshot] = all.into_iter().flat_map(|m| m.logs).collect();
            }
        }
        let poisson = self.interactions.poisson.as_ref();
        total / 2.0 - self.graph.nodes() as f64 * self.field.energy(poisson)
    }

    /// Σ_i ψ^i_a ψ^i_b, under the weights of the nodes' pairs with themselves.
    pub(super) fn own_pairs(&self, bernoulli: &Bernoulli) -> impl Fn(usize, usize) -> f64 + use<> {
        let (q, blocks) = (self.model.groups(), 0..self.layout.blocks.len());
        let products = self.moments(self.own(bernoulli), &blocks, Order::Second).marginal_products;
        move |a, b| products[a.max(b) * q + a.min(b)]
    }

    fn classes<'a>(&'a self, bernoulli: &'a Bernoulli) -> impl Iterator<Item = Weight<'a>> {
        let each = bernoulli.of_weights.iter().enumerate();
        each.map(|(class, probability)| Weight { all: &self.weights, class, probability })
    }

    fn own<'a>(&'a self, bernoulli: &'a Bernoulli) -> Weight<'a> {
        Weight { all: &self.own_weights, class: 0, probability: &bernoulli.of_pair }
    }

    fn moments(&self, weight: Weight, blocks: &Range<usize>, order: Order) -> Moments {
        dispatch!(self.level, simd => self.add_up(simd, weight, blocks, order))
    }

    #[inline(always)]
    fn add_up<S: Simd>(
        &self,
        simd: S,
        given: Weight,
        blocks: &Range<usize>,
        order: Order,
    ) -> Moments {
        let (q, zero) = (self.model.groups(), f32x16::splat(simd, 0.0));
        let rows = if order == Order::Second { q } else { 0 };
        let mut sums = Moments {
            logs: vec![0.0; q],
            expected_log: 0.0,
            marginal_products: vec![0.0; rows * q],
            log_products: vec![0.0; rows * q],
        };
        let (mut psi, mut logs) = (vec![zero; q], vec![zero; q]);
        for index in blocks.clone() {
            let (block, marginals) = (&self.layout.blocks[index], &self.marginals[index * q..]);
            let Some(w) = weight(simd, block, given.all, index, given.class) else {
                continue;
            };
            given.probability.of_marginals(marginals, &mut psi, &mut logs);
            let mut expected = zero;
            for a in 0..q {
                psi[a] = f32x16::load_array_ref(simd, &marginals[a]);
                logs[a] = log_of_one_minus(logs[a]);
                sums.logs[a] += f64::from((w * logs[a]).reduce_sum());
                expected += psi[a] * logs[a];
            }
            sums.expected_log += f64::from((w * expected).reduce_sum());
            for a in 0..rows {
                let (psi_a, log_a) = (w * psi[a], w * (logs[a] - logs[0]));
                for b in 0..=a {
                    let of_logs = log_a * (logs[b] - logs[0]);
                    sums.marginal_products[a * q + b] += f64::from((psi_a * psi[b]).reduce_sum());
                    sums.log_products[a * q + b] += f64::from(of_logs.reduce_sum());
                }
            }
        }
        sums
    }
}
