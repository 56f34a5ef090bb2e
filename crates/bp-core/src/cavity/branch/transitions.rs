//! Reading the transitions off a traced branch.

use super::Trace;
use super::arms::within;
use super::curve::Curve;
use super::segments::{Segment, segments};
use crate::cavity::State;
use crate::numeric::bisect;
use crate::threshold::Estimate;

/// A population of N messages changes their growth in one sweep by up to about this much over N. That moves a transition,
/// and no number of sweeps averages it away.
const POPULATION_BIAS: f64 = 2.0;

/// The same for state evolution, whose threshold is measured at a small order parameter and not at 0.
const EXACT_BIAS: f64 = 1e-5;

/// A drawn curve has one point for this many of the fit's.
const THINNING: usize = 2;

/// The uniform point is listed in this many steps.
const UNIFORM_STEPS: u32 = 40;

/// The fixed points on one arm of an axis.
#[derive(Clone, Debug)]
pub struct Branch {
    /// The ends of the arm.
    pub arm: [f64; 2],
    /// Whether the groups grow stronger with x.
    pub rising: bool,
    /// Where the uniform point becomes unstable, if it is a fixed point. It is infinite if that is off the arm.
    pub onset: Option<Estimate>,
    /// Each stretch with two stable fixed points, from the lowest order parameter.
    pub loops: Vec<Hysteresis>,
    /// The fixed points other than the uniform one, in unbroken runs, from the lowest order parameter.
    pub runs: Vec<Vec<FixedPoint>>,
    /// The least margin of stability, which is negative if there is a loop.
    pub(super) margin: Estimate,
    /// Where that is, and whether it is at the uniform point.
    pub(super) flattest: (Estimate, bool),
}

/// Two stable fixed points that coexist. A transition that is off the arm has an infinite value.
///
/// If the more accurate one was not traced, its spinodal and condensation have infinite errors. It is then absent
/// where the groups are weaker than at their value.
#[derive(Clone, Copy, Debug)]
pub struct Hysteresis {
    /// Where the more accurate one appears.
    pub spinodal: Estimate,
    /// Where it becomes the likelier one.
    pub condensation: Estimate,
    /// Where the less accurate one ends, so that BP jumps from it.
    pub jump: Estimate,
    /// Whether that one is the uniform point.
    pub is_from_uniform: bool,
}

/// A point of a branch.
#[derive(Clone, Copy, Debug)]
pub struct FixedPoint {
    /// Where it is on the axis.
    pub x: Estimate,
    /// What it is like. At the onset its order parameter is exactly 0.
    pub state: State,
    /// Whether BP stays there.
    pub stability: Stability,
    /// Whether BP ends there from the uninformed start, and from the planted one.
    pub is_reached: [bool; 2],
}

/// Whether BP stays at a fixed point.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Stability {
    /// It does, and no other has a lower free energy.
    Stable,
    /// It does, but another has a lower one.
    Metastable,
    /// It does not. This is the barrier between two that are stable.
    Unstable,
}

impl Branch {
    /// From independent `traces` of one arm, made with a `population` of so many messages or by state evolution.
    /// It is `None` if the axis changes the fixed points too little for them to be traced.
    pub fn new(traces: &[&Trace], population: Option<f64>) -> Option<Self> {
        let samples = traces.iter().flat_map(|trace| trace.samples.iter().copied()).collect();
        let spacing = traces.iter().map(|trace| trace.spacing).fold(0.0, f64::max);
        let growth = traces.iter().map(|trace| Some(trace.growth? / traces.len() as f64)).sum();
        let trace = Trace { arm: traces.first()?.arm, growth, spacing, samples };
        let curves = Curve::pieces(&trace);
        let segments = Vec::from_iter(curves.iter().flat_map(segments));
        let first = segments.first()?.curve;
        let reader = Reader {
            sign: first.sign,
            arm: trace.arm,
            bias: population.map_or(EXACT_BIAS, |n| POPULATION_BIAS / n),
        };
        let onset = growth.map(|growth: f64| match first.has_onset {
            true => reader.place(first, 0),
            false => reader.beyond(1.0 - growth),
        });

        let stable = Vec::from_iter(segments.iter().filter(|segment| segment.is_stable));
        let mut loops = Vec::new();
        if let (Some(onset), Some(upper)) = (onset, stable.first()) {
            let is_continuous = upper.curve.has_onset && *upper.range.start() == 0;
            loops.extend(reader.hysteresis(None, onset, upper).filter(|_| !is_continuous));
        }
        for pair in stable.windows(2) {
            loops.extend(reader.hysteresis(Some(pair[0]), reader.ends(pair[0])[1], pair[1]));
        }
        if let Some(top) = segments.last().filter(|segment| !segment.is_stable) {
            let unknown =
                Estimate { error: f64::INFINITY, ..reader.place(top.curve, *top.range.end()) };
            let jump = stable.last().map(|lower| reader.ends(lower)[1]).or(onset);
            let is_from_uniform = stable.is_empty();
            loops.extend(jump.map(|jump| Hysteresis {
                spinodal: unknown,
                condensation: unknown,
                jump,
                is_from_uniform,
            }));
        }
        let margins = curves
            .iter()
            .flat_map(|curve| curve.margins().into_iter().enumerate().map(move |m| (curve, m)));
        let (curve, (k, margin)) = margins.min_by(|s, t| s.1.1.value.total_cmp(&t.1.1.value))?;
        let margin = Estimate { error: margin.error.hypot(reader.bias), ..margin };
        let flattest = (reader.place(curve, k), curve.has_onset && k < 2 * Curve::POINTS_PER_STEP);
        let runs = segments.iter().map(|segment| reader.fixed_points(segment, &loops)).collect();
        Some(Self {
            arm: trace.arm,
            rising: reader.sign > 0.0,
            onset,
            loops,
            runs,
            margin,
            flattest,
        })
    }

    /// The uniform point within `range`, from the weak end, for as long as BP stays there. Its `state` is left
    /// at 0, since the accuracy there depends on the sizes at each x.
    pub fn uniform_run(&self, range: [f64; 2]) -> Vec<FixedPoint> {
        let (Some(onset), sign) = (self.onset, if self.rising { 1.0 } else { -1.0 }) else {
            return Vec::new();
        };
        let [low, high] = within(self.arm, range).map(|x| sign * x);
        let (weak, strong) = (low.min(high), low.max(high).min(sign * onset.value));
        let own = self.loops.iter().find(|l| l.is_from_uniform && l.condensation.error.is_finite());
        let [spinodal, condensation] = own
            .map_or([f64::INFINITY; 2], |l| [l.spinodal, l.condensation].map(|e| sign * e.value));
        let even = (0..=UNIFORM_STEPS)
            .map(|k| weak + (strong - weak) * f64::from(k) / f64::from(UNIFORM_STEPS));
        let mut places = Vec::from_iter(
            even.chain([spinodal, condensation].into_iter().filter(|u| (weak..strong).contains(u))),
        );
        places.sort_by(f64::total_cmp);
        let point = |u: f64| FixedPoint {
            x: Estimate { value: sign * u, error: 0.0 },
            state: State::default(),
            stability: if u < condensation { Stability::Stable } else { Stability::Metastable },
            is_reached: [true, u <= spinodal],
        };
        places.into_iter().filter(|_| weak < strong).map(point).collect()
    }
}

struct Reader {
    /// +1 if the groups grow stronger with x, and else −1.
    sign: f64,
    arm: [f64; 2],
    /// That of the growth in one sweep.
    bias: f64,
}

impl Reader {
    fn place(&self, curve: &Curve, k: usize) -> Estimate {
        let point = &curve.points[k];
        Estimate { value: point.x, error: curve.error(k).hypot(self.bias / point.sensitivity) }
    }

    /// Off the arm: on its strong side if `side` is positive, and else on its weak one.
    fn beyond(&self, side: f64) -> Estimate {
        Estimate { value: f64::INFINITY.copysign(self.sign * side), error: 0.0 }
    }

    fn is_stronger(&self, x: f64, than: f64) -> bool {
        self.sign * x > self.sign * than
    }

    /// Where a stable segment begins and ends. It goes on for ever unless it turns, or meets the uniform point.
    fn ends(&self, Segment { curve, range, .. }: &Segment) -> [Estimate; 2] {
        let (first, last) = (*range.start(), *range.end());
        [
            if first > 0 || curve.has_onset { self.place(curve, first) } else { self.beyond(-1.0) },
            if last + 1 < curve.points.len() { self.place(curve, last) } else { self.beyond(1.0) },
        ]
    }

    /// That of two stable segments, if they coexist. The `lower` ends at the `jump`, and is `None` for the uniform point.
    fn hysteresis(
        &self,
        lower: Option<&Segment>,
        jump: Estimate,
        upper: &Segment,
    ) -> Option<Hysteresis> {
        let spinodal = self.ends(upper)[0];
        self.is_stronger(jump.value, spinodal.value).then(|| Hysteresis {
            spinodal,
            condensation: self.condensation(lower, upper, [spinodal, jump]),
            jump,
            is_from_uniform: lower.is_none(),
        })
    }

    /// Where their free energies are equal, between these `ends`.
    fn condensation(
        &self,
        lower: Option<&Segment>,
        upper: &Segment,
        ends: [Estimate; 2],
    ) -> Estimate {
        let gap =
            |x: f64| upper.free_energy(x).1 - lower.map_or(0.0, |lower| lower.free_energy(x).1);
        let [weak, strong] = ends.map(|end| end.value.clamp(self.arm[0], self.arm[1]));
        match (gap(weak) > 0.0, gap(strong) < 0.0) {
            (false, _) if ends[0].value.is_infinite() => return ends[0],
            (_, false) if ends[1].value.is_infinite() => return ends[1],
            _ => {}
        }
        let value = bisect([weak, strong], 50, |x| gap(x) > 0.0);

        let (k, curve) = (upper.free_energy(value).0, upper.curve);
        let variance = match lower.map(|lower| (lower.curve, lower.free_energy(value).0)) {
            Some((same, j)) if std::ptr::eq(same, curve) => {
                curve.free_energy_variance([Some(j), Some(k)])
            }
            other => {
                curve.free_energy_variance([None, Some(k)])
                    + other.map_or(0.0, |(curve, j)| curve.free_energy_variance([Some(j), None]))
            }
        };
        let [before, after] = [-0.01, 0.01].map(|share| {
            (value + share * (strong - weak).abs()).clamp(weak.min(strong), weak.max(strong))
        });
        let of_scatter = variance.sqrt() * ((after - before) / (gap(after) - gap(before))).abs();
        // It cannot be far from the ends that enclose it.
        let most = (ends[1].value - ends[0].value).abs().hypot(ends[0].error.max(ends[1].error));
        let error = of_scatter.hypot(self.bias / curve.points[k].sensitivity).min(most);
        Estimate { value, error }
    }

    fn fixed_points(&self, segment: &Segment, loops: &[Hysteresis]) -> Vec<FixedPoint> {
        let (curve, [begin, end]) = (segment.curve, self.ends(segment).map(|end| end.value));
        let (first, last) = (*segment.range.start(), *segment.range.end());
        // The loop in which it is the upper fixed point, and that in which it is the lower.
        let is_own = |x: f64, own: f64, is_first: bool| x == own && (own.is_finite() || is_first);
        let below = loops
            .iter()
            .find(|l| is_own(l.spinodal.value, begin, first == 0) && l.jump.value != end);
        let above = loops.iter().find(|l| {
            !l.is_from_uniform && is_own(l.jump.value, end, true) && l.spinodal.value != begin
        });
        let is_kept = |k: &usize| {
            (k - first).is_multiple_of(THINNING) || *k == last || *k < Curve::POINTS_PER_STEP
        };
        let point = |k: usize| {
            let (x, mut state) = (self.place(curve, k), curve.points[k].state);
            state.order *= f64::from(k > 0 || !curve.has_onset);
            let is_before = |of: fn(&Hysteresis) -> Estimate| {
                below.is_some_and(|l| self.is_stronger(of(l).value, x.value))
            };
            let is_after = |of: fn(&Hysteresis) -> Estimate| {
                above.is_some_and(|l| self.is_stronger(x.value, of(l).value))
            };
            let stability = match () {
                () if !segment.is_stable => Stability::Unstable,
                () if is_before(|l| l.condensation) || is_after(|l| l.condensation) => {
                    Stability::Metastable
                }
                () => Stability::Stable,
            };
            let is_reached = [is_before(|l| l.jump), is_after(|l| l.spinodal)]
                .map(|is_missed| segment.is_stable && !is_missed);
            FixedPoint { x, state, stability, is_reached }
        };
        segment.range.clone().filter(is_kept).map(point).collect()
    }
}
