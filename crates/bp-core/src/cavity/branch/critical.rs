//! Where the loops of a family of branches close.
//!
//! A branch has a loop if its least margin of stability is negative. That margin is smooth across the family, and passes
//! zero at the critical point.

use super::Branch;
use super::smoothing::Kernel;
use crate::threshold::Estimate;

/// A parabola is fitted to this many of the nearest branches.
const NEAREST: usize = 5;

/// A margin has a sure sign if it is this many errors from zero.
const SIGNIFICANT: f64 = 3.0;

/// The end of a line of jumps.
#[derive(Clone, Copy, Debug)]
pub struct CriticalPoint {
    /// Where it is across the family.
    pub across: Estimate,
    /// Where it is along the branches.
    pub along: Estimate,
    /// Whether the jumps end on the threshold, and a continuous transition goes on from there.
    pub is_tricritical: bool,
}

impl Branch {
    /// Whether it is so near a critical point that it may or may not have a loop.
    pub fn is_marginal(&self) -> bool {
        self.margin.value.abs() < SIGNIFICANT * self.margin.error
            || self.turns_back() == self.loops.is_empty()
    }

    fn turns_back(&self) -> bool {
        self.margin.value < 0.0
    }
}

/// The steps of a `family` in which a loop closes. Each lies between one branch that surely has a loop and one that surely
/// has none. The family is in order of the value beside each branch.
pub fn closing_steps(family: &[(f64, &Branch)]) -> Vec<usize> {
    let sure = Vec::from_iter((0..family.len()).filter(|&k| !family[k].1.is_marginal()));
    let differ = |j: usize, k: usize| family[j].1.turns_back() != family[k].1.turns_back();
    let ends = sure.windows(2).filter(|ends| differ(ends[0], ends[1]));
    ends.filter_map(|ends| (ends[0]..ends[1]).find(|&k| differ(k, k + 1))).collect()
}

/// That in one of those steps.
pub fn critical_point(family: &[(f64, &Branch)], step: usize) -> Option<CriticalPoint> {
    let [(low, first), (high, second)] = [family[step], family[step + 1]];
    let mut near = family.to_vec();
    near.sort_by(|s, t| {
        (s.0 - low.midpoint(high)).abs().total_cmp(&(t.0 - low.midpoint(high)).abs())
    });
    near.truncate(NEAREST);
    let fit = |count: usize, at: f64| {
        let data = Vec::from_iter(near[..count].iter().map(|(v, _)| [v - at, 1.0]));
        Kernel::fit(0, &data, count.clamp(2, 3) - 1)
    };
    let margin = |i: usize| near[i].1.margin.value;
    let root = |count: usize| {
        let newton = |v: f64| {
            fit(count, v).map(|[value, slope]| v - value.apply(margin) / slope.apply(margin))
        };
        (0..8).try_fold(low.midpoint(high), |v, _| newton(v))
    };
    // Noise can put the root a little outside the step, but not beyond the branches that were fitted.
    let value = root(near.len())?;
    near.iter().find(|(v, _)| *v <= value).and(near.iter().find(|(v, _)| *v >= value))?;
    let choice = root(near.len().max(3) - 1)? - value;

    let [at, slope] = fit(near.len(), value)?;
    let variances = Vec::from_iter(near.iter().map(|(_, branch)| branch.margin.error.powi(2)));
    let error = (at.variance(&variances).sqrt() / slope.apply(margin)).hypot(choice);
    let [x, next] = [first, second].map(|branch| branch.flattest.0);
    let dx_dv = (next.value - x.value) / (high - low);
    Some(CriticalPoint {
        across: Estimate { value, error },
        along: Estimate {
            value: x.value + dx_dv * (value - low),
            error: (dx_dv * error).hypot(x.error.max(next.error)),
        },
        is_tricritical: first.flattest.1 && second.flattest.1,
    })
}
