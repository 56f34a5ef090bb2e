//! Choosing the fixed points to measure. A quick survey covers every order parameter that the range can have. Most
//! sweeps then go where the survey shows a transition.

use super::allocation::allocate;
use super::arms::{arms, within};
use super::curve::Curve;
use super::hold::{Control, Holder};
use super::solver::Solver;
use super::{Path, Sample, Trace};
use crate::Generator;
use crate::cavity::Problem;
use crate::cavity::state::{logistic, logit};

/// The survey's step in the coordinate, for a population and for state evolution. It is finer if the range would have
/// fewer than `FEWEST_POINTS`.
const SPACINGS: [f64; 2] = [0.2, 0.1];
const FEWEST_POINTS: f64 = 24.0;

/// The order parameters that are traced. Beyond the greater, the few nodes in doubt are lost in the noise.
const ORDERS: [f64; 2] = [1e-4, 0.998];

/// The threshold is measured at this share of the linear range, which moves it by less than that share.
const THRESHOLD_ORDER: f64 = 1e-5;

/// The sweeps in one sample of the survey, and in a later one. Samples of so many are nearly independent.
const SURVEY_SWEEPS: usize = 4;
const SAMPLE_SWEEPS: usize = 16;

/// The later samples at the threshold, and on the loops.
const THRESHOLD_SAMPLES: usize = 20;
const LOOP_SAMPLES: f64 = 56.0;

/// Traces every arm of `path` that overlaps `range`, with a `population` of so many messages if it needs one.
pub fn trace(path: Path, range: [f64; 2], population: usize, rng: &mut Generator) -> Vec<Trace> {
    let of_arm = |arm: [f64; 2]| {
        let [low, high] = within(arm, range);
        let xs = [low, high, low + (high - low) / std::f64::consts::E];
        let problems: Vec<Problem> = xs.into_iter().map(path).collect::<Option<_>>()?;
        let holder = Holder { path, arm, solver: Solver::new(&problems, population), rng };
        let has_onset = problems.iter().all(Problem::has_uniform_point);
        let linear = problems.iter().map(Problem::linear_range).fold(1.0, f64::min);
        let coordinate = Coordinate(has_onset.then_some(linear));
        Some(Tracer { holder, coordinate, problems, range: [low, high], is_held: false }.run())
    };
    arms(path, range).into_iter().filter_map(of_arm).collect()
}

/// About how many sweeps [`trace`] makes on one arm.
pub fn cost() -> f64 {
    600.0 + (THRESHOLD_SAMPLES as f64 + LOOP_SAMPLES) * SAMPLE_SWEEPS as f64
}

/// log (1 + m/m₀) / (1 − m) if there is a uniform point, with m₀ its linear range. Otherwise it is logit m.
#[derive(Clone, Copy)]
struct Coordinate(Option<f64>);

impl Coordinate {
    fn of(self, order: f64) -> f64 {
        self.0.map_or(logit(order), |linear| libm::log1p(order / linear) - libm::log1p(-order))
    }

    fn order(self, t: f64) -> f64 {
        self.0.map_or(logistic(t), |linear| libm::expm1(t) / (libm::exp(t) + 1.0 / linear))
    }
}

struct Tracer<'a> {
    holder: Holder<'a>,
    coordinate: Coordinate,
    /// Those at the ends of the range, and one inside it.
    problems: Vec<Problem>,
    range: [f64; 2],
    /// Whether the messages are at a fixed point of a greater order than the next one.
    is_held: bool,
}

impl Tracer<'_> {
    fn run(mut self) -> Trace {
        let (growth, is_exact) = (self.growth(), self.holder.solver.is_exact());
        let (mut span, x) = self.span();
        let mut trace = Trace { arm: self.holder.arm, growth, spacing: 0.0, samples: Vec::new() };
        // If the branch is on the arm for only a few steps, it is surveyed again in finer ones.
        for _ in 0..2 {
            let spacing = SPACINGS[usize::from(is_exact)].min((span[1] - span[0]) / FEWEST_POINTS);
            // Otherwise the axis changes the fixed point by less than the noise.
            if spacing
                <= self.holder.solver.noise(self.coordinate.order(span[0]).max(ORDERS[0])).max(1e-6)
            {
                break;
            }
            let places = self.places(span, spacing);
            (trace.spacing, trace.samples) = (spacing, self.survey(&places, x));
            let [.., lowest] = trace.samples[..] else { break };
            span = [lowest.coordinate - spacing, trace.samples[0].coordinate + spacing];
            trace.samples.extend(self.approach_ends(&places, &trace));
            if span[1] - span[0] > 0.75 * FEWEST_POINTS * spacing {
                break;
            }
        }
        if !is_exact {
            trace.samples.extend(self.refine(&trace));
        }
        trace
    }

    fn growth(&mut self) -> Option<f64> {
        let (order, problem) = (THRESHOLD_ORDER * self.coordinate.0?, &self.problems[2]);
        let Holder { solver, rng, .. } = &mut self.holder;
        solver.restart(problem, order);
        let mut growth = || {
            solver.set_order(order);
            solver.sweep(problem, rng).order / order
        };
        // The first sweeps find the least stable direction.
        Some(
            (0..SAMPLE_SWEEPS).map(|_| growth()).skip(SAMPLE_SWEEPS / 2).sum::<f64>()
                / (SAMPLE_SWEEPS / 2) as f64,
        )
    }

    /// Coordinates that enclose every fixed point in the range, and the end of the range at which the groups are
    /// stronger. BP only falls from the planted start, and only rises from the prior.
    fn span(&mut self) -> ([f64; 2], f64) {
        let Holder { solver, rng, .. } = &mut self.holder;
        let mut after = |start: f64, problem: &Problem| {
            solver.restart(&self.problems[2], start);
            let last = (0..4).map(|_| solver.sweep(problem, rng).order).fold(0.0, |_, m| m);
            self.coordinate.of(last.clamp(ORDERS[0], ORDERS[1]))
        };
        let [from_truth, from_prior] =
            [1.0, 0.0].map(|start| [0, 1].map(|k| after(start, &self.problems[k])));
        let low = if self.coordinate.0.is_some() { 0.0 } else { from_prior[0].min(from_prior[1]) };
        let strong = usize::from(from_truth[1] > from_truth[0]);
        // Far below a threshold, the planted start dies at once.
        let high = from_truth[strong].max(if self.coordinate.0.is_some() { 1.0 } else { low });
        ([low, high], self.range[strong])
    }

    /// The survey's coordinates, from the greatest. They reach a little beyond the span, where a fit needs them.
    fn places(&self, [low, high]: [f64; 2], spacing: f64) -> Vec<f64> {
        let Some(linear) = self.coordinate.0.filter(|_| low < 3.0 * spacing) else {
            return (-2..=((high - low) / spacing) as i32 + 2)
                .rev()
                .map(|k| low + spacing * f64::from(k))
                .collect();
        };
        // The accuracy rises from the uniform point as a square root.
        let steps = (1..=(high / spacing) as i32 + 2).rev().map(f64::from).chain([0.4, 0.1]);
        steps.map(|k| spacing * k).chain([self.coordinate.of(THRESHOLD_ORDER * linear)]).collect()
    }

    fn survey(&mut self, places: &[f64], x: f64) -> Vec<Sample> {
        let sensitivity = 1.0 / (self.range[1] - self.range[0]);
        let (mut guess, mut samples) =
            (Control { order: 0.0, x, sensitivity }, Vec::<Sample>::new());
        self.is_held = false;
        for &t in places {
            let dx_dt = match samples[..] {
                [.., p, q] if self.is_held && p.coordinate > q.coordinate => {
                    (p.x - q.x) / (p.coordinate - q.coordinate)
                }
                _ => 0.0,
            };
            let x = samples.last().map_or(guess.x, |last| last.x + dx_dt * (t - last.coordinate));
            guess = Control { order: self.coordinate.order(t), x, ..guess };
            samples.extend(self.visit(guess, dx_dt, [3, 1], &[SURVEY_SWEEPS]));
            guess.sensitivity = samples.last().map_or(sensitivity, |last| last.sensitivity);
        }
        samples
    }

    /// More samples in each step of the `survey` in which the branch leaves the arm.
    fn approach_ends(&mut self, places: &[f64], survey: &Trace) -> Vec<Sample> {
        let sample_at = |t: f64| {
            survey.samples.iter().find(|s| (s.coordinate - t).abs() < survey.spacing / 2.0)
        };
        let mut samples = Vec::new();
        for step in places.windows(2) {
            let ((Some(last), None) | (None, Some(last))) =
                (sample_at(step[0]), sample_at(step[1]))
            else {
                continue;
            };
            self.is_held = false;
            for share in [0.25, 0.5, 0.75] {
                let order = self.coordinate.order(step[0] + share * (step[1] - step[0]));
                let guess = Control { order, x: last.x, sensitivity: last.sensitivity };
                samples.extend(self.visit(guess, 0.0, [3, 1], &[SURVEY_SWEEPS]));
            }
        }
        samples
    }

    /// More samples, at the threshold and wherever the `survey` is flat or turns back.
    fn refine(&mut self, survey: &Trace) -> Vec<Sample> {
        let curves = Curve::pieces(survey);
        let onset = curves.first().filter(|curve| curve.has_onset).map(|curve| curve.points[0]);

        let mut samples = Vec::new();
        self.is_held = false;
        for (point, count) in allocate(&curves, survey.spacing, LOOP_SAMPLES)
            .into_iter()
            .chain(onset.map(|p| (p, THRESHOLD_SAMPLES)))
        {
            let least = self.coordinate.0.map_or(0.0, |linear| THRESHOLD_ORDER * linear);
            let order = self.coordinate.order(point.coordinate).max(least);
            let guess = Control { order, x: point.x, sensitivity: point.sensitivity };
            let settling = if self.problems[2].has_one_mode() { 3 } else { 2 * SAMPLE_SWEEPS };
            samples.extend(self.visit(
                guess,
                point.dx_dt,
                [3, settling],
                &vec![SAMPLE_SWEEPS; count],
            ));
        }
        samples
    }

    /// Samples of these `lengths` at the order of the `guess`, after so many sweeps of locating it and of holding it.
    fn visit(
        &mut self,
        guess: Control,
        dx_dt: f64,
        [locating, settling]: [usize; 2],
        lengths: &[usize],
    ) -> Vec<Sample> {
        let (m, was_held) = (guess.order, std::mem::take(&mut self.is_held));
        let located = match was_held {
            true => self.holder.locate(guess, locating),
            false => {
                self.holder.solver.restart(&self.problems[2], m);
                self.holder.bracket(guess).and_then(|guess| self.holder.locate(guess, 2 * locating))
            }
        };
        let Some(control) = located else { return Vec::new() };
        let dt_dy = self.coordinate.0.map_or(1.0, |linear| m * (1.0 + linear) / (m + linear));
        let growth = 1.0 - control.sensitivity * dx_dt * dt_dy;
        if !self.holder.solver.is_exact() {
            self.holder.measure(control, growth, settling);
        }
        let lengths = if self.holder.solver.is_exact() { &[1] } else { lengths };
        let samples =
            lengths.iter().map_while(|&sweeps| self.holder.measure(control, growth, sweeps));
        let in_coordinate =
            |s: Sample| Sample { coordinate: self.coordinate.of(logistic(s.coordinate)), ..s };
        let samples = Vec::from_iter(samples.map(in_coordinate));
        self.is_held = samples.len() == lengths.len();
        samples
    }
}
