//! Sweeping from one start until BP has converged.
//!
//! A small change is not enough to stop on. Near the uniform point the noise of the start dies
//! away first, and the signal, n^(−1/2) times smaller, may still be growing underneath it.

use super::damping::{FAR_FROM_REST, Stall};
use super::engine::{Engine, Estimates, Residual};
use super::restart::realigned;
use super::{NonEdges, Options, Outcome, Watcher};
use crate::Marginals;

/// The change must be this small beside the distance from the uniform point...
const RELATIVE: f64 = 1e-3;

/// ...unless it is this small outright, and that distance is not growing.
const VANISHED: f64 = 1e-6;

/// Strong groups form in fewer sweeps than this.
const FORMING: usize = 16;

/// Whether BP may stop, after a sweep that left the residual `now`, and one before it that left `last`.
pub(crate) fn has_converged(now: Residual, last: Residual, options: &Options) -> bool {
    // A damped step smaller than this is lost to rounding, so the change may never fall below it.
    let rounding = f64::from(f32::EPSILON) / 2.0 / (1.0 - options.damping);
    let at_rest = now.change <= RELATIVE * now.spread;
    let dying_away = now.change < VANISHED.max(rounding) && now.spread <= last.spread;
    now.change < options.tolerance.max(rounding) && (at_rest || dying_away)
}

pub(super) struct Attempt<'a, 'b> {
    engine: &'a mut Engine<'b>,
    watcher: Option<Watcher<'a>>,
    options: Options,
    /// Only hubs call for this. Elsewhere a failure to converge is a result.
    stall: Option<Stall>,
    sweeps: usize,
    last: Residual,
}

impl<'a, 'b> Attempt<'a, 'b> {
    pub fn begin(
        engine: &'a mut Engine<'b>,
        start: Marginals,
        options: &Options,
        watcher: Option<Watcher<'a>>,
    ) -> Self {
        engine.reset(&start);
        let model = &engine.model;
        let stall = (model.is_degree_corrected && model.non_edges.equations() == NonEdges::Exact)
            .then(Stall::default);
        Self { engine, watcher, options: *options, stall, sweeps: 0, last: Residual::default() }
    }

    /// Goes on until it converges, or has made `limit` sweeps in all.
    pub fn run_until(&mut self, limit: usize) -> Outcome {
        let mut converged = false;
        while !converged && self.sweeps < limit.min(self.options.max_sweeps) {
            let now = self.engine.sweep(self.options.damping);
            converged = has_converged(now, self.last, &self.options);
            (self.sweeps, self.last) = (self.sweeps + 1, now);
            if let Some(stall) = &mut self.stall {
                stall.check(self.sweeps, now, &mut self.options.damping);
            }
            self.watcher.inspect(|watch| watch(&self.engine.marginals(), Some(now.change)));
        }
        let (Estimates { marginals, free_energy, contradictions }, sweeps) =
            (self.engine.estimates(), self.sweeps);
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

    /// Whether its last sweep left it near no fixed point.
    pub fn is_restless(&self) -> bool {
        self.last.change > FAR_FROM_REST
    }

    /// The same attempt, as though it had made so many `sweeps`.
    pub fn after(self, sweeps: usize) -> Self {
        Self { sweeps, ..self }
    }

    /// Goes on to the end, in snapshots. The domain walls between stretches of time may drift without ever
    /// converging, so once the groups have formed it tries one set of names, and keeps the better state.
    pub fn run_realigning(&mut self) -> Outcome {
        let mut outcome = self.run_until(FORMING);
        while !outcome.converged && self.sweeps < self.options.max_sweeps {
            let prior = self.engine.model.sizes();
            let largest = 1.0 - prior.iter().map(|n_a| n_a * n_a).sum::<f64>();
            let has_formed = outcome.marginals.confidence(prior) > largest / 2.0;
            let has_time = self.sweeps + 2 * FORMING <= self.options.max_sweeps;
            let start =
                (has_formed && has_time).then(|| realigned(self.engine, &outcome.marginals));
            if let Some(start) = start.flatten() {
                self.engine.reset(&start);
                let candidate = self.run_until(self.sweeps + FORMING);
                match candidate.free_energy < outcome.free_energy {
                    true if candidate.converged => return candidate,
                    true => {}
                    false => self.engine.reset(&outcome.marginals),
                }
            }
            outcome = self.run_until(2 * self.sweeps);
        }
        outcome
    }

    /// The attempt's last `outcome`, with what is worth measuring only if it is kept.
    pub fn keep(self, outcome: Outcome) -> Outcome {
        let is_wanted = self.options.stability
            && outcome.converged
            && self.engine.model.kinds.is_plain()
            && self.engine.model.prior.features.is_none();
        Outcome { stability: is_wanted.then(|| self.engine.stability()), ..outcome }
    }
}
