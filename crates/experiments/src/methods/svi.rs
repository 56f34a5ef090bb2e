//! Stochastic variational inference, which knows only the graph and the number of groups.

use bp_core::svi::{self, Options};
use bp_core::{Generator, detect};

use super::{Answer, Method, MethodInput, Needs, Run, iteration, overlapping};
use crate::keys::{Key, Parameters};
use crate::record::Measure;
use crate::record::table::{MEMBERSHIPS, PARTITIONS};

static STARTS: Key = iteration::starts(|| Options::default().starts.into());
static TOLERANCE: Key = iteration::tolerance(|| Options::default().tolerance.into());
static MAX_SWEEPS: Key = iteration::max_sweeps(|| Options::default().max_sweeps.into());

pub static SVI: Method = Method {
    options: &[&[&STARTS, &TOLERANCE, &MAX_SWEEPS], &[PARTITIONS.flag, MEMBERSHIPS.flag]],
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
    let record = iteration::record(found.sweeps, found.sweeps_total, found.converged)
        .with(Measure::Objective, found.objective);
    overlapping(&found.memberships, found.memberships.labels(rng), given, record)
}
