//! Conditional pseudo-likelihood, which knows only the graph and the number of groups.

use bp_core::{Generator, detect, pseudo_likelihood, spectral};

use super::{Answer, Method, MethodInput, Needs, Run, iteration, partition};
use crate::keys::{Key, Parameters};
use crate::record::table::PARTITIONS;
use crate::record::{Measure, Record};

static MAX_SWEEPS: Key = iteration::max_sweeps(|| pseudo_likelihood::ROUNDS.into());

pub static PSEUDO_LIKELIHOOD: Method = Method {
    options: &[&[&MAX_SWEEPS, PARTITIONS.flag]],
    measures: &[Measure::Sweeps, Measure::Converged, Measure::Objective],
    splits_noise: true,
    in_detect: Some(detect::Method::PseudoLikelihood),
    needs: |size, _| {
        Ok(Needs {
            seconds: 4e-7 * size.entries(),
            bytes: spectral::memory(size.nodes, size.edges, size.groups),
        })
    },
    ..Method::new("pseudo-likelihood", "pseudo-likelihood", Run::OnGraph(run))
};

fn run(input: &MethodInput, given: &Parameters, rng: &mut Generator) -> Answer {
    let rounds = given.count(&MAX_SWEEPS);
    let Some(found) = pseudo_likelihood::infer(input.graph, input.groups, rounds, rng) else {
        return Answer::new(
            None,
            Record::default().with(Measure::Sweeps, 0.0).with_flag(Measure::Converged, true),
        );
    };
    let labels = found.marginals.labels(rng);
    let record = Record::default()
        .with(Measure::Sweeps, found.objectives.len() as f64)
        .with_flag(Measure::Converged, found.converged)
        .with(Measure::Objective, found.objectives.iter().flatten().last().copied())
        .with_table(PARTITIONS.if_asked(given, || partition(1.0, &found.marginals, &labels)));
    Answer::new(Some(labels), record)
}
