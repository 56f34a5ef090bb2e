//! Sharing samples out along a surveyed branch, where they do most for its transitions.

use super::curve::{Curve, Point};

/// A part of the curve may be on a loop if its [margin](Curve::margins) is below this, which is several times the survey's
/// noise.
const MARGINAL: f64 = 0.06;

/// The shares of the samples for the equal areas, for the turning points, and for flat parts that may hide a loop.
const SHARES: [f64; 3] = [0.45, 0.4, 0.15];

/// About so many `samples` in all, at points of the `curves` that are one `spacing` apart, from the greatest order parameter.
pub(super) fn allocate(curves: &[Curve], spacing: f64, samples: f64) -> Vec<(Point, usize)> {
    let mut needs: Vec<(Point, [f64; 3])> = Vec::new();
    for curve in curves.iter().rev() {
        let margins = Vec::from_iter(curve.margins().iter().map(|margin| margin.value));
        let top = margins.iter().rposition(|&margin| margin < MARGINAL);
        // Condensation lies a little beyond the spinodal. A piece that is cut off from the others has only its own f to go
        // by, which is noisy.
        let end = match curves.len() > 1 && !curve.has_onset {
            true => f64::MAX,
            false => top.map_or(f64::MIN, |k| curve.points[k].coordinate + 2.5 * spacing),
        };
        for k in (0..margins.len()).rev().step_by(Curve::POINTS_PER_STEP) {
            let (point, margin, reach) = (curve.points[k], margins[k], 2 * Curve::POINTS_PER_STEP);
            let near = &margins[k.saturating_sub(reach)..margins.len().min(k + reach)];
            // ∂f/∂x goes as m², and is some ten times as noisy as x. It counts as far as x moves.
            let m = point.state.order;
            let of_areas = m * m * (1.0 - m) * (1.0 + 5.0 * margin.abs().min(0.3));
            let is_turning = near.iter().any(|other| other * margin < 0.0);
            let flatness = libm::exp(-(margin / MARGINAL).powi(2));
            needs.extend(
                (point.coordinate < end)
                    .then_some((point, [of_areas, is_turning.into(), flatness])),
            );
        }
    }
    let totals = [0, 1, 2]
        .map(|j| needs.iter().map(|(_, need)| need[j]).sum::<f64>().max(f64::MIN_POSITIVE));
    let count = |need: &[f64; 3]| {
        (samples * (0..3).map(|j| SHARES[j] * (need[j] / totals[j])).sum::<f64>()).round() as usize
    };
    needs
        .iter()
        .map(|(point, need)| (*point, count(need)))
        .filter(|(_, count)| *count > 0)
        .collect()
}
