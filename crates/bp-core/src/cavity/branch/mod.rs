//! The whole branch of fixed points along an axis x, the unstable ones included.
//!
//! Iterating at a fixed x is slow and noisy just where it matters. So [`trace`] holds the order parameter m fixed, and
//! solves for x. The curve x(m), which [`Branch`] fits, holds every transition:
//!
//! | Transition | On the curve |
//! |---|---|
//! | Detectability | x as m → 0 |
//! | Spinodal, and jump | A turning point |
//! | Condensation | Equal areas, since f = ∫ (∂f/∂x) dx along it |
//! | Critical point | Where two turning points merge, across a family of curves |
//!
//! No formula for a threshold enters.

mod allocation;
mod arms;
mod critical;
mod curve;
mod hold;
mod segments;
mod smoothing;
mod solver;
mod trace;
mod transitions;

pub use critical::{CriticalPoint, closing_steps, critical_point};
pub use trace::{cost, trace};
pub use transitions::{Branch, FixedPoint, Hysteresis, Stability};

use super::{Problem, State};

/// The problem at each value of an axis, wherever there is one.
pub type Path<'a> = &'a dyn Fn(f64) -> Option<Problem>;

/// The measurements on one arm: a stretch of the axis along which the groups only grow stronger, or only weaker.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The ends of that stretch. They may lie outside the range that was asked for.
    pub arm: [f64; 2],
    /// If the uniform point is a fixed point: the factor by which a sweep multiplies a small order parameter, in
    /// the middle of the range.
    pub growth: Option<f64>,
    /// The step in the samples' `coordinate`.
    pub spacing: f64,
    /// In no order.
    pub samples: Vec<Sample>,
}

/// One measurement of a fixed point.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// A function of m in which the curve is smooth on a scale of 1. It is 0 at the uniform point, if there is one.
    pub coordinate: f64,
    /// Where on the axis it is a fixed point.
    pub x: f64,
    /// How many sweeps it is the mean of.
    pub sweeps: f64,
    /// ∂ logit(m′) / ∂x, for the m′ after one sweep.
    pub sensitivity: f64,
    /// ∂f/∂x, unless the axis changes the sizes, the weights or the noise of the labels.
    pub slope: Option<f64>,
    /// What was measured there.
    pub state: State,
}
