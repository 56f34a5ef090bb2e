//! `thresholds.csv` and the verdict.

use crate::support::{Project, Row, number};

fn look(graph: &str, method: &str) -> (Vec<Row>, String) {
    let project = Project::new(format!(
        "replicates = 4\n[graph]\nnodes = 4000\n{graph}\n[[method]]\nname = 'bp'\n{method}"
    ));
    let verdict = project.run(&["--no-figures"]);
    (project.table("thresholds.csv"), verdict)
}

#[test]
fn both_branches_are_found_where_theory_puts_them() {
    let (rows, verdict) = look("degree = 9\ndifference = { from = -10, to = 10, step = 0.25 }", "");
    assert_eq!(rows.len(), 2);
    for (row, theory) in
        rows.iter().zip([-1.0, 1.0].map(|sign| sign * 6.0 * f64::sqrt(1.0 - 9.0 / 4000.0)))
    {
        assert_eq!(
            [&row["kind"], &row["axis"], &row["status"], &row["difference"]],
            ["detectability", "difference", "found", ""]
        );
        assert!((number(row, "theory") - theory).abs() < 1e-7);
        assert!(
            (number(row, "measured") - theory).abs() < 3.0 * number(row, "error")
                && number(row, "error") < 0.6
        );
    }
    assert!(
        verdict.contains("2 of 2 measured thresholds agree with |c_in − c_out| = 2√c"),
        "{verdict}"
    );
}

#[test]
fn a_crippled_method_is_measured_to_disagree() {
    // Eight sweeps are too few for a weak signal to grow.
    let (rows, verdict) =
        look("degree = 9\ndifference = { from = 4, to = 14, step = 0.25 }", "max_sweeps = 8");
    assert!(number(&rows[0], "measured") > 6.5, "{verdict}");
}

#[test]
fn the_adjacency_matrix_is_not_said_to_agree_on_sparse_graphs() {
    let project = Project::new(
        "[graph]\nnodes = 2000\ndegree = 3\nratio = { from = 0, to = 0.4, step = 0.02 }\n[[method]]\nname = 'adjacency'",
    );
    let verdict = project.run(&["--no-figures"]);
    assert!(
        verdict.contains("falls short, as expected") && !verdict.contains("agree "),
        "{verdict}"
    );
}

#[test]
fn a_sweep_that_cannot_place_the_threshold_says_so() {
    for (ratios, status) in [
        ("[0.05, 0.1]", "not-bracketed"),
        ("[0.5, 0.6]", "not-bracketed"),
        ("[0.1, 0.5]", "too-coarse"),
    ] {
        let (rows, verdict) = look(&format!("degree = 3\nratio = {ratios}"), "");
        assert_eq!(
            [&rows[0]["status"], &rows[0]["measured"], &rows[0]["theory"]],
            [status, "", "0.268123287"]
        );
        assert!(verdict.contains(&status.replace('-', " ")));
    }
}

#[test]
fn revealed_labels_leave_no_threshold_to_look_for() {
    let (rows, _) = look("degree = 3\nratio = [0.1, 0.5]\nalpha = [0, 0.1]", "");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["alpha"])), ["0"]);
}

#[test]
fn the_planted_start_finds_the_spinodal_of_a_colouring() {
    let (rows, _) = look(
        "model = 'coloring'\ngroups = 5\ndegree = { from = 12, to = 14, step = 0.5 }",
        "start = 'planted'",
    );
    assert_eq!([&rows[0]["kind"], &rows[0]["theory"]], ["spinodal", ""]);
    assert!((number(&rows[0], "measured") - 12.84).abs() < 2.0 * number(&rows[0], "error"));
}

#[test]
fn the_verdict_leads_with_the_measurement_the_theory_and_the_prediction() {
    let theory = "[[method]]\nname = 'cavity'\npopulation = 2000\nmax_sweeps = 20";
    let (_, verdict) = look("degree = 4\nratio = { from = 0.15, to = 0.45, step = 0.02 }", theory);
    let first = verdict.lines().next().unwrap();
    assert!(
        first.starts_with("The threshold in ratio: measured 0.3") && first.contains("theory 0.33"),
        "{verdict}"
    );
    assert!(first.ends_with("predicted 0.33333.") && !verdict.contains("one way"), "{verdict}");
}

#[test]
fn the_verdict_says_that_many_groups_shift_the_threshold() {
    let (_, verdict) = look("groups = 8\ndegree = 10\nsignal = [0.25, 0.4]", "max_sweeps = 100");
    assert!(verdict.contains("a finite size shifts the threshold of `bp` one way"), "{verdict}");
}
