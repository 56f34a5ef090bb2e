//! `blockphase submit`: an array with one task for each unfinished shard, and a job that then
//! gathers their results and draws them.

use std::collections::BTreeSet;
use std::path::{Path, absolute};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::{Target, checked_cases, print};
use crate::effort;
use crate::error::{BadInput, Origin};
use crate::folder::Folder;
use crate::identity::Identity;
use crate::journal::Journal;
use crate::owned::{Owned, Owner, Update};
use crate::shard::{MAX_SHARDS, Shares};
use crate::slurm::{self, Queued, Submission};
use crate::sweep::Case;
use crate::version::Version;

/// The jobs are found again by their names, and the shards are the array's indices.
const RESERVED: [&str; 5] = ["--array", "-a", "--job-name", "-J", "--wrap"];

static SUBMIT: Owner = Owner { name: "submit", recognise: |_| Vec::new() };

#[derive(clap::Args)]
pub struct Submit {
    #[command(flatten)]
    target: Target,
    /// How many shares to split the sweep into
    #[arg(long, default_value_t = 16, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_SHARDS as i64))]
    shards: u32,
    /// Have each task begin no job after this long, such as 90m or 2h
    #[arg(long, value_name = "TIME", value_parser = super::duration)]
    max_time: Option<Duration>,
    /// Print the scripts, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// Passed on to sbatch, such as: -- --partition=short --time=2:00:00 --cpus-per-task=8
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    options: Vec<String>,
}

/// A sweep as Slurm knows it.
struct Sending<'a> {
    submit: &'a Submit,
    /// An absolute path.
    folder: &'a Path,
    /// The start of the name of every job for this folder.
    prefix: String,
    /// Stands for all that decides the shards: the spec, its settings, their number and the program's version.
    version: String,
}

impl Submit {
    pub fn execute(self) -> Result<()> {
        self.check_options()?;
        let (spec, path) = self.target.load()?;
        let (current, journal) = (checked_cases(&spec)?, Journal::of(&path));
        crate::output::check_nothing_is_in_the_way(&path, &spec, &current.cases, true)?;
        // The queue is read before the journal, so that a task that ends in between is not sent again.
        let (turn, path, queue) = match self.dry_run {
            true => (None, absolute(&path)?, Vec::new()),
            false => {
                let queue = slurm::queue()?;
                (Some(Folder::open(&path)?.lock_outputs()?), path.canonicalize()?, queue)
            }
        };
        let short_hash = |text: String| Identity::hash(&text).to_string()[..8].to_owned();
        let sending = Sending {
            submit: &self,
            folder: &path,
            prefix: format!("blockphase-{}-", short_hash(path.display().to_string())),
            version: short_hash(format!(
                "{:?}",
                (&spec.text, &spec.settings, self.shards, Version::CURRENT)
            )),
        };
        let tasks = sending.own_tasks(queue)?;

        let (records, shares) =
            (journal.read()?, Shares::new(&current.cases, self.shards as usize));
        let wanted = effort::wanted(&spec, &current.cases, &records);
        current.outdated(&spec, &records).iter().for_each(|line| eprintln!("{line}"));
        let missing = wanted.iter().flat_map(Case::jobs).filter(|job| !job.is_done(&records));
        let mut shards: BTreeSet<usize> = missing.map(|job| shares.owner(&job)).collect();
        if shards.is_empty() {
            return print(
                "Nothing to send: every job is done. `blockphase plot` writes the outputs.\n",
            );
        }
        shards.retain(|&shard| !tasks.iter().any(|queued| queued.task == Some(shard)));
        if shards.is_empty() {
            return print("Nothing to send: every unfinished shard is already queued.\n");
        }
        let shards = slurm::ranges(&Vec::from_iter(shards));

        let array = sending.array(&shards)?;
        if self.dry_run {
            let gather = sending.gather(["ARRAY_JOB_ID"].into())?;
            return print(format_args!("{}\n{}", array.as_command()?, gather.as_command()?));
        }
        // The tasks read a copy, so the spec may be edited while they wait.
        let mut update = Update::new(Owned::read(&path, &SUBMIT), turn.expect("it is no dry run"));
        update.keep("slurm");
        update.write(&sending.copy_of_spec(), |out| out.write_all(spec.text.as_bytes()))?;
        update.commit()?;
        let array = array.send()?;
        print(format_args!("Sent shards {shards} of {} as job {array}.\n", self.shards))?;
        let awaited = tasks.iter().map(|queued| queued.id.as_str()).chain([array.as_str()]);
        let gather = sending.gather(awaited.collect())?.send();
        let gather = gather.context("the shards will run, but nothing will gather them. Run `blockphase plot` when they end")?;
        print(format_args!(
            "Job {gather} will then write the outputs to {}. The logs are in its slurm folder.\n",
            path.display()
        ))
    }

    fn check_options(&self) -> Result<(), BadInput> {
        let is_reserved =
            |option: &&String| RESERVED.iter().any(|reserved| option.starts_with(reserved));
        match self.options.iter().find(is_reserved) {
            Some(option) => Err(Origin::new(option).error("submit sets this option itself. Leave it out, and use --shards for the size of the array")),
            None => Ok(()),
        }
    }
}

impl Sending<'_> {
    /// The array tasks of this sweep that are still in the queue.
    fn own_tasks(&self, mut queue: Vec<Queued>) -> Result<Vec<Queued>> {
        queue.retain(|job| job.task.is_some() && job.name.starts_with(&self.prefix));
        if let Some(other) = queue.iter().find(|job| !job.name.ends_with(&self.version)) {
            bail!(
                "job {0} is queued for this folder with another spec, number of shards or version of blockphase. Wait for it, or run `scancel {0}`",
                other.id
            );
        }
        Ok(queue)
    }

    fn copy_of_spec(&self) -> String {
        format!("slurm/spec-{}.toml", self.version)
    }

    fn array(&self, shards: &str) -> Result<Submission> {
        // The count is written out, because Slurm's own is that of the tasks that were sent.
        let mut flags = format!(
            " --shard \"$SLURM_ARRAY_TASK_ID/{}\" --threads \"${{SLURM_CPUS_PER_TASK:-${{SLURM_CPUS_ON_NODE:-1}}}}\"",
            self.submit.shards
        );
        flags
            .extend(self.submit.max_time.map(|time| format!(" --max-time {}ms", time.as_millis())));
        let options =
            [format!("--job-name={}{}", self.prefix, self.version), format!("--array={shards}")];
        self.submission(None, &flags, "shard-%a-job-%A.log", options)
    }

    /// It runs however the tasks end, and marks the outputs as partial if they did not finish.
    fn gather(&self, arrays: BTreeSet<&str>) -> Result<Submission> {
        let after = format!("--dependency=afterany:{}", Vec::from_iter(arrays).join(":"));
        self.submission(
            Some("plot"),
            "",
            "gather-job-%j.log",
            [format!("--job-name={}gather", self.prefix), after],
        )
    }

    fn submission(
        &self,
        command: Option<&str>,
        flags: &str,
        log: &str,
        last: [String; 2],
    ) -> Result<Submission> {
        let text = |path: &Path| {
            path.to_str()
                .map(str::to_owned)
                .with_context(|| format!("{} is not UTF-8", path.display()))
        };
        let mut words = vec![text(&std::env::current_exe()?)?];
        words.extend(command.map(str::to_owned));
        words.extend([
            text(&self.folder.join(self.copy_of_spec()))?,
            "--out".into(),
            text(self.folder)?,
        ]);
        words.extend(
            self.submit.target.place.settings.iter().map(|setting| format!("--set={setting}")),
        );
        let script = format!(
            "#!/bin/sh\nexec {}{flags}\n",
            shlex::try_join(words.iter().map(String::as_str))?
        );

        // sbatch takes the last of each option, so the user's replace only these two.
        let mut options = vec![
            slurm::output_option(&text(&self.folder.join("slurm"))?, log),
            "--open-mode=append".into(),
        ];
        options.extend(self.submit.options.iter().cloned().chain(last));
        Ok(Submission { options, script })
    }
}
