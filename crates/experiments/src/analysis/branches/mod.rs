//! The theory's branches, fitted from the records of their jobs.

mod interpolation;
mod plane;
mod wanted;

pub use plane::{Boundaries, Loop, Plane};
pub use wanted::wanted;

use bp_core::cavity::State;
use bp_core::cavity::branch::{Branch, FixedPoint, Trace};
use bp_core::threshold::Estimate;

use super::summary::Row;
use crate::methods::cavity;
use crate::plan::{Case, Records, Span};
use crate::record::Record;

/// A branch, from as many of its replicates as are done.
pub struct Traced<'a> {
    pub case: &'a Case<'a>,
    pub span: Span,
    /// At least one, in order along the axis.
    pub arms: Vec<Branch>,
    pub is_complete: bool,
}

impl<'a> Traced<'a> {
    /// That of a `case`, if it is of a branch and that could be traced.
    pub fn new(case: &'a Case<'a>, records: &'a Records) -> Option<Self> {
        let span = case.span?;
        let row = Row::new(case, records);
        let arms = fit(&row, span.population);
        (!arms.is_empty()).then(|| Self { case, span, arms, is_complete: row.is_complete() })
    }

    /// The fixed points of every arm in unbroken runs, each with its measures.
    pub fn runs(&self) -> Vec<Vec<(FixedPoint, Record)>> {
        let measured = |point: FixedPoint| {
            let problem = self.case.problem_at(self.span.axis, point.x.value)?;
            let state = if point.state.order == 0.0 {
                State::uniform(problem.sizes())
            } else {
                point.state
            };
            Some((point, cavity::measures(&problem, state)))
        };
        let of_arm =
            |arm: &Branch| [vec![arm.uniform_run(self.span.range)], arm.runs.clone()].concat();
        let runs = self
            .arms
            .iter()
            .flat_map(of_arm)
            .map(|run| Vec::from_iter(run.into_iter().filter_map(measured)));
        runs.filter(|run| run.len() > 1).collect()
    }

    /// Whether its range holds a transition, or may do within its error.
    pub fn holds(&self, transition: Estimate) -> bool {
        holds(self.span.range, transition)
    }

    /// The largest error of the transitions in its range.
    pub fn largest_error(&self) -> f64 {
        largest_error(&self.arms, self.span.range)
    }
}

/// The falling arms of a `family` of branches, and the rising ones, each with its branch's place across the plane.
pub fn by_direction<'b>(
    family: impl Iterator<Item = (f64, &'b [Branch])> + Clone,
) -> [Vec<(f64, &'b Branch)>; 2] {
    [false, true].map(|rising| {
        let arm = |(v, arms): (f64, &'b [Branch])| {
            Some((v, arms.iter().find(|arm| arm.rising == rising)?))
        };
        family.clone().filter_map(arm).collect()
    })
}

fn fit(row: &Row, population: Option<f64>) -> Vec<Branch> {
    let replicates = Vec::from_iter(row.runs.iter().map(|(_, record)| record.traces()));
    let arm = |k: usize| {
        let traces: Vec<&Trace> = replicates.iter().filter_map(|traces| traces.get(k)).collect();
        Branch::new(&traces, population)
    };
    (0..replicates.first().map_or(0, Vec::len)).filter_map(arm).collect()
}

fn holds([low, high]: [f64; 2], Estimate { value, error }: Estimate) -> bool {
    error.is_finite() && (low - 2.0 * error..=high + 2.0 * error).contains(&value)
}

fn largest_error(arms: &[Branch], range: [f64; 2]) -> f64 {
    let of_loops =
        arms.iter().flat_map(|arm| &arm.loops).flat_map(|l| [l.spinodal, l.condensation, l.jump]);
    let all = of_loops.chain(arms.iter().filter_map(|arm| arm.onset));
    all.filter(|&transition| holds(range, transition))
        .map(|transition| transition.error)
        .fold(0.0, f64::max)
}
