//! One job: draw a graph, run a method on it, and score the answer. The theory needs no graph.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::time::{Duration, Instant};

use bp_core::links::Rating;
use bp_core::{BlockModel, Generator, Labels, Revealed};

use crate::identity::Identity;
use crate::journal::Records;
use crate::key::{Key, Parameters};
use crate::methods::{Ability, Answer, Evidence, METHODS, Run, start};
use crate::models::{ALPHA, FALSE_LINKS, MISSING, SNAPSHOTS, WINDOW};
use crate::oracle::Oracle;
use crate::record::Record;
use crate::sample::Sample;
use crate::spec::Spec;
use crate::sweep::Case;
use crate::table::{CURVE, GROUP, Layout, NODE, TRACE};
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

/// The scores that only some graphs have, each with the keys that give it one.
static SCORES: [(&str, &[&Key]); 3] = [
    ("overlap_per_snapshot", &[&SNAPSHOTS, &WINDOW]),
    ("auc", &[&MISSING]),
    ("auc_false", &[&FALSE_LINKS]),
];

/// What a spec's jobs record beside those, each once.
pub fn further_columns(spec: &Spec) -> Vec<&'static str> {
    let is_given = |key: &&Key| spec.graphs.iter().any(|graph| graph.grid.axis(key).is_some());
    let scores = SCORES.iter().filter(|(_, keys)| keys.iter().any(is_given));
    let mut names = Vec::from_iter(scores.map(|(name, _)| *name));
    for &name in spec.methods.iter().flat_map(|entry| entry.method.columns) {
        if !COLUMNS.contains(&name) && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

pub fn all_columns() -> impl Iterator<Item = &'static str> {
    let of_methods = METHODS.into_iter().flat_map(|method| method.columns).copied();
    COLUMNS.into_iter().chain(SCORES.map(|(name, _)| name)).chain(of_methods)
}

pub fn column(name: &str) -> Option<&'static str> {
    all_columns().find(|&column| column == name)
}

/// Whether a job of `case` records the number `name`.
pub fn measures(case: &Case, name: &str) -> bool {
    if let Some((_, keys)) = SCORES.iter().find(|(score, _)| *score == name) {
        let is_able = case.size.graphs.is_dynamic || case.method.method.can(Ability::RateLinks);
        return is_able && keys.iter().any(|key| case.point.has(key));
    }
    if case.method.method.can(Ability::OnlyRateLinks) {
        return ["edges", "seconds"].contains(&name);
    }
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
        let (case, method) = (self.case, self.case.method.method);
        let sample = Sample::draw(case, self.replicate);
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
        let (aucs, judging) = (Cell::new([None; 2]), Cell::new(Duration::ZERO));
        let judge = |rating: &dyn Rating| {
            let (clock, mistakes) =
                (Instant::now(), sample.mistakes.as_ref().expect("there are some to find"));
            // Every method is tried on the same pairs.
            let pairs = &mut case.ensemble.generator_of("pairs", self.replicate);
            aucs.set([
                mistakes.auc_of_missing(graph, rating, pairs),
                mistakes.auc_of_spurious(graph, rating),
            ]);
            judging.set(clock.elapsed());
        };
        let oracle = Oracle::new(&sample);
        let evidence = Evidence {
            graph,
            has_any_degrees: case.size.graphs.has_tail || case.size.graphs.is_file,
            groups: model.groups(),
            parameters: method
                .is_told_parameters(&case.options, case.size.graphs)
                .then_some(believed),
            revealed: if method.knows_model { revealed } else { &nothing },
            planted: (start::informed(&case.options) > 0.0).then_some(truth),
            watcher: case.options.has(&TRACE.flag).then_some(&watcher),
            judge: sample.mistakes.is_some().then_some(&judge),
            corpus: sample.corpus.as_deref().filter(|_| method.can(Ability::Read)),
            oracle: method.can(Ability::Ask).then_some(&oracle),
        };
        let clock = Instant::now();
        let Answer { labels, record } = run(&evidence, &case.options, &mut rng);
        let Trace { rows, time, .. } = trace.into_inner();
        let seconds = (clock.elapsed() - time - judging.get()).as_secs_f64();
        let revealed = if method.can(Ability::Ask) { &oracle.answers() } else { revealed };
        let mut record = record.with_table(CURVE.if_asked(&case.options, || oracle.curve()));
        for table in &mut record.tables {
            table.derive(&NODE, &GROUP, |node| {
                sample.group(node as usize).map_or(f64::NAN, f64::from)
            });
        }

        let record = record
            .with("edges", graph.edges().len() as f64)
            .with("auc", aucs.get()[0])
            .with("auc_false", aucs.get()[1])
            .with("seconds", seconds);
        if method.can(Ability::OnlyRateLinks) {
            return record;
        }
        // Leaving out the runs that found nothing would bias every mean and threshold.
        let guess =
            labels.unwrap_or_else(|| Labels::random(graph.nodes(), model.sizes(), &mut rng));
        let hidden = sample.compare(&guess, revealed);
        let overlap = hidden.overlap();
        let overlap_all =
            if revealed.is_empty() { overlap } else { sample.compare(&guess, &nothing).overlap() };
        record
            .with("overlap", overlap)
            .with("overlap_all", overlap_all)
            .with("nmi", hidden.nmi())
            .with("accuracy", hidden.accuracy())
            .with("overlap_per_snapshot", sample.overlap_per_snapshot(&guess, revealed))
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
