//! Running jobs in parallel, and keeping each one's result as soon as it ends.

use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::time::Instant;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::job::{Job, JobId};
use crate::journal::{self, Records, Writer};
use crate::memory::Budget;
use crate::record::Record;
use crate::spec::Spec;

const WORKER: &str = "jobs";

pub struct Runner<'a> {
    pub spec: &'a Spec,
    pub pool: &'a rayon::ThreadPool,
    pub budget: Budget,
    /// No job begins after this.
    pub deadline: Option<Instant>,
    pub writer: Writer,
    pub records: Records,
    /// The jobs that panicked, each with what happened.
    pub failures: Vec<(JobId, String)>,
}

impl Runner<'_> {
    /// Does `work` on each job. Only a journal that cannot be written stops the others.
    pub fn run(&mut self, mut jobs: Vec<Job>, work: impl Fn(Job) -> Record + Sync) -> Result<()> {
        // A replicate at a time keeps the pace, and so the estimate of the time left, steady.
        // It also gives a partial run every point.
        jobs.sort_by_cached_key(|job| (job.replicate, Reverse(job.weight())));
        let style =
            ProgressStyle::with_template("{wide_bar} {percent}%, {elapsed} gone, {eta} left")?;
        let progress = ProgressBar::new(jobs.iter().map(Job::weight).sum()).with_style(style);

        let Self { spec, pool, budget, deadline, writer, records, failures } = self;
        let (kept, failures) = (Mutex::new((writer, records)), Mutex::new(failures));
        let finish = |&job: &Job| {
            let loan = budget.borrow(job.case.needs.bytes);
            if has_passed(*deadline) {
                return Ok(());
            }
            let outcome = catch_unwind(AssertUnwindSafe(|| work(job)));
            drop(loan);
            progress.inc(job.weight());
            match outcome {
                Ok(record) => {
                    let line = journal::line(spec, job, &record);
                    let (writer, records) = &mut *kept.lock().unwrap();
                    writer.append(line)?;
                    records.insert(job.id(), record);
                }
                Err(panic) => {
                    let text = panic.downcast_ref::<String>().map(String::as_str);
                    let reason =
                        text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked");
                    failures.lock().unwrap().push((job.id(), format!("{job}: {reason}")));
                }
            }
            anyhow::Ok(())
        };
        // A thread that finds no job left goes on to help with the large graphs of the others.
        let queue = Mutex::new(jobs.iter());
        let outcomes = pool.broadcast(|_| {
            let outcome = std::iter::from_fn(|| queue.lock().unwrap().next()).try_for_each(finish);
            outcome.inspect_err(|_| *queue.lock().unwrap() = [].iter())
        });
        progress.finish_and_clear();
        outcomes.into_iter().collect::<Result<()>>().and(self.writer.sync())
    }

    pub fn is_out_of_time(&self) -> bool {
        has_passed(self.deadline)
    }
}

/// Threads for jobs.
pub fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .thread_name(|_| WORKER.into())
        .build()?)
}

/// Whether this thread is one of those.
pub fn is_worker() -> bool {
    std::thread::current().name() == Some(WORKER)
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{journal::Journal, sweep, version::Version};

    #[test]
    fn a_job_that_panics_is_reported_and_the_others_are_kept() {
        let text =
            "replicates = 5\n[graph]\nnodes = 50\nc_in = 4\nc_out = 1\n[[method]]\nname = 'bp'";
        let (spec, folder) =
            (Spec::parse(text, "spec", &[]).unwrap(), tempfile::tempdir().unwrap());
        let (cases, journal) =
            (sweep::cases(&spec, Version::CURRENT).unwrap(), Journal::of(folder.path()));
        let mut runner = Runner {
            spec: &spec,
            pool: &pool(2).unwrap(),
            budget: Budget::new(1e9),
            deadline: None,
            writer: Writer::new(&journal),
            records: Records::new(),
            failures: Vec::new(),
        };
        let work =
            |job: Job| if job.replicate == 1 { panic!("no {}", job.replicate) } else { job.run() };
        runner.run(cases[0].jobs().collect(), work).unwrap();

        let [(_, failure)] = &runner.failures[..] else { panic!("not one failure") };
        assert_eq!(failure, "bp at nodes=50 groups=2 c_in=4 c_out=1 alpha=0, replicate 1: no 1");
        let stored = journal.read().unwrap();
        assert_eq!(
            Vec::from_iter(
                sweep::missing(cases[0].jobs(), &stored).iter().map(|job| job.replicate)
            ),
            [1]
        );
    }
}
