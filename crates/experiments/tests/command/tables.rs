//! The tables that runs record on request.

use crate::support::{Project, SMALL, number};

#[test]
fn a_trace_ends_where_the_run_did_and_changes_nothing_of_it() {
    let (plain, traced) =
        (Project::finished(SMALL), Project::new(format!("{SMALL}trace = true\nstability = true")));
    traced.run(&[]);
    assert_eq!(plain.column("runs.csv", "overlap"), traced.column("runs.csv", "overlap"));
    assert!(traced.result("figures/trace-overlap-sweep.svg").contains(">sweep<"));

    let (run, trace) = (&traced.table("runs.csv")[0], traced.table("tables/trace.csv"));
    let trace =
        Vec::from_iter(trace.iter().filter(|row| row["ratio"] == "0.1" && row["replicate"] == "0"));
    let [first, .., last] = trace[..] else { panic!("no sweeps") };
    assert!(first["change"].is_empty() && number(first, "overlap") < 0.15);
    assert!(last["sweep"] == run["sweeps_total"] && number(last, "change") < 1e-6);
    assert!((number(last, "overlap") - number(run, "overlap")).abs() < 0.03);
}

#[test]
fn tables_come_back_from_the_journal_and_go_with_their_flag() {
    let spec =
        SMALL.replace("500", "60").replace("'bp'", "'adjacency'\nspectrum = true\nOutliers = true");
    let project = Project::finished(&spec);
    let (spectrum, jobs) = (project.result("tables/spectrum.csv"), project.lines());
    std::fs::remove_dir_all(project.path("results/spec/tables")).unwrap();
    project.run(&[]);
    assert_eq!((project.result("tables/spectrum.csv"), project.lines()), (spectrum, jobs));

    // The squares of A's eigenvalues add up to twice the edges.
    let squares: f64 =
        project.table("tables/spectrum.csv").iter().map(|row| number(row, "real").powi(2)).sum();
    let edges: f64 = project.table("runs.csv").iter().map(|row| number(row, "edges")).sum();
    assert!((squares - 2.0 * edges).abs() < 1e-4);

    project.write("spec.toml", spec.replace("spectrum = true", "spectrum = false"));
    project.run(&["--no-figures"]);
    assert_eq!(project.files_in("results/spec/tables"), ["outliers.csv"]);
}

#[test]
fn an_eigenvector_stands_beside_the_true_groups() {
    let project = Project::finished(
        "replicates = 1\n[graph]\nnodes = 200\ndegree = 20\nratio = 0.05\n\
         [[method]]\nname = 'bethe-hessian'\neigenvectors = true",
    );
    let second =
        project.table("tables/eigenvectors.csv").into_iter().filter(|row| row["rank"] == "2");
    let agreeing =
        second.filter(|row| (row["group"] == "0") == (number(row, "entry") > 0.0)).count();
    assert!([0, 200].contains(&agreeing) && project.table("tables/eigenvectors.csv").len() == 400);
}
