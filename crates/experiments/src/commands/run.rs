//! `blockphase SPEC...`: run the jobs that are missing, and then write the outputs.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use bytesize::ByteSize;

use super::{Place, checked_cases, print};
use crate::error::{BadInput, Origin};
use crate::folder::Folder;
use crate::job::Job;
use crate::journal::{Journal, Writer};
use crate::memory::Memory;
use crate::output::{self, Outputs};
use crate::runner::{self, Runner};
use crate::shard::{Shard, Shares};
use crate::spec::Spec;
use crate::stored::Stored;
use crate::sweep::{self, Case};
use crate::{effort, limits};

#[derive(clap::Args)]
pub struct Run {
    /// TOML files that describe the sweeps, or names from `blockphase examples`
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
    #[command(flatten)]
    place: Place,
    /// How many jobs to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Use at most this much memory, such as 8GB
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<f64>,
    /// Run only share I of N, counting from 0, and write only the journal
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Begin no job after this long, such as 90m or 2h
    #[arg(long, value_name = "TIME", value_parser = super::duration)]
    max_time: Option<Duration>,
    /// Draw no figures
    #[arg(long)]
    no_figures: bool,
}

/// What the sweeps of one command share.
struct Resources {
    pool: rayon::ThreadPool,
    memory: Memory,
    deadline: Option<Instant>,
}

impl Run {
    /// Checks every spec before it runs any.
    pub fn execute(self) -> Result<()> {
        let deadline = self.max_time.and_then(|time| Instant::now().checked_add(time));
        let specs = self.specs.iter().map(|path| Spec::load(path, &self.place.settings));
        let specs = specs.collect::<Result<Vec<_>, _>>()?;
        let sweeps = specs.iter().map(checked_cases).collect::<Result<Vec<_>, _>>()?;
        let (folders, memory) = (self.folders()?, Memory::detect(self.memory));
        for ((spec, current), folder) in specs.iter().zip(&sweeps).zip(&folders) {
            output::check_nothing_is_in_the_way(folder, spec, &current.cases, !self.no_figures)?;
            check_memory(&current.cases, folder, memory.limit)?;
        }

        let threads = self.threads.map_or_else(std::thread::available_parallelism, Ok)?;
        let resources = Resources {
            pool: runner::pool(threads.get().min(memory.most_threads()))?,
            memory,
            deadline,
        };
        prepare_for_trouble()?;
        let mut sweeps = specs.iter().zip(&sweeps).zip(&folders);
        sweeps.try_for_each(|((spec, current), folder)| {
            self.sweep(spec, current, &Folder::open(folder)?, &resources)
        })
    }

    fn sweep(
        &self,
        spec: &Spec,
        current: &Stored,
        folder: &Folder,
        resources: &Resources,
    ) -> Result<()> {
        let _lock = folder.lock_jobs(self.shard)?;
        let datasets = spec.graphs.iter().filter_map(|graph| graph.dataset.as_ref());
        let mut accounts = Vec::from_iter(datasets.map(|dataset| &dataset.account));
        accounts.dedup();
        accounts.into_iter().flatten().for_each(|line| eprintln!("{line}"));
        let journal = Journal::of(folder.path());
        let records = journal.read()?;
        current.outdated(spec, &records).iter().for_each(|line| eprintln!("{line}"));
        let cases = &current.cases;
        let most_records =
            records.len().max(cases.iter().map(|case| case.replicates as usize).sum());
        let mut runner = Runner {
            spec,
            pool: &resources.pool,
            budget: resources.memory.budget(resources.pool.current_num_threads(), most_records),
            deadline: resources.deadline,
            writer: Writer::new(&journal),
            records,
            failures: Vec::new(),
        };
        let left = self.compute(cases, &mut runner)?;

        match self.shard {
            Some(shard) => print(format_args!(
                "Shard {shard} has {} jobs left. When all have ended, `plot` or `merge` writes the outputs.\n",
                left + runner.failures.len()
            ))?,
            None => {
                // An earlier version's results stay until there is a new one to show.
                let stored = match left {
                    0 => current,
                    _ => &Stored::newest(spec, &runner.records)?,
                };
                let outputs = Outputs { spec, stored, folder, with_figures: !self.no_figures };
                print(outputs.write(&runner.records, folder.lock_outputs()?)?)?;
            }
        }
        if let [(_, first), ..] = &runner.failures[..] {
            bail!(
                "{} jobs failed, and all the others are kept. The first was {first}",
                runner.failures.len()
            );
        }
        Ok(())
    }

    /// Runs jobs in rounds, since results may call for more. Returns how many there was no time for.
    fn compute(&self, cases: &[Case], runner: &mut Runner) -> Result<usize> {
        let share = self.shard.map(|shard| (shard.index, Shares::new(cases, shard.count)));
        let mut is_first = true;
        loop {
            let wanted = effort::wanted(runner.spec, cases, &runner.records);
            let failed: HashSet<_> = runner.failures.iter().map(|(id, _)| *id).collect();
            let is_mine = |job: &Job| {
                share.as_ref().is_none_or(|(index, shares)| shares.owner(job) == *index)
            };
            let jobs = sweep::missing(
                wanted
                    .iter()
                    .flat_map(Case::jobs)
                    .filter(|job| is_mine(job) && !failed.contains(&job.id())),
                &runner.records,
            );
            let count = jobs.len();
            if count == 0 {
                if is_first {
                    eprintln!("Nothing to compute: every job is in the journal");
                }
                return Ok(0);
            }
            if runner.is_out_of_time() {
                eprintln!("Out of time, with {count} jobs left. Run the same command to go on");
                return Ok(count);
            }
            eprintln!("Running {count} jobs on {} threads", runner.pool.current_num_threads());
            runner.run(jobs, |job| job.run())?;
            is_first = false;
        }
    }

    fn folders(&self) -> Result<Vec<PathBuf>, BadInput> {
        let folder = |spec: &PathBuf| match &self.place.out {
            Some(out) if self.specs.len() > 1 => out.join(spec.file_stem().unwrap_or_default()),
            _ => self.place.folder(spec),
        };
        let folders: Vec<PathBuf> = self.specs.iter().map(folder).collect();
        match (0..folders.len()).find(|&k| folders[..k].contains(&folders[k])) {
            Some(k) => Err(Origin::new(self.specs[k].display()).error(
                "an earlier spec has this name, and would write to the same folder. Rename one",
            )),
            None => Ok(folders),
        }
    }
}

fn bytes(text: &str) -> Result<f64, &'static str> {
    let size = text.parse::<ByteSize>().ok().filter(|size| *size >= ByteSize::mb(1));
    size.map(|size| size.0 as f64).ok_or("write a size with its unit, such as 500MB or 8GB")
}

/// Refuses a job that is too large for this machine, unless a larger machine has done it already.
fn check_memory(cases: &[Case], folder: &Path, limit: f64) -> Result<()> {
    let mut large = cases.iter().filter(|case| case.needs.bytes > limit).peekable();
    if large.peek().is_some() {
        let records = Journal::of(folder).read()?;
        if let Some(job) = large.flat_map(Case::jobs).find(|job| !job.is_done(&records)) {
            limits::check_memory(job.case, job.case.needs.bytes, limit)?;
        }
    }
    Ok(())
}

/// Every finished job is already in the journal, so an interruption has nothing to save. A job's
/// panic is reported at the end, with the job's parameters.
fn prepare_for_trouble() -> Result<()> {
    ctrlc::set_handler(|| {
        eprintln!("\nInterrupted. The finished jobs are kept: run the same command to go on");
        std::process::exit(1);
    })?;
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !runner::is_worker() {
            report(panic);
        }
    }));
    Ok(())
}
