//! The commands that compute nothing: `plan`, `status`, `plot` and `merge`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::{Target, print};
use crate::analysis::estimate::Part;
use crate::driver::Sweep;
use crate::run::memory::Memory;
use crate::version::Version;
use crate::words::{aligned, bytes};

const COUNTS: [&str; 4] = ["graph", "method", "jobs", "done"];

#[derive(clap::Args)]
pub struct Plan {
    #[command(flatten)]
    target: Target,
    /// The threads to estimate for [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// A sweep as one of the versions that have written to its folder left it.
#[derive(clap::Args)]
pub struct Shown {
    #[command(flatten)]
    target: Target,
    /// Show the results of this version of blockphase [default: the newest that has any]
    #[arg(long, value_name = "VERSION")]
    computed_by: Option<Version>,
}

#[derive(clap::Args)]
pub struct Merge {
    #[command(flatten)]
    target: Target,
    /// Folders of other runs. They are only read
    #[arg(required = true, value_name = "OTHER_DIR")]
    others: Vec<PathBuf>,
    /// Draw no figures
    #[arg(long)]
    no_figures: bool,
}

impl Plan {
    pub fn execute(self) -> Result<()> {
        let (spec, folder) = self.target.load()?;
        let plan = Sweep::new(&spec, folder).plan()?;
        let header = COUNTS.into_iter().chain(["time left on one core", "largest job"]);
        let line =
            |part: &Part| [counts(part), vec![time(part.seconds_left), bytes(part.bytes)]].concat();
        let mut table = vec![header.map(String::from).collect()];
        table.extend(plan.parts.iter().map(line));

        let (jobs, limit) = (plan.jobs, Memory::detect(None).limit);
        let threads = self.threads.map_or_else(std::thread::available_parallelism, Ok)?.get();
        let at_once = threads.min(jobs.wanted - jobs.done).max(1) as f64;
        let largest = plan.parts.iter().map(|part| part.bytes).fold(0.0, f64::max);
        let seconds = plan.parts.iter().map(|part| part.seconds_left).sum::<f64>() / at_once;

        let mut lines = vec![aligned(&table), format!("{jobs}.")];
        if !jobs.is_complete() {
            let basis = if jobs.done > 0 {
                "from the jobs that are done"
            } else {
                "from their sizes and a few small trials"
            };
            lines.push(format!(
                "The rest will take about {} on {threads} threads, judging {basis}.",
                time(seconds)
            ));
            lines.push(match largest > limit {
                true => format!("The largest needs more than the {} of memory here.", bytes(limit)),
                false => format!(
                    "They will use up to {} of the {} of memory here.",
                    bytes((at_once * largest).min(limit)),
                    bytes(limit)
                ),
            });
            let caveat =
                "Their results may call for more replicates or points, which are not counted.";
            lines.extend(plan.is_adaptive.then(|| caveat.into()));
            let guess = "The time of a command is a guess until some of its jobs are done, and its memory always is.";
            lines.extend(
                spec.methods.iter().any(|entry| entry.method.is_external()).then(|| guess.into()),
            );
        }
        lines.extend(plan.remarks);
        print(lines.join("\n") + "\n")
    }
}

impl Shown {
    pub fn status(self) -> Result<()> {
        let (spec, folder) = self.target.load()?;
        let results = Sweep::new(&spec, &folder).results(self.computed_by)?;
        let (plan, mut table) = (results.plan(), vec![COUNTS.map(String::from).to_vec()]);
        table.extend(plan.parts.iter().map(counts));
        let state = if plan.jobs.is_complete() { "Complete" } else { "Partial" };
        let mut lines =
            vec![aligned(&table), format!("{state}: {}, in {}.", plan.jobs, folder.display())];
        lines.extend(plan.remarks);
        if let others @ 1.. = results.other_jobs() {
            lines.push(format!(
                "The journal also keeps {others} jobs that the spec does not now ask for, or that are of another version."
            ));
        }
        print(lines.join("\n") + "\n")
    }

    pub fn plot(self) -> Result<()> {
        let (spec, folder) = self.target.load()?;
        print(Sweep::new(&spec, folder).plot(self.computed_by)?)
    }
}

impl Merge {
    pub fn execute(self) -> Result<()> {
        let (spec, folder) = self.target.load()?;
        print(Sweep::new(&spec, folder).merge(&self.others, !self.no_figures)?)
    }
}

fn counts(Part { graph, method, jobs, .. }: &Part) -> Vec<String> {
    vec![graph.clone(), method.clone(), jobs.wanted.to_string(), jobs.done.to_string()]
}

fn time(seconds: f64) -> String {
    indicatif::HumanDuration(Duration::from_secs_f64(seconds.ceil())).to_string()
}
