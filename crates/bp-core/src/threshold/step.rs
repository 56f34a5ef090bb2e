//! A jump from one branch to another, on a curve that never falls to zero.
//!
//! The steepest curve without a jump is the one through a critical point, where y ∝ |x − x_c|^(1/3).
//! On an even grid no step of it is more than 4.5 times as steep as those beside it.

use super::{Crossing, Point, jump};

/// A jump is this many times as steep as the steps on either side...
const ABRUPT: f64 = 5.0;

/// ...and at least this high. A smooth curve's slope changes less from one step to the next, and a flat
/// stretch is steep only by noise.
const LOWEST: f64 = 0.1;

/// The steepest step of a curve.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Where it is. It is a jump if it `is_abrupt`, and otherwise has no estimate.
    pub crossing: Crossing,
    /// How far the order parameter rises over it.
    pub height: f64,
}

impl Step {
    /// Whether it is high enough to be a jump, or to hide one.
    pub fn is_high(&self) -> bool {
        self.height >= LOWEST
    }
}

/// The steepest step on each side of a curve's lowest point, where it rises far enough to hold a
/// jump. The points are in increasing order of x.
pub fn steepest_steps(curve: &[Point]) -> Vec<Step> {
    let by_height = |&j: &usize, &k: &usize| curve[j].mean().total_cmp(&curve[k].mean());
    let Some(lowest) = (0..curve.len()).min_by(by_height) else { return Vec::new() };
    let below: Vec<&Point> = curve[..=lowest].iter().rev().collect();
    let above: Vec<&Point> = curve[lowest..].iter().collect();
    [steepest(&below, false), steepest(&above, true)].into_iter().flatten().collect()
}

fn steepest(side: &[&Point], rising: bool) -> Option<Step> {
    // A median lies on one branch or the other, and sorting undoes any flicker between them.
    let mut ys: Vec<f64> = side.iter().map(|point| median(&point.runs)).collect();
    ys.sort_by(f64::total_cmp);
    let last = ys.len() - 1;
    if ys[last] - ys[0] < LOWEST {
        return None;
    }
    let slope = |[j, k]: [usize; 2]| (ys[k] - ys[j]) / (side[k].x - side[j].x).abs();
    let steepest =
        |spans: Vec<[usize; 2]>| spans.into_iter().max_by(|&s, &t| slope(s).total_cmp(&slope(t)));
    let is_jump = |&[j, k]: &[usize; 2]| {
        let beside = [(j > 0).then(|| [j - 1, j]), (k < last).then_some([k, k + 1])];
        let gentle = beside.into_iter().flatten().map(slope).reduce(f64::max);
        // A curve may also start steeply, and then level off.
        let is_enclosed = k == j + 1 || !beside.contains(&None);
        is_enclosed
            && ys[k] - ys[j] >= LOWEST
            && gentle.is_some_and(|gentle| slope([j, k]) > ABRUPT * gentle)
    };
    // A run that was stopped halfway up cuts a jump into two steps.
    let spans = |length: usize| (length..=last).map(move |k| [k - length, k]);
    let jump = steepest(spans(1).chain(spans(2)).filter(is_jump).collect());
    let high = steepest(spans(1).filter(|&[j, k]| ys[k] - ys[j] >= LOWEST).collect());
    let [j, k] = jump.or(high).or_else(|| steepest(spans(1).collect()))?;

    let (level, is_abrupt) = (ys[j].midpoint(ys[k]), jump.is_some());
    let between = [side[j].x.min(side[k].x), side[j].x.max(side[k].x)];
    let estimate = jump.and_then(|_| jump::place(side, level));
    Some(Step {
        crossing: Crossing { rising, between, estimate, is_abrupt },
        height: ys[k] - ys[j],
    })
}

/// The lower of the two middle values, if there are two.
fn median(runs: &[f64]) -> f64 {
    *runs.to_vec().select_nth_unstable_by((runs.len() - 1) / 2, f64::total_cmp).1
}
