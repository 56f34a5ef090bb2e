//! `blockphase`: spec → cases → jobs → records → tables → figures and a verdict.

mod column;
mod error;
mod folder;
mod identity;
mod job;
mod key;
mod limits;
mod methods;
mod models;
mod plots;
mod prediction;
mod record;
mod runner;
mod spec;
mod summary;
mod sweep;
mod tables;
mod thresholds;
mod value;
mod verdict;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use column::Column;
use error::BadInput;
use folder::Folder;
use spec::Spec;
use sweep::Case;

/// Measures where community detection is possible, and draws it.
#[derive(Parser)]
#[command(name = "blockphase", version)]
struct Arguments {
    /// TOML files that describe the sweeps
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
    /// Where to write [default: results/<spec name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many jobs to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Change the spec: KEY=V, graph.KEY=V, graph.NAME.KEY=V or method.LABEL.KEY=V
    #[arg(long = "set", value_name = "KEY=V")]
    settings: Vec<String>,
    /// Write the tables only
    #[arg(long)]
    no_figures: bool,
}

fn main() -> ExitCode {
    let Err(error) = run_all(&Arguments::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::from(if error.is::<BadInput>() { 2 } else { 1 })
}

/// Checks every spec before it runs any.
fn run_all(arguments: &Arguments) -> Result<()> {
    let specs = arguments.specs.iter().map(|path| Spec::load(path, &arguments.settings));
    let specs = specs.collect::<Result<Vec<_>, _>>()?;
    let sweeps = specs.iter().map(sweep::cases).collect::<Result<Vec<_>, _>>()?;
    let memory = limits::memory();
    sweeps.iter().flatten().try_for_each(|case| limits::check_case(case, memory))?;
    for ((folder, spec), cases) in arguments.folders()?.into_iter().zip(&specs).zip(&sweeps) {
        run(spec, cases, &Folder::open(folder)?, memory, arguments)?;
    }
    Ok(())
}

fn run(
    spec: &Spec,
    cases: &[Case],
    folder: &Folder,
    memory: f64,
    arguments: &Arguments,
) -> Result<()> {
    let threads = arguments.threads.map_or_else(std::thread::available_parallelism, Ok)?;
    let records = runner::run(cases, threads.get(), memory)?;

    let (rows, columns) = (summary::rows(cases, &records), Column::all(spec));
    let thresholds = thresholds::find(&rows, &columns);
    folder.write("runs.csv", |out| tables::runs(out, spec, &rows))?;
    folder.write("summary.csv", |out| tables::summary(out, spec, &rows))?;
    folder.write("thresholds.csv", |out| tables::thresholds(out, spec, &thresholds))?;

    for plot in plots::suited_to(&rows, &columns).iter().filter(|_| !arguments.no_figures) {
        let files = plot.figure(spec, &thresholds).render()?;
        for (extension, bytes) in
            [("svg", files.svg.as_bytes()), ("pdf", &files.pdf), ("png", &files.png)]
        {
            folder
                .write(&format!("figures/{}.{extension}", plot.name), |out| out.write_all(bytes))?;
        }
    }
    eprintln!("Wrote {}\n", folder.path().display());
    Ok(write!(std::io::stdout(), "{}", verdict::Verdict::new(&rows, &thresholds, &columns))?)
}

impl Arguments {
    fn folders(&self) -> Result<Vec<PathBuf>, BadInput> {
        let folders: Vec<PathBuf> = self.specs.iter().map(|spec| self.folder_for(spec)).collect();
        match (0..folders.len()).find(|&k| folders[..k].contains(&folders[k])) {
            Some(k) => Err(error::Origin::new(self.specs[k].display()).error(
                "an earlier spec has this name, and would write to the same folder. Rename one",
            )),
            None => Ok(folders),
        }
    }

    fn folder_for(&self, spec: &Path) -> PathBuf {
        let name = spec.file_stem().unwrap_or_default();
        match &self.out {
            Some(out) if self.specs.len() == 1 => out.clone(),
            Some(out) => out.join(name),
            // A quick try never replaces a paper's figures.
            None if !self.settings.is_empty() => Path::new("results/scratch").join(name),
            None => Path::new("results").join(name),
        }
    }
}
