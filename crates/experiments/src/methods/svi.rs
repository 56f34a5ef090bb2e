//! Stochastic variational inference, which knows only the graph and the number of groups.

use bp_core::Generator;
use bp_core::svi::{self, Options};

use super::{Ability, Answer, Evidence, Method, Needs, Run, overlapping};
use crate::key::{Key, Kind, Parameters};
use crate::record::Record;
use crate::table::{MEMBERSHIPS, PARTITIONS};

static STARTS: Key = Key::new("starts", "starts", "random starts", Kind::Whole(1.0..=1e4))
    .or(|| (Options::default().starts as f64).into());
static TOLERANCE: Key = Key::new("tolerance", "tolerance", "tolerance", Kind::Real(1e-12..=1.0))
    .or(|| Options::default().tolerance.into());
static MAX_SWEEPS: Key = Key::new("max_sweeps", "cap", "most sweeps", Kind::Whole(1.0..=1e9))
    .or(|| (Options::default().max_sweeps as f64).into());

pub static SVI: Method = Method {
    name: "svi",
    title: "SVI",
    options: &[&[&STARTS, &TOLERANCE, &MAX_SWEEPS], &[&PARTITIONS.flag, &MEMBERSHIPS.flag]],
    columns: &["sweeps", "sweeps_total", "converged", "objective"],
    knows_model: false,
    abilities: &[Ability::SplitNoise],
    is_optimal: |_| false,
    run: Run::OnGraph(run),
    needs: |size, options| {
        let (starts, marginals) = (options.number(&STARTS), 4.0 * size.nodes * size.groups as f64);
        let bytes = 16.0 * size.nodes + 8.0 * size.edges + (1.0 + starts) * marginals;
        Ok(Needs { seconds: 3e-7 * starts * size.entries(), bytes })
    },
};

fn run(evidence: &Evidence, given: &Parameters, rng: &mut Generator) -> Answer {
    let options = Options {
        starts: given.number(&STARTS) as usize,
        tolerance: given.number(&TOLERANCE),
        max_sweeps: given.number(&MAX_SWEEPS) as usize,
    };
    let found = svi::infer(evidence.graph, evidence.groups, &options, rng);
    let record = Record::default()
        .with("sweeps", found.sweeps as f64)
        .with("sweeps_total", found.sweeps_total as f64)
        .with("converged", f64::from(found.converged))
        .with("objective", found.objective);
    overlapping(&found.memberships, found.memberships.labels(rng), given, record)
}
