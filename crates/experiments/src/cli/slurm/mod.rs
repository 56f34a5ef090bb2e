//! Talking to Slurm, through its commands. No argument passes through a shell.

mod options;
mod queue;
mod submission;

pub use options::Options;
pub use queue::{Queued, queue};
pub use submission::{Sent, Submission, output_option, ranges};

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// What the command prints. Its complaints go straight to the user.
fn output(command: &mut Command, input: &str) -> Result<String> {
    let program = command.get_program().display().to_string();
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.with_context(|| {
        format!("cannot run {program}. Use a machine with Slurm, or see the script with --dry-run")
    })?;
    // A program that refuses its options stops reading, and its exit code says so.
    let _ = child.stdin.take().expect("it was piped").write_all(input.as_bytes());
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{program} failed ({})", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
