//! What is run, and what the tables say of it.

use crate::support::{Project, SMALL, number};

const ALL_METHODS: &str = "
[[method]]
name = 'non-backtracking'
[[method]]
name = 'bethe-hessian'
[[method]]
name = 'adjacency'
";

#[test]
fn results_do_not_depend_on_the_threads() {
    let spec = SMALL.replace("nodes = 500", "nodes = 1500\ngroups = [2, 3]") + ALL_METHODS;
    let results = ["1", "4", "1", "4"].map(|threads| {
        let project = Project::new(&spec);
        project.run(&["--no-figures", "--threads", threads]);
        let mut runs = project.table("runs.csv");
        runs.iter_mut().for_each(|run| assert!(run.remove("seconds").is_some()));
        (runs, project.result("summary.csv"), project.result("thresholds.csv"))
    });
    assert_eq!(results[0].0.len(), 48);
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn the_tables_have_the_promised_columns() {
    let project = Project::finished(SMALL);
    let shared = "graph nodes groups degree ratio alpha method label method.damping";
    for (table, columns) in [
        (
            "runs.csv",
            "replicate overlap confidence sweeps sweeps_total converged free_energy seconds",
        ),
        ("summary.csv", "replicates overlap_mean overlap_sem sweeps_median converged_fraction"),
        ("thresholds.csv", "kind axis status measured error theory"),
    ] {
        let row = &project.table(table)[0];
        shared
            .split(' ')
            .chain(columns.split(' '))
            .for_each(|column| assert!(row.contains_key(column), "{column}"));
    }
}

#[test]
fn the_summary_is_that_of_the_runs() {
    let project = Project::finished(SMALL);
    let (runs, summary) = (project.table("runs.csv"), &project.table("summary.csv")[0]);
    let of_runs = |column| Vec::from_iter(runs[..3].iter().map(|run| number(run, column)));
    let (overlaps, mut sweeps) = (of_runs("overlap"), of_runs("sweeps"));
    let mean = overlaps.iter().sum::<f64>() / 3.0;
    let sem = (overlaps.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / 6.0).sqrt();
    sweeps.sort_by(f64::total_cmp);
    assert!(mean > 0.8 && (number(summary, "overlap_mean") - mean).abs() < 1e-8);
    assert!(sem > 0.0 && (number(summary, "overlap_sem") - sem).abs() < 1e-8);
    assert_eq!(number(summary, "sweeps_median"), sweeps[1]);
}

#[test]
fn ranges_step_exactly_in_decimal() {
    let ratios = |values| {
        Project::finished(&SMALL.replace("[0.1, 0.5]", values)).column("summary.csv", "ratio")
    };
    assert_eq!(ratios("{ from = 0.1, to = 0.3, step = 0.1 }"), ["0.1", "0.2", "0.3"]);
    assert_eq!(ratios("[2, { from = 0.7, to = 0, step = 0.3 }, 0.4]"), ["0.1", "0.4", "0.7", "2"]);
}

#[test]
fn all_methods_and_all_alphas_meet_the_same_graphs() {
    let project = Project::finished(
        &(SMALL.replace("ratio = [0.1, 0.5]", "ratio = 0.1\nalpha = [0, 0.2]") + ALL_METHODS),
    );
    let edges = project.column("runs.csv", "edges");
    assert!(
        edges.len() == 24
            && edges[0] != edges[1]
            && edges.chunks(3).all(|chunk| chunk == &edges[..3])
    );
    assert_eq!(
        project.column("summary.csv", "granted")[..2],
        ["groups+parameters+revealed", "groups"]
    );
}

#[test]
fn only_the_content_of_a_job_reaches_its_result() {
    let overlaps = |spec: &str| Project::finished(spec).column("runs.csv", "overlap");
    let original = overlaps(SMALL);
    let restyled = format!(
        "title = 'New'\n{}label = 'mine'\ndamping = 0.2",
        SMALL.replace("0.1, 0.5]", "0.5, 0.1]\nname = 'g'")
    );
    assert_eq!(overlaps(&restyled), original);
    assert_eq!(overlaps(&SMALL.replace("0.1, ", "0.1, 0.3, "))[6..], original[3..]);
    assert_ne!(overlaps(&format!("seed = 2\n{SMALL}")), original);

    let written = |keys| overlaps(&SMALL.replace("degree = 4\nratio = [0.1, 0.5]", keys));
    let by_ratio = written("degree = 3\nratio = 0.2");
    assert_eq!(written("c_in = 5\nc_out = 1"), by_ratio);
    assert_eq!(written("degree = 3\ndifference = 4"), by_ratio);
    assert_eq!(written("model = 'block'\nsizes = [0.5, 0.5]\nmatrix = [[5, 1], [1, 5]]"), by_ratio);
}

#[test]
fn a_spec_may_be_typed_and_saved_in_any_usual_way() {
    let clean = Project::finished(SMALL).result("summary.csv");
    for spec in [
        format!("\u{feff}{}", SMALL.replace('\n', "\r\n")),
        SMALL.to_uppercase(),
        SMALL.replace("500", "5e2").replace("[[method]]", "\n\n[method]"),
    ] {
        assert_eq!(Project::finished(&spec).result("summary.csv"), clean);
    }
}

#[test]
fn the_ends_of_every_range_give_finite_results() {
    let graph = "nodes = [7, 101]\ngroups = [2, 3]\ndegree = [0, 0.5, 2]\nratio = [0, 1, 4]\nalpha = [0, 1]";
    let project = Project::new(format!(
        "replicates = 2\n[graph]\n{graph}\n[[method]]\nname = 'bp'{ALL_METHODS}"
    ));
    project.run(&["--no-figures"]);
    for run in project.table("runs.csv") {
        assert_eq!(run["overlap"].is_empty(), run["alpha"] == "1");
        assert!(number(&run, "overlap_all").is_finite());
        assert!(run["method"] != "bp" || number(&run, "free_energy").is_finite());
    }
    assert!(!project.result("summary.csv").contains("NaN"));
}

#[test]
fn a_capped_run_is_scored_but_has_no_convergence_time() {
    let project = Project::finished(&format!("{SMALL}max_sweeps = [4, 1000]"));
    let (run, summary) = (&project.table("runs.csv")[0], project.table("summary.csv"));
    assert_eq!([&run["method.max_sweeps"], &run["sweeps"], &run["converged"]], ["4", "4", "false"]);
    assert_eq!([&summary[0]["sweeps_median"], &summary[0]["converged_fraction"]], ["", "0"]);
    assert!(
        number(&summary[0], "overlap_mean") >= 0.0 && number(&summary[1], "sweeps_median") > 4.0
    );
}

#[test]
fn a_spectral_method_that_finds_nothing_is_scored_by_a_guess() {
    let project = Project::finished(
        &SMALL.replace("degree = 4", "degree = 0.3").replace("'bp'", "'non-backtracking'"),
    );
    for run in project.table("runs.csv") {
        assert!(run["outliers"] == "0" && (0.0..0.2).contains(&number(&run, "overlap")));
    }
}

#[test]
fn methods_choose_their_graphs_and_are_labelled_by_what_sets_them_apart() {
    let project = Project::finished(
        "replicates = 1
        [[graph]]\nname = 'colours'\nmodel = 'coloring'\nnodes = 300\ngroups = 3\ndegree = 9\nreplicates = 2
        [[graph]]\nname = 'unequal'\nmodel = 'block'\nnodes = 300\nsizes = [0.3, 0.7]\ndegree = 9\nsignal = 0.8
        [[method]]\nname = 'bp'
        [[method]]\nname = 'bp'\nstart = 'planted'\ngraphs = ['colours']",
    );
    assert_eq!(project.column("summary.csv", "graph"), ["colours", "colours", "unequal"]);
    assert_eq!(
        project.column("summary.csv", "label"),
        ["bp start=random", "bp start=planted", "bp start=random"]
    );
    assert_eq!(project.column("summary.csv", "replicates"), ["2", "2", "1"]);
    assert!(project.table("summary.csv").iter().all(|row| number(row, "overlap_mean") > 0.9));
}

#[test]
fn a_changed_run_goes_to_scratch() {
    let project = Project::new(
        SMALL.replace("nodes", "name = 'g'\nnodes") + "[[method]]\nname = 'bp'\ndamping = 0.5",
    );
    let settings = [
        "replicates=1",
        "graph.nodes=200",
        "graph.g.ratio=[0.2]",
        "method.bp damping=0.5.start=planted",
    ];
    project.run(&settings.map(|setting| ["--set", setting]).concat());
    assert_eq!(project.files_in("results"), ["scratch"]);
    let summary =
        std::fs::read_to_string(project.path("results/scratch/spec/summary.csv")).unwrap();
    assert_eq!(summary.lines().count(), 3);
    assert!(
        summary.contains("g,planted,200,2,4,0.2,0,bp,bp start=planted damping=0.5,planted,0.5")
    );
}

#[test]
fn several_specs_get_a_folder_each() {
    let project = Project::new(SMALL);
    project.write("other.toml", SMALL);
    project.run(&["other.toml", "--out", "both", "--no-figures"]);
    assert_eq!(project.files_in("both"), ["other", "spec"]);

    std::fs::create_dir(project.path("copy")).unwrap();
    project.write("copy/spec.toml", SMALL);
    project.fail(&["spec.toml", "copy/spec.toml"], 2, &["copy/spec.toml", "same folder"]);
}

#[test]
fn a_label_that_looks_like_a_formula_stays_text() {
    let project = Project::finished(&format!("{SMALL}label = '=1+1, \"x\"'"));
    assert_eq!(project.column("runs.csv", "label")[0], "'=1+1, \"x\"");
}
