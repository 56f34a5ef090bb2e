//! Least squares.

use faer::linalg::solvers::{DenseSolveCore, Solve};
use faer::{Col, Mat};

use super::{Estimate, Point};

/// The coefficients of the columns of `basis` that come nearest to `target`, and the sum of the
/// squares that remain.
pub(super) fn least_squares(basis: &Mat<f64>, target: &Col<f64>) -> Option<(Col<f64>, f64)> {
    let normal = (basis.transpose() * basis).llt(faer::Side::Lower).ok()?;
    let coefficients = normal.solve(basis.transpose() * target);
    let remainder = (target - basis * &coefficients).squared_norm_l2();
    remainder.is_finite().then_some((coefficients, remainder))
}

/// The x at y = 0 of the least-squares polynomial x(y). Its error is that which the scatter of the
/// graphs or of the points about the fit implies, whichever is larger.
pub(super) fn intercept(points: &[&Point], degree: usize) -> Option<Estimate> {
    let powers = Mat::from_fn(points.len(), degree + 1, |i, k| points[i].mean().powi(k as i32));
    let xs = Col::from_fn(points.len(), |i| points[i].x);
    let normal = (powers.transpose() * &powers).llt(faer::Side::Lower).ok()?;
    let coefficients = normal.solve(powers.transpose() * &xs);
    // The intercept is Σ_i w_i x_i.
    let weights = &powers * normal.inverse().col(0);

    let slope = |y: f64| {
        (1..=degree).map(|k| k as f64 * coefficients[k] * y.powi(k as i32 - 1)).sum::<f64>()
    };
    let of_point =
        |(point, w): (&&Point, &f64)| (w * slope(point.mean())).powi(2) * point.variance_of_mean();
    let of_graphs: f64 = points.iter().zip(weights.iter()).map(of_point).sum();
    let freedom = (points.len() - degree - 1).max(1) as f64;
    let of_points =
        weights.squared_norm_l2() * (xs - &powers * &coefficients).squared_norm_l2() / freedom;
    Some(Estimate { value: coefficients[0], error: of_graphs.max(of_points).sqrt() })
}
