//! Belief propagation with the true parameters.

use bp_core::bp::{self, Model, Options, Start};
use bp_core::{BlockModel, Generator};

use super::{Answer, Evidence, Grants, Method, Needs};
use crate::key::{Key, Kind, Parameters};
use crate::record::Record;

static START: Key =
    Key::new("start", "start", "where the messages begin", Kind::Word(&["random", "planted"]))
        .or(|| "random".into());
static DAMPING: Key = Key::new("damping", "damping", "damping", Kind::Real(0.0..=0.99))
    .or(|| Options::default().damping.into());
static TOLERANCE: Key = Key::new("tolerance", "tolerance", "tolerance", Kind::Real(1e-12..=1.0))
    .or(|| Options::default().tolerance.into());
static MAX_SWEEPS: Key = Key::new("max_sweeps", "cap", "most sweeps", Kind::Whole(1.0..=1e9))
    .or(|| (Options::default().max_sweeps as f64).into());
static RESTARTS: Key = Key::new("restarts", "restarts", "restarts", Kind::Whole(0.0..=1e4))
    .or(|| (Options::default().restarts as f64).into());

pub static BP: Method = Method {
    name: "bp",
    title: "BP",
    revision: 1,
    options: &[&START, &DAMPING, &TOLERANCE, &MAX_SWEEPS, &RESTARTS],
    columns: &["contradictions"],
    grants: |options| Grants {
        parameters: true,
        revealed: true,
        planted: options.get(&START) == Some(&"planted".into()),
    },
    run,
    order: relative_confidence,
    needs: |size| Needs {
        seconds: 9e-8 * (2.0 * size.edges + size.nodes) * size.groups as f64,
        bytes: bp::memory(size.nodes, size.edges, size.groups),
    },
};

fn run(evidence: &Evidence, options: &Parameters, rng: &mut Generator) -> Answer {
    let parameters = evidence.parameters.expect("BP is granted the parameters");
    let model =
        Model::new(parameters).with_revealed(evidence.revealed.cloned().unwrap_or_default());
    let start = evidence.planted.map_or(Start::Random, Start::Planted);
    let options = Options {
        damping: options.number(&DAMPING),
        tolerance: options.number(&TOLERANCE),
        max_sweeps: options.number(&MAX_SWEEPS) as usize,
        restarts: options.number(&RESTARTS) as usize,
        ..Options::default()
    };
    let outcome = bp::infer(evidence.graph, &model, start, &options, rng);
    let record = Record::default()
        .with("confidence", outcome.marginals.confidence(parameters.sizes()))
        .with("sweeps", outcome.sweeps as f64)
        .with("sweeps_total", outcome.sweeps_total as f64)
        .with("converged", f64::from(outcome.converged))
        .with("free_energy", outcome.free_energy)
        .with("contradictions", outcome.contradictions as f64);
    Answer { labels: Some(outcome.marginals.labels(rng)), record }
}

/// The confidence, over what it would be if every node were certain.
fn relative_confidence(record: &Record, model: &BlockModel) -> Option<f64> {
    Some(record.get("confidence")? / (1.0 - model.sizes().iter().map(|n_a| n_a * n_a).sum::<f64>()))
}
