//! Stochastic variational inference, which knows only the graph and the number of groups.

use bp_core::svi::{self, Options};
use bp_core::{Generator, detect};

use super::{Answer, Method, MethodInput, Needs, Run, overlapping};
use crate::keys::{Key, Kind, Parameters};
use crate::record::table::{MEMBERSHIPS, PARTITIONS};
use crate::record::{Measure, Record};

static STARTS: Key = Key::new("starts", "starts", "random starts", Kind::Whole(1.0..=1e4))
    .or(|| (Options::default().starts as f64).into());
static TOLERANCE: Key = Key::new("tolerance", "tolerance", "tolerance", Kind::Real(1e-12..=1.0))
    .or(|| Options::default().tolerance.into());
static MAX_SWEEPS: Key = Key::new("max_sweeps", "cap", "most sweeps", Kind::Whole(1.0..=1e9))
    .or(|| (Options::default().max_sweeps as f64).into());

pub static SVI: Method = Method {
    options: &[&[&STARTS, &TOLERANCE, &MAX_SWEEPS], &[&PARTITIONS.flag, &MEMBERSHIPS.flag]],
    measures: &[Measure::Sweeps, Measure::SweepsTotal, Measure::Converged, Measure::Objective],
    splits_noise: true,
    in_detect: Some(detect::Method::Svi),
    needs: |size, options| {
        let (starts, marginals) = (options.number(&STARTS), 4.0 * size.nodes * size.groups as f64);
        let bytes = 16.0 * size.nodes + 8.0 * size.edges + (1.0 + starts) * marginals;
        Ok(Needs { seconds: 3e-7 * starts * size.entries(), bytes })
    },
    ..Method::new("svi", "SVI", Run::OnGraph(run))
};

fn run(input: &MethodInput, given: &Parameters, rng: &mut Generator) -> Answer {
    let options = Options {
        starts: given.count(&STARTS),
        tolerance: given.number(&TOLERANCE),
        max_sweeps: given.count(&MAX_SWEEPS),
    };
    let found = svi::infer(input.graph, input.groups, &options, rng);
    let record = Record::default()
        .with(Measure::Sweeps, found.sweeps as f64)
        .with(Measure::SweepsTotal, found.sweeps_total as f64)
        .with_flag(Measure::Converged, found.converged)
        .with(Measure::Objective, found.objective);
    overlapping(&found.memberships, found.memberships.labels(rng), given, record)
}
