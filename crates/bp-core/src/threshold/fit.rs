//! Least squares.

use faer::linalg::solvers::Solve;
use faer::{Col, Mat};

/// The coefficients of the columns of `basis` that come nearest to `target`, and the sum of the
/// squares that remain.
pub(super) fn least_squares(basis: &Mat<f64>, target: &Col<f64>) -> Option<(Col<f64>, f64)> {
    let normal = (basis.transpose() * basis).llt(faer::Side::Lower).ok()?;
    let coefficients = normal.solve(basis.transpose() * target);
    let remainder = (target - basis * &coefficients).squared_norm_l2();
    remainder.is_finite().then_some((coefficients, remainder))
}
