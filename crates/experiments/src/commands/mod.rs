//! The command line. Each command has a file, with its flags.

mod detect;
mod examples;
mod generate;
mod merge;
mod plan;
mod plot;
mod run;
mod status;
mod submit;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::error::BadInput;
use crate::journal::Records;
use crate::spec::{self, Spec};
use crate::stored::Stored;
use crate::version::Version;

/// Measures where community detection is possible, and draws it.
///
/// To run a sweep, give its spec and no command. Only the jobs that it still lacks are run.
/// A first one to try: blockphase detectability
#[derive(Parser)]
#[command(
    name = "blockphase",
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true
)]
pub struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Run,
}

#[derive(Subcommand)]
enum Command {
    /// Find the groups in a network, and say whether they are real
    Detect(detect::Detect),
    /// List the built-in specs, or write one out
    Examples(examples::Examples),
    /// Count a spec's jobs, and estimate their time and memory
    Plan(plan::Plan),
    /// Show how many jobs are done
    Status(status::Status),
    /// Write the tables, figures and report again, with no computing
    Plot(plot::Plot),
    /// Bring in the finished jobs of other folders
    Merge(merge::Merge),
    /// Send the unfinished jobs to Slurm
    Submit(submit::Submit),
    /// Write a planted graph and its labels as files
    Generate(generate::Generate),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the JSON schema of a spec, for editors
    Schema,
}

impl CommandLine {
    pub fn execute(self) -> Result<()> {
        match self.command {
            None => self.run.execute(),
            Some(Command::Detect(detect)) => detect.execute(),
            Some(Command::Examples(examples)) => examples.execute(),
            Some(Command::Plan(plan)) => plan.execute(),
            Some(Command::Status(status)) => status.execute(),
            Some(Command::Plot(plot)) => plot.execute(),
            Some(Command::Merge(merge)) => merge.execute(),
            Some(Command::Submit(submit)) => submit.execute(),
            Some(Command::Generate(generate)) => generate.execute(),
            Some(Command::Schema) => print(format_args!("{:#}\n", spec::schema())),
            Some(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "blockphase", &mut script);
                print(String::from_utf8(script)?)
            }
        }
    }
}

/// The flags that say which sweep a spec stands for, and where it is kept.
#[derive(Args)]
struct Place {
    /// The sweep's folder [default: results/SPEC_NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change the spec: KEY=V, graph.KEY=V, graph.NAME.KEY=V or method.LABEL.KEY=V
    #[arg(long = "set", value_name = "KEY=V")]
    settings: Vec<String>,
}

#[derive(Args)]
struct Target {
    /// The TOML file that describes the sweep, or the name of a built-in one
    spec: PathBuf,
    #[command(flatten)]
    place: Place,
}

/// The flag that chooses among the results that several versions have left in one folder.
#[derive(Args, Default)]
struct Shown {
    /// Show the results of this version of blockphase [default: the newest that has any]
    #[arg(long, value_name = "VERSION")]
    computed_by: Option<Version>,
}

impl Shown {
    /// The cases to show, once everything in the spec has been checked.
    fn cases<'a>(&self, spec: &'a Spec, records: &Records) -> Result<Stored<'a>, BadInput> {
        let stored = Stored::chosen(spec, records, self.computed_by)?;
        crate::plots::check(spec, &stored.cases)?;
        Ok(stored)
    }
}

impl Place {
    fn folder(&self, spec: &Path) -> PathBuf {
        // A quick try never replaces a paper's figures.
        let parent = if self.settings.is_empty() { "results" } else { "results/scratch" };
        self.out
            .clone()
            .unwrap_or_else(|| Path::new(parent).join(spec.file_stem().unwrap_or_default()))
    }
}

impl Target {
    fn load(&self) -> Result<(Spec, PathBuf), BadInput> {
        Ok((Spec::load(&self.spec, &self.place.settings)?, self.place.folder(&self.spec)))
    }
}

/// The cases to run, once everything in the spec has been checked.
fn checked_cases(spec: &Spec) -> Result<Stored<'_>, BadInput> {
    let current = Stored::of(spec, Version::CURRENT)?;
    crate::plots::check(spec, &current.cases)?;
    Ok(current)
}

fn duration(text: &str) -> Result<std::time::Duration, &'static str> {
    humantime::parse_duration(text)
        .map_err(|_| "write a time with its units, such as 90m, 2h or 1h30m")
}

/// Unlike `print!`, this does not panic when the reader of a pipe has gone.
fn print(text: impl std::fmt::Display) -> Result<()> {
    match write!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
