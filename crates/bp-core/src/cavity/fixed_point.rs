//! The fixed point that one start leads to.

use super::population::{Population, modes, settling};
use super::state::{logistic, logit};
use super::{Problem, State, state_evolution};
use crate::Generator;

/// The uninformed start has this order parameter, times the smallest n_a. A stronger bias would carry
/// it over the barrier of a hard phase.
const WEAK: f64 = 2e-3;

/// State evolution moves the logit of the order parameter by at least this much, so that it does not slow down near a
/// transition. Two fixed points that are closer lie within 10⁻⁴ of a spinodal.
const LEAST_STEP: f64 = 0.02;

/// How a population is iterated.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many messages stand for the distribution.
    pub population: usize,
    /// It has converged when its later sweeps agree to this fraction, and show no slow drift.
    pub tolerance: f64,
    /// The most times that the whole population is replaced.
    pub max_sweeps: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { population: 20_000, tolerance: 0.05, max_sweeps: 1500 }
    }
}

/// Where the iteration ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The fixed point, or else the average of the last sweeps.
    pub state: State,
    /// Whether it had settled.
    pub converged: bool,
    /// The state after each sweep. A [deterministic](Problem::is_deterministic) problem has no sweeps.
    pub history: Vec<State>,
}

/// The fixed point that BP reaches at n = ∞. A fraction `informed` of the messages begin at the truth: 0 is the
/// uninformed start, and 1 the planted one.
pub fn solve(problem: &Problem, informed: f64, options: &Options, rng: &mut Generator) -> Outcome {
    let weak = WEAK * problem.sizes().iter().copied().fold(1.0, f64::min);
    if problem.is_deterministic() {
        let state = by_state_evolution(problem, informed.max(1e-3 * weak));
        return Outcome { state, converged: true, history: Vec::new() };
    }
    let mut population =
        Population::new(problem, problem.is_symmetric(), options.population, [informed, weak]);
    // The weak start has that order in each of q − 1 directions, and all must die away.
    let dead = problem.has_uniform_point().then(|| weak / (5 * (problem.groups() - 1)) as f64);
    let (mut history, mut modes, mut since) = (Vec::<State>::new(), Vec::new(), 0);
    loop {
        history.push(population.sweep(problem, rng));
        if let ([.., before, now], Some(dead)) = (&history[..], dead)
            && now.order <= before.order.min(dead)
        {
            return Outcome { state: State::uniform(problem.sizes()), converged: true, history };
        }
        if !problem.has_one_mode() && (history.len() - since).is_multiple_of(modes::INTERVAL) {
            modes.push(population.modes());
        }
        let mut converged = settling::has_settled(&history[since..], options.tolerance);
        if let (true, Some(now)) = (converged, modes.last()) {
            // Two single measurements differ by about twice as much as the window's means do.
            converged = !now.is_growing(&modes[modes.len() / 2 - 1], 2.0 * options.tolerance);
            if converged && since == 0 && now.is_any_lost() {
                population.lean(weak.sqrt());
                (converged, since, modes) = (false, history.len(), Vec::new());
            }
        }
        if converged || history.len() >= options.max_sweeps {
            return Outcome { state: State::mean(settling::window(&history)), converged, history };
        }
    }
}

/// The map of the order parameter is monotone. So the fixed point is the first place, on the way from the `start`, at
/// which the flow turns back.
fn by_state_evolution(problem: &Problem, start: f64) -> State {
    let flow = |y: f64| logit(state_evolution::iterate(problem, logistic(y)).order) - y;
    let (lowest, highest) = (logit(start.min(1e-6) / 10.0), logit(1.0));
    let mut behind = logit(start);
    let (mut step, mut ahead) = (flow(behind), behind);
    let way = step.signum();
    while step * way > 0.0 && (way < 0.0 || ahead < highest) {
        (behind, ahead) = (ahead, ahead + way * step.abs().max(LEAST_STEP));
        if ahead < lowest && problem.has_uniform_point() {
            return State::uniform(problem.sizes());
        }
        step = flow(ahead);
    }
    while (ahead - behind).abs() > 1e-10 {
        let middle = behind.midpoint(ahead);
        *(if flow(middle) * way > 0.0 { &mut behind } else { &mut ahead }) = middle;
    }
    state_evolution::iterate(problem, logistic(ahead))
}
