//! Sending a script with `sbatch`.

use std::process::Command;

use anyhow::{Result, ensure};

use super::output;

/// Variables that `sbatch` must not see. The first is one of the [`Options`](super::Options). The
/// others are the limits of a job that this one is sent from, and it would take them for its own.
const WITHHELD: [&str; 3] = ["SBATCH_WAIT", "SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU"];

pub struct Submission {
    pub options: Vec<String>,
    pub script: String,
}

pub struct Sent {
    pub id: String,
    /// Unless it is the default one.
    pub cluster: Option<String>,
}

impl Submission {
    pub fn send(&self) -> Result<Sent> {
        let mut sbatch = Command::new("sbatch");
        sbatch.arg("--parsable").args(&self.options);
        for name in WITHHELD {
            sbatch.env_remove(name);
        }
        let printed = output(&mut sbatch, &self.script)?;
        let mut fields = printed.lines().last().unwrap_or_default().split(';').map(String::from);
        let (id, cluster) = (fields.next().unwrap_or_default(), fields.next());
        ensure!(id.parse::<u64>().is_ok(), "sbatch gave no job id: {printed}");
        Ok(Sent { id, cluster })
    }

    /// A shell command that would send it.
    pub fn as_command(&self) -> Result<String> {
        let Self { options, script } = self;
        let options = shlex::try_join(options.iter().map(String::as_str))?;
        let mut end = "END_OF_SCRIPT".to_owned();
        while script.contains(&end) {
            end.push('_');
        }
        let command = format!("sbatch {options} <<'{end}'\n{script}{end}\n");
        Ok(match WITHHELD.iter().any(|name| std::env::var_os(name).is_some()) {
            true => format!("(\nunset {}\n{command})\n", WITHHELD.join(" ")),
            false => command,
        })
    }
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
