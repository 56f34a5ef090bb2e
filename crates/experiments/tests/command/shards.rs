//! Sharding and merging.

use crate::support::{ADAPTIVE, Project, SMALL, endless};

#[test]
fn three_shards_merged_with_one_given_twice_are_the_unbroken_run() {
    for spec in [SMALL, ADAPTIVE, &ADAPTIVE.replace("refine = 2", "")] {
        let (whole, project) = (Project::finished(spec), Project::new(spec));
        for (shard, folder) in [("0/3", "a"), ("1/3", "b"), ("2/3", "c")] {
            project.run(&["--shard", shard, "--out", folder]);
            assert!(
                project.lines_in(folder) > 0 && !project.path(folder).join("summary.csv").exists()
            );
        }
        assert_eq!(
            ["a", "b", "c"].map(|folder| project.lines_in(folder)).iter().sum::<usize>(),
            whole.lines()
        );

        assert!(project.succeed(&["merge", "spec.toml", "a", "b"]).contains("PARTIAL"));
        project.succeed(&[
            "merge",
            "spec.toml",
            "--out",
            "results/spec",
            "c",
            "b",
            "c",
            "results/spec",
        ]);
        assert_eq!(
            (project.result("summary.csv"), project.lines()),
            (whole.result("summary.csv"), whole.lines())
        );
    }
}

#[test]
fn shards_share_a_folder_and_may_be_cut_another_way_later() {
    let project = Project::new(ADAPTIVE);
    let mut shards = ["0/3", "1/3"].map(|shard| project.start(&["--shard", shard], 0));
    shards.iter_mut().for_each(|running| assert!(running.0.wait().unwrap().success()));
    for shard in ["1/2", "0/2"] {
        project.run(&["--shard", shard]);
    }
    project.succeed(&["plot", "spec.toml"]);
    let whole = Project::finished(ADAPTIVE);
    assert_eq!(
        (project.result("summary.csv"), project.lines()),
        (whole.result("summary.csv"), whole.lines())
    );
}

#[test]
fn one_shard_cannot_run_twice_at_once() {
    let project = Project::new(endless());
    let _running = project.start(&["--shard", "0/2", "--threads", "1"], 1);
    project.fail(&["spec.toml", "--shard", "0/2"], 1, &["another run"]);
    project.run(&["--shard", "1/2", "--max-time", "0s"]);
}

#[test]
fn shards_are_even_in_cost_and_not_in_count() {
    let graph = |name, nodes, replicates| {
        format!(
            "[[graph]]\nname = '{name}'\nnodes = {nodes}\nreplicates = {replicates}\nc_in = 5\nc_out = 1\n"
        )
    };
    let project = Project::new(
        graph("large", 20_000, 1) + &graph("small", 2000, 9) + "[[method]]\nname = 'bp'",
    );
    for (shard, folder) in [("0/2", "a"), ("1/2", "b")] {
        project.run(&["--shard", shard, "--out", folder]);
    }
    assert_eq!([project.lines_in("a"), project.lines_in("b")], [1, 9]);
}

#[test]
fn merging_under_the_wrong_spec_changes_nothing() {
    let project = Project::finished(SMALL);
    let summary = project.result("summary.csv");
    project.run(&["--shard", "0/2", "--out", "other"]);
    project.fail(
        &["merge", "spec.toml", "--set", "seed=2", "--out", "results/spec", "other"],
        2,
        &["no job of this spec", "seed"],
    );
    assert_eq!(project.result("summary.csv"), summary);
}

#[test]
fn a_shard_with_no_jobs_can_be_merged() {
    let project = Project::finished(SMALL);
    project.run(&["--shard", "7/8", "--out", "empty"]);
    project.succeed(&["merge", "spec.toml", "empty", "--no-figures"]);
    assert_eq!(project.lines(), 6);
}
