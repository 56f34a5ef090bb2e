//! Storing a batch's new marginals, and adding up how far they have moved.

use fearless_simd::{f32x16, prelude::*};

use super::block::Block;
use super::block_weights::{BlockWeights, Weighted};
use super::message::Floats;

pub(super) struct BatchSums<S: Simd, const Q: usize> {
    prior: Vec<f32>,
    /// How far the last batch moved Σ_i ψ^i_a, and then Σ_i w_i ψ^i_a for each weight.
    pub shifts: Vec<f32x16<S>>,
    /// Σ_ia |the undamped change in ψ^i_a|, over all the batches
    pub change: f64,
    /// Σ_ia |ψ^i_a − n_a|
    pub spread: f64,
}

impl<S: Simd, const Q: usize> BatchSums<S, Q> {
    /// For nodes that each have so many `weights`.
    #[inline(always)]
    pub fn new(simd: S, prior: &[f64], weights: usize) -> Self {
        let shifts = vec![f32x16::splat(simd, 0.0); prior.len() * (1 + weights)];
        Self {
            prior: prior.iter().map(|&n_a| n_a as f32).collect(),
            shifts,
            change: 0.0,
            spread: 0.0,
        }
    }

    /// Moves the `stored` marginals of some `blocks` a fraction `step` of the way to the `updated`
    /// ones. The field is their sum, so it is damped with them. The blocks begin at the `first`.
    #[inline(never)]
    pub fn store(
        &mut self,
        blocks: &[Block],
        (weights, first): (&BlockWeights, usize),
        updated: &[Floats],
        step: f32,
        stored: &mut [Floats],
    ) {
        let simd = self.shifts[0].simd;
        simd.vectorize(
            #[inline(always)]
            move || {
                let q = if Q <= 5 { Q } else { self.prior.len().min(Q) };
                let (zero, prior) = (f32x16::splat(simd, 0.0), &self.prior[..q]);
                let (mut changes, mut spread, mut shifts) = (zero, zero, [zero; Q]);
                let (plain, weighted) = self.shifts.split_at_mut(q);
                weighted.fill(zero);
                let marginals = stored.chunks_exact_mut(q).zip(updated.chunks_exact(q));
                for (index, (block, (stored, psi))) in blocks.iter().zip(marginals).enumerate() {
                    let classes = weights.of(first + index);
                    let filled = block.shape.has_node(simd);
                    for a in 0..q {
                        let old = f32x16::load_array_ref(simd, &stored[a]);
                        let change =
                            filled.select(f32x16::load_array_ref(simd, &psi[a]) - old, zero);
                        let new = old + change * step;
                        new.store_array(&mut stored[a]);
                        shifts[a] += new - old;
                        for Weighted { class, lanes } in classes {
                            weighted[class * q + a] +=
                                (new - old) * f32x16::load_array_ref(simd, lanes);
                        }
                        changes += change.abs();
                        spread += filled.select(new - prior[a], zero).abs();
                    }
                }
                plain.copy_from_slice(&shifts[..q]);
                self.change += f64::from(changes.reduce_sum());
                self.spread += f64::from(spread.reduce_sum());
            },
        );
    }
}
