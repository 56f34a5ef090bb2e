//! Cutting a curve at its turning points, into stable and unstable segments.

use std::ops::RangeInclusive;

use super::curve::Curve;

/// A curve turns only if it then goes back by this many errors. There are some ten independent places at which noise
/// could make it seem to.
const SIGNIFICANT: f64 = 3.5;

pub(super) struct Segment<'a> {
    pub curve: &'a Curve,
    /// The indices of its points.
    pub range: RangeInclusive<usize>,
    /// Whether the groups grow stronger with its order parameter.
    pub is_stable: bool,
}

/// From the lowest order parameter.
pub(super) fn segments(curve: &Curve) -> Vec<Segment<'_>> {
    let errors = Vec::from_iter((0..curve.points.len()).map(|k| curve.error(k)));
    let strength = |k: usize| curve.sign * curve.points[k].x;
    let rises = |from: usize, to: usize| {
        strength(to) - strength(from) > SIGNIFICANT * errors[from].hypot(errors[to])
    };
    let (mut segments, mut is_stable) = (Vec::new(), None);
    let (mut start, mut weakest, mut strongest) = (0, 0, 0);
    for k in 1..errors.len() {
        weakest = if strength(k) < strength(weakest) { k } else { weakest };
        strongest = if strength(k) > strength(strongest) { k } else { strongest };
        let turn = match is_stable {
            Some(false) | None if rises(weakest, k) => weakest,
            Some(true) | None if rises(k, strongest) => strongest,
            _ => continue,
        };
        if let Some(is_stable) = is_stable {
            segments.push(Segment { curve, range: start..=turn, is_stable });
            start = turn;
        }
        (is_stable, weakest, strongest) = (Some(strength(k) > strength(turn)), k, k);
    }
    let range = start..=errors.len() - 1;
    segments.extend(is_stable.map(|is_stable| Segment { curve, range, is_stable }));
    segments
}

impl Segment<'_> {
    /// The index of its last point that is no stronger than `x`, and f at `x`. Beyond its ends f goes on straight.
    pub fn free_energy(&self, x: f64) -> (usize, f64) {
        let (points, sign) = (&self.curve.points[self.range.clone()], self.curve.sign);
        let k = points.partition_point(|point| sign * point.x <= sign * x);
        let last = points.len() - 1;
        let far = Curve::POINTS_PER_STEP.min(last);
        let [p, q] = match k {
            0 => [0, far],
            _ if k > last => [last - far, last],
            _ => [k - 1, k],
        }
        .map(|k| (points[k].x, points[k].state.excess_free_energy));
        (self.range.start() + k.max(1) - 1, p.1 + (q.1 - p.1) * (x - p.0) / (q.0 - p.0))
    }
}
