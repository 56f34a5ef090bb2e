//! Sweeps over files, directed and heavy-tailed graphs, learned parameters and temperatures.

use crate::support::{Project, number};

const FILE: &str = "replicates = 2
[graph]
model = 'file'
path = 'edges.txt'
truth = 'labels.csv'
[[method]]
name = 'bp'
learn = true
partitions = true
[[method]]
name = 'modularity-bp'
hierarchy = true
[[method]]
name = 'bethe-hessian'
tuned = true
";

fn with_network(spec: &str, seed: &str) -> Project {
    let project = Project::new(spec);
    generate(&project, seed);
    project
}

fn generate(project: &Project, seed: &str) {
    project.succeed(&[
        "generate", "--out", ".", "--nodes", "300", "--groups", "3", "--degree", "12", "--ratio",
        "0.1", "--seed", seed,
    ]);
}

#[test]
fn a_file_is_swept_drawn_and_named_by_its_contents() {
    let project = with_network(FILE, "1");
    project.run(&[]);
    for row in project.table("summary.csv") {
        assert!(
            row["nodes"] == "300" && row["groups"] == "3" && number(&row, "overlap_mean") > 0.95
        );
        assert!(!row["granted"].contains("parameters"));
    }
    let ranks = project.column("tables/partitions.csv", "rank");
    assert_eq!(ranks.iter().filter(|rank| *rank == "1").count(), 600);
    for name in ["network", "blocks", "hierarchy"] {
        assert!(project.path(&format!("results/spec/figures/{name}.png")).exists());
    }

    std::fs::copy(project.path("edges.txt"), project.path("copy")).unwrap();
    project.run(&["--no-figures", "--out", "results/spec", "--set", "graph.path=copy"]);
    assert_eq!(project.lines(), 6);
    generate(&project, "2");
    project.run(&["--no-figures"]);
    assert_eq!(project.lines(), 12);
}

#[test]
fn only_labelled_nodes_are_scored_or_revealed() {
    let project = with_network(&FILE.replace("labels.csv'", "some.csv'\nalpha = 0.5"), "1");
    let labels = std::fs::read_to_string(project.path("labels.csv")).unwrap();
    project.write("some.csv", Vec::from_iter(labels.lines().take(60)).join("\n"));
    project.run(&["--no-figures"]);
    assert!(project.table("runs.csv").iter().all(|row| number(row, "accuracy") > 0.9));

    project.write("spec.toml", FILE.replace("truth = 'labels.csv'", "groups = 3"));
    project.run(&[]);
    assert!(project.column("runs.csv", "overlap").iter().all(String::is_empty));
}

#[test]
fn what_cannot_run_is_refused() {
    let planted = "[graph]\nnodes = 100\ndegree = 4\nratio = 0.1\n";
    let cases = [
        (
            FILE.replace("edges.txt", "data/karate/karate.gml"),
            "python3 scripts/fetch_data.py karate",
        ),
        (FILE.replace("learn = true", ""), "learn = true"),
        (FILE.replace("name = 'bp'\nlearn = true\npartitions = true", "name = 'mcmc'"), "mcmc"),
        (FILE.replace("truth = 'labels.csv'", "alpha = 0.1"), "`truth`"),
        (FILE.replace("truth", "nodes = 5\ntruth"), "`nodes`"),
        (FILE.replace("learn = true", "learn = true\nstart = 'planted'"), "`start`"),
        (format!("{planted}tail = 2\n[[method]]\nname = 'bp'"), "`tail`"),
        (format!("{planted}directed = true\n[[method]]\nname = 'mcmc'"), "mcmc"),
        (format!("{planted}[[method]]\nname = 'bp'\noptima = true"), "learn = true"),
        (
            format!("{planted}[[method]]\nname = 'bp'\n[[figure]]\npicture = 'network'"),
            "partitions = true",
        ),
    ];
    let project = with_network("", "1");
    for (spec, word) in cases {
        project.write("spec.toml", spec);
        project.fail(&["spec.toml"], 2, &[word]);
    }
}

#[test]
fn directed_and_heavy_tailed_graphs_are_solved_with_given_or_learned_parameters() {
    let project = Project::finished(
        "replicates = 2
        [[graph]]
        name = 'flow'
        model = 'block'
        nodes = 2000
        sizes = [0.5, 0.5]
        matrix = [[3, 5.5], [0.5, 3]]
        directed = true
        [[graph]]
        name = 'tail'
        nodes = 2000
        degree = 8
        ratio = 0.3
        tail = 2.5
        [[method]]
        name = 'bp'
        [[method]]
        name = 'bp'
        learn = true",
    );
    for pair in project.table("summary.csv").chunks(2) {
        let [given, learned] = [0, 1].map(|k| number(&pair[k], "overlap_mean"));
        assert!(given > 0.6 && (given - learned).abs() < 0.03, "{given} and {learned}");
    }

    let project = Project::new("");
    project.succeed(&[
        "generate",
        "--out",
        ".",
        "--nodes",
        "600",
        "--degree",
        "5",
        "--ratio",
        "0.1",
        "--directed",
    ]);
    project.detect("graph.graphml", &["--directed", "--truth", "group"]);
    let (fit, arcs) = (project.fit(), std::fs::read_to_string(project.path("edges.txt")).unwrap());
    assert!(fit["arcs"] == arcs.lines().count() && fit["overlap"].as_f64() > Some(0.9));
}

#[test]
fn the_phases_of_modularity_begin_where_theory_has_them() {
    let project = Project::finished(
        "replicates = 3
        [graph]
        nodes = 3000
        degree = 6
        ratio = [0.15, 1]
        [[method]]
        name = 'modularity-bp'
        max_sweeps = 300
        beta = { from = 0.3, to = 1.2, step = 0.05 }",
    );
    let rows = project.table("thresholds.csv");
    let found = Vec::from_iter(rows.iter().filter(|row| row["status"] == "found"));
    assert_eq!(
        Vec::from_iter(found.iter().map(|row| [&row["ratio"], &row["kind"]])),
        [["0.15", "retrieval"], ["1", "spin-glass"]]
    );
    for row in found {
        assert!((number(row, "measured") / number(row, "theory") - 1.0).abs() < 0.12, "{row:?}");
    }
}
