//! Running jobs in parallel.

use std::collections::{HashMap, HashSet};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::identity::Identity;
use crate::job::Job;
use crate::record::Record;
use crate::sweep::Case;

/// The record of each finished job, by its case and replicate.
pub type Records = HashMap<(Identity, u32), Record>;

/// Runs every replicate of every case, on as many of `threads` as fit in `memory` bytes.
pub fn run(cases: &[Case], threads: usize, memory: f64) -> anyhow::Result<Records> {
    let mut seen = HashSet::new();
    let mut jobs: Vec<Job> = (cases.iter())
        .flat_map(|case| (0..case.graph.replicates).map(move |replicate| Job { case, replicate }))
        .filter(|job| seen.insert((job.case.identity, job.replicate)))
        .collect();
    // A replicate at a time keeps the pace, and so the estimate of the time left, steady.
    jobs.sort_by_cached_key(|job| (job.replicate, std::cmp::Reverse(weight(job))));

    let largest = cases.iter().map(|case| case.needs().bytes).fold(0.0, f64::max);
    let threads = threads.min((0.8 * memory / largest) as usize).max(1);
    eprintln!("Running {} jobs on {threads} threads", jobs.len());
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {elapsed} gone, {eta} left")?;
    let progress = ProgressBar::new(jobs.iter().map(weight).sum()).with_style(style);
    let finish = |job: &Job| {
        let record = job.run();
        progress.inc(weight(job));
        ((job.case.identity, job.replicate), record)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let records = pool.install(|| jobs.iter().par_bridge().map(finish).collect());
    progress.finish_and_clear();
    Ok(records)
}

fn weight(job: &Job) -> u64 {
    (1e6 * job.case.needs().seconds) as u64
}
