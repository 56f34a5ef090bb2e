//! What is said and drawn where the graphs are small or dense, or the sweep misses the threshold.

use crate::support::{Project, number};

const BP: &str = "[[method]]\nname = 'bp'\nmax_sweeps = 100\n";

#[test]
fn small_graphs_are_too_small_for_a_threshold_and_their_groups_are_still_found() {
    let project = Project::new(format!(
        "replicates = 8\n[graph]\nnodes = 120\ngroups = 3\ndegree = 12\n\
         ratio = [0.3, 0.35, 0.4, 0.7, 0.9]\n{BP}[[method]]\nname = 'modularity-matrix'"
    ));
    let verdict = project.run(&[]);
    assert_eq!(project.column("thresholds.csv", "status"), ["too-small"; 2]);
    assert_eq!(verdict.matches("120 nodes are too few").count(), 2, "{verdict}");
    assert_eq!(verdict.matches("finds the groups between 0.3 and").count(), 2, "{verdict}");
    assert!(!project.result("figures/overlap-ratio.svg").contains(">impossible<"));
}

#[test]
fn a_dense_graph_has_its_own_threshold_and_no_line_of_the_sparse_theory() {
    let project = Project::new(format!(
        "replicates = 6\n[graph]\nnodes = 600\ndegree = 240\nsignal = {{ from = 0.02, to = 0.09, step = 0.005 }}\n\
         {BP}[[method]]\nname = 'cavity'\npopulation = 1000\nreplicates = 1\nmax_sweeps = 50"
    ));
    let verdict = project.run(&[]);
    let bp = &project.table("thresholds.csv")[0];
    assert!((number(bp, "theory") - 0.05).abs() < 1e-8);
    assert!((number(bp, "measured") - 0.05).abs() < 2.0 * number(bp, "error"), "{verdict}");
    assert!(verdict.contains("too dense for it"), "{verdict}");
    assert!(!project.result("figures/overlap-signal.svg").contains("cavity theory"));
}

#[test]
fn a_sweep_that_misses_the_threshold_says_on_which_side_it_lies() {
    for (ratios, side, words) in [
        ("[0.02, 0.1]", "detectable", "finds the groups at every point; sweep above 0.1"),
        ("[20, 40]", "detectable", "finds the groups at every point; sweep below 20"),
        ("[0.6, 0.8]", "undetectable", "finds no groups at any point"),
    ] {
        let project =
            Project::new(format!("[graph]\nnodes = 2000\ndegree = 4\nratio = {ratios}\n{BP}"));
        let verdict = project.run(&["--no-figures"]);
        assert_eq!(project.column("thresholds.csv", "side"), [side]);
        assert!(verdict.contains(words), "{verdict}");
    }
}

#[test]
fn the_sparse_equations_are_an_option() {
    let project = Project::finished(
        "replicates = 3\n[graph]\nnodes = 300\ndegree = 120\nsignal = 0.105\n\
         [[method]]\nname = 'bp'\nnon_edges = ['exact', 'sparse']",
    );
    let rows = project.table("summary.csv");
    assert!(number(&rows[0], "overlap_mean") > 0.6);
    // Their Onsager term is too large here, and makes them oscillate.
    assert_eq!(project.column("summary.csv", "converged_fraction"), ["1", "0"]);
}
