//! A few long vectors, stored so that one node's entries in all of them lie together.

use std::ops::{Add, Mul};

use bytemuck::Pod;
use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};

use crate::numeric::buffer::Buffer;

/// Vectors come in fours, which fill a SIMD register.
pub(super) const BUNDLE: usize = 4;

/// The type of an entry. Inner products are always taken in f64.
pub(super) trait Real:
    Pod + Send + Sync + Add<Output = Self> + Mul<Output = Self> + Into<f64>
{
    /// Between orthonormalisations, one mode may outgrow another by this much.
    const MAX_GROWTH: f64;

    fn of(x: f64) -> Self;

    /// The k × k inner products of the vectors x with the vectors y.
    fn dot(x: &Vectors<Self>, y: &Vectors<Self>) -> Mat<f64>;

    /// Makes y the combinations in `mix` of x.
    fn combine(x: &Vectors<Self>, mix: &Mat<f64>, y: &mut Vectors<Self>);
}

/// An n × k matrix, by rows.
pub(super) struct Vectors<T = f64> {
    pub entries: Buffer<T>,
    pub width: usize,
}

impl<T: Real> Vectors<T> {
    pub fn zeros(nodes: usize, width: usize) -> Self {
        Self { entries: Buffer::zeroed(nodes * width), width }
    }

    pub fn dot(&self, other: &Self) -> Mat<f64> {
        T::dot(self, other)
    }

    /// Replaces the vectors by their combinations in `mix`, leaving rubbish in `spare`.
    pub fn combine(&mut self, mix: &Mat<f64>, spare: &mut Self) {
        T::combine(self, mix, spare);
        std::mem::swap(self, spare);
    }
}

impl Vectors {
    pub fn matrix(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(&self.entries, self.entries.len() / self.width, self.width)
    }

    /// Becomes D + τ times `other`.
    pub fn set_weighted(&mut self, degrees: &[u32], tau: f64, other: &Self) {
        let rows = self.entries.chunks_exact_mut(other.width);
        for ((y_i, x_i), &degree) in rows.zip(other.entries.chunks_exact(other.width)).zip(degrees)
        {
            y_i.iter_mut().zip(x_i).for_each(|(y, x)| *y = (f64::from(degree) + tau) * x);
        }
    }
}

impl Real for f64 {
    const MAX_GROWTH: f64 = 1e6;

    #[inline(always)]
    fn of(x: f64) -> Self {
        x
    }

    fn dot(x: &Vectors, y: &Vectors) -> Mat<f64> {
        x.matrix().transpose() * y.matrix()
    }

    fn combine(x: &Vectors, mix: &Mat<f64>, y: &mut Vectors) {
        let product = MatMut::from_row_major_slice_mut(&mut y.entries, x.matrix().nrows(), x.width);
        matmul(product, Accum::Replace, x.matrix(), mix, 1.0, Par::Seq);
    }
}

/// The matrix that makes vectors orthonormal, given their inner products. Directions that
/// rounding has wiped out come out shorter than 1, and never as a division by zero.
pub(super) fn orthonormaliser(gram: &Mat<f64>) -> Mat<f64> {
    let k = gram.nrows();
    let eigen = gram.self_adjoint_eigen(Side::Lower).expect("inner products are finite");
    let least = (1e-15 * eigen.S()[k - 1]).max(f64::MIN_POSITIVE);
    Mat::from_fn(k, k, |i, j| eigen.U()[(i, j)] / eigen.S()[j].max(least).sqrt())
}

/// The same for vectors that have been through it once. Rounding leaves those only nearly
/// orthonormal, and may have cost them some directions, which are left out.
pub(super) fn surviving_basis(gram: &Mat<f64>) -> Mat<f64> {
    let basis = orthonormaliser(gram);
    let kept: Vec<usize> = (0..basis.ncols()).filter(|&j| basis.col(j).norm_l2() < 1e3).collect();
    Mat::from_fn(basis.nrows(), kept.len(), |i, j| basis[(i, kept[j])])
}
