//! Approximate message passing on the [features](crate::model::NodeFeatures) of the contextual model,
//! once in each sweep of BP (Duranthon and Zdeborová, 2023). With m_i = ψ^i_+ − ψ^i_− and Q = Σ_i m_i²,
//!
//! ```text
//! τ   = 1 / (1 + μ Q / n)
//! v̂   ← τ [ √(μ/n) B m − (μ/n) (n − Q) v̂ ]
//! b_i = √(μ/n) (Bᵀ v̂)_i − (μ P / n) τ m_i
//! ```
//!
//! and node i's prior is multiplied by exp(±b_i). The second terms are Onsager's reactions. These are the
//! stationary points of BP's log Z under those priors, plus
//!
//! ```text
//! −Σ_i b_i m_i + (P/2) log τ + (μ/n) |B m|² / 2(1 + μ)
//! ```

use std::sync::Arc;

use fearless_simd::{Level, f32x16, prelude::*};

use super::block::LANES;
use super::message::Floats;
use crate::Marginals;
use crate::model::NodeFeatures;
use crate::numeric::simd::dispatch;

pub(super) struct Amp {
    features: Arc<NodeFeatures>,
    /// v̂
    estimate: Vec<f64>,
    /// The part of √(μ/n) B m that is the marginals' own reaction to v̂.
    reaction: Vec<f64>,
    /// b_i
    pub fields: Vec<f32>,
    /// What the last step adds to log Z.
    pub log_z: f64,
}

impl Amp {
    pub fn new(features: Arc<NodeFeatures>) -> Self {
        let (zeros, fields) = (vec![0.0; features.count()], vec![0.0; features.nodes()]);
        Self { features, estimate: zeros.clone(), reaction: zeros, fields, log_z: 0.0 }
    }

    /// Forgets all earlier steps.
    pub fn reset(&mut self) {
        *self = Self::new(self.features.clone());
    }

    /// Updates v̂ and the fields, from `marginals` that keep a fraction `damping` of their old values.
    pub fn step(&mut self, marginals: &Marginals, damping: f64, level: Level) {
        let (n, mu, count) =
            (self.fields.len() as f64, self.features.strength(), self.estimate.len() as f64);
        let mut m = vec![[0.0; LANES]; self.fields.len().div_ceil(LANES)];
        m.as_flattened_mut()
            .iter_mut()
            .zip(marginals.rows())
            .for_each(|(m, psi)| *m = psi[0] - psi[1]);
        let overlap = m.as_flattened().iter().map(|&m| f64::from(m * m)).sum::<f64>() / n;
        let (tau, scale) = (1.0 / (1.0 + mu * overlap), (mu / n).sqrt());
        // Damped marginals still hold that share of their earlier reactions.
        for (reaction, v) in self.reaction.iter_mut().zip(&self.estimate) {
            *reaction += (1.0 - damping) * (mu * (1.0 - overlap) * v - *reaction);
        }

        // Each row of B is used for both products while it is in the cache, so B is read only once.
        let (mut sums, mut square) = (vec![[0.0; LANES]; m.len()], 0.0);
        dispatch!(level, simd => {
            for ((row, v), reaction) in self.features.rows().zip(&mut self.estimate).zip(&self.reaction) {
                let projection = scale * f64::from(dot(simd, row, &m));
                (*v, square) = (tau * (projection - reaction), square + projection * projection);
                add_multiple(simd, row, (scale * *v) as f32, &mut sums);
            }
        });

        self.log_z = (count * libm::log(tau) + square / (1.0 + mu)) / 2.0;
        for ((b, sum), &m) in self.fields.iter_mut().zip(sums.as_flattened()).zip(m.as_flattened())
        {
            *b = sum - (mu * count / n * tau) as f32 * m;
            self.log_z -= f64::from(*b * m);
        }
    }
}

#[inline(always)]
fn dot<S: Simd>(simd: S, x: &[Floats], y: &[Floats]) -> f32 {
    let mut total = f32x16::splat(simd, 0.0);
    for (x, y) in x.iter().zip(y) {
        total += f32x16::load_array_ref(simd, x) * f32x16::load_array_ref(simd, y);
    }
    total.reduce_sum()
}

#[inline(always)]
fn add_multiple<S: Simd>(simd: S, x: &[Floats], factor: f32, sums: &mut [Floats]) {
    for (x, sum) in x.iter().zip(sums) {
        (f32x16::load_array_ref(simd, sum) + f32x16::load_array_ref(simd, x) * factor)
            .store_array(sum);
    }
}
