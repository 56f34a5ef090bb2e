//! One job: draw a graph, run a method on it, and score the answer.

use std::fmt;
use std::time::Instant;

use bp_core::{BlockModel, Confusion, Graph, Labels, Revealed};

use crate::identity::Identity;
use crate::journal::Records;
use crate::methods::{Answer, Evidence, METHODS};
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

/// Those, and what only some methods record.
pub fn all_columns() -> impl Iterator<Item = &'static str> {
    COLUMNS.into_iter().chain(METHODS.into_iter().flat_map(|method| method.columns).copied())
}

pub fn column(name: &str) -> Option<&'static str> {
    all_columns().find(|&column| column == name)
}

/// A job's case and replicate.
pub type JobId = (Identity, u32);

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub case: &'a Case<'a>,
    pub replicate: u32,
}

impl Job<'_> {
    pub fn id(&self) -> JobId {
        (self.case.identity, self.replicate)
    }

    pub fn is_done(&self, records: &Records) -> bool {
        records.contains_key(&self.id())
    }

    /// Roughly its microseconds, from the spec alone.
    pub fn weight(&self) -> u64 {
        (1e6 * self.case.needs().seconds) as u64
    }

    /// The graph that this job meets. `model` is its case's.
    pub fn draw(self, model: &BlockModel) -> (Graph, Labels, Revealed) {
        let (case, mut rng) = (self.case, self.case.ensemble.generator(self.replicate));
        let (graph, truth) =
            model.sample(case.size.nodes as usize, &mut rng).expect("the point was checked");
        let revealed = truth.reveal(case.point.number(&ALPHA), &mut rng);
        (graph, truth, revealed)
    }

    pub fn run(self) -> Record {
        let (case, method, model) = (self.case, self.case.method.method, self.case.model());
        let (graph, truth, revealed) = self.draw(&model);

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
        let guess =
            labels.unwrap_or_else(|| Labels::random(graph.nodes(), model.sizes(), &mut rng));
        let hidden = Confusion::of_unrevealed(&truth, &guess, &revealed);
        let overlap = hidden.overlap();
        let overlap_all =
            if revealed.is_empty() { overlap } else { Confusion::new(&truth, &guess).overlap() };
        record
            .with("edges", graph.edges().len() as f64)
            .with("overlap", overlap)
            .with("overlap_all", overlap_all)
            .with("nmi", hidden.nmi())
            .with("seconds", seconds)
    }
}

impl fmt::Display for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at", self.case.method.label)?;
        self.case.point.0.iter().try_for_each(|(key, value)| write!(f, " {}={value}", key.name))?;
        write!(f, ", replicate {}", self.replicate)
    }
}
