//! Adaptive sampling: more replicates where the overlap is noisy, and more points
//! where a transition turns up.
//!
//! Each decision reads a fixed set of records, and waits until all of them exist. It ignores any
//! others that happen to be there. So the jobs that a spec asks for do not depend on threads,
//! shards or interruptions.

use super::branches;
use super::summary::Row;
use super::thresholds::steps_to_refine;
use crate::keys::Key;
use crate::plan::{Case, NULL_STEPS, ORDERED_STEPS, Records, curves};
use crate::record::Measure;
use crate::spec::Spec;
use crate::version::Version;

/// A case's replicates grow by at most this factor at a time, since a standard error from a few
/// runs is itself uncertain.
const MAX_GROWTH: f64 = 1.5;

/// The cases that `spec` asks for in the light of `records`, in the order of the tables' rows.
pub fn wanted<'a>(spec: &Spec, base: &[Case<'a>], records: &Records) -> Vec<Case<'a>> {
    let (points, branches): (Vec<&Case>, Vec<&Case>) =
        base.iter().partition(|case| case.span.is_none());
    let mut cases = Vec::from_iter(
        points.into_iter().map(|case| with_enough_replicates(case.clone(), records)),
    );
    let refined = curves(spec, cases.iter().filter(|case| case.refine() > 0), |case| case);
    let extra: Vec<Case> =
        refined.into_iter().flat_map(|(axis, curve)| refine(spec, axis, curve, records)).collect();
    if !extra.is_empty() {
        cases.extend(extra);
        cases.sort_by(|a, b| {
            let graphs = std::ptr::from_ref(a.graph).cmp(&std::ptr::from_ref(b.graph));
            graphs.then_with(|| a.written.values().cmp(b.written.values()))
        });
    }
    cases.extend(branches::wanted(spec, &branches, records));
    cases
}

fn with_enough_replicates<'a>(mut case: Case<'a>, records: &Records) -> Case<'a> {
    let (most, Some(target)) = (case.rule().max, case.rule().target) else {
        return case;
    };
    loop {
        let row = Row::new(&case, records);
        let Some(sem) = row
            .sem(Measure::Overlap)
            .filter(|&sem| row.is_complete() && sem > target && case.replicates < most)
        else {
            return case;
        };
        let enough = f64::from(case.replicates) * (sem / target).powi(2).min(MAX_GROWTH);
        case.replicates = (enough.ceil() as u32).clamp(case.replicates + 1, most);
    }
}

/// The points to add to one curve. Each round halves the steps around its crossings.
fn refine<'a>(
    spec: &Spec,
    axis: &'static Key,
    curve: Vec<&Case<'a>>,
    records: &Records,
) -> Vec<Case<'a>> {
    let first = curve[0];
    let mut curve: Vec<Case> = curve.into_iter().cloned().collect();
    for _ in 0..first.refine() {
        let is_current = first.version == Version::CURRENT;
        let values = match is_current {
            true => near_transitions(axis, &curve, records),
            false => midpoints(first, axis, curve.iter().map(|case| case.point.number(axis))),
        };
        for x in values {
            let Some(case) = first.at(spec, axis, x) else { continue };
            // An earlier version looked for transitions in its own way, and its jobs show where.
            if is_current || case.jobs().any(|job| job.is_done(records)) {
                let case = Case { family: first.family, is_extra: true, ..case };
                curve.push(with_enough_replicates(case, records));
            }
        }
        curve.sort_by(|a, b| a.point.number(axis).total_cmp(&b.point.number(axis)));
        curve.dedup_by(|a, b| a.point == b.point);
    }
    curve.into_iter().filter(|case| case.is_extra).collect()
}

/// The middles of the steps around a curve's crossings, once it has all its runs.
fn near_transitions(axis: &'static Key, curve: &[Case], records: &Records) -> Vec<f64> {
    let rows: Vec<Row> = curve.iter().map(|case| Row::new(case, records)).collect();
    if !rows.iter().all(Row::is_complete) {
        return Vec::new();
    }
    let (points, steps) = steps_to_refine(axis, &Vec::from_iter(&rows));
    let around = |(step, rising): (usize, bool)| {
        let (below, above) =
            if rising { (NULL_STEPS, ORDERED_STEPS) } else { (ORDERED_STEPS, NULL_STEPS) };
        let near = &points[step.saturating_sub(below)..points.len().min(step + above + 2)];
        midpoints(&curve[0], axis, near.iter().map(|point| point.x))
    };
    steps.into_iter().flat_map(around).collect()
}

fn midpoints(case: &Case, axis: &Key, values: impl Iterator<Item = f64>) -> Vec<f64> {
    let axis = case.graph.grid.axis(axis).expect("it is swept");
    Vec::from_iter(values).windows(2).map(|ends| axis.midpoint(ends[0], ends[1])).collect()
}
