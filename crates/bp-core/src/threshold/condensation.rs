//! Condensation: where the accurate fixed point's free energy passes below the uniform one's.

use super::fit::intercept;
use super::{Estimate, Point};

/// The most points that are fitted on each side of the crossing.
const EACH_SIDE: usize = 3;

/// A difference has a sign when it is this many standard errors from zero.
const SIGNIFICANT: f64 = 3.0;

/// Where the difference of the free energies changes sign. `branch` holds it wherever the accurate
/// fixed point exists, from the spinodal outwards. It must be clearly positive at first, or else
/// the two transitions cannot be told apart.
pub fn condensation(branch: &[Point]) -> Option<Estimate> {
    // The split that leaves the least on the wrong side of zero.
    let wrong = |k: usize| {
        let signed = |(i, point): (usize, &Point)| point.mean() * if i < k { -1.0 } else { 1.0 };
        branch.iter().enumerate().map(|point| signed(point).max(0.0)).sum::<f64>()
    };
    let split = (1..branch.len()).min_by(|&j, &k| wrong(j).total_cmp(&wrong(k)))?;
    let around = |reach: usize| -> Vec<&Point> {
        branch[split.saturating_sub(reach)..branch.len().min(split + reach)].iter().collect()
    };
    let window = around(EACH_SIDE);
    let variance = window.iter().map(|point| point.variance_of_mean()).sum::<f64>();
    let noise = SIGNIFICANT * (variance / window.len() as f64).sqrt();
    let is_clear = |points: &[Point], sign: f64| points.iter().any(|p| sign * p.mean() > noise);
    if noise == 0.0 || !is_clear(&branch[..split], 1.0) || !is_clear(&branch[split..], -1.0) {
        return None;
    }

    let Estimate { value, error } = intercept(&window, if window.len() > 4 { 2 } else { 1 })?;
    // With two points, nothing shows how the curve bends between them.
    let choice = match window.len() {
        2 => (window[1].x - window[0].x) / 4.0,
        _ => intercept(&around(1), 1)?.value - value,
    };
    Some(Estimate { value, error: error.hypot(choice) })
}
