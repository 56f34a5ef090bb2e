//! The theory beside the simulation, and the transitions and phases that come of it.

use crate::support::{Project, Row, number};

const CAVITY: &str = "[[method]]\nname = 'cavity'\npopulation = 2000\n";

fn of_kind<'r>(rows: &'r [Row], kind: &str) -> Vec<&'r Row> {
    rows.iter().filter(|row| row["kind"] == kind).collect()
}

#[test]
fn the_theory_is_computed_once_for_all_sizes_and_stands_in_each_panel() {
    let spec = format!(
        "replicates = 3\n[graph]\nnodes = [3000, 6000]\ndegree = 5\nratio = [0.05, 0.15]\n\
         [[method]]\nname = 'bp'\n{CAVITY}[[figure]]\nx = 'ratio'\npanels = 'nodes'"
    );
    let project = Project::new(&spec);
    project.run(&[]);
    let summary = project.table("summary.csv");
    let (theory, simulated): (Vec<_>, Vec<_>) =
        summary.iter().partition(|row| row["method"] == "cavity");
    assert_eq!((theory.len(), simulated.len(), project.lines()), (2, 4, 2 * 4 + 4 * 3));
    for (line, point) in theory.iter().cycle().zip(simulated) {
        assert!(line["nodes"].is_empty() && number(line, "overlap_sem") > 0.0);
        assert!((number(line, "overlap_mean") - number(point, "overlap_mean")).abs() < 0.03);
    }
    let figure = project.result("figures/overlap-ratio.svg");
    assert_eq!(
        figure.matches("\u{a0}=\u{a0}3000").count() + figure.matches("\u{a0}=\u{a0}6000").count(),
        2
    );
    assert_eq!(figure.matches("cavity theory").count(), 1);

    project.write("spec.toml", spec.replace("6000", "4000"));
    project.run(&["--no-figures"]);
    assert_eq!(project.lines(), 20 + 2 * 3);
}

#[test]
fn colouring_has_three_transitions_and_three_named_phases() {
    let project = Project::new(format!(
        "[graph]\nmodel = 'coloring'\ngroups = 5\ndegree = [12, 12.6, 13, 13.5, 14, 15.3, 17, 18]\n\
         {}start = ['random', 'planted']",
        CAVITY.replace("2000", "6000")
    ));
    project.run(&[]);
    let rows = project.table("thresholds.csv");
    for (kind, truth) in [("spinodal", 12.84), ("condensation", 13.23), ("detectability", 16.0)] {
        let [row] = of_kind(&rows, kind)[..] else { panic!("not one {kind}") };
        assert!((number(row, "measured") - truth).abs() < 2.0 * number(row, "error"), "{row:?}");
    }
    let figure = project.result("figures/overlap-degree.svg");
    assert!([">easy<", ">hard<", ">impossible<"].iter().all(|name| figure.contains(name)));
}

#[test]
fn no_phase_is_called_impossible_on_the_word_of_the_random_start() {
    let project = Project::new(format!(
        "[graph]\nmodel = 'coloring'\ngroups = 5\ndegree = [14, 15.3, 17, 18]\n{CAVITY}"
    ));
    project.run(&[]);
    let figure = project.result("figures/overlap-degree.svg");
    assert!(
        figure.contains(">easy<") && !figure.contains(">impossible<") && !figure.contains(">hard<")
    );
}

#[test]
fn revealed_labels_jump_in_colouring_and_not_with_two_groups() {
    let jump = |graph: &str| {
        let alpha = "alpha = { from = 0.01, to = 0.07, step = 0.004 }";
        Project::finished(&format!("[graph]\n{graph}\n{alpha}\n{CAVITY}")).table("thresholds.csv")
    };
    let colouring = "model = 'coloring'\ngroups = 5";
    let [row] = &jump(&format!("{colouring}\ndegree = 13\nrefine = 2"))[..] else {
        panic!("not one")
    };
    assert_eq!([&row["kind"], &row["axis"], &row["status"]], ["jump", "alpha", "found"]);
    assert!((number(row, "measured") - 0.026).abs() < 0.005);
    // Near the critical point, steps of this size may not resolve the jump, but must not deny it.
    assert_ne!(jump(&format!("{colouring}\ndegree = 12.3"))[0]["status"], "not-bracketed");
    assert_eq!(jump("degree = 3\nratio = 0.27")[0]["status"], "not-bracketed");
}

#[test]
fn three_sizes_give_a_threshold_with_no_size_and_its_collapse() {
    let project = Project::new(
        "[graph]\nnodes = [500, 1500, 4500]\ndegree = 4\nratio = { from = 0.2, to = 0.46, step = 0.02 }\n\
         [[method]]\nname = 'bp'\nmax_sweeps = 200",
    );
    assert!(project.run(&[]).contains("nodes=∞"));
    let rows = project.table("thresholds.csv");
    let [.., limit] = &rows[..] else { panic!("no rows") };
    assert!(rows.len() == 4 && limit["nodes"].is_empty() && number(limit, "exponent_error") > 0.0);
    let error = number(limit, "error");
    assert!((number(limit, "measured") - 1.0 / 3.0).abs() < 3.0 * error && error < 0.03);
    assert!(project.result("figures/collapse-ratio.svg").contains("threshold\u{a0}0.3"));
}

#[test]
fn runs_that_were_cut_short_name_no_phase() {
    let project = Project::new(
        "[graph]\nnodes = 2000\ndegree = 3\nratio = { from = 0.1, to = 0.4, step = 0.02 }\n\
         [[method]]\nname = 'bp'\nmax_sweeps = 5",
    );
    project.run(&[]);
    assert!(!project.result("figures/overlap-ratio.svg").contains(">impossible<"));
}

#[test]
fn shards_agree_on_where_to_refine_with_revealed_labels() {
    let spec = format!(
        "replicates = 2\nrefine = 1\n[graph]\nnodes = [300, 400]\ndegree = 3\nratio = [0.1, 0.4]\n\
         alpha = {{ from = 0, to = 0.6, step = 0.1 }}\n[[method]]\nname = 'bp'\n{CAVITY}max_sweeps = 20"
    );
    let (whole, sharded) = (Project::finished(&spec), Project::new(&spec));
    for shard in ["0/3", "1/3", "2/3"] {
        sharded.run(&["--shard", shard]);
    }
    assert!(whole.column("summary.csv", "alpha").iter().any(|alpha| alpha.ends_with('5')));
    assert_eq!(sharded.lines(), whole.lines());
    sharded.run(&["--no-figures"]);
    assert_eq!(sharded.result("summary.csv"), whole.result("summary.csv"));
}
