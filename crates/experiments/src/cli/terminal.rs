//! What the program shows on a terminal: results, notes and progress.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use graph_io::{Mention, Syntax};
use indicatif::{ProgressBar, ProgressStyle};
use log::{Level, Metadata, Record};

use crate::run::Progress;

/// The library's messages write its options as flags.
pub const FLAGS: Syntax = Syntax(|mention| match mention {
    Mention::Name(name) | Mention::On(name) => format!("--{}", name.replace('_', "-")),
    Mention::Value(name, value) => format!("--{} {value}", name.replace('_', "-")),
});

/// The steps of a progress bar.
const STEPS: f64 = 1e6;

/// Sends the library's notes to standard error, and drops those of other crates.
pub struct Notes;

impl log::Log for Notes {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let level = if record.level() == Level::Warn { "warning: " } else { "" };
            eprintln!("{level}{}", record.args());
        }
    }

    fn flush(&self) {}
}

/// Unlike `print!`, this does not panic when the reader of a pipe has gone.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    match write!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Draws a bar for each round of a run.
pub fn progress_bar() -> Result<impl Fn(Progress) + Sync> {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {elapsed} gone, {eta} left")?;
    let bar = ProgressBar::new(STEPS as u64).with_style(style);
    Ok(move |Progress { done, jobs, fraction }| match done {
        0 => bar.reset(),
        _ if done == jobs => bar.finish_and_clear(),
        _ => bar.set_position((fraction * STEPS) as u64),
    })
}

/// Shows a spinner with this `message` during the `work`.
pub fn with_spinner<T>(message: &'static str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})")?;
    let spinner = ProgressBar::new_spinner().with_style(style).with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(200));
    let result = work();
    spinner.finish_and_clear();
    result
}
