//! A threshold that the order parameter falls to continuously.
//!
//! Near one, Landau's expansion gives the control in powers of the order parameter:
//!
//! ```text
//! x = x_c + a y + b y²
//! ```
//!
//! That covers a linear fall (two groups) and a square root (four, where a = 0) alike. The error
//! of x_c adds, in quadrature, the scatter of the graphs, the choice of fit, and the shift that a finite size
//! may cause. `scripts/calibrate.py` measures how often it covers the truth.

use faer::linalg::solvers::{DenseSolveCore, Solve};
use faer::{Col, Mat};

use super::jump::is_split;
use super::{Estimate, Noise, Point};

/// The fewest points that are fitted, one more than the fit has parameters.
const FEWEST: usize = 4;

/// The fit takes the points up to this y...
const WINDOW: f64 = 0.6;

/// ...or up to this one, if it has too few. Beyond, y saturates, and Landau's expansion no longer holds.
const WIDEST_WINDOW: f64 = 0.75;

/// The nearest point must be below this y, or the extrapolation is too long to trust.
const NEAREST: f64 = 0.35;

/// The other fits are noisier than the chosen one, so they stray about twice as far as it is biased. Likewise a rounded
/// corner moves the intercept by about half its width.
const SHARE_OF_BIAS: f64 = 0.5;

/// `side` runs from where nothing is found outwards. Its points are above the floor from `first`.
pub(super) fn estimate(side: &[&Point], first: usize, noise: Noise) -> Option<Estimate> {
    let above_floor =
        side[first..].iter().copied().filter(|point| point.mean() >= noise.floor).enumerate();
    let in_window = |&(k, point): &(usize, &Point)| {
        point.mean() <= if k < FEWEST { WIDEST_WINDOW } else { WINDOW }
    };
    let window: Vec<&Point> = above_floor.take_while(in_window).map(|(_, point)| point).collect();
    let count = window.len();
    if count < FEWEST || window[0].mean() > NEAREST || side.iter().any(|point| is_split(point)) {
        return None;
    }
    let Estimate { value, error: scatter } = intercept(&window, 2)?;

    // On a sharp corner the curve would be zero at x_c.
    let near = &window[..count.div_ceil(2)];
    let reach = near.iter().map(|point| (point.x - value).abs()).sum::<f64>();
    let steepness = near.iter().map(|point| point.mean()).sum::<f64>() / reach;
    let left = interpolate(side, value);
    let rounding = left.max(noise.tail) / steepness;
    let of_size = (SHARE_OF_BIAS * left).max(noise.shift) / steepness;

    // The points on either side of the corner rule out a fit that strays further than this.
    let (inner, outer) = (side[first - 1].x, side[first].x);
    let furthest = (outer - inner).abs().max(3.0 * rounding);
    let mut others = vec![(near, 1), (&window[..(2 * count).div_ceil(3)], 2), (&window[1..], 2)];
    others.extend((count >= 6).then_some((&window[..], 3)));
    let shift = |&(points, degree): &(&[&Point], usize)| {
        intercept(points, degree)
            .map_or(furthest, |other| (other.value - value).abs().min(furthest))
    };
    let choice =
        (others.iter().map(|fit| shift(fit).powi(2)).sum::<f64>() / others.len() as f64).sqrt();
    let error = scatter.hypot(SHARE_OF_BIAS * choice).hypot(of_size);

    // A curve that jumps to zero has no such intercept: it falls far from where the curve ends.
    let miss = (value - inner.midpoint(outer)).abs() - (outer - inner).abs() / 2.0;
    // Nor may the fit expect a clear signal at a point that has none.
    let allowed = (3.0 * scatter.hypot(choice).hypot(rounding)).min(2.0 * noise.floor / steepness);
    (error > 0.0 && error.is_finite() && miss < allowed).then_some(Estimate { value, error })
}

/// The x at y = 0 of the least-squares polynomial x(y). Its error is that which the scatter of the
/// graphs or of the points about the fit implies, whichever is larger.
fn intercept(points: &[&Point], degree: usize) -> Option<Estimate> {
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

/// The mean at `x`, along straight lines between the points.
fn interpolate(side: &[&Point], x: f64) -> f64 {
    let between = |pair: &[&Point]| {
        let t = (x - pair[0].x) / (pair[1].x - pair[0].x);
        (0.0..=1.0).contains(&t).then(|| (1.0 - t) * pair[0].mean() + t * pair[1].mean())
    };
    side.windows(2).find_map(between).unwrap_or(0.0)
}
