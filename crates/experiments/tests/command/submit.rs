//! What `submit` asks of Slurm, with scripts in place of its commands.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Project, SMALL};

/// Logs each job, and queues an array's first task on the last cluster named. As the real one does,
/// it names that cluster, prints nothing if it is quiet, and runs a job that it is to wait for.
const SBATCH: &str = r#"#!/bin/sh
echo "$* memory=$SLURM_MEM_PER_NODE wait=$SBATCH_WAIT" >>sent
id=$(($(wc -l <sent))) cluster=$SBATCH_CLUSTERS queue=queue
for word; do case $word in
    --clusters=*) cluster=${word#*=} ;;
    -M*) cluster=${word#-M} ;;
    --partition=hidden) queue=hidden ;;
    --job-name=*) name=${word#*=} ;;
    --array=*) task=0 ;;
    --quiet) exec >/dev/null ;;
    --wait) sh >&2 || exit ;;
esac done
cluster=${cluster##*,}
echo "PENDING $id ${task:-N/A} $name" >>"$queue-$cluster"
echo "$id${cluster:+;$cluster}"
"#;

const SQUEUE: &str = r#"#!/bin/sh
[ -z "$SQUEUE_PARTITION$SQUEUE_NAMES" ] || exit 0
queues=queue
for word; do case $word in
    --clusters=*) cluster=${word#*=} && echo "CLUSTER: $cluster" ;;
    --all) queues="queue hidden" ;;
esac done
for queue in $queues; do cat "$queue-$cluster" 2>/dev/null || true; done
"#;

type Variables<'a> = &'a [(&'a str, &'a str)];

fn cluster() -> Project {
    let project = Project::new(SMALL);
    for (name, script) in [("sbatch", SBATCH), ("squeue", SQUEUE)] {
        project.write(name, script);
        fs::set_permissions(project.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    project
}

/// Submits the spec with these further words, and returns what was printed.
#[track_caller]
fn submit(project: &Project, words: &str, variables: Variables) -> String {
    let mut command = project.command(&["submit", "spec.toml"]);
    command.args(words.split_whitespace()).envs(variables.iter().copied());
    let path = format!("{}:/usr/bin:/bin", project.path("").display());
    let output = command.env("PATH", path).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The options of the array, and of the job that gathers it.
#[track_caller]
fn sent(project: &Project) -> [String; 2] {
    Vec::from_iter(project.read("sent").lines().map(String::from)).try_into().unwrap()
}

#[test]
fn only_the_gathering_job_is_waited_for_and_it_can_write_the_outputs() {
    for (words, variables) in
        [("-- --wait", &[][..]), ("-- -W", &[]), ("", &[("SBATCH_WAIT", "1")])]
    {
        let project = cluster();
        project.run(&["--shard", "0/2"]);
        assert!(submit(&project, words, variables).contains("has written"));
        let [array, gather] = sent(&project);
        assert!(!array.contains("--wait") && !array.contains(" -W") && array.ends_with("wait="));
        assert!(gather.contains("--wait") && project.table("runs.csv").len() == 3);
    }
}

#[test]
fn a_quiet_array_is_still_gathered() {
    let project = cluster();
    submit(&project, "-- --quiet", &[]);
    assert!(sent(&project)[1].contains("--dependency=afterany:1 "));
}

#[test]
fn the_array_can_be_throttled() {
    let project = cluster();
    project.fail(&["submit", "spec.toml", "--", "--array=%2"], 2, &["--throttle"]);
    submit(&project, "--shards 4 --throttle 2", &[]);
    assert!(sent(&project)[0].contains("--array=0-3%2 "));
}

#[test]
fn a_queued_shard_is_found_wherever_it_was_sent() {
    let nothing: Variables = &[];
    for (first, second) in [
        (("-Mfar", nothing), ("-Mfar", nothing)),
        (("--clusters=near,far", nothing), ("", nothing)),
        (("", &[("SBATCH_CLUSTERS", "far")][..]), ("-Mnear", nothing)),
        (("", nothing), ("-Mfar", nothing)),
        (("--partition=hidden", nothing), ("", nothing)),
        (("", nothing), ("", &[("SQUEUE_PARTITION", "gpu"), ("SQUEUE_NAMES", "mine")][..])),
    ] {
        let project = cluster();
        submit(&project, &format!("--shards 1 -- {}", first.0), first.1);
        let again = submit(&project, &format!("--shards 1 -- {}", second.0), second.1);
        assert!(again.contains("already queued"), "{first:?} {second:?}");
    }
}

#[test]
fn the_gathering_job_goes_to_the_arrays_cluster_and_waits_only_for_jobs_there() {
    let project = cluster();
    submit(&project, "--shards 2", &[]);
    assert!(submit(&project, "--shards 2 -- -Mnear,far", &[]).contains("shards 1 of 2"));
    let log = project.read("sent");
    assert!(log.contains("--dependency=afterany:3 --clusters=far "), "{log}");
}

#[test]
fn the_jobs_do_not_inherit_the_memory_limit_of_the_one_that_sends_them() {
    let (project, inherited) = (cluster(), &[("SLURM_MEM_PER_NODE", "64000")]);
    assert!(
        submit(&project, "--dry-run", inherited).contains("unset SBATCH_WAIT SLURM_MEM_PER_NODE")
    );
    submit(&project, "-- --mem-per-cpu=1G", inherited);
    assert!(sent(&project).iter().all(|job| job.contains("memory= ")));
}
