//! Noisy labels, and the features of the contextual model.

use crate::support::{Project, number};

const CONTEXTUAL: &str = "replicates = 3
[graph]
nodes = 1500
degree = 5
snr = [0.1, 0.7]
features = 'nodes / 2.5'
feature_strength = [0.5, 2.5]
[[method]]
name = 'bp'
max_sweeps = 100
[[method]]
name = 'non-backtracking'
";

#[test]
fn features_move_the_threshold_of_the_method_that_uses_them() {
    let project = Project::finished(CONTEXTUAL);
    let overlaps = project.column("summary.csv", "overlap_mean");
    let finds =
        Vec::from_iter(overlaps.iter().map(|overlap| overlap.parse::<f64>().unwrap() > 0.3));
    assert_eq!(finds, [false, false, true, false, false, false, true, false]);
    let granted = project.column("summary.csv", "granted");
    assert_eq!(granted[..2], ["groups+parameters+revealed+metadata", "groups"]);
    for row in project.table("thresholds.csv").iter().filter(|row| row["feature_strength"] == "0.5")
    {
        let expected = if row["method"] == "bp" { 0.9 } else { 1.0 };
        assert!((number(row, "theory") - expected).abs() < 0.01, "{row:?}");
    }
}

#[test]
fn the_features_of_unequal_groups_leave_no_threshold() {
    let spec = |sizes: &str| {
        format!(
            "replicates = 2
            [graph]
            model = 'block'
            nodes = 400
            sizes = {sizes}
            degree = 4
            snr = 0.5
            features = {{ from = 20, to = 640, points = 6, scale = 'log' }}
            feature_strength = 2
            [[method]]
            name = 'bp'
            max_sweeps = 40"
        )
    };
    assert_eq!(Project::finished(&spec("[0.3, 0.7]")).column("thresholds.csv", "kind"), ["jump"]);
    let equal = Project::finished(&spec("[0.5, 0.5]")).table("thresholds.csv");
    assert!((number(&equal[0], "theory") - 49.5).abs() < 0.1, "{equal:?}");
}

#[test]
fn noisy_labels_add_to_the_graph_and_leave_no_threshold() {
    let project = Project::finished(
        "replicates = 3
        [graph]
        nodes = 6000
        groups = 3
        degree = 6
        snr = [0, 0.6]
        label_noise = [0.3, '2/3']
        [[method]]
        name = 'bp'",
    );
    let rows = project.table("summary.csv");
    let accuracy = |k: usize| number(&rows[k], "accuracy_mean");
    // 0.734 is from population dynamics.
    for (k, expected) in [(0, 0.7), (2, 0.734), (3, 1.0 / 3.0)] {
        assert!((accuracy(k) - expected).abs() < 0.015, "{k}: {}", accuracy(k));
    }
    assert!((number(&rows[2], "predicted_accuracy_mean") - accuracy(2)).abs() < 0.015);
    assert_eq!(project.column("thresholds.csv", "label_noise"), ["0.6666666666666666"]);
}

#[test]
fn what_cannot_use_metadata_is_refused() {
    let refuse = |old: &str, new: &str, words: &[&str]| {
        assert!(CONTEXTUAL.contains(old));
        Project::new(CONTEXTUAL.replace(old, new)).fail(&["spec.toml"], 2, words);
    };
    refuse("degree = 5", "degree = 5\ngroups = 3", &["line 7", "two groups"]);
    refuse("feature_strength = [0.5, 2.5]", "", &["line 6", "needs `feature_strength`"]);
    refuse("max_sweeps = 100", "learn = true", &["line 10", "given parameters"]);
    refuse("max_sweeps = 100", "beta = 2", &["line 10", "no `features`"]);
    refuse("'non-backtracking'", "'mcmc'", &["\"mcmc\"", "cannot use"]);
    refuse("1500", "1e7", &["line 6", "4000000 `features`", "Use fewer"]);
}

#[test]
fn generate_writes_the_metadata() {
    let project = Project::new("");
    let keys =
        "--nodes 2000 --degree 3 --snr 1 --label-noise 0.2 --features 20 --feature-strength 1e4";
    project.succeed(&Vec::from_iter(
        ["generate", "--out", "results/spec"].into_iter().chain(keys.split(' ')),
    ));
    let (truth, shown) =
        (project.column("labels.csv", "group"), project.column("noisy_labels.csv", "label"));
    let wrong = truth.iter().zip(&shown).filter(|(a, b)| a != b).count();
    assert!((340..460).contains(&wrong), "{wrong}");
    let rows = project.table("features.csv");
    assert_eq!((rows.len(), rows[0].len()), (2000, 21));
    // At this strength, nodes of one group point the same way.
    let dot = |k: usize| {
        (0..20)
            .map(|f| format!("f{f}"))
            .map(|f| number(&rows[0], &f) * number(&rows[k], &f))
            .sum::<f64>()
    };
    assert!((1..2000).filter(|&k| (dot(k) > 0.0) == (truth[k] == truth[0])).count() > 1900);
}
