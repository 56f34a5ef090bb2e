//! No finished work is lost, repeated or counted twice.

use std::fs;
use std::process::Command;

use rand::RngExt;

use crate::support::{ADAPTIVE, Project, SMALL, endless};

fn unbroken(spec: &str) -> (String, String, usize) {
    outcome(&Project::finished(spec))
}

/// The tables, and how many jobs were computed for them.
fn outcome(project: &Project) -> (String, String, usize) {
    (project.result("summary.csv"), project.result("thresholds.csv"), project.lines())
}

#[test]
fn a_finished_sweep_computes_nothing() {
    let project = Project::finished(ADAPTIVE);
    let (runs, files) = (project.result("runs.csv"), project.files_in("results/spec/journal"));
    project.run(&[]);
    assert_eq!(
        (project.result("runs.csv"), project.files_in("results/spec/journal")),
        (runs, files)
    );
}

#[test]
fn fifty_kills_with_torn_records_change_nothing() {
    let spec = ADAPTIVE.replace("min = 4, max = 30", "min = 40, max = 60").replace("0.02", "0.01");
    let (project, mut rng) = (Project::new(&spec), bp_core::seeded(1));
    let mut torn = Vec::new();
    for _ in 0..50 {
        let running = project
            .start(&["--threads", ["1", "3"][rng.random_range(0..2)]], rng.random_range(1..5));
        std::thread::sleep(std::time::Duration::from_micros(rng.random_range(0..2000)));
        drop(running);
        for path in project.journal_files("results/spec") {
            if !torn.contains(&path) {
                let file = fs::File::options().write(true).open(&path).unwrap();
                file.set_len(
                    file.metadata().unwrap().len().saturating_sub(rng.random_range(1..300)),
                )
                .unwrap();
                torn.push(path);
            }
        }
    }
    assert!(torn.len() > 25, "most kills came after the sweep had ended");
    project.run(&["--no-figures"]);
    assert_eq!(outcome(&project), unbroken(&spec));
}

#[test]
fn a_sweep_extended_in_steps_is_the_unbroken_one() {
    let project = Project::new("");
    let mut spec = SMALL.to_owned();
    for (old, new, jobs) in [
        ("", "", 6),
        ("0.1, ", "0.1, 0.3, ", 9),
        ("replicates = 3", "title = 'Longer'\nreplicates = 5", 15),
        ("[[method]]", "[[method]]\nname = 'adjacency'\n[[method]]", 30),
    ] {
        spec = spec.replacen(old, new, 1);
        project.write("spec.toml", &spec);
        project.run(&["--no-figures"]);
        assert_eq!(project.lines(), jobs);
    }
    assert_eq!(outcome(&project), unbroken(&spec));

    // Asking for less shows less, and keeps the rest.
    project.write("spec.toml", SMALL);
    project.run(&["--no-figures"]);
    assert_eq!((project.result("summary.csv"), project.lines()), (unbroken(SMALL).0, 30));
    assert!(project.succeed(&["status", "spec.toml"]).contains("keeps 24 jobs"));
}

#[test]
fn a_damaged_line_costs_only_its_own_job() {
    let project = Project::finished(SMALL);
    let (summary, path) =
        (project.result("summary.csv"), &project.journal_files("results/spec")[0]);
    let mut bytes = fs::read(path).unwrap();
    bytes[20..30].fill(0xff);
    fs::write(path, bytes).unwrap();
    project.run(&["--no-figures"]);
    assert_eq!((project.result("summary.csv"), project.lines()), (summary, 7));
}

#[test]
fn a_second_run_is_refused_but_status_and_plot_are_not() {
    let project = Project::new(endless());
    let _running = project.start(&["--threads", "1"], 4);
    project.fail(&["spec.toml"], 1, &["another run"]);
    project.fail(&["spec.toml", "--shard", "0/2"], 1, &["another run"]);
    assert!(project.succeed(&["status", "spec.toml"]).contains("Partial"));

    assert!(project.succeed(&["plot", "spec.toml"]).contains("PARTIAL"));
    assert_eq!(project.column("summary.csv", "complete"), ["false", "false"]);
    assert_eq!(project.column("thresholds.csv", "complete"), ["false"]);
    assert!(
        project.result("figures/overlap-ratio.svg").contains("PARTIAL")
            && project.result("report.html").contains("PARTIAL")
    );
    assert!(project.result("manifest.json").contains(r#""partial": true"#));
}

#[test]
fn max_time_stops_cleanly() {
    let project = Project::new(endless());
    assert!(project.run(&["--max-time", "1s"]).contains("PARTIAL"));
    assert_eq!(project.table("runs.csv").len(), project.lines());
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_exits_with_1_and_keeps_its_jobs() {
    for signal in ["INT", "TERM"] {
        let project = Project::new(endless());
        let mut running = project.start(&["--threads", "1"], 3);
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{signal} {}", running.0.id())])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(running.0.wait().unwrap().code(), Some(1));
        project.succeed(&["plot", "spec.toml"]);
        assert!(project.table("runs.csv").len() >= 3);
    }
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_exits_with_1_and_keeps_everything_else() {
    let run_with_little_room = |project: &Project, words: &str| {
        let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" spec.toml";
        let mut command = Command::new("sh");
        let output = command
            .args(["-c", script, env!("CARGO_BIN_EXE_blockphase")])
            .current_dir(project.path(""))
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && message.contains(words), "{message}");
    };
    let (project, longer) = (Project::finished(SMALL), SMALL.replace("= 3", "= 30"));
    let before = project.result("summary.csv");
    project.write("spec.toml", &longer);
    run_with_little_room(&project, "cannot write to the journal");
    assert!(project.lines() > 6 && project.result("summary.csv") == before);

    project.run(&["--no-figures"]);
    let runs = project.result("runs.csv");
    run_with_little_room(&project, "runs.csv");
    assert_eq!((project.result("runs.csv"), outcome(&project)), (runs, unbroken(&longer)));
}

const FORMAT_1: &str = include_str!("../fixtures/format-1/journal.jsonl");

fn with_journal(journal: &str) -> Project {
    let project = Project::new(include_str!("../fixtures/format-1/spec.toml"));
    fs::create_dir_all(project.path("results/spec/journal")).unwrap();
    project.write("results/spec/journal/old.jsonl", journal);
    project
}

#[test]
fn a_journal_in_format_1_opens_whole() {
    let project = with_journal(FORMAT_1);
    project.succeed(&["plot", "spec.toml"]);
    assert_eq!(project.files_in("results/spec/journal"), ["old.jsonl"]);
    let mut stored =
        csv::Reader::from_reader(include_str!("../fixtures/format-1/runs.csv").as_bytes());
    let (stored, shown): (Vec<crate::support::Row>, _) =
        (stored.deserialize().map(Result::unwrap).collect(), project.table("runs.csv"));
    assert_eq!((stored.len(), shown.len()), (26, 26));
    for (old, new) in stored.iter().zip(shown) {
        old.iter().for_each(|(column, value)| assert_eq!(&new[column], value));
    }
}

#[test]
fn a_journal_in_a_newer_format_is_refused_and_left_untouched() {
    let newer = format!("{FORMAT_1}{}\n", r#"{"format":2,"shape":"unknown"}"#);
    let project = with_journal(&newer);
    for command in [
        &["spec.toml"][..],
        &["plot", "spec.toml"],
        &["status", "spec.toml"],
        &["merge", "spec.toml", "--out", "all", "results/spec"],
    ] {
        project.fail(command, 2, &["old.jsonl", "format 2", "newer blockphase"]);
    }
    assert_eq!(project.result("journal/old.jsonl"), newer);
    assert_eq!(project.files_in("results/spec/journal"), ["old.jsonl"]);
    assert!(!project.path("results/spec/summary.csv").exists() && !project.path("all").exists());
}
