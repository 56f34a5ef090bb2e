//! The regularised walk as a subspace sees it, at every r at once.
//!
//! ```text
//! K(r) = r W(r)⁻¹ A,      W(r) = D + r² − 1
//! ```
//!
//! is symmetric in the inner product xᵀWy. Let the columns of X be its Ritz vectors at r₀, so that
//! XᵀW(r₀)X = I and r₀ XᵀAX = Θ is diagonal. At any other r the Ritz values κ solve
//!
//! ```text
//! (r / r₀) Θ v = κ (I + (r² − r₀²) XᵀX) v,
//! ```
//!
//! which needs no further product with A.

use faer::{Col, Mat, Side};

use super::subspace::Subspace;
use super::vectors::surviving_basis;

/// A crossing is placed to this relative precision, in at most so many steps.
const PRECISION: f64 = 1e-10;
const MAX_STEPS: usize = 60;

pub(super) struct Projection {
    r: f64,
    /// By falling |κ|.
    pub modes: Vec<Mode>,
    /// The eigenvalues of XᵀX, and Θ in the basis of its eigenvectors.
    lengths: Col<f64>,
    theta: Mat<f64>,
}

/// A Ritz vector x, with xᵀWx = 1.
pub(super) struct Mode {
    pub kappa: f64,
    /// |K x − κ x|.
    pub residual: f64,
    /// How to combine the subspace's vectors into x.
    pub mix: Col<f64>,
    /// xᵀx.
    length: f64,
}

impl Mode {
    /// |K x|. Unlike |κ|, it is large for a mixture of the two ends of the spectrum.
    pub fn gain(&self) -> f64 {
        libm::hypot(self.kappa, self.residual)
    }
}

impl Projection {
    /// The subspace must be following x_{t+1} = K(r) x_t.
    pub fn new(subspace: &mut Subspace, r: f64) -> Self {
        let [xx, xwx, xwy, ywy] = subspace.inner_products(r * r - 1.0);
        let basis = surviving_basis(&xwx);
        let (kappa, rotation) = diagonalise(basis.transpose() * xwy * &basis);
        let ritz = basis * rotation;
        let [xx, ywy] = [xx, ywy].map(|products| ritz.transpose() * products * &ritz);

        let mode = |j: usize| Mode {
            kappa: kappa[j],
            residual: (ywy[(j, j)] - kappa[j] * kappa[j]).max(0.0).sqrt(),
            mix: ritz.col(j).to_owned(),
            length: xx[(j, j)],
        };
        let mut modes: Vec<Mode> = (0..kappa.nrows()).map(mode).collect();
        modes.sort_by(|a, b| b.kappa.abs().total_cmp(&a.kappa.abs()));
        let (lengths, axes) = diagonalise(xx);
        Self { r, modes, lengths, theta: axes.transpose() * kappa.as_diagonal() * &axes }
    }

    /// About what the modes' gains would be at `r`, falling.
    pub fn gains(&self, r: f64) -> Vec<f64> {
        let gain = |mode: &Mode| mode.gain() * self.rescaling(mode.length, r);
        let mut gains: Vec<f64> = self.modes.iter().map(gain).collect();
        gains.sort_by(|a, b| b.total_cmp(a));
        gains
    }

    /// The r at which the p-th largest |κ|, counting from 0, falls to 1 on the way from `start`
    /// to `end`. It is `start` if |κ| is below 1 there too, and `end` if it never falls so far.
    pub fn crossing(&self, p: usize, start: f64, end: f64) -> f64 {
        let point = |r: f64| (r, self.size(p, r) - 1.0);
        let here = point(self.r);
        let (mut a, mut b) = if here.1 > 0.0 { (point(end), here) } else { (point(start), here) };
        if (a.1 > 0.0) == (b.1 > 0.0) {
            return a.0;
        }
        // False position, with the Illinois rule.
        for _ in 0..MAX_STEPS {
            let next = point((a.0 * b.1 - b.0 * a.1) / (b.1 - a.1));
            a = if (next.1 > 0.0) == (b.1 > 0.0) { (a.0, a.1 / 2.0) } else { b };
            let step = (next.0 - b.0).abs();
            b = next;
            if step < PRECISION * b.0 {
                break;
            }
        }
        b.0
    }

    /// The p-th largest |κ| at `r`.
    fn size(&self, p: usize, r: f64) -> f64 {
        let scale: Vec<f64> = self.lengths.iter().map(|&l| self.rescaling(l, r).sqrt()).collect();
        let k = scale.len();
        let walk = Mat::from_fn(k, k, |i, j| scale[i] * self.theta[(i, j)] * scale[j]);
        let mut kappa = walk.self_adjoint_eigenvalues(Side::Lower).expect("the walk is finite");
        kappa.sort_by(|a, b| b.abs().total_cmp(&a.abs()));
        kappa.get(p).map_or(0.0, |kappa| kappa.abs())
    }

    /// κ(r) / κ(r₀), for a fixed x with xᵀx = `length`.
    fn rescaling(&self, length: f64, r: f64) -> f64 {
        // At r = 1, W vanishes on isolated nodes.
        r / self.r / (1.0 + (r * r - self.r * self.r) * length).max(1e-6)
    }
}

fn diagonalise(matrix: Mat<f64>) -> (Col<f64>, Mat<f64>) {
    let eigen = matrix.self_adjoint_eigen(Side::Lower).expect("inner products are finite");
    (eigen.S().column_vector().to_owned(), eigen.U().to_owned())
}
