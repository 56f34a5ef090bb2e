//! Sweeping from one start until BP has converged.
//!
//! A small change is not enough to stop on. Near the uniform point the noise of the start dies
//! away first, and the signal, n^(−1/2) times smaller, may still be growing underneath it.

use super::engine::{Engine, Movement, Reading};
use super::{Marginals, Options, Outcome, Watcher};

/// The change must be this small beside the distance from the uniform point...
const RELATIVE: f64 = 1e-3;

/// ...unless it is this small outright, and that distance is not growing.
const VANISHED: f64 = 1e-6;

/// Whether BP may stop, after a sweep that made the movement `now` and one that made `last`.
pub(super) fn has_converged(now: Movement, last: Movement, options: &Options) -> bool {
    // A damped step smaller than this is lost to rounding, so the change may never fall below it.
    let rounding = f64::from(f32::EPSILON) / 2.0 / (1.0 - options.damping);
    let at_rest = now.change <= RELATIVE * now.spread;
    let dying_away = now.change < VANISHED.max(rounding) && now.spread <= last.spread;
    now.change < options.tolerance.max(rounding) && (at_rest || dying_away)
}

pub(super) struct Attempt<'a, 'b> {
    engine: &'a mut Engine<'b>,
    watcher: Option<Watcher<'a>>,
    options: &'a Options,
    sweeps: usize,
    last: Movement,
}

impl<'a, 'b> Attempt<'a, 'b> {
    pub fn begin(
        engine: &'a mut Engine<'b>,
        start: Marginals,
        options: &'a Options,
        watcher: Option<Watcher<'a>>,
    ) -> Self {
        engine.reset(&start);
        Self { engine, watcher, options, sweeps: 0, last: Movement::default() }
    }

    /// Goes on until it converges, or has made `limit` sweeps in all.
    pub fn run_until(&mut self, limit: usize) -> Outcome {
        let mut converged = false;
        while !converged && self.sweeps < limit.min(self.options.max_sweeps) {
            let now = self.engine.sweep(self.options.damping);
            converged = has_converged(now, self.last, self.options);
            (self.sweeps, self.last) = (self.sweeps + 1, now);
            self.watcher.inspect(|watch| watch(&self.engine.marginals(), Some(now.change)));
        }
        let (Reading { marginals, free_energy, contradictions }, sweeps) =
            (self.engine.read(), self.sweeps);
        let (sweeps_total, stability) = (sweeps, None);
        Outcome {
            marginals,
            free_energy,
            converged,
            sweeps,
            sweeps_total,
            contradictions,
            stability,
        }
    }

    /// The attempt's last `outcome`, with what is worth measuring only if it is kept.
    pub fn keep(self, outcome: Outcome) -> Outcome {
        let is_wanted = self.options.stability && outcome.converged;
        Outcome { stability: is_wanted.then(|| self.engine.stability()), ..outcome }
    }
}
