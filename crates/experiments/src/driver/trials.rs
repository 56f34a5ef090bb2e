//! Timing a few small jobs, to say how long a sweep will take.
//!
//! A formula knows how a job's time grows with its graph. It cannot know the machine, or how many sweeps and restarts
//! the method will need, which varies a hundredfold.

use std::time::Instant;

use rayon::prelude::*;

use crate::keys::NODES;
use crate::plan::{Case, Job};
use crate::run::Cancel;
use crate::spec::Spec;

/// No trial begins after this many seconds in all, except the first of each part.
const SECONDS: f64 = 3.0;
const MOST_TRIALS: usize = 24;

/// The graphs are made small enough for the formula to give a part's trials this many seconds together.
const PLANNED: f64 = 0.5;

/// A job that the formula gives more than this is not tried.
const LONGEST: f64 = 5.0;

/// A graph keeps so many nodes in a snapshot, in a group, and for each unit of the degree. Fewer would behave differently.
const FEWEST_NODES: [f64; 3] = [3000.0, 100.0, 10.0];

/// For each of these `parts` of a sweep, how many times longer its jobs take than the formula says, if that can be tried.
pub fn paces(spec: &Spec, parts: &[Vec<&Case>]) -> Vec<Option<f64>> {
    let seconds =
        SECONDS * rayon::current_num_threads().min(parts.len()) as f64 / parts.len() as f64;
    parts.par_iter().with_max_len(1).map(|cases| pace(spec, cases, seconds)).collect()
}

fn pace(spec: &Spec, cases: &[&Case], seconds: f64) -> Option<f64> {
    let work = |case: &&Case| f64::from(case.replicates) * case.needs.seconds;
    let ends = Vec::from_iter(cases.iter().scan(0.0, |total, case| {
        *total += work(case);
        Some(*total)
    }));
    let (total, clock) = (*ends.last()?, Instant::now());
    let count = MOST_TRIALS.min(cases.iter().map(|case| case.replicates as usize).sum());
    // Cases are drawn in proportion to their work. Steps of the golden ratio spread any number of them evenly.
    let trials = (0..count as u32).take_while(|_| clock.elapsed().as_secs_f64() < seconds);
    let ratios = trials.filter_map(|replicate| {
        let place = (0.5 + f64::from(replicate) * std::f64::consts::GOLDEN_RATIO).fract() * total;
        let case = &smaller(
            spec,
            cases[ends.partition_point(|&end| end < place)],
            PLANNED / count as f64,
        )?;
        let clock = Instant::now();
        Job { case, replicate }.run(&Cancel::default()).ok()?;
        Some(clock.elapsed().as_secs_f64() / case.needs.seconds)
    });
    Some(bp_core::mean_and_sem(&Vec::from_iter(ratios))?.0)
}

/// The same case on a graph that takes about the `wanted` seconds, if it can be tried. A user's own method is never run.
fn smaller<'a>(spec: &Spec, case: &Case<'a>, wanted: f64) -> Option<Case<'a>> {
    let size = case.size;
    let shrunk = case.point.given(&NODES).and_then(|nodes| {
        let [in_all, per_group, per_degree] = FEWEST_NODES;
        let fewest = (in_all / size.snapshots as f64)
            .max(per_group * size.groups as f64)
            .max(per_degree * 2.0 * size.edges / size.nodes);
        let fewer = (nodes * wanted / case.needs.seconds).max(fewest);
        // A round number can be divided among the groups of a regular graph.
        let fewer = (fewer as usize).next_multiple_of(2 * size.groups * size.groups) as f64;
        (fewer < nodes).then(|| case.at(spec, &NODES, fewer))?
    });
    let trial = shrunk.filter(|_| case.span.is_none()).unwrap_or_else(|| case.clone());
    (!case.method.method.is_external() && trial.needs.seconds < LONGEST).then_some(trial)
}
