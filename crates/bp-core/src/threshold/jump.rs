//! A threshold that can only be bracketed, because the order parameter jumps there.
//!
//! Each graph jumps at its own place. The threshold is the mean of those places. A finite size
//! shifts them by more than it scatters them, so the error is a multiple of their whole scatter, and not
//! that of their mean, with half a step added in quadrature.

use super::{Estimate, Point};

/// Graphs at one point are on different branches when they differ by this much, with none between.
/// It is wide, since the scatter near a continuous transition must not pass for a jump.
const BRANCH_GAP: f64 = 0.3;

/// A bracket with fewer than two points inside must be narrower than this fraction of its place. A wider
/// one says more of the grid than of the threshold.
const WIDEST: f64 = 0.125;

/// The shift of the places over their scatter, as measured on 5-colouring.
const SHIFT: f64 = 1.8;

/// With fewer graphs at a point, their disagreement may not show.
pub const FEWEST_RUNS: usize = 4;

/// Whether some graphs at this point have jumped and others have not.
pub(super) fn is_split(point: &Point) -> bool {
    let mut runs = point.runs.clone();
    runs.sort_by(f64::total_cmp);
    runs.windows(2).any(|pair| pair[0] < BRANCH_GAP / 2.0 && pair[1] - pair[0] > BRANCH_GAP)
}

/// Whether the curve leaves zero more suddenly than a square root, whose first step is at most 2.4
/// times as steep as the next.
pub(super) fn is_abrupt(side: &[&Point], floor: f64) -> bool {
    let slope = |p: &Point, q: &Point| ((q.mean() - p.mean()) / (q.x - p.x)).abs();
    let leaps = |three: &[&Point]| {
        let [low, high, next] = [three[0], three[1], three[2]];
        low.mean() < BRANCH_GAP / 2.0
            && high.mean() - low.mean() > 2.0 * floor
            && slope(low, high) > 3.0 * slope(high, next)
    };
    side.iter().any(|point| is_split(point)) || side.windows(3).any(leaps)
}

/// `side` runs from where nothing is found outwards.
pub(super) fn estimate(side: &[&Point], floor: f64) -> Option<Estimate> {
    // Before it jumps, a graph may hover above the floor without having found the groups.
    let level =
        if side.iter().any(|point| is_split(point)) { floor.max(BRANCH_GAP / 2.0) } else { floor };
    place(side, level)
}

/// Where the graphs pass `level`, on their way up from the start of `side`.
pub(super) fn place(side: &[&Point], level: f64) -> Option<Estimate> {
    let share = |point: &&Point| {
        point.runs.iter().filter(|&&y| y > level).count() as f64 / point.runs.len() as f64
    };
    let shares: Vec<f64> = side.iter().map(share).collect();
    let start = shares.iter().position(|&share| share > 0.0)?.saturating_sub(1);
    let end = (shares.iter().rposition(|&share| share < 1.0)? + 1).min(side.len() - 1);

    // The places have the distribution that the shares, in increasing order, trace out.
    let mut shares = shares[start..=end].to_vec();
    shares.sort_by(f64::total_cmp);
    let steps = || {
        (start..end)
            .map(|k| (side[k].x.midpoint(side[k + 1].x), shares[k + 1 - start] - shares[k - start]))
    };
    let total: f64 = steps().map(|(_, share)| share).sum();
    let value = steps().map(|(x, share)| x * share).sum::<f64>() / total;
    let variance = steps().map(|(x, share)| (x - value).powi(2) * share).sum::<f64>() / total;
    let width = (side[end].x - side[start].x).abs();
    let error = (SHIFT * variance.sqrt()).hypot(width / (end - start) as f64 / 2.0);

    let is_resolved = end >= start + 3 || width <= WIDEST * value.abs();
    let is_sampled = side[start..].iter().all(|point| point.runs.len() >= FEWEST_RUNS);
    (total > 0.0 && is_resolved && is_sampled).then_some(Estimate { value, error })
}
