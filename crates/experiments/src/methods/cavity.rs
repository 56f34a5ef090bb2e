//! The theory: BP on an infinite graph.

use bp_core::cavity::{self, Options, State};
use bp_core::{BlockModel, Generator, theory};

use super::start::{self, START, START_OVERLAP};
use super::{Knowledge, Method, Needs, Refusal, Run};
use crate::keys::{Key, Kind, Parameters};
use crate::record::table::TRACE;
use crate::record::{Measure, Record};

/// The time of a sweep grows with the degree, and no graph's size bounds it.
const MAX_DEGREE: f64 = 1e4;

static POPULATION: Key =
    Key::new("population", "population", "messages kept", Kind::Whole(1e3..=1e7))
        .or(|| Options::default().population.into());
static TOLERANCE: Key = Key::new("tolerance", "tolerance", "tolerance", Kind::Real(1e-6..=1.0))
    .or(|| Options::default().tolerance.into());
static MAX_SWEEPS: Key = Key::new("max_sweeps", "cap", "most sweeps", Kind::Whole(1.0..=1e6))
    .or(|| Options::default().max_sweeps.into());

pub static CAVITY: Method = Method {
    options: &[&[&START, &POPULATION, &TOLERANCE, &MAX_SWEEPS, &START_OVERLAP, TRACE.flag]],
    measures: &[
        Measure::Confidence,
        Measure::Sweeps,
        Measure::Converged,
        Measure::FreeEnergy,
        Measure::ExcessFreeEnergy,
        Measure::Mmse,
        Measure::MutualInformation,
    ],
    knows: Knowledge::Model,
    is_optimal: |_| true,
    needs: |size, options| {
        start::check(options)?;
        if 2.0 * size.edges > MAX_DEGREE {
            let why = format!("the theory takes mean degrees up to {MAX_DEGREE}. Use a lower one");
            return Err(Refusal::of(&crate::keys::DEGREE, why));
        }
        let population = options.number(&POPULATION);
        let seconds = 100.0 * population * (3e-8 + 2e-9 * size.entries());
        Ok(Needs { seconds, bytes: cavity::memory(population, size.groups) })
    },
    ..Method::new("cavity", "cavity theory", Run::InTheLimit(run))
};

fn run(model: &BlockModel, alpha: f64, given: &Parameters, rng: &mut Generator) -> Record {
    let options = Options {
        population: given.count(&POPULATION),
        tolerance: given.number(&TOLERANCE),
        max_sweeps: given.count(&MAX_SWEEPS),
    };
    let outcome = cavity::solve(model, alpha, start::informed(given), &options, rng);
    let State { accuracy, balanced_accuracy, confidence, free_energy, .. } = outcome.state;
    let q = model.groups() as f64;
    let (chance, has_hidden) = (model.largest_size(), alpha < 1.0);
    let overlap = |accuracy: f64| (accuracy - chance) / (1.0 - chance);
    let sweep = |(sweep, state): (u32, &State)| {
        [sweep.into(), overlap(state.accuracy), state.confidence, f64::NAN]
    };
    Record::default()
        .with(Measure::Overlap, has_hidden.then(|| overlap(accuracy)))
        .with(Measure::OverlapAll, overlap(alpha + (1.0 - alpha) * accuracy))
        .with(Measure::Accuracy, has_hidden.then_some(accuracy))
        .with(Measure::Confidence, confidence)
        .with(Measure::Sweeps, outcome.history.len() as f64)
        .with_flag(Measure::Converged, outcome.converged)
        .with(Measure::FreeEnergy, free_energy)
        .with(
            Measure::ExcessFreeEnergy,
            free_energy - theory::uniform_free_energy(model, model.degree()),
        )
        .with(Measure::Mmse, (model.largest_confidence() - confidence).max(0.0))
        .with(Measure::MutualInformation, theory::mutual_information(model, free_energy))
        .with(
            Measure::BalancedOverlap,
            has_hidden.then(|| (q * balanced_accuracy - 1.0) / (q - 1.0)),
        )
        .with_table(TRACE.if_asked(given, || (1..).zip(&outcome.history).map(sweep)))
}
