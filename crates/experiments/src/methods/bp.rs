//! Belief propagation with given parameters, or else with those that `learning` finds.

use bp_core::Generator;
use bp_core::bp::{self, Model, Options, Start};

use super::assumed::{self, ASSUMED};
use super::learning::{self, LEARN, STARTS};
use super::start::{self, START, START_OVERLAP};
use super::{Ability, Answer, Evidence, Method, Needs, Run, partition};
use crate::key::{Key, Kind, Parameters};
use crate::record::Record;
use crate::table::{LANDSCAPE, OPTIMA, PARTITIONS, TRACE};

pub(super) static DAMPING: Key = Key::new("damping", "damping", "damping", Kind::Real(0.0..=0.99))
    .or(|| Options::default().damping.into());
pub(super) static TOLERANCE: Key =
    Key::new("tolerance", "tolerance", "tolerance", Kind::Real(1e-12..=1.0))
        .or(|| Options::default().tolerance.into());
pub(super) static MAX_SWEEPS: Key =
    Key::new("max_sweeps", "cap", "most sweeps", Kind::Whole(1.0..=1e9))
        .or(|| (Options::default().max_sweeps as f64).into());
pub(super) static RESTARTS: Key =
    Key::new("restarts", "restarts", "restarts", Kind::Whole(0.0..=1e4))
        .or(|| (Options::default().restarts as f64).into());
pub(super) static BETA: Key =
    Key::new("beta", "*β*", "inverse temperature", Kind::Real(0.0..=5.0)).or(|| 1.0.into());
pub(super) static STABILITY: Key =
    Key::flag("stability", "record the stability of the fixed point");
pub(super) static DEGREE_CORRECTED: Key = Key::new(
    "degree_corrected",
    "degree-corrected",
    "whether the degrees are taken as given",
    Kind::Switch,
);

pub static BP: Method = Method {
    name: "bp",
    title: "BP",
    options: &[
        &[&START, &DAMPING, &TOLERANCE, &MAX_SWEEPS, &RESTARTS, &BETA, &START_OVERLAP],
        &ASSUMED,
        &[&LEARN, &STARTS, &DEGREE_CORRECTED],
        &[&TRACE.flag, &STABILITY, &PARTITIONS.flag, &OPTIMA.flag, &LANDSCAPE.flag],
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
    abilities: &[Ability::UseAnyModel, Ability::FollowTime, Ability::RateLinks],
    is_optimal: |options| {
        let is_another_model = options.is_on(&LEARN) || options.has(&DEGREE_CORRECTED);
        options.number(&BETA) == 1.0 && !assumed::is_any_in(options) && !is_another_model
    },
    run: Run::OnGraph(run),
    needs: |size, options| {
        if options.is_on(&LEARN) {
            return learning::needs(size, options);
        }
        start::check(options)?;
        learning::check_without(size, options)?;
        let is_rich = size.graphs.has_marks || size.graphs.is_dynamic;
        if (is_rich || size.graphs.is_directed) && options.has(&STABILITY) {
            return Err((
                &STABILITY,
                "it is measured only on undirected graphs whose edges are all alike. Leave it out"
                    .into(),
            ));
        }
        if is_rich && options.number(&BETA) != 1.0 {
            return Err((
                &BETA,
                "it is for graphs with no signs, weights or snapshots. Leave it out".into(),
            ));
        }
        let measures = f64::from(options.has(&STABILITY));
        Ok(Needs {
            seconds: (9e-8 + 3e-7 * measures) * size.entries(),
            bytes: bp::memory(size.nodes, size.edges, size.groups)
                + measures * bp::stability_memory(size.nodes, size.edges, size.groups),
        })
    },
};

/// The options that say how BP iterates.
pub(super) fn iteration(given: &Parameters) -> Options {
    Options {
        damping: given.number(&DAMPING),
        tolerance: given.number(&TOLERANCE),
        max_sweeps: given.number(&MAX_SWEEPS) as usize,
        is_parallel: true,
        ..Options::default()
    }
}

fn run(evidence: &Evidence, given: &Parameters, rng: &mut Generator) -> Answer {
    let options = Options {
        restarts: given.number(&RESTARTS) as usize,
        stability: given.has(&STABILITY),
        ..iteration(given)
    };
    if given.is_on(&LEARN) {
        return learning::run(evidence, given, options, rng);
    }
    let model = Model::new(evidence.model())
        .with_degree_correction(evidence.is_degree_corrected(given))
        .with_revealed(evidence.revealed.clone())
        .at_temperature(given.number(&BETA));
    let start = match (evidence.planted, start::informed(given)) {
        (None, _) => Start::Random,
        (Some(truth), 1.0) => Start::Planted(truth),
        (Some(truth), fraction) => Start::Informed(truth, fraction),
    };
    let outcome = bp::infer_watched(evidence.graph, &model, start, &options, evidence.watcher, rng);
    let uniform = model.uniform_free_energy_on(evidence.graph);
    evidence.rate_links(&outcome.marginals, evidence.model(), given);
    let record = Record::default()
        .with("sweeps", outcome.sweeps as f64)
        .with("sweeps_total", outcome.sweeps_total as f64)
        .with("converged", f64::from(outcome.converged))
        .with("free_energy", outcome.free_energy)
        .with("excess_free_energy", outcome.free_energy - uniform)
        .with("contradictions", outcome.contradictions as f64)
        .with("stability", outcome.stability);
    let Answer { labels, record } = evidence.answer(&outcome.marginals, record, rng);
    let found = labels.as_ref().and_then(|labels| {
        PARTITIONS.if_asked(given, || partition(1.0, &outcome.marginals, labels))
    });
    Answer { labels, record: record.with_table(found) }
}
