//! `submit`. The tests with a real Slurm run under `.ci/with-slurm`.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Project, SMALL, wait_until};

const AWKWARD: &str = "it's \"a\" $(touch pwned) `touch pwned`; 100%j";

#[test]
fn the_dry_run_prints_a_script_in_which_a_path_stays_text() {
    let project = Project::new(SMALL);
    let title = format!("title={AWKWARD}\nEND_OF_SCRIPT\ntouch pwned\nEND_OF_SCRIPT_\n");
    let flags = [
        "submit",
        "spec.toml",
        "--out",
        AWKWARD,
        "--set",
        &title,
        "--shards",
        "3",
        "--dry-run",
        "--",
        "--comment=$(touch pwned)",
    ];
    let printed = project.succeed(&flags);
    assert_eq!(project.files_in(""), ["spec.toml"]);
    assert!(printed.contains("--array=0-2") && printed.contains("afterany"), "{printed}");

    // The copy of the spec is made only when the jobs are really sent.
    let copy =
        format!("{AWKWARD}/slurm/spec-{}.toml", &printed.split_once("slurm/spec-").unwrap().1[..8]);
    fs::create_dir_all(project.path(AWKWARD).join("slurm")).unwrap();
    project.write(&copy, SMALL);
    let script = format!("sbatch() {{ SLURM_ARRAY_TASK_ID=1 sh; }}\n{printed}");
    assert!(
        Command::new("sh")
            .args(["-ec", &script])
            .current_dir(project.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(project.files_in(""), [AWKWARD, "spec.toml"]);
    assert_eq!(project.lines_in(AWKWARD), 2);
    assert!(project.succeed(&flags).contains("--array=0,2"));
}

#[test]
fn without_slurm_it_says_so() {
    let project = Project::new(SMALL);
    let output = project.command(&["submit", "spec.toml"]).env("PATH", "").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("--dry-run"));
}

fn slurm(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs a running Slurm"]
fn an_array_with_a_cancelled_task_ends_as_the_unbroken_run() {
    let spec = SMALL.replace("= 3", "= 150").replace("500", "50_000");
    let project = Project::new(&spec);
    let submit = |shards: &'static str, option: &'static str| {
        ["submit", "spec.toml", "--out", AWKWARD, "--shards", shards, "--", "--mem=500M", option]
    };
    let wait_for_the_queue = || {
        wait_until(|| {
            std::thread::sleep(std::time::Duration::from_millis(200));
            let folders = slurm("squeue", &["--me", "--noheader", "--format=%Z"]);
            !folders.lines().any(|folder| project.path("") == Path::new(folder))
        })
    };
    let summary = || fs::read_to_string(project.path(AWKWARD).join("summary.csv")).unwrap();

    // The user's --hold keeps the tasks in the queue.
    let sent = project.succeed(&submit("3", "--hold"));
    let ids: Vec<&str> =
        sent.split(['.', ' ']).filter(|word| word.parse::<u32>().is_ok()).collect();
    let [_, array, gather] = ids[..] else { panic!("{sent}") };
    assert!(project.succeed(&submit("3", "--hold")).contains("already queued"));
    project.fail(&submit("4", "--hold"), 1, &["another spec or number of shards"]);

    // One task is let go, and cancelled once it has done some jobs. Edits no longer reach the tasks.
    project.write("spec.toml", "broken");
    slurm("scontrol", &["release", &format!("{array}_1")]);
    wait_until(|| project.lines_in(AWKWARD) > 0);
    slurm("scancel", &[&format!("{array}_1")]);
    slurm("scontrol", &["release", &format!("{array}_0,{array}_2,{gather}")]);
    wait_for_the_queue();
    assert!(summary().contains(",false") && (201..300).contains(&project.lines_in(AWKWARD)));

    project.write("spec.toml", &spec);
    assert!(project.succeed(&submit("3", "--time=5")).contains("shards 1 of 3"));
    wait_for_the_queue();
    assert_eq!(
        (summary(), project.lines_in(AWKWARD)),
        (Project::finished(&spec).result("summary.csv"), 300)
    );
    assert!(project.succeed(&submit("3", "--time=5")).contains("every job is done"));

    let logs = project.files_in(&format!("{AWKWARD}/slurm"));
    assert_eq!(logs.iter().filter(|name| name.ends_with(".log")).count(), 6, "{logs:?}");
    assert_eq!(project.files_in(""), [AWKWARD, "spec.toml"]);
}

#[test]
#[ignore = "needs a running Slurm"]
fn a_quiet_throttled_submission_waits_for_the_outputs_within_its_own_memory() {
    let project = Project::new(SMALL);
    let mut submit = project.command(&["submit", "spec.toml", "--shards=2", "--throttle=1"]);
    submit.args(["--", "--wait", "--quiet"]).env("SLURM_MEM_PER_NODE", "0.001");
    assert!(submit.status().unwrap().success());
    assert_eq!(project.result("summary.csv"), Project::finished(SMALL).result("summary.csv"));
}

#[test]
#[ignore = "needs a running Slurm"]
fn a_filter_on_the_queue_hides_no_shard() {
    let project = Project::new(SMALL);
    let submit = ["submit", "spec.toml", "--", "--hold", "--partition=hidden"];
    let sent = project.succeed(&submit);
    let again = project.command(&submit).env("SQUEUE_PARTITION", "all").output().unwrap();
    let jobs = sent.split("ob ").skip(1).map(|rest| rest.split(['.', ' ']).next().unwrap());
    slurm("scancel", &Vec::from_iter(jobs));
    assert!(String::from_utf8(again.stdout).unwrap().contains("already queued"));
}

#[test]
#[ignore = "needs a running Slurm"]
fn a_users_own_job_has_its_real_limit_and_not_an_inherited_one() {
    let project = Project::new(SMALL);
    let plan = format!("--wrap='{}' plan spec.toml", env!("CARGO_BIN_EXE_blockphase"));
    for (inherited, mebibytes, real) in [
        ("SLURM_MEM_PER_NODE", "1900", "--mem-per-cpu=100M"),
        ("SLURM_MEM_PER_NODE", "10", "--mem-per-cpu=100M"),
        ("SLURM_MEM_PER_CPU", "10", "--mem=100M"),
    ] {
        let mut sbatch = Command::new("sbatch");
        sbatch.args(["--wait", "--output=log", real, &plan]).env(inherited, mebibytes);
        assert!(sbatch.current_dir(project.path("")).status().unwrap().success());
        assert!(project.read("log").contains("104.9 MB of memory"), "{}", project.read("log"));
    }
}
