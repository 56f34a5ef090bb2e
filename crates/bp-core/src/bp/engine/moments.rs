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

/// So many blocks are added up in single precision.
const BLOCKS_IN_A_SUM: usize = 8;

/// The sums over some nodes, under one weight.
struct Moments {
    /// Σ w ℓ_a
    logs: Vec<f64>,
    /// Σ w Σ_a ψ_a ℓ_a
    expected_log: f64,
    /// Σ w ψ_a ψ_b and Σ w (ℓ_a − ℓ_0) (ℓ_b − ℓ_0), for each [`pair`].
    products: Vec<[f64; 2]>,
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
        let logs = |a: usize, b: usize| others.products[pair(a, b)][1];
        let spread = |a: usize, b: usize| logs(a, a) + logs(b, b) - 2.0 * logs(a, b);
        let term = |(a, b)| self.products[pair(a, b)][0] * spread(a, b);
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
        let blocks = 0..self.layout.blocks.len();
        let products = self.moments(self.own(bernoulli), &blocks, Order::Second).products;
        move |a, b| products[pair(a.max(b), a.min(b))][0]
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
        let (mut psi, mut logs) = (vec![zero; q], vec![zero; q]);
        // The logs, the expected log, and each pair's two products: lane by lane over a few blocks, and then in all.
        let mut lanes = vec![zero; q + 1 + rows * (rows + 1)];
        let mut totals = vec![0.0; lanes.len()];
        for first in blocks.clone().step_by(BLOCKS_IN_A_SUM) {
            let (of_logs, rest) = lanes.split_at_mut(q);
            let (expected, products) = rest.split_first_mut().expect("there is room");
            for index in first..blocks.end.min(first + BLOCKS_IN_A_SUM) {
                let (block, marginals) = (&self.layout.blocks[index], &self.marginals[index * q..]);
                let Some(w) = weight(simd, block, given.all, index, given.class) else { continue };
                given.probability.of_marginals(marginals, &mut psi, &mut logs);
                for a in 0..q {
                    psi[a] = f32x16::load_array_ref(simd, &marginals[a]);
                    logs[a] = log_of_one_minus(logs[a]);
                    of_logs[a] += w * logs[a];
                    *expected += w * psi[a] * logs[a];
                }
                for a in 0..rows {
                    let (psi_a, log_a) = (w * psi[a], w * (logs[a] - logs[0]));
                    let row = &mut products.as_chunks_mut::<2>().0[pair(a, 0)..=pair(a, a)];
                    for (b, [of_marginals, of_logs]) in row.iter_mut().enumerate() {
                        *of_marginals += psi_a * psi[b];
                        *of_logs += log_a * (logs[b] - logs[0]);
                    }
                }
            }
            for (total, lanes) in totals.iter_mut().zip(&mut lanes) {
                *total += f64::from(std::mem::replace(lanes, zero).reduce_sum());
            }
        }
        let products = totals.split_off(q + 1).as_chunks().0.to_vec();
        Moments { expected_log: totals.remove(q), logs: totals, products }
    }
}

/// The place of the groups b ≤ a among all such pairs.
#[inline(always)]
fn pair(a: usize, b: usize) -> usize {
    a * (a + 1) / 2 + b
}
