//! Two, four or eight vectors in single precision, which halves the memory that is read at random.

use faer::{Mat, MatRef};
use fearless_simd::Level;

use super::vectors::{Real, Vectors};
use crate::numeric::simd::dispatch;

/// The most vectors that are kept in single precision. A node's entries then fill one AVX2 register.
pub(super) const WIDEST: usize = 8;

/// So many rows at a time are made doubles, and stay in the nearest cache.
const ROWS: usize = 64;

impl Real for f32 {
    const MAX_GROWTH: f64 = 1e3;

    #[inline(always)]
    fn of(x: f64) -> Self {
        x as f32
    }

    fn dot(x: &Vectors<f32>, y: &Vectors<f32>) -> Mat<f64> {
        dispatch!(Level::new(), _simd => match x.width {
            2 => dot::<2>(&x.entries, &y.entries),
            4 => dot::<4>(&x.entries, &y.entries),
            _ => dot::<WIDEST>(&x.entries, &y.entries),
        })
    }

    fn combine(x: &Vectors<f32>, mix: &Mat<f64>, y: &mut Vectors<f32>) {
        dispatch!(Level::new(), _simd => match x.width {
            2 => combine::<2>(&x.entries, mix, &mut y.entries),
            4 => combine::<4>(&x.entries, mix, &mut y.entries),
            _ => combine::<WIDEST>(&x.entries, mix, &mut y.entries),
        });
    }
}

#[inline(always)]
fn dot<const N: usize>(x: &[f32], y: &[f32]) -> Mat<f64> {
    let (mut sums, mut doubles) = ([[0.0; N]; N], [[[0.0; N]; ROWS]; 2]);
    for (x, y) in x.chunks(ROWS * N).zip(y.chunks(ROWS * N)) {
        for (doubles, singles) in doubles.iter_mut().zip([x, y]) {
            doubles.as_flattened_mut().iter_mut().zip(singles).for_each(|(d, &s)| *d = s.into());
        }
        for (x_i, y_i) in doubles[0].iter().zip(&doubles[1]).take(x.len() / N) {
            for u in 0..N {
                for v in 0..N {
                    sums[u][v] += x_i[u] * y_i[v];
                }
            }
        }
    }
    MatRef::from_row_major_array(&{ sums }).to_owned()
}

#[inline(always)]
fn combine<const N: usize>(x: &[f32], mix: &Mat<f64>, y: &mut [f32]) {
    let mix: [[f32; N]; N] = std::array::from_fn(|u| std::array::from_fn(|v| mix[(u, v)] as f32));
    for (x_i, y_i) in x.as_chunks::<N>().0.iter().zip(y.as_chunks_mut::<N>().0) {
        let mut sum = [0.0; N];
        for u in 0..N {
            for v in 0..N {
                sum[v] += x_i[u] * mix[u][v];
            }
        }
        *y_i = sum;
    }
}
