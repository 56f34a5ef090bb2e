//! Holding the order parameter at one value, and measuring the x at which that is a fixed point.
//!
//! In y = logit m, one sweep near the fixed point (x*, y*) gives
//!
//! ```text
//! y′ − y* = ρ (y − y*) + κ (x − x*) + noise
//! ```
//!
//! Newton's method finds x* roughly. Then x is moved against y − y* before each sweep, which keeps y near y* even where
//! ρ ≥ 1. So there is no critical slowing down, and over T sweeps x* = ⟨x⟩ − (y_T − y_0) / κT.

use super::solver::Solver;
use super::{Path, Sample};
use crate::Generator;
use crate::cavity::state::logit;
use crate::cavity::{Problem, State};

/// κ is measured over a step in x that changes y′ by about this much, or by more if the noise is large.
const PROBE: f64 = 0.2;

/// Bisection and Newton's method each give up after this many sweeps.
const MOST_STEPS: usize = 16;

/// The feedback leaves this share of y − y* after each sweep. Less would shake x more.
const MEMORY: f64 = 0.4;

/// ∂f/∂x is measured once in so many sweeps.
const SLOPE_INTERVAL: usize = 4;

/// A solver on one arm of an axis.
pub(super) struct Holder<'a> {
    pub path: Path<'a>,
    pub arm: [f64; 2],
    pub solver: Solver,
    pub rng: &'a mut Generator,
}

/// What is known of a fixed point.
#[derive(Clone, Copy)]
pub(super) struct Control {
    pub order: f64,
    pub x: f64,
    /// κ
    pub sensitivity: f64,
}

impl Holder<'_> {
    pub fn problem(&self, x: f64) -> Option<Problem> {
        (self.path)(self.clamped(x))
    }

    /// The `guess`, moved by bisection if one sweep there is far from keeping its order. Far off, the order parameter
    /// saturates, and Newton's method would be lost.
    pub fn bracket(&mut self, guess: Control) -> Option<Control> {
        let arm = self.arm;
        let mut near = self.clamped(guess.x);
        let mut excess = |x: f64| {
            Some(logit(self.solver.trial(&self.problem(x)?, self.rng)) - logit(guess.order))
        };
        let first = excess(near)?;
        if first.abs() < 1.0 {
            return Some(guess);
        }
        let mut far =
            arm.into_iter().find(|&end| excess(end).is_some_and(|other| other * first < 0.0))?;
        for _ in 0..MOST_STEPS {
            let x = near.midpoint(far);
            match excess(x)? {
                -0.5..0.5 => return Some(Control { x, ..guess }),
                other if other * first > 0.0 => near = x,
                _ => far = x,
            }
        }
        None
    }

    /// The fixed point of the `guess`'s order, unless it is off the arm. It takes at least `fewest` sweeps, in which
    /// the messages take that point's shape.
    pub fn locate(&mut self, guess: Control, fewest: usize) -> Option<Control> {
        let (Control { order, .. }, mut x) = (guess, self.clamped(guess.x));
        let (tolerance, mut sensitivity) = (3.0 * self.solver.noise(order), guess.sensitivity);
        let mut excess = f64::INFINITY;
        for step in 1..=MOST_STEPS {
            self.solver.set_order(order);
            if excess.abs() > PROBE.max(tolerance) {
                sensitivity = self.sensitivity(Control { order, x, sensitivity })?;
            }
            excess = logit(self.solver.sweep(&self.problem(x)?, self.rng).order) - logit(order);
            let wanted = x - excess.clamp(-1.0, 1.0) / sensitivity;
            let is_settled = step >= fewest || self.solver.is_exact();
            if is_settled && self.clamped(wanted) == x && wanted != x {
                return None;
            }
            x = self.clamped(wanted);
            if is_settled && excess.abs() < tolerance {
                break;
            }
        }
        (excess.abs() < 5.0 * tolerance).then_some(Control { order, x, sensitivity })
    }

    /// Holds a fixed point for so many `sweeps`, if it can. Its `growth` ρ need only be roughly right.
    /// The sample's coordinate is y.
    pub fn measure(&mut self, control: Control, growth: f64, sweeps: usize) -> Option<Sample> {
        let Control { order, sensitivity, .. } = control;
        let feedback = (growth - MEMORY).max(0.1) / sensitivity;
        let (mut xs, mut ys) = (Vec::new(), vec![logit(self.solver.order())]);
        let (mut states, mut slopes) = (Vec::new(), Vec::new());
        for k in 0..sweeps {
            let x = self.clamped(control.x - feedback * (ys[k] - logit(order)));
            let state = self.solver.sweep(&self.problem(x)?, self.rng);
            if k % SLOPE_INTERVAL == 0 {
                slopes.push(self.slope(control, &state));
            }
            xs.push(x);
            ys.push(logit(state.order));
            states.push(state);
        }
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let (y, count) = (mean(&ys[..sweeps]), sweeps as f64);
        let drift = ys[sweeps] - ys[0];
        let is_held =
            drift.abs().max((y - logit(order)).abs()) < PROBE + 5.0 * self.solver.noise(order);
        let is_free = 2 * xs.iter().filter(|x| self.arm.contains(x)).count() <= sweeps;
        (is_held && is_free).then(|| Sample {
            coordinate: y,
            x: mean(&xs) - drift / (sensitivity * count),
            sweeps: count,
            sensitivity,
            slope: slopes.into_iter().collect::<Option<Vec<f64>>>().map(|slopes| mean(&slopes)),
            state: State::mean(&states),
        })
    }

    /// κ at the messages as they are, unless the whole arm hardly changes them.
    fn sensitivity(&mut self, Control { order, x, sensitivity }: Control) -> Option<f64> {
        let noise = self.solver.noise(order);
        let wanted = PROBE.max(6.0 * noise);
        let mut width = wanted / sensitivity.abs();
        for tries in 1.. {
            let ends = [x - width / 2.0, x + width / 2.0].map(|x| self.clamped(x));
            let [low, high] =
                ends.map(|x| Some(logit(self.solver.trial(&self.problem(x)?, self.rng))));
            let change = high? - low?;
            if (0.7 * wanted..3.0 * wanted).contains(&change.abs())
                || (ends == self.arm && change.abs() < wanted)
                || tries == 8
            {
                return (change.abs() > 4.0 * noise).then(|| change / (ends[1] - ends[0]));
            }
            width *= (wanted / change.abs()).clamp(0.1, 10.0);
        }
        None
    }

    /// ∂f/∂x
    fn slope(&mut self, control: Control, state: &State) -> Option<f64> {
        let step = 1e-6 * (self.arm[1] - self.arm[0]);
        let ends = [control.x - step, control.x + step].map(|x| self.clamped(x));
        let (from, to) = (self.problem(ends[0])?, self.problem(ends[1])?);
        Some(self.solver.change([&from, &to], state, self.rng)? / (ends[1] - ends[0]))
    }

    fn clamped(&self, x: f64) -> f64 {
        x.clamp(self.arm[0], self.arm[1])
    }
}
