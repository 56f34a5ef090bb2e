//! Cutting an axis into arms. Along `difference`, for one, the groups are strong at both ends and absent at 0.

use super::Path;
use crate::numeric::bisect;

/// The range is searched in this many steps, and the reach on each side of it in a quarter as many.
const STEPS: u32 = 64;

/// The reach is doubled, up to so many times, until the groups' strength changes over it by this share.
const DOUBLINGS: usize = 3;
const LEAST_CHANGE: f64 = 0.3;

/// The arms that overlap `range`. They reach well beyond it where there are problems, since the equal areas need the
/// whole loop of a branch.
pub(super) fn arms(path: Path, range @ [low, high]: [f64; 2]) -> Vec<[f64; 2]> {
    let strength = |x: f64| Some(path(x)?.strength());
    let reach = |end: f64, way: f64| {
        let is_near = |reach: &f64| {
            let both = strength(end + way * reach).zip(strength(end));
            both.is_some_and(|(there, here)| (there - here).abs() < LEAST_CHANGE * here)
        };
        let first = (2.0 * (high - low)).max(low.abs().max(high.abs()) / 2.0);
        (0..DOUBLINGS).fold(first, |reach, _| if is_near(&reach) { 2.0 * reach } else { reach })
    };
    let [first, last] = [low - reach(low, -1.0), high + reach(high, 1.0)];
    let steps = |from: f64, to: f64, count: u32| {
        (0..count).map(move |k| from + (to - from) * f64::from(k) / f64::from(count))
    };
    let xs = steps(first, low, STEPS / 4).chain(steps(low, high, STEPS));
    let xs = xs.chain(steps(high, last, STEPS / 4)).chain([last]);
    let scan = Vec::from_iter(xs.map(|x| (x, strength(x))));

    let (mut arms, mut first) = (Vec::new(), 0);
    for run in scan.chunk_by(|s, t| s.1.is_some() == t.1.is_some()) {
        let beyond = [first.max(1) - 1, (first + run.len()).min(scan.len() - 1)].map(|k| scan[k].0);
        first += run.len();
        let mut run = Vec::from_iter(run.iter().filter_map(|&(x, s)| Some((x, s?))));
        let (Some(&(start, _)), Some(&(end, _))) = (run.first(), run.last()) else { continue };
        let [start, end] = [[start, beyond[0]], [end, beyond[1]]]
            .map(|ends| bisect(ends, 30, |x| path(x).is_some()));
        run.dedup_by(|s, t| (s.1 - t.1).abs() <= 1e-9 * s.1);
        let turns =
            run.windows(3).filter(|s| (s[1].1 - s[0].1) * (s[2].1 - s[1].1) < 0.0).map(|s| {
                let sign = (s[1].1 - s[0].1).signum();
                peak(|x| strength(x).map(|value| sign * value), [s[0].0, s[2].0])
            });
        let cuts = Vec::from_iter([start].into_iter().chain(turns).chain([end]));
        arms.extend(cuts.windows(2).map(|ends| [ends[0], ends[1]]));
    }
    arms.retain(|&arm| {
        let [from, to] = within(arm, range);
        to - from > 1e-4 * (high - low)
    });
    arms
}

/// The part of `arm` that is in `range`.
pub(super) fn within(arm: [f64; 2], [low, high]: [f64; 2]) -> [f64; 2] {
    arm.map(|x| x.clamp(low, high))
}

/// Where `f` is greatest, by ternary search.
fn peak(f: impl Fn(f64) -> Option<f64>, [mut low, mut high]: [f64; 2]) -> f64 {
    for _ in 0..36 {
        let third = (high - low) / 3.0;
        if f(low + third) < f(high - third) { low += third } else { high -= third }
    }
    low.midpoint(high)
}
