//! `blockphase`: spec → cases → jobs → journal → tables → figures, report and verdict.

mod column;
mod commands;
mod dataset;
mod detection;
mod effort;
mod error;
mod examples;
mod folder;
mod guess;
mod identity;
mod job;
mod journal;
mod key;
mod limits;
mod marks;
mod measures;
mod memory;
mod methods;
mod models;
mod naming;
mod network;
mod oracle;
mod outdated;
mod output;
mod owned;
mod pictures;
mod plots;
mod prediction;
mod provenance;
mod record;
mod revisions;
mod runner;
mod sample;
mod shard;
mod slurm;
mod spec;
mod stored;
mod summary;
mod sweep;
mod table;
mod thresholds;
mod trace;
mod value;
mod version;
mod windows;
mod words;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    memory::return_freed_memory();
    let Err(error) = commands::CommandLine::parse().execute() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::from(if error.is::<error::BadInput>() { 2 } else { 1 })
}
