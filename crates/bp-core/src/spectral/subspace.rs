//! Subspace iteration: several solutions of a recurrence, run side by side and kept independent.
//!
//! The pair (x_t, x_{t−1}) is a vector of length 2n, and a step multiplies it by a matrix whose
//! eigenvalues are the μ. When the unwanted μ fill a disc, no polynomial in that matrix damps
//! them faster than its plain powers, so a Krylov basis would add cost and no speed. Running
//! several vectors also finds repeated eigenvalues, which one vector cannot.

use faer::{Col, ColRef, Mat, Side, c64};
use rand::{Rng, RngExt};

use super::neighbours::Neighbours;
use super::recurrence::{Links, Recurrence};
use super::symmetric::Symmetric;
use super::vectors::{BUNDLE, Real, Vectors, orthonormaliser, surviving_basis};

/// Up to this many nodes the subspace is the whole space, and the answer is that of a dense solver. That is
/// no slower on so small a graph, which has no bulk to speak of.
const DENSE: usize = 40;

pub(super) struct Subspace<'a, T = f64> {
    graph: &'a Neighbours,
    recurrence: Recurrence,
    current: Vectors<T>,
    previous: Vectors<T>,
    spare: Vectors<T>,
    /// The logarithm of the volume that orthonormalising has taken out: Σ log |μ| for each step.
    pub growth: f64,
}

/// The subspace's best estimate of one mode.
pub(super) struct Estimate {
    pub mu: c64,
    /// |M v − μ v| / |μ v|, for the step M and the estimated eigenvector v.
    pub residual: f64,
    /// How to combine the subspace's vectors into v.
    pub mix: Col<f64>,
}

/// The subspace's best estimate of one eigenpair of a symmetric matrix S.
pub(super) struct Ritz {
    pub value: f64,
    /// |S x − value × x| / |x|.
    pub residual: f64,
    /// How to combine the subspace's vectors into x.
    pub mix: Col<f64>,
}

/// How many vectors are run to find `wanted` modes. The extra ones keep the last from being slow.
pub(super) fn width(wanted: usize) -> usize {
    (wanted + 2.max(wanted / 8)).next_multiple_of(BUNDLE)
}

impl<'a, T: Real> Subspace<'a, T> {
    pub fn random(
        graph: &'a Neighbours,
        recurrence: Recurrence,
        wanted: usize,
        rng: &mut impl Rng,
    ) -> Self {
        let n = graph.nodes();
        let is_small = n <= DENSE.max(width(wanted));
        let width = if is_small { (2 * n).next_multiple_of(BUNDLE) } else { width(wanted) };
        Self::of_width(graph, recurrence, width, rng)
    }

    /// Just `width` random vectors, however small the graph.
    pub fn of_width(
        graph: &'a Neighbours,
        recurrence: Recurrence,
        width: usize,
        rng: &mut impl Rng,
    ) -> Self {
        let n = graph.nodes();
        let [mut current, mut previous, spare] = [(); 3].map(|()| Vectors::zeros(n, width));
        for entry in current.entries.iter_mut().chain(previous.entries.iter_mut()) {
            *entry = T::of(rng.random::<f64>() - 0.5);
        }
        Self { graph, recurrence, current, previous, spare, growth: 0.0 }
    }

    /// Leans the first vector towards the constants, which are near the leading mode of most matrices.
    pub fn lean_positive(&mut self) {
        for vectors in [&mut self.current, &mut self.previous] {
            let width = vectors.width;
            vectors.entries.iter_mut().step_by(width).for_each(|x| *x = *x + T::of(1.0));
        }
    }

    pub fn width(&self) -> usize {
        self.current.width
    }

    /// Adds random vectors.
    pub fn widen(&mut self, width: usize, rng: &mut impl Rng) {
        let (n, old) = (self.graph.nodes(), self.width());
        self.spare = Vectors::zeros(n, width);
        for vectors in [&mut self.current, &mut self.previous] {
            let narrow = std::mem::replace(vectors, Vectors::zeros(n, width));
            let rows =
                vectors.entries.chunks_exact_mut(width).zip(narrow.entries.chunks_exact(old));
            rows.for_each(|(y_i, x_i)| y_i[..old].copy_from_slice(x_i));
        }
        for x_i in self.current.entries.chunks_exact_mut(width) {
            x_i[old..].fill_with(|| T::of((rng.random::<f64>() - 0.5) / (n as f64).sqrt()));
        }
    }

    /// Whether the subspace already holds every mode.
    pub fn is_complete(&self) -> bool {
        self.current.width >= 2 * self.graph.nodes()
    }

    /// Goes on from the same vectors with another recurrence.
    pub fn follow(&mut self, recurrence: Recurrence) -> &mut Self {
        self.recurrence = recurrence;
        self
    }

    pub fn advance(&mut self, steps: usize) {
        for _ in 0..steps {
            self.recurrence.step(self.graph, &self.current, &mut self.previous);
            std::mem::swap(&mut self.current, &mut self.previous);
        }
    }

    /// Makes the solutions orthonormal, without interrupting the recurrence.
    pub fn orthonormalise(&mut self) {
        let gram = self.current.dot(&self.current) + self.previous.dot(&self.previous);
        let mix = orthonormaliser(&gram);
        self.growth -= mix.col_iter().map(|column| libm::log(column.norm_l2())).sum::<f64>();
        self.current.combine(&mix, &mut self.spare);
        self.previous.combine(&mix, &mut self.spare);
    }

    /// The Rayleigh–Ritz estimates, by falling |μ|. This takes one step.
    pub fn estimates(&mut self) -> Vec<Estimate> {
        self.orthonormalise();

        // With X the vectors before the step and Y after it: XᵀX, XᵀY and YᵀY.
        let shared = self.current.dot(&self.current);
        let xx = &shared + self.previous.dot(&self.previous);
        let lower = self.previous.dot(&self.current);
        self.advance(1);
        let xy = self.previous.dot(&self.current) + lower;
        let yy = self.current.dot(&self.current) + shared;

        let basis = surviving_basis(&xx);
        let project = |m: Mat<f64>| basis.transpose() * m * &basis;
        let Ok(eigen) = project(xy).eigen() else { return Vec::new() };
        let yy = project(yy);

        let estimate = |j: usize| {
            let (mu, v) = (eigen.S()[j], eigen.U().col(j));
            let [re, im] =
                [|z: c64| z.re, |z: c64| z.im].map(|f| Col::from_fn(v.nrows(), |i| f(v[i])));
            let image = re.transpose() * &yy * &re + im.transpose() * &yy * &im;
            let residual = (image / (mu.norm_sqr() * v.squared_norm_l2()) - 1.0).abs().sqrt();
            // Rounding can turn a repeated real μ into a conjugate pair, which spans the same plane.
            Estimate { mu, residual, mix: &basis * if mu.im >= 0.0 { re } else { im } }
        };
        let mut estimates: Vec<Estimate> = (0..basis.ncols()).map(estimate).collect();
        estimates.sort_by(|e, f| f.mu.norm_sqr().total_cmp(&e.mu.norm_sqr()));
        estimates
    }

    /// The unit vector x of one of the latest estimates, in the graph's own order of nodes.
    pub fn vector(&self, mix: &Col<f64>) -> Vec<f64> {
        let (rows, mix) =
            (self.current.entries.chunks_exact(self.width()), Vec::from_iter(mix.iter().copied()));
        let entry = |x_i: &[T]| x_i.iter().zip(&mix).map(|(&x, mix)| x.into() * mix).sum::<f64>();
        let x = Vec::from_iter(rows.map(entry));
        let norm = ColRef::from_slice(&x).norm_l2();
        self.graph.rank.iter().map(|&rank| x[rank as usize] / norm).collect()
    }
}

impl Subspace<'_> {
    /// The estimates from x_t alone, by falling value, when the recurrence is x_{t+1} = S x_t.
    /// This takes one product, and forgets x_{t−1}.
    pub fn symmetric_estimates(&mut self) -> Vec<Ritz> {
        self.multiply();
        let (x, image) = (&self.current, &self.previous);

        // D⁻¹A is symmetric in the inner product xᵀDy.
        let dual = if self.recurrence.links == Links::Walk {
            self.spare.set_weighted(&self.graph.degrees, 0.0, x);
            &self.spare
        } else {
            x
        };
        let basis = surviving_basis(&dual.dot(x));
        let projected = basis.transpose() * dual.dot(image) * &basis;
        let eigen = projected.self_adjoint_eigen(Side::Lower).expect("inner products are finite");

        let estimate = |j: usize| {
            let (value, mix) = (eigen.S()[j], &basis * eigen.U().col(j));
            let vector = x.matrix() * &mix;
            let residual = (image.matrix() * &mix - value * &vector).norm_l2() / vector.norm_l2();
            Ritz { value, residual, mix }
        };
        (0..basis.ncols()).rev().map(estimate).collect()
    }

    /// With X for x_t, Y = S X and W = D + τ: XᵀX, XᵀWX, XᵀWY and YᵀWY, when the recurrence is
    /// x_{t+1} = S x_t. This takes one product, and forgets x_{t−1}.
    pub fn inner_products(&mut self, tau: f64) -> [Mat<f64>; 4] {
        self.multiply();
        let (x, y) = (&self.current, &self.previous);
        self.spare.set_weighted(&self.graph.degrees, tau, x);
        let (xwx, xwy) = (self.spare.dot(x), self.spare.dot(y));
        self.spare.set_weighted(&self.graph.degrees, tau, y);
        [x.dot(x), xwx, xwy, self.spare.dot(y)]
    }

    /// Applies Chebyshev's polynomial T_k(z) of this `degree`, with z = (S − centre) / radius. No
    /// eigenvalue of z is much beyond ±`largest`.
    pub fn filter(
        &mut self,
        matrix: Symmetric,
        [centre, radius]: [f64; 2],
        largest: f64,
        degree: usize,
    ) {
        let safe = (libm::log(f64::MAX_GROWTH) / libm::acosh(largest.max(1.1))).max(1.0) as usize;
        // T_1 = z, and T_{k+1} = 2z T_k − T_{k−1}.
        let [z, twice_z] = [radius, radius / 2.0].map(|unit| matrix.rescaled(centre, unit));
        self.follow(z.recurrence(0.0)).advance(degree.min(1));
        self.follow(twice_z.recurrence(-1.0));
        for k in 1..degree {
            if k % safe == 0 {
                self.orthonormalise();
            }
            self.advance(1);
        }
    }

    /// Makes x_t orthonormal, and puts S x_t in the place of x_{t−1}.
    fn multiply(&mut self) {
        let mix = orthonormaliser(&self.current.dot(&self.current));
        self.current.combine(&mix, &mut self.spare);
        self.recurrence.step(self.graph, &self.current, &mut self.previous);
    }
}
