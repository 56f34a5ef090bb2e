//! One job: draw a graph, run a method on it, and score the answer. The theory needs no graph.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::time::{Duration, Instant};

use bp_core::links::Rating;
use bp_core::{BlockModel, Generator, Labels, Revealed};

use crate::guess;
use crate::identity::Identity;
use crate::journal::Records;
use crate::key::Parameters;
use crate::methods::{Ability, Answer, Evidence, Run, start};
use crate::models::ALPHA;
use crate::oracle::Oracle;
use crate::record::Record;
use crate::sample::Sample;
use crate::sweep::Case;
use crate::table::{CURVE, GROUP, NODE, TRACE};
use crate::trace::Trace;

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
            has_any_degrees: case.size.graphs.has_any_degrees(),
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
        let is_noise = |labels: &Labels| {
            method.can(Ability::SplitNoise) && guess::is_noise(graph, labels, model.sizes())
        };
        let guess = (labels.filter(|labels| !is_noise(labels)))
            .unwrap_or_else(|| guess::largest_group(graph, model.groups()));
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
