//! Conditional pseudo-likelihood, which knows only the graph and the number of groups.

use bp_core::pseudo_likelihood;
use bp_core::{Generator, spectral};

use super::{Ability, Answer, Evidence, Method, Needs, Run, partition};
use crate::key::{Key, Kind, Parameters};
use crate::record::Record;
use crate::table::PARTITIONS;

static MAX_SWEEPS: Key = Key::new("max_sweeps", "cap", "most sweeps", Kind::Whole(1.0..=1e9))
    .or(|| (pseudo_likelihood::ROUNDS as f64).into());

pub static PSEUDO_LIKELIHOOD: Method = Method {
    name: "pseudo-likelihood",
    title: "pseudo-likelihood",
    options: &[&[&MAX_SWEEPS, &PARTITIONS.flag]],
    columns: &["sweeps", "converged", "objective"],
    knows_model: false,
    abilities: &[Ability::SplitNoise],
    is_optimal: |_| false,
    run: Run::OnGraph(run),
    needs: |size, _| {
        Ok(Needs {
            seconds: 4e-7 * size.entries(),
            bytes: spectral::memory(size.nodes, size.edges, size.groups),
        })
    },
};

fn run(evidence: &Evidence, given: &Parameters, rng: &mut Generator) -> Answer {
    let rounds = given.number(&MAX_SWEEPS) as usize;
    let Some(found) = pseudo_likelihood::infer(evidence.graph, evidence.groups, rounds, rng) else {
        return Answer {
            labels: None,
            record: Record::default().with("sweeps", 0.0).with("converged", 1.0),
        };
    };
    let labels = found.marginals.labels(rng);
    let record = Record::default()
        .with("sweeps", found.objectives.len() as f64)
        .with("converged", f64::from(found.converged))
        .with("objective", found.objectives.iter().flatten().last().copied())
        .with_table(PARTITIONS.if_asked(given, || partition(1.0, &found.marginals, &labels)));
    Answer { labels: Some(labels), record }
}
