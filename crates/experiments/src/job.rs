//! One job: draw a graph, run a method on it, and score the answer. The theory needs no graph.

use std::cell::RefCell;
use std::fmt;
use std::time::{Duration, Instant};

use bp_core::{BlockModel, Generator, Group, Labels, Revealed};

use crate::identity::Identity;
use crate::journal::Records;
use crate::key::{Key, Parameters};
use crate::methods::learning::LEARN;
use crate::methods::{Answer, Evidence, METHODS, Method, Run, start};
use crate::models::ALPHA;
use crate::record::Record;
use crate::sample::Sample;
use crate::sweep::Case;
use crate::table::{GROUP, Layout, NODE, TRACE};
use crate::trace::Trace;

/// The measured columns that `runs.csv` always has, in order.
pub const COLUMNS: [&str; 11] = [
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
    "accuracy",
];

/// What `methods` record beside those, each once.
pub fn further_columns<'a>(methods: impl IntoIterator<Item = &'a Method>) -> Vec<&'static str> {
    let mut names = Vec::new();
    for &name in methods.into_iter().flat_map(|method| method.columns) {
        if !COLUMNS.contains(&name) && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

pub fn all_columns() -> impl Iterator<Item = &'static str> {
    COLUMNS.into_iter().chain(METHODS.into_iter().flat_map(|method| method.columns).copied())
}

pub fn column(name: &str) -> Option<&'static str> {
    all_columns().find(|&column| column == name)
}

/// Whether a job of `case` records the number `name`.
pub fn measures(case: &Case, name: &str) -> bool {
    // A flag asks for the table of its name or, if there is none, for the number.
    let is_off = |key: &Key| key.is_flag() && key.name == name && !case.options.has(key);
    let is_unasked = case.method.method.options().any(is_off) && Layout::named(name).is_none();
    ["overlap", "overlap_all", "accuracy", "seconds"].contains(&name)
        || (["edges", "nmi"].contains(&name) && !case.is_theory())
        || (case.method.method.columns.contains(&name) && !is_unasked)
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
        (1e6 * self.case.needs.seconds) as u64
    }

    /// The graph that this job meets. `model` is its case's.
    pub fn draw(self, model: &BlockModel) -> Sample {
        let (case, mut rng) = (self.case, self.case.ensemble.generator(self.replicate));
        let (graph, truth, unlabelled) = match &case.graph.dataset {
            Some(file) => {
                (file.graph.clone(), file.truth.clone(), Some(file.classes.len() as Group))
            }
            None => {
                let (graph, truth) =
                    case.graph.form.sample(model, case.size.nodes as usize, &mut rng);
                (graph.into(), truth, None)
            }
        };
        let revealed = truth.reveal(case.point.number(&ALPHA), &mut rng);
        let revealed = match unlabelled {
            Some(none) => revealed.without(none),
            None => revealed,
        };
        Sample { graph, truth, unlabelled, revealed }
    }

    pub fn run(self) -> Record {
        let (case, model) = (self.case, self.case.model());
        let mut rng = case.seed.generator(self.replicate);
        match case.method.method.run {
            Run::OnGraph(run) => self.run_on_graph(run, &model, rng),
            Run::InTheLimit(solve) => {
                let clock = Instant::now();
                let record = solve(&model, case.point.number(&ALPHA), &case.options, &mut rng);
                record.with("seconds", clock.elapsed().as_secs_f64())
            }
        }
    }

    fn run_on_graph(
        self,
        run: fn(&Evidence, &Parameters, &mut Generator) -> Answer,
        model: &BlockModel,
        mut rng: Generator,
    ) -> Record {
        let (case, knows_model) = (self.case, self.case.method.method.knows_model);
        let sample = self.draw(model);
        let Sample { graph, truth, revealed, .. } = &sample;
        let (assumed, nothing) = (case.assumed(model), Revealed::default());
        let believed = assumed.as_ref().unwrap_or(model);
        let trace = RefCell::new(Trace {
            truth,
            revealed,
            sizes: believed.sizes(),
            rows: Vec::new(),
            time: Duration::ZERO,
        });
        let watcher = |marginals: &_, change| trace.borrow_mut().score(marginals, change);
        let evidence = Evidence {
            graph,
            has_any_degrees: case.size.graphs.has_tail || case.size.graphs.is_file,
            groups: model.groups(),
            parameters: (knows_model && !case.options.is_on(&LEARN)).then_some(believed),
            revealed: if knows_model { revealed } else { &nothing },
            planted: (start::informed(&case.options) > 0.0).then_some(truth),
            watcher: case.options.has(&TRACE.flag).then_some(&watcher),
        };
        let clock = Instant::now();
        let Answer { labels, mut record } = run(&evidence, &case.options, &mut rng);
        let Trace { rows, time, .. } = trace.into_inner();
        let seconds = (clock.elapsed() - time).as_secs_f64();
        for table in &mut record.tables {
            table.derive(&NODE, &GROUP, |node| {
                sample.group(node as usize).map_or(f64::NAN, f64::from)
            });
        }

        // Leaving out the runs that found nothing would bias every mean and threshold.
        let guess =
            labels.unwrap_or_else(|| Labels::random(graph.nodes(), model.sizes(), &mut rng));
        let hidden = sample.compare(&guess, revealed);
        let overlap = hidden.overlap();
        let overlap_all =
            if revealed.is_empty() { overlap } else { sample.compare(&guess, &nothing).overlap() };
        record
            .with("edges", graph.edges().len() as f64)
            .with("overlap", overlap)
            .with("overlap_all", overlap_all)
            .with("nmi", hidden.nmi())
            .with("accuracy", hidden.accuracy())
            .with("seconds", seconds)
            .with_table(TRACE.if_asked(&case.options, || rows))
    }
}

impl fmt::Display for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at", self.case.method.label)?;
        self.case.point.0.iter().try_for_each(|(key, value)| write!(f, " {}={value}", key.name))?;
        write!(f, ", replicate {}", self.replicate)
    }
}
