//! Local polynomial regression. One polynomial through a whole branch would be biased.
//!
//! The fit at any place is a weighted sum of the data, Σ_i ℓ_i v_i. So its variance is Σ_i ℓ_i² σ_i², with each σ_i
//! taken from the residual of that datum.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, Side};

/// The ℓ_i, for the data from the `first`.
#[derive(Clone, Default)]
pub(super) struct Kernel {
    first: usize,
    weights: Vec<f64>,
}

impl Kernel {
    /// Those that give the value and the derivative, at the offset 0, of a polynomial of this `degree`. The `data` are
    /// those from the `first`, each with its offset and weight.
    pub fn fit(first: usize, data: &[[f64; 2]], degree: usize) -> Option<[Self; 2]> {
        let reach = data.iter().map(|[offset, _]| offset.abs()).fold(f64::MIN_POSITIVE, f64::max);
        let mut moments = vec![0.0; 2 * degree + 1];
        for &[offset, weight] in data {
            let mut term = weight;
            for moment in &mut moments {
                (*moment, term) = (*moment + term, term * offset / reach);
            }
        }
        let normal = Mat::from_fn(degree + 1, degree + 1, |j, k| moments[j + k]);
        let inverse = normal.llt(Side::Lower).ok()?.inverse();
        Some([(0, 1.0), (1, 1.0 / reach)].map(|(row, scale)| {
            let weight = |&[offset, weight]: &[f64; 2]| {
                let powers = (0..=degree).rev();
                scale * weight * powers.fold(0.0, |sum, k| sum * offset / reach + inverse[(row, k)])
            };
            Self { first, weights: data.iter().map(weight).collect() }
        }))
    }

    pub fn apply(&self, value: impl Fn(usize) -> f64) -> f64 {
        self.weights.iter().zip(self.first..).map(|(weight, i)| weight * value(i)).sum()
    }

    /// Its variance, given that of each datum.
    pub fn variance(&self, variances: &[f64]) -> f64 {
        self.weights
            .iter()
            .zip(&variances[self.first..])
            .map(|(weight, v)| weight * weight * v)
            .sum()
    }

    /// ℓ_i
    pub fn weight(&self, i: usize) -> f64 {
        i.checked_sub(self.first).and_then(|k| self.weights.get(k)).map_or(0.0, |weight| *weight)
    }

    /// Adds `factor` times the `other`. Its own data begin at the first of all.
    pub fn add(&mut self, other: &Self, factor: f64) {
        self.weights.resize(self.weights.len().max(other.first + other.weights.len()), 0.0);
        let own = self.weights[other.first..].iter_mut();
        own.zip(&other.weights).for_each(|(own, weight)| *own += factor * weight);
    }
}
