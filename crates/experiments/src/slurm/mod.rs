//! Talking to Slurm, through `sbatch` and `squeue`. No argument passes through a shell.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The states of a job that is ending or has ended. A job in any other may still run.
const OVER: [&str; 10] = [
    "COMPLETING",
    "COMPLETED",
    "CANCELLED",
    "FAILED",
    "TIMEOUT",
    "NODE_FAIL",
    "BOOT_FAIL",
    "DEADLINE",
    "OUT_OF_MEMORY",
    "PREEMPTED",
];

/// A job, or one task of an array, that is waiting or running.
pub struct Queued {
    /// Of the job, or of the whole array.
    pub id: String,
    /// Its index in the array.
    pub task: Option<usize>,
    pub name: String,
}

pub struct Submission {
    pub options: Vec<String>,
    pub script: String,
}

impl Submission {
    /// Returns the job's id.
    pub fn send(&self) -> Result<String> {
        let printed =
            output(Command::new("sbatch").arg("--parsable").args(&self.options), &self.script)?;
        // The id may be followed by a semicolon and a cluster's name.
        let id = printed.lines().last().and_then(|line| line.split(';').next()).unwrap_or_default();
        ensure!(id.parse::<u64>().is_ok(), "sbatch gave no job id: {printed}");
        Ok(id.to_owned())
    }

    /// A shell command that would send it.
    pub fn as_command(&self) -> Result<String> {
        let options = shlex::try_join(self.options.iter().map(String::as_str))?;
        Ok(format!("sbatch {options} <<'END_OF_SCRIPT'\n{}END_OF_SCRIPT\n", self.script))
    }
}

/// This user's jobs.
pub fn queue() -> Result<Vec<Queued>> {
    let printed = output(
        Command::new("squeue").args([
            "--me",
            "--noheader",
            "--array",
            "--states=all",
            "--format=%T %F %K %j",
        ]),
        "",
    )?;
    let job = |line: &str| match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
        [state, id, task, name] if !OVER.contains(&state) => {
            Some(Queued { id: id.into(), task: task.parse().ok(), name: name.into() })
        }
        _ => None,
    };
    Ok(printed.lines().filter_map(job).collect())
}

/// Increasing indices as `--array` takes them, such as `0-3,7`.
pub fn ranges(indices: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    indices.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}

/// The option that sends a job's log to `pattern` in `folder`. Slurm reads the folder's name as a
/// pattern too: a % must be doubled, and a backslash turns all patterns off, so the logs share a file.
pub fn output_option(folder: &str, pattern: &str) -> String {
    match folder.contains('\\') {
        true => format!("--output={}/all.log", folder.replace('\\', "\\\\")),
        false => format!("--output={}/{pattern}", folder.replace('%', "%%")),
    }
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
