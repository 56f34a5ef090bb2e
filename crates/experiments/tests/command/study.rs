//! Assumed parameters, informed starts, the regular model, and the methods beside BP.

use crate::support::{Project, number};

fn summary(graph: &str, methods: &[&str]) -> Vec<crate::support::Row> {
    let methods: String = methods.iter().map(|keys| format!("[[method]]\n{keys}\n")).collect();
    Project::finished(&format!("replicates = 2\n[graph]\n{graph}\n{methods}")).table("summary.csv")
}

#[test]
fn every_method_finds_clear_groups_and_none_finds_absent_ones() {
    let names = ["bp", "cavity", "non-backtracking", "bethe-hessian", "adjacency", "laplacian"];
    let more = ["random-walk", "modularity-matrix", "mcmc", "annealing", "mean-field"];
    let methods = Vec::from_iter(names.iter().chain(&more).map(|name| format!("name = '{name}'")));
    let graph = "nodes = 600\ngroups = 3\ndegree = 20\nratio = [0.03, 1]";
    let rows = summary(graph, &Vec::from_iter(methods.iter().map(String::as_str)));
    assert_eq!(rows.len(), 22);
    for row in rows {
        let expected = if row["ratio"] == "1" { -0.01..0.12 } else { 0.95..1.01 };
        assert!(expected.contains(&number(&row, "overlap_mean")), "{row:?}");
    }
}

#[test]
fn assumed_parameters_reach_bp_however_the_graph_is_written() {
    let rows = summary(
        "nodes = 4000\nc_in = 5.5\nc_out = 0.5",
        &["name = 'bp'", "name = 'bp'\nassumed_ratio = [0.01, 0.6]"],
    );
    let [truthful, bold, timid] = &rows[..] else { panic!("not three rows") };
    assert_eq!(
        [&truthful["granted"], &bold["granted"]],
        ["groups+parameters+revealed", "groups+assumed+revealed"]
    );
    assert!(number(bold, "predicted_accuracy_mean") > number(bold, "accuracy_mean") + 0.02);
    assert!(number(timid, "overlap_mean") < 0.06 && number(truthful, "overlap_mean") > 0.75);
}

#[test]
fn one_assumed_value_on_two_ways_of_writing_a_graph_is_two_jobs() {
    // Both graphs have c_in = 6 and c_out = 2, but a new degree keeps either the ratio or the difference.
    let project = Project::finished(
        "replicates = 1\n[[graph]]\nname = 'a'\nnodes = 500\ndegree = 4\ndifference = 4\n\
         [[graph]]\nname = 'b'\nnodes = 500\ndegree = 4\nsignal = 0.5\n\
         [[method]]\nname = 'bp'\n[[method]]\nname = 'bp'\nassumed_degree = 8",
    );
    assert_eq!(project.lines(), 1 + 2);
}

#[test]
fn an_informed_start_is_recorded_as_a_grant() {
    let graph = "model = 'coloring'\nnodes = 5000\ngroups = 5\ndegree = 14";
    let rows = summary(graph, &["name = 'bp'\nstart_overlap = [0, 0.6]"]);
    let seen = rows
        .iter()
        .map(|row| (row["granted"].contains("planted"), number(row, "overlap_mean") > 0.8));
    assert_eq!(Vec::from_iter(seen), [(false, false), (true, true)]);
}

#[test]
fn a_regular_graph_has_good_bisections_that_disagree() {
    let project = Project::finished(
        "replicates = 3\n[graph]\nmodel = 'regular'\nnodes = 1000\ndegree = 3\n\
         [[method]]\nname = 'annealing'\nreplica_overlap = true\nsweeps = 2000",
    );
    assert_eq!(project.column("runs.csv", "edges"), ["1500"; 3]);
    let row = &project.table("summary.csv")[0];
    assert!(number(row, "cut_mean") < 0.1 && number(row, "replica_overlap_mean") < 0.3);
}

#[test]
fn a_method_may_have_its_own_replicates() {
    let rows = summary(
        "nodes = 200\ndegree = 4\nratio = 0.1",
        &["name = 'bp'", "name = 'adjacency'\nreplicates = 5"],
    );
    assert_eq!([&rows[0]["replicates"], &rows[1]["replicates"]], ["2", "5"]);
}

#[test]
fn a_method_may_refine_alone() {
    let graph = "nodes = 1000\ndegree = 4\nratio = [0.1, 0.2, 0.6]";
    let rows = summary(graph, &["name = 'bp'\nrefine = 1", "name = 'adjacency'"]);
    let count = |method: &str| rows.iter().filter(|row| row["method"] == method).count();
    assert_eq!([count("bp"), count("adjacency")], [5, 3]);
}

#[test]
fn a_classical_matrix_looks_only_where_it_is_told_to() {
    let method = "name = 'random-walk'\nstructure = ['assortative', 'disassortative']";
    let rows = summary("nodes = 600\ndegree = 20\nratio = [0.1, 10]", &[method]);
    let found = rows.iter().map(|row| number(row, "overlap_mean") > 0.5);
    assert_eq!(Vec::from_iter(found), [true, false, false, true]);
}

#[test]
fn degrees_alone_are_right_as_often_as_two_poisson_laws_allow() {
    let graph = "model = 'block'\nnodes = 20_000\nsizes = [0.3, 0.7]\nmatrix = [[14, 3], [3, 2]]";
    let rows = summary(&format!("{graph}\nalpha = [0, 0.5]"), &["name = 'by-degree'"]);
    let poisson = |c: f64, d: u32| (1..=d).fold((-c).exp(), |p, k| p * c / f64::from(k));
    let best: f64 = (0..50).map(|d| (0.3 * poisson(6.3, d)).max(0.7 * poisson(2.3, d))).sum();
    for (row, alpha) in rows.iter().zip([0.0, 0.5]) {
        let on_all = (alpha + (1.0 - alpha) * best - 0.7) / 0.3;
        assert!((number(row, "accuracy_mean") - best).abs() < 0.012, "{row:?}");
        assert!((number(row, "predicted_accuracy_mean") - best).abs() < 0.012, "{row:?}");
        assert!((number(row, "overlap_all_mean") - on_all).abs() < 0.04, "{row:?}");
    }
}

#[test]
fn finding_nothing_among_unequal_groups_scores_as_naming_the_largest() {
    let names = ["non-backtracking", "bethe-hessian", "adjacency", "laplacian", "random-walk"];
    let more = ["modularity-matrix", "pseudo-likelihood", "link-em", "svi", "modularity-bp"];
    let methods = Vec::from_iter(names.iter().chain(&more).map(|name| format!("name = '{name}'")));
    let graph = "model = 'block'\nnodes = 400\nsizes = [0.15, 0.85]\ndegree = 12\nsignal = 0.02";
    let rows = summary(graph, &Vec::from_iter(methods.iter().map(String::as_str)));
    assert_eq!(rows.len(), 10);
    assert!(rows.iter().all(|row| number(row, "overlap_mean").abs() < 0.05), "{rows:?}");
}

#[test]
fn degrees_alone_are_calibrated_on_a_dense_graph() {
    let graph =
        "model = 'block'\nnodes = 1000\nsizes = [0.3, 0.7]\nmatrix = [[940, 900], [900, 890]]";
    let row = &summary(graph, &["name = 'by-degree'"])[0];
    // Means 19 apart, with deviations of 9.2 and 9.8, allow an accuracy of 0.86.
    assert!((number(row, "accuracy_mean") - 0.86).abs() < 0.025, "{row:?}");
    assert!((number(row, "predicted_accuracy_mean") - 0.86).abs() < 0.025, "{row:?}");
}
