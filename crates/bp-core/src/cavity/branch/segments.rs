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
    // The ends of a piece are uncertain, so a turn is judged from the points that are most surely weak and strong.
    let bound = |k: usize, side: f64| strength(k) + side * SIGNIFICANT * errors[k];
    let (mut segments, mut is_stable) = (Vec::new(), None);
    let (mut start, mut weak, mut strong) = (0, 0, 0);
    for k in 1..errors.len() {
        weak = if bound(k, 1.0) < bound(weak, 1.0) { k } else { weak };
        strong = if bound(k, -1.0) > bound(strong, -1.0) { k } else { strong };
        let is_rising = match is_stable {
            Some(false) | None if rises(weak, k) => true,
            Some(true) | None if rises(k, strong) => false,
            _ => continue,
        };
        // A piece that comes in from far off is too uncertain there to have been seen to fall.
        let has_fallen = is_rising && !curve.has_onset && strength(0) > bound(weak, 1.0);
        if let Some(is_stable) = is_stable.or(has_fallen.then_some(false)) {
            // The turning point is the extreme that lies uphill, or downhill, from that point.
            let (from, sign) = if is_rising { (weak, -1.0) } else { (strong, 1.0) };
            let climb = |way: isize| {
                let next = |j: &usize| {
                    j.checked_add_signed(way).filter(|&i| {
                        (start..k).contains(&i) && sign * strength(i) > sign * strength(*j)
                    })
                };
                std::iter::successors(Some(from), next).last().unwrap_or(from)
            };
            let turn = if climb(1) == from { climb(-1) } else { climb(1) };
            segments.push(Segment { curve, range: start..=turn, is_stable });
            start = turn;
        }
        (is_stable, weak, strong) = (Some(is_rising), k, k);
    }
    let range = start..=errors.len() - 1;
    segments.extend(is_stable.map(|is_stable| Segment { curve, range, is_stable }));
    segments.retain(|segment| segment.range.start() < segment.range.end());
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
