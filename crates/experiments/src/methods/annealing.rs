//! The ground state, by simulated annealing.

use bp_core::annealing::{self, Options};
use bp_core::{Confusion, Generator};

use super::assumed::ASSUMED;
use super::{Answer, Evidence, Method, Needs, Run};
use crate::key::{Key, Kind, Parameters};
use crate::record::Record;

static SWEEPS: Key = Key::new("sweeps", "sweeps", "sweeps to cool in", Kind::Whole(1.0..=1e9))
    .or(|| (Options::default().sweeps as f64).into());
static REPLICA: Key =
    Key::flag("replica_overlap", "anneal twice, and record how far the two agree");

pub static ANNEALING: Method = Method {
    name: "annealing",
    title: "annealing",
    options: &[&[&SWEEPS], &ASSUMED, &[&REPLICA]],
    columns: &["cut", "energy", "replica_overlap"],
    knows_model: true,
    abilities: &[],
    is_optimal: |_| false,
    run: Run::OnGraph(run),
    needs: |size, options| {
        let sweeps = options.number(&SWEEPS) * (1.0 + f64::from(options.has(&REPLICA)));
        let bytes = annealing::memory(size.nodes, size.edges, size.groups);
        Ok(Needs { seconds: sweeps * (1e-8 * size.nodes + 1e-9 * size.entries()), bytes })
    },
};

fn run(evidence: &Evidence, given: &Parameters, rng: &mut Generator) -> Answer {
    let Evidence { graph, revealed, .. } = *evidence;
    let options = Options { sweeps: given.number(&SWEEPS) as usize };
    let mut anneal = || annealing::ground_state(graph, evidence.model(), revealed, &options, rng);
    let (first, second) = (anneal(), given.has(&REPLICA).then(anneal));
    let agreement = second.and_then(|second| {
        Confusion::of_unrevealed(&first.labels, &second.labels, revealed).overlap()
    });
    let record = Record::default()
        .with("cut", first.cut)
        .with("energy", first.energy)
        .with("replica_overlap", agreement);
    Answer { labels: Some(first.labels), record }
}
