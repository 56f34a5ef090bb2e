//! Belief propagation with given parameters.

use bp_core::Generator;
use bp_core::bp::{self, Model, Options, Start};

use super::assumed::{self, ASSUMED};
use super::start::{self, START, START_OVERLAP};
use super::{Answer, Evidence, Method, Needs, Run};
use crate::key::{Key, Kind, Parameters};
use crate::record::Record;
use crate::table::TRACE;

static DAMPING: Key = Key::new("damping", "damping", "damping", Kind::Real(0.0..=0.99))
    .or(|| Options::default().damping.into());
static TOLERANCE: Key = Key::new("tolerance", "tolerance", "tolerance", Kind::Real(1e-12..=1.0))
    .or(|| Options::default().tolerance.into());
static MAX_SWEEPS: Key = Key::new("max_sweeps", "cap", "most sweeps", Kind::Whole(1.0..=1e9))
    .or(|| (Options::default().max_sweeps as f64).into());
static RESTARTS: Key = Key::new("restarts", "restarts", "restarts", Kind::Whole(0.0..=1e4))
    .or(|| (Options::default().restarts as f64).into());
static BETA: Key =
    Key::new("beta", "*β*", "inverse temperature", Kind::Real(0.0..=5.0)).or(|| 1.0.into());
static STABILITY: Key = Key::flag("stability", "record the stability of the fixed point");

pub static BP: Method = Method {
    name: "bp",
    title: "BP",
    revision: 1,
    options: &[
        &[&START, &DAMPING, &TOLERANCE, &MAX_SWEEPS, &RESTARTS, &BETA, &START_OVERLAP],
        &ASSUMED,
        &[&TRACE.flag, &STABILITY],
    ],
    columns: &[
        "confidence",
        "sweeps",
        "sweeps_total",
        "converged",
        "free_energy",
        "contradictions",
        "excess_free_energy",
        "predicted_accuracy",
        "stability",
    ],
    knows_model: true,
    is_optimal: |options| options.number(&BETA) == 1.0 && !assumed::is_any_in(options),
    run: Run::OnGraph(run),
    needs: |size, options| {
        start::check(options)?;
        let measures = f64::from(options.has(&STABILITY));
        Ok(Needs {
            seconds: (9e-8 + 3e-7 * measures) * size.entries(),
            bytes: bp::memory(size.nodes, size.edges, size.groups)
                + measures * bp::stability_memory(size.nodes, size.edges, size.groups),
        })
    },
};

fn run(evidence: &Evidence, options: &Parameters, rng: &mut Generator) -> Answer {
    let model = Model::new(evidence.model())
        .with_revealed(evidence.revealed.clone())
        .at_temperature(options.number(&BETA));
    let start = match (evidence.planted, start::informed(options)) {
        (None, _) => Start::Random,
        (Some(truth), 1.0) => Start::Planted(truth),
        (Some(truth), fraction) => Start::Informed(truth, fraction),
    };
    let options = Options {
        damping: options.number(&DAMPING),
        tolerance: options.number(&TOLERANCE),
        max_sweeps: options.number(&MAX_SWEEPS) as usize,
        restarts: options.number(&RESTARTS) as usize,
        stability: options.has(&STABILITY),
        ..Options::default()
    };
    let outcome = bp::infer_watched(evidence.graph, &model, start, &options, evidence.watcher, rng);
    let uniform = model.uniform_free_energy(evidence.graph.mean_degree());
    let record = Record::default()
        .with("sweeps", outcome.sweeps as f64)
        .with("sweeps_total", outcome.sweeps_total as f64)
        .with("converged", f64::from(outcome.converged))
        .with("free_energy", outcome.free_energy)
        .with("excess_free_energy", outcome.free_energy - uniform)
        .with("contradictions", outcome.contradictions as f64)
        .with("stability", outcome.stability);
    evidence.answer(&outcome.marginals, record, rng)
}
