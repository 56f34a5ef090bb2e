//! The user's jobs that are waiting or running, from `squeue`.

use std::process::Command;

use anyhow::Result;

use super::output;

/// The states of a job that is ending or has ended. A job in any other may still run.
const OVER: [&str; 11] = [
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
    "REVOKED",
];

/// A job, or one task of an array.
pub struct Queued {
    /// Of the job, or of the whole array.
    pub id: String,
    /// Its index in the array.
    pub task: Option<usize>,
    pub name: String,
    /// Unless it is the default one.
    pub cluster: Option<String>,
}

/// Those in every partition of one `cluster`, or else of the default one.
pub fn queue(cluster: Option<&str>) -> Result<Vec<Queued>> {
    let mut squeue = Command::new("squeue");
    squeue.args(["--me", "--all", "--noheader", "--array", "--states=all", "--format=%T %F %K %j"]);
    squeue.args(cluster.map(|name| format!("--clusters={name}")));
    // These hold the user's own filters, which would hide jobs.
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"SQUEUE_") {
            squeue.env_remove(name);
        }
    }
    let job = |line: &str| match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
        [state, id, task, name] if !OVER.contains(&state) => Some(Queued {
            id: id.into(),
            task: task.parse().ok(),
            name: name.into(),
            cluster: cluster.map(String::from),
        }),
        _ => None,
    };
    Ok(output(&mut squeue, "")?.lines().filter_map(job).collect())
}
