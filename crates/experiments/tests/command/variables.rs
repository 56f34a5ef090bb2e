//! Variables, expressions, ranges, and the quantities that follow from a model.

use crate::support::{Project, number};

fn spec(graph: &str) -> String {
    format!("replicates = 2\n[graph]\n{graph}\n[[method]]\nname = 'bp'\n")
}

#[track_caller]
fn refuse(graph: &str, words: &[&str]) {
    crate::bad_specs::refuse(&spec(graph), words);
}

/// The second way of writing a graph finds all its jobs done, and gives the same numbers.
#[track_caller]
fn assert_same_jobs(first: &str, second: &str) {
    let project = Project::finished(&spec(first));
    let (lines, rows) = (project.lines(), project.table("runs.csv"));
    project.write("spec.toml", spec(second));
    project.run(&["--no-figures"]);
    assert_eq!(project.lines(), lines, "{second}");
    let again = project.table("runs.csv");
    assert_eq!(again.len(), rows.len());
    for (old, new) in rows.iter().zip(&again) {
        assert!(
            old.iter().all(|(name, cell)| new.get(name).is_none_or(|new| new == cell)),
            "{new:?}"
        );
    }
}

#[test]
fn two_ways_of_writing_one_model_share_their_jobs() {
    let block = "model = 'block'\nnodes = 500\ndegree = 6\nsignal = 0.5\n";
    for (p, sizes) in [("0.3", "[0.3, 0.7]"), ("0.7", "[0.7, 0.3]"), ("'1 - 0.9'", "[0.1, 0.9]")] {
        assert_same_jobs(
            &format!("{block}sizes = {sizes}"),
            &format!("{block}variables = {{ p = {p} }}\nsizes = ['p', '1 - p']"),
        );
    }
    let ratio = "nodes = 400\ndegree = 4\nratio = 0.2\nalpha = 0.3\nmissing = 0.1";
    assert_same_jobs(
        ratio,
        "nodes = '20^2'\nc_in = 'a'\nc_out = 'c_in / 5'\nalpha = '3 * missing'\nmissing = '40 / nodes'\nvariables = { a = '20 / 3' }",
    );
    assert_same_jobs(
        "nodes = 400\ndegree = 3\nsignal = -0.7",
        "nodes = 400\ndegree = 3\nsnr = -1.47",
    );
}

#[test]
fn a_threshold_lies_along_an_entry_of_the_matrix() {
    let project = Project::new(
        "refine = 1
        [graph]
        model = 'block'
        variables = { a = { from = 6, to = 10, step = 0.5 } }
        sizes = [0.5, 0.5]
        matrix = [['a', 2], [2, 'a']]
        [[method]]
        name = 'cavity'
        population = 3000",
    );
    assert!(project.run(&[]).contains("1 of 1 measured thresholds agree"));
    let [row] = &project.table("thresholds.csv")[..] else { panic!() };
    // (a − 2)² = 2 (a + 2)
    assert_eq!([&row["axis"], &row["theory"], &row["a"], &row["matrix"]], ["a", "6", "", ""]);
    assert!(project.column("summary.csv", "matrix").contains(&"[[6.25, 2], [2, 6.25]]".into()));
    assert!(project.files_in("results/spec/figures").contains(&"overlap-a.svg".into()));
}

#[test]
fn set_changes_a_variable() {
    let project =
        Project::new(spec("variables = { e = 0.1 }\nnodes = 200\ndegree = 4\nratio = '2 * e'"));
    let run =
        |flags: &[&str]| project.run(&[&["--no-figures", "--out", "results/spec"], flags].concat());
    run(&["--set", "graph.e=[0.15, 0.2]"]);
    assert_eq!(project.column("summary.csv", "ratio"), ["0.3", "0.4"]);
    run(&["--set", "graph.variables.e=0.3", "--set", "graph.degree=10*e"]);
    assert_eq!(
        [project.column("summary.csv", "e"), project.column("summary.csv", "degree")],
        [["0.3"], ["3"]]
    );
}

#[test]
fn faults_name_the_line_and_the_point() {
    let with = |rest: &str| format!("nodes = 200\ndegree = 4\n{rest}");
    refuse(
        &with("ratio = 'eps'\nvariables = { epsi = 0.1 }"),
        &["line 5", "`eps` is unknown", "`epsi`"],
    );
    refuse(
        &with("ratio = 'a'\nvariables = { a = 'b', b = 'ratio' }"),
        &["cycle", "a → b → ratio → a"],
    );
    refuse(&with("ratio = 'ratio'"), &["line 5", "cycle"]);
    refuse(
        &with("ratio = '1 - a'\nvariables = { a = [0.5, 2] }"),
        &["line 5", "with a = 2", "`ratio` is -1"],
    );
    refuse(
        &with("ratio = '1 / a'\nvariables = { a = [0, 2] }"),
        &["line 5", "with a = 0", "no finite value"],
    );
    refuse(&with("signal = 'a'\nvariables = { a = [0.5, 2] }"), &["line 5", "a = 2", "negative"]);
    refuse(&with("ratio = '2 a'"), &["line 5", "+ - * / ^"]);
    refuse(&with("ratio = 0.1\ngroups = 'nodes / 80'"), &["line 6", "with nodes = 200", "whole"]);
    refuse(&with("ratio = 0.1\nvariables = { a = [1, 2] }"), &["line 6", "no key depends on it"]);
    refuse(&with("ratio = { from = 0, to = 'degree', step = 1 }"), &["line 5", "Sweep a variable"]);
    refuse(&with("snr = 5"), &["line 5", "`snr`", "negative"]);
    refuse("nodes = 200\ndegree = 0\nsnr = 1", &["line 5", "`snr`"]);
    for name in ["signal", "overlap", "overlap_mean", "log", "label", "'2x'", "'a b'"] {
        refuse(
            &with(&format!("ratio = 0.1\nvariables = {{ {name} = 1 }}")),
            &["line 6", "cannot be called"],
        );
    }
    let theory =
        spec("nodes = 200\ndegree = 'log(nodes)'\nratio = 0.1").replace("'bp'", "'cavity'");
    Project::new(theory).fail(&["spec.toml"], 2, &["n = ∞", "`degree` depends on `nodes`"]);
}

#[test]
fn ranges_by_points() {
    let project = Project::finished(&spec(
        "nodes = { from = 100, to = 1000, points = 3, scale = 'log' }\ndegree = 4\nsignal = { from = -0.3, to = 0.6, points = 4 }",
    ));
    assert_eq!(project.column("summary.csv", "signal")[..4], ["-0.3", "0", "0.3", "0.6"]);
    let mut nodes = project.column("summary.csv", "nodes");
    nodes.dedup();
    assert_eq!(nodes, ["100", "316", "1000"]);

    let with = |range: &str| format!("nodes = 200\ndegree = 4\nratio = {{ {range} }}");
    refuse(&with("from = 0, to = 1, points = 3, scale = 'log'"), &["line 5", "cannot reach 0"]);
    refuse(&with("from = 0.1, to = 1, step = 0.1, scale = 'log'"), &["line 5", "Give `points`"]);
    refuse(&with("from = 0, to = 1, step = 0.1, points = 3"), &["line 5", "Give one"]);
    refuse(&with("from = 0, to = 1, points = 1"), &["line 5", "`points`"]);
}

#[test]
fn a_figure_may_use_a_quantity_that_the_spec_does_not_give() {
    let graph = "nodes = 300\ndegree = [4, 16]\nsignal = [0.125, 0.25, 0.5, 0.75]";
    let project = Project::new(
        spec(graph) + "[[figure]]\nx = 'snr'\n[[figure]]\nx = 'c_out'\nwhere = { degree = 4 }",
    );
    project.run(&[]);
    let svg = project.result("figures/overlap-snr.svg");
    // One line for each degree, and one threshold for both.
    assert!(svg.contains("signal-to-noise ratio") && svg.contains("predicted threshold"));
    assert!(svg.contains("16") && !svg.contains("0.125"));

    let spec = blockphase::Spec::load(project.path("spec.toml")).unwrap();
    let sweep = blockphase::Sweep::new(&spec, project.path("results/spec"));
    let results = sweep.results(None).unwrap();
    let value = |name: &str| results.rows()[7].value(name).unwrap().number().unwrap();
    assert_eq!(["snr", "difference", "c_in", "c_out"].map(value), [9.0, 24.0, 28.0, 4.0]);
    assert!((value("ratio") - 1.0 / 7.0).abs() < 1e-11);
    assert_eq!(number(&project.table("summary.csv")[7], "signal"), 0.75);

    let plane = "[[figure]]\nx = 'degree'\ncolor = 'overlap'\ny = ";
    project.write("spec.toml", self::spec(graph) + plane + "'ratio'");
    project.run(&[]);
    project.write("spec.toml", self::spec(graph) + plane + "'snr'");
    project.fail(&["spec.toml"], 2, &["`snr` form no grid"]);
}

#[test]
fn a_list_of_expressions_may_be_an_axis_or_be_chosen_from() {
    let graph = "nodes = 400\ndegree = [3, 'log(nodes)', 'sqrt(nodes)']\nsnr = [1.5, 2]";
    let figures =
        "[[figure]]\nx = 'degree'\n[[figure]]\nx = 'snr'\nwhere = { degree = 'log(nodes)' }";
    let project = Project::new(spec(graph) + figures);
    project.run(&[]);
    // The axis reaches √400, and the heading gives log 400.
    assert!(project.result("figures/overlap-degree.svg").contains(">20<"));
    assert!(project.result("figures/overlap-snr.svg").contains("5.991"));

    project.write("spec.toml", spec(graph) + "[[figure]]\nx = 'ratio'\ncollapse = true");
    project.fail(&["spec.toml"], 2, &["collapse", "`ratio` is not swept"]);
}
