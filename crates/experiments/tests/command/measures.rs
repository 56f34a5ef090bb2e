//! The measures that theory reports, and the table of learned parameters.

use crate::support::{Project, Row, number};

#[track_caller]
fn assert_near(row: &Row, column: &str, expected: f64, tolerance: f64) {
    let measured = number(row, column);
    assert!((measured - expected).abs() < tolerance, "{column} is {measured}, and not {expected}");
}

#[test]
fn bp_and_the_theory_agree_on_unequal_groups() {
    let project = Project::finished(
        "replicates = 4
        [graph]
        model = 'block'
        nodes = 20_000
        sizes = [0.2, 0.8]
        degree = 6
        snr = [0.5, 2]
        alpha = [0, 0.3]
        [[method]]
        name = 'bp'
        [[method]]
        name = 'cavity'",
    );
    let rows = project.table("summary.csv");
    for [bp, theory] in rows.as_chunks().0 {
        assert_near(bp, "mmse_mean", 0.32 - number(bp, "confidence_mean"), 0.005);
        for (column, tolerance) in [
            ("mmse_mean", 0.008),
            ("mutual_information_mean", 0.012),
            ("balanced_overlap_mean", 0.02),
        ] {
            assert_near(bp, column, number(theory, column), tolerance);
        }
        let hidden = 20_000.0 * (1.0 - number(bp, "alpha"));
        assert_near(bp, "errors_mean", hidden * (1.0 - number(bp, "accuracy_mean")), 0.01 * hidden);
    }
    // With a weak signal and some labels, the balanced overlap shows far more of the small group.
    assert!(number(&rows[2], "balanced_overlap_mean") > 2.0 * number(&rows[2], "overlap_mean"));
}

#[test]
fn every_node_is_right_only_past_the_threshold_of_exact_recovery() {
    let project = Project::new(
        "replicates = 4
        [graph]
        variables = { a = [3, 9] }
        nodes = 2000
        c_in = 'a * log(nodes)'
        c_out = 'log(nodes)'
        [[method]]
        name = 'bp'
        [[figure]]
        x = 'a'
        y = 'exact_recovery'",
    );
    project.run(&[]);
    assert_eq!(project.column("summary.csv", "exact_recovery_mean"), ["0", "1"]);
    assert!(project.result("figures/exact_recovery-a.svg").contains("predicted exact recovery"));
}

#[test]
fn learned_groups_take_the_names_of_the_true_ones() {
    let project = Project::new(
        "replicates = 3
        [graph]
        model = 'block'
        nodes = 3000
        sizes = [0.2, 0.5, 0.3]
        matrix = [[40, 2, 6], [2, 20, 1], [6, 1, 30]]
        missing = [0, 0.01]
        [[method]]
        name = 'bp'
        learn = true
        starts = 2",
    );
    project.run(&[]);
    let rows = project.table("tables/parameters.csv");
    assert_eq!(rows.len(), 2 * 3 * 9);
    for row in &rows {
        let [a, b] = ["from_group", "to_group"].map(|column| number(row, column) as usize);
        assert_near(row, "learned_size", [0.2, 0.5, 0.3][a], 0.02);
        assert_near(
            row,
            "learned_affinity",
            [[40.0, 2.0, 6.0], [2.0, 20.0, 1.0], [6.0, 1.0, 30.0]][a][b],
            3.0,
        );
    }
    let figures = project.files_in("results/spec/figures");
    for name in ["balanced_overlap-missing.svg", "parameters-learned_affinity-missing.svg"] {
        assert!(figures.contains(&name.into()), "{figures:?}");
    }
}
