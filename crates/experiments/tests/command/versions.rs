//! Results that an earlier version stored open whole, and are never mixed with later ones.

use std::collections::BTreeSet;

use crate::support::{Project, Row, methods};

const COMPUTED_BY: &str = "These results were computed by blockphase 0.1.0.";

fn every_method() -> Project {
    Project::from_fixture("version-0.1.0/every-method")
}

/// Checks that the tables hold every row and number that version 0.1.0 wrote in the `fixture`.
#[track_caller]
fn assert_shows(project: &Project, fixture: &str) {
    let original = Project::from_fixture(&format!("version-0.1.0/{fixture}"));
    let mut tables = vec!["runs.csv".to_owned(), "summary.csv".to_owned()];
    if original.path("results/spec/tables").exists() {
        let names = original.files_in("results/spec/tables");
        tables.extend(names.iter().map(|name| format!("tables/{name}")));
    }
    for name in tables {
        let (stored, shown) = (original.table(&name), project.table(&name));
        assert_eq!(stored.len(), shown.len(), "{name}");
        for (old, new) in stored.iter().zip(shown) {
            old.iter().for_each(|(column, value)| assert_eq!(&new[column], value, "{column}"));
        }
    }
}

/// A copy of a fixture whose tables must be made anew.
fn without_tables(project: Project) -> Project {
    for name in ["runs.csv", "summary.csv"] {
        std::fs::remove_file(project.path("results/spec").join(name)).unwrap();
    }
    let _ = std::fs::remove_dir_all(project.path("results/spec/tables"));
    project
}

#[test]
fn plot_gives_back_every_number_of_every_method() {
    let project = without_tables(every_method());
    let printed = project.succeed(&["plot", "spec.toml"]);
    assert!(printed.contains(COMPUTED_BY) && !printed.contains("PARTIAL"), "{printed}");
    assert!(project.result("report.html").contains(COMPUTED_BY));
    assert_shows(&project, "every-method");
    let shown = BTreeSet::from_iter(project.column("runs.csv", "method"));
    assert!(shown.len() == 20 && shown.is_subset(&methods()));
    assert_eq!(project.lines(), 130);
}

#[test]
fn status_plan_and_merge_say_which_version_computed_a_folder() {
    let project = every_method();
    let status = project.succeed(&["status", "spec.toml"]);
    assert!(status.contains("Complete: 130 of 130") && status.contains(COMPUTED_BY), "{status}");
    let plan = project.succeed(&["plan", "spec.toml"]);
    assert!(plan.contains(COMPUTED_BY) && plan.contains("outdated jobs"), "{plan}");

    std::fs::rename(project.path("results/spec"), project.path("old")).unwrap();
    assert!(project.succeed(&["merge", "spec.toml", "old", "--no-figures"]).contains(COMPUTED_BY));
    assert_shows(&project, "every-method");
}

#[test]
fn a_run_recomputes_outdated_jobs_and_the_old_numbers_can_be_had_back() {
    let project = every_method();
    let said = project.progress(&["spec.toml", "--shard", "0/2"]);
    for words in ["outdated jobs of version 0.1.0", "of mcmc: ", "applied twice", "changes nothing"]
    {
        assert!(said.contains(words), "{said}");
    }
    // Half recomputed, it shows no old run beside the new ones of its method.
    assert!(project.succeed(&["plot", "spec.toml"]).contains("PARTIAL"));
    let half = project.table("runs.csv");
    project.succeed(&["plot", "spec.toml", "--computed-by", "0.1.0"]);
    assert_shows(&project, "every-method");

    project.run(&["--no-figures"]);
    let fresh = every_method();
    std::fs::remove_dir_all(fresh.path("results")).unwrap();
    fresh.run(&["--no-figures"]);
    assert_eq!(project.column("runs.csv", "overlap"), fresh.column("runs.csv", "overlap"));
    let whole: Vec<Row> = project.table("runs.csv");
    assert!(half.len() < whole.len() && half.iter().all(|run| whole.contains(run)));
    assert!(!project.succeed(&["status", "spec.toml"]).contains("outdated"));

    let status = project.succeed(&["status", "spec.toml", "--computed-by", "0.1.0"]);
    assert!(status.contains("Complete: 130 of 130"), "{status}");
    fresh.fail(&["plot", "spec.toml", "--computed-by", "0.1.0"], 2, &["computed no job"]);
}

#[test]
fn the_jobs_called_outdated_are_those_that_are_run() {
    let project = every_method();
    let fixed = [
        "--out=results/spec",
        "--set=graph.adaptive.refine=0",
        "--set=graph.adaptive.replicates=2",
    ];
    let said = project.progress(&[&["spec.toml", "--no-figures"], &fixed[..]].concat());
    let run = project.lines() - 130;
    assert!(run > 0 && said.contains(&format!("recomputes {run} outdated jobs")), "{said}");
}

#[test]
fn a_spec_that_is_now_refused_still_opens() {
    let project = without_tables(Project::from_fixture("version-0.1.0/unused-option"));
    project.fail(&["spec.toml"], 2, &["line 12", "`restarts` has no effect with `learn`"]);
    for command in ["status", "plan", "plot"] {
        let printed = project.succeed(&[command, "spec.toml"]);
        assert!(printed.contains(COMPUTED_BY) && printed.contains("`restarts`"), "{printed}");
    }
    assert_shows(&project, "unused-option");
}
