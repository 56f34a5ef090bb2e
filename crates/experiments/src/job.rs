//! One job: draw a graph, run a method on it, and score the answer.

use std::time::Instant;

use bp_core::{Confusion, Labels};

use crate::methods::{Answer, Evidence};
use crate::models::ALPHA;
use crate::record::Record;
use crate::sweep::Case;

/// What every run may record, in the order of the columns of `runs.csv`.
pub const COLUMNS: [&str; 10] = [
    "edges",
    "overlap",
    "overlap_all",
    "nmi",
    "confidence",
    "sweeps",
    "sweeps_total",
    "converged",
    "free_energy",
    "seconds",
];

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub case: &'a Case<'a>,
    pub replicate: u32,
}

impl Job<'_> {
    pub fn run(self) -> Record {
        let (case, method) = (self.case, self.case.method.method);
        let (model, nodes) = (case.model(), case.size.nodes as usize);

        let mut rng = case.ensemble.generator(self.replicate);
        let (graph, truth) = model.sample(nodes, &mut rng).expect("the point was checked");
        let revealed = truth.reveal(case.point.number(&ALPHA), &mut rng);

        let grants = (method.grants)(&case.options);
        let evidence = Evidence {
            graph: &graph,
            groups: model.groups(),
            parameters: grants.parameters.then_some(&model),
            revealed: grants.revealed.then_some(&revealed),
            planted: grants.planted.then_some(&truth),
        };
        let mut rng = case.identity.generator(self.replicate);
        let clock = Instant::now();
        let Answer { labels, record } = (method.run)(&evidence, &case.options, &mut rng);
        let seconds = clock.elapsed().as_secs_f64();

        // Leaving out the runs that found nothing would bias every mean and threshold.
        let guess = labels.unwrap_or_else(|| Labels::random(nodes, model.groups(), &mut rng));
        let hidden = Confusion::of_unrevealed(&truth, &guess, &revealed);
        record
            .with("edges", graph.edges().len() as f64)
            .with("overlap", hidden.overlap())
            .with("overlap_all", Confusion::new(&truth, &guess).overlap())
            .with("nmi", hidden.nmi())
            .with("seconds", seconds)
    }
}
