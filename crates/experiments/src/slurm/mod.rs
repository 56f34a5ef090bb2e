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

/// The bytes that Slurm allows this job. It can enforce them without a cgroup.
pub fn memory_limit() -> Option<f64> {
    // These are in MiB, and 0 means the whole node.
    let read = |name: &str| std::env::var(name).ok()?.parse::<f64>().ok().filter(|&x| x > 0.0);
    let by_cpu = || Some(read("SLURM_MEM_PER_CPU")? * read("SLURM_CPUS_ON_NODE")?);
    let mebibytes = match (read("SLURM_MEM_PER_NODE"), by_cpu()) {
        // A job has one kind of limit. The other was inherited from the job that sent it.
        (Some(by_node), Some(by_cpu)) => match describe_this_job() {
            Some(job) if job.contains(" MinMemoryCPU=") => by_cpu,
            Some(job) if job.contains(" MinMemoryNode=") => by_node,
            _ => by_node.min(by_cpu),
        },
        (by_node, by_cpu) => by_node.or(by_cpu)?,
    };
    Some(mebibytes * 1024.0 * 1024.0)
}

fn describe_this_job() -> Option<String> {
    let id = std::env::var("SLURM_JOB_ID").ok()?;
    output(Command::new("scontrol").args(["show", "job", &id]), "").ok()
}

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
