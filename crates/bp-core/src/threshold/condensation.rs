//! Condensation: where the accurate fixed point's free energy passes below the uniform one's.
//!
//! Near it their difference is a (x − x_c) + b (x − x_c)². Each x_c past the spinodal is weighed by
//! how well that fits. Where a transition is weakly abrupt, the stretch in which the difference is
//! positive may be lost in the noise, and the spinodal then bounds x_c from that side.

use faer::{Col, Mat};

use super::fit::least_squares;
use super::{Crossing, Estimate, Point};

/// The fit reaches out to this many points of a clear sign, on each side. Further ones would bring in more
/// curvature than a parabola has.
const EACH_SIDE: usize = 3;

/// A difference has a clear sign when it is this many standard errors from zero.
const SIGNIFICANT: f64 = 3.0;

/// The root is searched in this many steps, which are far finer than its error.
const CANDIDATES: u32 = 400;

/// Where the difference of the free energies changes sign. `branch` holds it wherever the accurate
/// fixed point exists, from the `spinodal` outwards.
pub fn condensation(branch: &[Point], spinodal: Crossing) -> Option<Estimate> {
    let variance = branch.iter().map(Point::variance_of_mean).sum::<f64>() / branch.len() as f64;
    let clear = |sign: f64| {
        let is_clear = move |&k: &usize| sign * branch[k].mean() > SIGNIFICANT * variance.sqrt();
        (0..branch.len()).filter(is_clear)
    };
    let negative = clear(-1.0).next().filter(|_| variance > 0.0)?;
    let positives = Vec::from_iter(clear(1.0).filter(|&k| k < negative));
    let from = match positives.last() {
        Some(&k) => branch[k].x,
        None if spinodal.is_abrupt => spinodal.estimate?.value,
        None => return None,
    };
    let first = positives.len().checked_sub(EACH_SIDE).map_or(0, |k| positives[k]);
    let window = &branch[first..=clear(-1.0).take(EACH_SIDE).last()?];

    let errors = Vec::from_iter(
        window.iter().map(|point| point.variance_of_mean().midpoint(variance).sqrt()),
    );
    let target = Col::from_fn(window.len(), |i| window[i].mean() / errors[i]);
    let terms = window.len().checked_sub(2).filter(|&spare| spare > 0)?.min(2);
    let fit = |k: u32| {
        let root = from + (branch[negative].x - from) * f64::from(k) / f64::from(CANDIDATES);
        let term = |i: usize, j: usize| (window[i].x - root).powi(j as i32 + 1) / errors[i];
        Some((root, least_squares(&Mat::from_fn(window.len(), terms, term), &target)?.1))
    };
    let fits: Vec<(f64, f64)> = (0..=CANDIDATES).map(fit).collect::<Option<_>>()?;

    // A poor fit widens the error as much as noisier data would.
    let least = fits.iter().map(|fit| fit.1).fold(f64::MAX, f64::min);
    let misfit = (least / (window.len() - terms - 1) as f64).max(1.0);
    let weighed = |of: &dyn Fn(f64) -> f64| -> f64 {
        fits.iter().map(|&(root, cost)| of(root) * libm::exp((least - cost) / (2.0 * misfit))).sum()
    };
    let value = weighed(&|root| root) / weighed(&|_| 1.0);
    let spread = (weighed(&|root| (root - value).powi(2)) / weighed(&|_| 1.0)).sqrt();
    Some(Estimate { value, error: spread.hypot(fits[1].0 - fits[0].0) })
}
