//! Naive mean field.

use bp_core::mean_field::{self, Options};
use bp_core::{Generator, bp};

use super::assumed::ASSUMED;
use super::start::START;
use super::{Answer, Evidence, Method, Needs, Run};
use crate::key::{Key, Kind, Parameters};
use crate::record::Record;

static TOLERANCE: Key = Key::new("tolerance", "tolerance", "tolerance", Kind::Real(1e-12..=1.0))
    .or(|| Options::default().tolerance.into());
static MAX_SWEEPS: Key = Key::new("max_sweeps", "cap", "most sweeps", Kind::Whole(1.0..=1e9))
    .or(|| (Options::default().max_sweeps as f64).into());

pub static MEAN_FIELD: Method = Method {
    name: "mean-field",
    title: "mean field",
    options: &[&[&START, &TOLERANCE, &MAX_SWEEPS], &ASSUMED],
    columns: &[
        "confidence",
        "sweeps",
        "sweeps_total",
        "converged",
        "free_energy",
        "excess_free_energy",
        "predicted_accuracy",
    ],
    knows_model: true,
    abilities: &[],
    is_optimal: |_| false,
    run: Run::OnGraph(run),
    needs: |size, _| {
        let bytes = mean_field::memory(size.nodes, size.edges, size.groups);
        Ok(Needs { seconds: 1.2e-6 * size.entries(), bytes })
    },
};

fn run(evidence: &Evidence, options: &Parameters, rng: &mut Generator) -> Answer {
    let options = Options {
        tolerance: options.number(&TOLERANCE),
        max_sweeps: options.number(&MAX_SWEEPS) as usize,
    };
    let (Evidence { graph, revealed, planted, .. }, model) = (*evidence, evidence.model());
    let outcome = mean_field::infer(graph, model, revealed, planted, &options, rng);
    let uniform = bp::Model::new(model).uniform_free_energy_on(graph);
    let record = Record::default()
        .with("sweeps", outcome.sweeps as f64)
        .with("sweeps_total", outcome.sweeps_total as f64)
        .with("converged", f64::from(outcome.converged))
        .with("free_energy", outcome.free_energy)
        .with("excess_free_energy", outcome.free_energy - uniform);
    evidence.answer(&outcome.marginals, record, rng)
}
