//! Expectation and maximisation, interleaved with BP. Each sweep also counts the expected nodes and arcs,
//!
//! ```text
//! N_a = Σ_i ψ^i_a      e_ab = Σ_{i→j} c_ab ψ^{i→j}_a ψ^{j→i}_b / Z_ij
//! ```
//!
//! and the next one uses the parameters that make those counts likeliest. The two converge together.

use rand::Rng;

use super::maximisation::maximise;
use super::{Fit, Problem};
use crate::bp::{
    Engine, Estimates, FAR_FROM_REST, Model, Options, Residual, Stall, Start, has_converged,
    realigned,
};
use crate::{BlockModel, Marginals};

/// The parameters wait this many sweeps for the messages to shed the noise of a random start...
const WAIT_FOR_NOISE: usize = 10;

/// ...and this many for them to follow from given marginals.
const WAIT_FOR_MESSAGES: usize = 2;

/// Learns from the given parameters and marginals, or random ones, for up to `options.max_sweeps`.
/// If that leaves the snapshots under different names, it learns again under one.
pub(super) fn learn(
    problem: &Problem,
    parameters: BlockModel,
    start: Option<&Marginals>,
    options: &Options,
    rng: &mut impl Rng,
) -> Fit {
    let (graph, model) = (problem.graph, problem.model(&parameters));
    // The stiffness is c λ, and learning takes λ beyond 2/√c only as the nodes become certain.
    let stiffness = 2.0 * graph.mean_degree().sqrt();
    let mut engine = Engine::new(graph, &model, stiffness, options);
    let wait = begin(&mut engine, graph.nodes(), &model, start, rng);
    let first = converge(&mut engine, problem, parameters, wait, options);

    let Some(start) = realigned(&mut engine, &first.marginals) else { return first };
    engine.reset(&start);
    let second =
        converge(&mut engine, problem, first.parameters.clone(), WAIT_FOR_MESSAGES, options);
    let sweeps = first.sweeps + second.sweeps;
    Fit { sweeps, ..if second.free_energy < first.free_energy { second } else { first } }
}

/// Sweeps and learns in turn, but lets the parameters `wait` for the first sweeps.
fn converge(
    engine: &mut Engine,
    problem: &Problem,
    mut parameters: BlockModel,
    wait: usize,
    options: &Options,
) -> Fit {
    let mut options = *options;
    let (mut sweeps, mut last, mut stall) = (0, Residual::default(), Stall::default());
    loop {
        sweeps += 1;
        if sweeps <= wait.min(options.max_sweeps - 1) {
            last = engine.sweep(options.damping);
            continue;
        }
        let (now, counts) = engine.sweep_and_count(options.damping);
        parameters = maximise(problem, &counts, &parameters);
        engine.set_parameters(&parameters);
        let converged = sweeps > wait + 1 && has_converged(now, last, &options);
        if converged || sweeps >= options.max_sweeps {
            let Estimates { marginals, free_energy, .. } = engine.estimates();
            let is_steady = now.change < FAR_FROM_REST && free_energy.is_finite();
            return Fit {
                parameters,
                mixing: counts.mixing,
                marginals,
                free_energy,
                converged,
                is_steady,
                sweeps,
                starts: 1,
            };
        }
        stall.check(sweeps, now, &mut options.damping);
        last = now;
    }
}

/// Sets the first messages, and returns how long the parameters should wait.
fn begin(
    engine: &mut Engine,
    nodes: usize,
    model: &Model,
    start: Option<&Marginals>,
    rng: &mut impl Rng,
) -> usize {
    match start {
        Some(marginals) => {
            engine.reset(marginals);
            WAIT_FOR_MESSAGES
        }
        None => {
            engine.reset(&Start::Random.marginals(nodes, model, rng));
            WAIT_FOR_NOISE
        }
    }
}
