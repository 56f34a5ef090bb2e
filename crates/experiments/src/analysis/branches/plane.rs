//! The boundaries between the phases, anywhere across a family of branches.

use bp_core::cavity::branch::{self, Branch, CriticalPoint};

use super::interpolation::cubic;

/// The transitions on one arm of an axis. One that is off the arm stands at its end.
#[derive(Clone, Debug)]
pub struct Boundaries {
    pub arm: [f64; 2],
    pub rising: bool,
    pub onset: Option<f64>,
    pub loops: Vec<Loop>,
}

#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// The spinodal, the condensation and the jump.
    pub places: [f64; 3],
    pub is_from_uniform: bool,
    /// Whether its more accurate fixed point was traced.
    pub is_known: bool,
}

impl Boundaries {
    pub fn of(branch: &Branch) -> Self {
        let place = |x: f64| x.clamp(branch.arm[0], branch.arm[1]);
        let of_loop = |l: &branch::Hysteresis| Loop {
            places: [l.spinodal, l.condensation, l.jump].map(|transition| place(transition.value)),
            is_from_uniform: l.is_from_uniform,
            is_known: l.condensation.error.is_finite(),
        };
        let (onset, loops) = (
            branch.onset.map(|onset| place(onset.value)),
            branch.loops.iter().map(of_loop).collect(),
        );
        Self { arm: branch.arm, rising: branch.rising, onset, loops }
    }

    /// Those of a branch through a `critical` point, whose `neighbour` has a loop.
    fn through(critical: CriticalPoint, neighbour: &Branch) -> Self {
        let (mut all, x) = (Self::of(neighbour), critical.along.value);
        all.onset = if critical.is_tricritical { Some(x) } else { all.onset };
        all.loops =
            vec![Loop { places: [x; 3], is_from_uniform: critical.is_tricritical, is_known: true }];
        all
    }

    pub fn places(&self) -> impl Iterator<Item = f64> {
        self.onset.into_iter().chain(self.loops.iter().flat_map(|l| l.places))
    }
}

/// The arms of one direction, of branches that differ across a plane.
pub struct Plane {
    /// Each one's place across it, in order, and on the scale on which they are interpolated.
    across: Vec<f64>,
    is_log: bool,
    boundaries: Vec<Boundaries>,
    /// Whether each is at a critical point, and was not traced.
    is_critical: Vec<bool>,
}

impl Plane {
    /// Of a `family` that is in order across it.
    pub fn new(family: &[(f64, &Branch)], is_log: bool) -> Self {
        let critical = |step: usize| {
            let point = branch::critical_point(family, step)?;
            let with_loops = family.iter().filter(|(_, branch)| !branch.loops.is_empty());
            let distance = |v: f64| (v - point.across.value).abs();
            let (_, neighbour) =
                with_loops.min_by(|s, t| distance(s.0).total_cmp(&distance(t.0)))?;
            Some((point.across.value, Boundaries::through(point, neighbour), true))
        };
        let mut slices =
            Vec::from_iter(branch::closing_steps(family).into_iter().filter_map(critical));
        // Beside a critical point, noise could put a branch on the wrong side of it.
        let has_critical = !slices.is_empty();
        let sure = family.iter().filter(|(_, branch)| !(has_critical && branch.is_marginal()));
        slices.extend(sure.map(|(v, branch)| (*v, Boundaries::of(branch), false)));
        slices.sort_by(|s, t| s.0.total_cmp(&t.0));
        slices.dedup_by(|s, t| s.0 == t.0);
        let is_log = is_log && family.iter().all(|(v, _)| *v > 0.0);
        let (across, boundaries, is_critical) = slices
            .into_iter()
            .map(|(v, all, is_critical)| (if is_log { v.ln() } else { v }, all, is_critical))
            .collect();
        Self { across, is_log, boundaries, is_critical }
    }

    /// The boundaries at `v`, if there are branches on both sides of it.
    pub fn at(&self, v: f64) -> Option<Boundaries> {
        let (v, last) = (if self.is_log { v.ln() } else { v }, self.across.len().checked_sub(1)?);
        if !(self.across[0]..=self.across[last]).contains(&v) || last == 0 {
            return self.across.iter().position(|&u| u == v).map(|k| self.boundaries[k].clone());
        }
        let step = self.across.partition_point(|&u| u < v).clamp(1, last) - 1;
        let value = |of: &dyn Fn(&Boundaries) -> Option<f64>| {
            cubic(&self.across, |k| of(&self.boundaries[k]), step, v)
        };
        let [below, above] = [step, step + 1].map(|k| &self.boundaries[k]);
        let of_loop = |(k, (first, second)): (usize, (&Loop, &Loop))| Loop {
            places: [0, 1, 2].map(|j| {
                value(&|all| Some(all.loops.get(k)?.places[j])).expect("both ends have it")
            }),
            is_from_uniform: first.is_from_uniform && second.is_from_uniform,
            is_known: first.is_known && second.is_known,
        };
        let loops = match below.loops.len() == above.loops.len()
            || self.is_critical[step]
            || self.is_critical[step + 1]
        {
            true => below.loops.iter().zip(&above.loops).enumerate().map(of_loop).collect(),
            // A loop that leaves the range, and does not close, is followed halfway.
            false => {
                if v < self.across[step].midpoint(self.across[step + 1]) { below } else { above }
                    .loops
                    .clone()
            }
        };
        let arm = [value(&|all| Some(all.arm[0]))?, value(&|all| Some(all.arm[1]))?];
        Some(Boundaries { arm, rising: below.rising, onset: value(&|all| all.onset), loops })
    }
}
