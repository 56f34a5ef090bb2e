//! The factor that a message brings to its receiver: u_a = Σ_b c_ab ψ_b / scale.
//!
//! The scale is the mean of the c_ab, which keeps the factors near 1.

use fearless_simd::{f32x16, prelude::*};

use crate::Affinity;

/// The least that a factor can be. Hard constraints would make it zero, and a zero cannot be
/// divided out of a product again. Messages are accurate to a tenth of this.
pub(crate) const FLOOR: f32 = 1e-6;

#[derive(Clone)]
pub(super) struct Coupling {
    pub scale: f64,
    form: Form,
}

/// In terms of the stored x_b = q ψ_b − 1.
#[derive(Clone)]
enum Form {
    /// u_a = 1 + λ x_a
    Potts { signal: f32 },
    /// u_a = between + w_a (1 + x_a), for a matrix that is constant off its diagonal
    Diagonal { between: f32, weights: Vec<f32> },
    /// u_a = Σ_b w_ab (1 + x_b)
    General { weights: Vec<f32> },
}

impl Coupling {
    pub fn new(affinity: &Affinity, groups: usize) -> Self {
        let q = groups as f64;
        let scale = affinity.quadratic_form(&vec![1.0 / q; groups]);
        if scale == 0.0 {
            // The model has no edges, so they say nothing.
            return Self { scale: 1.0, form: Form::Potts { signal: 0.0 } };
        }
        let form = match affinity {
            Affinity::Potts { within, between } => {
                Form::Potts { signal: ((within - between) / (q * scale)) as f32 }
            }
            Affinity::General(rows) if groups > 2 && is_constant_off_diagonal(rows) => {
                let weight = |a: usize| ((rows[a][a] - rows[0][1]) / (q * scale)) as f32;
                let weights = (0..groups).map(weight).collect();
                Form::Diagonal { between: (rows[0][1] / scale) as f32, weights }
            }
            Affinity::General(rows) => Form::General {
                weights: rows.iter().flatten().map(|c_ab| (c_ab / (q * scale)) as f32).collect(),
            },
        };
        Self { scale, form }
    }

    /// Sets `u` to the factors of the messages `x`.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, x: &[f32x16<S>], u: &mut [f32x16<S>]) {
        let q = x.len();
        match &self.form {
            Form::Potts { signal } => {
                for a in 0..q {
                    u[a] = (x[a] * *signal + 1.0).max(FLOOR);
                }
            }
            Form::Diagonal { between, weights } => {
                for (a, &weight) in weights[..q].iter().enumerate() {
                    u[a] = ((x[a] + 1.0) * weight + *between).max(FLOOR);
                }
            }
            Form::General { weights } => {
                for a in 0..q {
                    let row = &weights[a * q..][..q];
                    let mut total = (x[0] + 1.0) * row[0];
                    for b in 1..q {
                        total += (x[b] + 1.0) * row[b];
                    }
                    u[a] = total.max(FLOOR);
                }
            }
        }
    }
}

fn is_constant_off_diagonal(rows: &[Vec<f64>]) -> bool {
    (0..rows.len()).all(|a| (0..rows.len()).all(|b| a == b || rows[a][b] == rows[0][1]))
}
