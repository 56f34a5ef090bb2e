//! The theory: BP on an infinite graph.

use bp_core::cavity::{self, Options, State};
use bp_core::{BlockModel, Generator, theory};

use super::start::{self, START, START_OVERLAP};
use super::{Method, Needs, Run};
use crate::key::{Key, Kind, Parameters};
use crate::record::Record;
use crate::table::TRACE;

/// The time of a sweep grows with the degree, and no graph's size bounds it.
const MAX_DEGREE: f64 = 1e4;

static POPULATION: Key =
    Key::new("population", "population", "messages kept", Kind::Whole(1e3..=1e7))
        .or(|| (Options::default().population as f64).into());
static TOLERANCE: Key = Key::new("tolerance", "tolerance", "tolerance", Kind::Real(1e-6..=1.0))
    .or(|| Options::default().tolerance.into());
static MAX_SWEEPS: Key = Key::new("max_sweeps", "cap", "most sweeps", Kind::Whole(1.0..=1e6))
    .or(|| (Options::default().max_sweeps as f64).into());

pub static CAVITY: Method = Method {
    name: "cavity",
    title: "cavity theory",
    options: &[&[&START, &POPULATION, &TOLERANCE, &MAX_SWEEPS, &START_OVERLAP, &TRACE.flag]],
    columns: &["confidence", "sweeps", "converged", "free_energy", "excess_free_energy"],
    knows_model: true,
    abilities: &[],
    is_optimal: |_| true,
    run: Run::InTheLimit(run),
    needs: |size, options| {
        start::check(options)?;
        if 2.0 * size.edges > MAX_DEGREE {
            let why = format!("the theory takes mean degrees up to {MAX_DEGREE}. Use a lower one");
            return Err((&crate::models::DEGREE, why));
        }
        let population = options.number(&POPULATION);
        let seconds = 100.0 * population * (3e-8 + 2e-9 * size.entries());
        Ok(Needs { seconds, bytes: cavity::memory(population, size.groups) })
    },
};

fn run(model: &BlockModel, alpha: f64, given: &Parameters, rng: &mut Generator) -> Record {
    let options = Options {
        population: given.number(&POPULATION) as usize,
        tolerance: given.number(&TOLERANCE),
        max_sweeps: given.number(&MAX_SWEEPS) as usize,
    };
    let outcome = cavity::solve(model, alpha, start::informed(given), &options, rng);
    let State { accuracy, confidence, free_energy, .. } = outcome.state;
    let (chance, has_hidden) = (model.largest_size(), alpha < 1.0);
    let overlap = |accuracy: f64| (accuracy - chance) / (1.0 - chance);
    let sweep = |(sweep, state): (u32, &State)| {
        [sweep.into(), overlap(state.accuracy), state.confidence, f64::NAN]
    };
    Record::default()
        .with("overlap", has_hidden.then(|| overlap(accuracy)))
        .with("overlap_all", overlap(alpha + (1.0 - alpha) * accuracy))
        .with("accuracy", has_hidden.then_some(accuracy))
        .with("confidence", confidence)
        .with("sweeps", outcome.history.len() as f64)
        .with("converged", f64::from(outcome.converged))
        .with("free_energy", free_energy)
        .with(
            "excess_free_energy",
            free_energy - theory::uniform_free_energy(model, model.degree()),
        )
        .with_table(TRACE.if_asked(given, || (1..).zip(&outcome.history).map(sweep)))
}
