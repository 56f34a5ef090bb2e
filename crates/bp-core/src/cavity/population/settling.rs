//! When a population, which never stops fluctuating, has reached its fixed point.
//!
//! Agreement within a tolerance is not enough. Just beyond a spinodal the population creeps past
//! the place where the fixed point was, for a hundred sweeps, before it falls. A creep has no
//! finite correlation time τ, so the sweeps that are averaged must also span many of those:
//!
//! ```text
//! τ = 2 Var(y_t) / ⟨(y_{t+1} − y_t)²⟩
//! ```

use crate::cavity::State;

/// It is first judged after this many sweeps, and then whenever they have grown by a quarter.
/// Judging more often would give chance more turns.
const FIRST_CHECK: usize = 48;

/// The window is compared in this many parts, along with one more that comes before it.
const PARTS: usize = 4;

/// The window must span this many correlation times of the order parameter, or a slow drift would pass for a fixed
/// point.
const CORRELATION_TIMES: f64 = 10.0;

/// The sweeps that are averaged: the later half.
pub fn window(history: &[State]) -> &[State] {
    &history[history.len() / 2..]
}

pub fn has_settled(history: &[State], tolerance: f64) -> bool {
    let mut checks = std::iter::successors(Some(FIRST_CHECK), |sweeps| Some(sweeps + sweeps / 4));
    if checks.find(|&sweeps| sweeps >= history.len()) != Some(history.len()) {
        return false;
    }
    let window = window(history);
    let parts = history.rchunks(window.len() / PARTS).take(PARTS + 1);
    let levels = parts.map(|part| State::mean(part).order);
    let (low, high) = levels.fold((f64::MAX, 0f64), |(low, high), y| (low.min(y), high.max(y)));

    let mean = State::mean(window).order;
    let scatter: f64 = window.iter().map(|state| (state.order - mean).powi(2)).sum();
    let steps: f64 = window.windows(2).map(|pair| (pair[1].order - pair[0].order).powi(2)).sum();
    let is_mixing = CORRELATION_TIMES * 2.0 * scatter <= window.len() as f64 * steps;
    high - low <= 1e-12 || (high - low <= tolerance * high && is_mixing)
}
