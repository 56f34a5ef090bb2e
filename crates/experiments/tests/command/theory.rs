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
    assert_eq!((theory.len(), simulated.len(), project.lines()), (2, 4, 2 * 4 + 2 + 4 * 3));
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
    assert_eq!(project.lines(), 22 + 2 * 3);
}

#[test]
fn two_points_give_three_transitions_three_phases_and_the_whole_branch() {
    let project = Project::new(format!(
        "[graph]\nmodel = 'coloring'\ngroups = 5\ndegree = [12, 18]\n{CAVITY}"
    ));
    project.run(&[]);
    let rows = project.table("thresholds.csv");
    for (kind, truth) in [("spinodal", 12.837), ("condensation", 13.23), ("detectability", 16.0)] {
        let [row] = of_kind(&rows, kind)[..] else { panic!("not one {kind}") };
        let error = number(row, "error");
        assert!((number(row, "measured") - truth).abs() < 3.0 * error && error < 0.03, "{row:?}");
    }
    let figure = project.result("figures/overlap-degree.svg");
    for name in ["easy", "hard", "impossible", "metastable", "unstable"] {
        assert!(figure.contains(&format!(">{name}<")), "{name}");
    }
    let branch = project.table("tables/branch.csv");
    let at_14 = branch.iter().filter(|row| (number(row, "degree") - 14.0).abs() < 0.08);
    let mut kinds = Vec::from_iter(at_14.map(|row| [row["stable"].as_str(), &row["stability"]]));
    kinds.dedup();
    assert_eq!(kinds, [["true", "metastable"], ["false", "unstable"], ["true", "stable"]]);
}

#[test]
fn revealed_labels_jump_in_colouring_and_not_with_two_groups() {
    let along_alpha = |graph: &str| {
        let project = Project::new(format!("[graph]\n{graph}\nalpha = [0.01, 0.07]\n{CAVITY}"));
        project.run(&[]);
        (project.table("thresholds.csv"), project.result("figures/overlap-alpha.svg"))
    };
    let (rows, figure) = along_alpha("model = 'coloring'\ngroups = 5\ndegree = 13");
    let [row] = of_kind(&rows, "jump")[..] else { panic!("not one") };
    assert_eq!([&row["axis"], &row["status"]], ["alpha", "found"]);
    assert!((number(row, "measured") - 0.026).abs() < 0.002 && figure.contains(">hybrid-hard<"));
    let (rows, figure) = along_alpha("degree = 3\nratio = 0.27");
    assert!(rows[0]["status"] == "not-bracketed" && !figure.contains("hard<"));
}

#[test]
fn infinite_degree_has_a_critical_point_and_no_graphs() {
    let project = Project::new(
        "[graph]\ngroups = 10\ndegree = inf\nsnr = [0.6, 0.7, 0.8, 0.9, 1.1]\nalpha = [0, 0.01, 0.03]\n\
         [[method]]\nname = 'cavity'\n[[figure]]\nx = 'snr'\ny = 'alpha'\ncolor = 'phase'",
    );
    project.run(&[]);
    let rows = project.table("thresholds.csv");
    let [alpha, snr] = of_kind(&rows, "critical-point")[..] else { panic!("not one") };
    assert!(
        (number(alpha, "measured") - 0.0168).abs() < 1e-4
            && (number(snr, "measured") - 0.735).abs() < 1e-3
    );
    assert_eq!([&alpha["degree"], &project.table("summary.csv")[0]["replicates"]], ["inf", "1"]);
    let figure = project.result("figures/phase-snr-alpha.svg");
    assert!(
        [">hybrid-hard<", ">spinodal<", ">condensation<", ">jump<"]
            .iter()
            .all(|name| figure.contains(name))
    );

    let mixed = "[graph]\nnodes = 500\ndegree = [8, inf]\nsnr = 2\n[[method]]\nname = 'bp'\n";
    assert_eq!(
        Project::finished(&format!("{mixed}{CAVITY}")).column("summary.csv", "degree"),
        ["8", "8", "inf"]
    );
    Project::new(mixed).fail(&["spec.toml"], 2, &["inf", "cavity"]);
    Project::new(format!("{mixed}{CAVITY}").replace("snr = 2", "ratio = 0.1")).fail(
        &["spec.toml"],
        2,
        &["`snr`"],
    );
}

#[test]
fn a_precision_adds_replicates_to_those_in_the_journal() {
    let spec = "[graph]\ndegree = 3\nratio = [0.1, 0.5]\n[[method]]\nname = 'cavity'\npopulation = 5000\nreplicates = 1\n";
    let project = Project::finished(spec);
    let error = || number(&project.table("thresholds.csv")[0], "error");
    let (before, lines) = (error(), project.lines());
    project.write("spec.toml", format!("{spec}precision = {}", 0.6 * before));
    project.run(&["--no-figures"]);
    assert!(error() <= 0.6 * before && (lines + 1..lines + 8).contains(&project.lines()));
    project.write("spec.toml", format!("{spec}precision = 1e-6"));
    assert!(project.run(&["--no-figures"]).contains("larger `population`"));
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
fn only_theory_names_a_phase() {
    let figure = |groups: u32| {
        let project = Project::new(format!(
            "replicates = 2\n[graph]\nnodes = 2000\ngroups = {groups}\ndegree = 6\nratio = [0.05, 0.2, 0.6, 0.8]\n\
             [[method]]\nname = 'bp'\nmax_sweeps = 50"
        ));
        project.run(&[]);
        project.result("figures/overlap-ratio.svg")
    };
    let [proved, unknown] = [2, 3].map(figure);
    assert!(proved.contains(">impossible<") && proved.contains(">easy<"));
    assert!(!unknown.contains(">impossible<") && !unknown.contains(">easy<"));
}

#[test]
fn shards_agree_on_the_branches_of_a_plane() {
    let spec = "[graph]\nmodel = 'block'\nvariables = { p = [0.05, 0.15, 0.4] }\nsizes = ['p', '1 - p']\n\
                degree = inf\nsnr = [0.5, 1.2]\n[[method]]\nname = 'cavity'";
    let (whole, sharded) = (Project::finished(spec), Project::new(spec));
    for shard in ["0/3", "1/3", "2/3"] {
        sharded.run(&["--shard", shard]);
    }
    assert!(whole.lines() > 3 * 3 && sharded.lines() == whole.lines());
    sharded.run(&["--no-figures"]);
    assert_eq!(sharded.result("tables/branch.csv"), whole.result("tables/branch.csv"));
    assert_eq!(of_kind(&whole.table("thresholds.csv"), "tricritical-point").len(), 2);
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

#[test]
fn no_phase_is_named_behind_a_method_that_reads_text() {
    let project = Project::new(
        "replicates = 1\n[graph]\nnodes = 200\ndegree = 4\nratio = [0.1, 0.8]\nwords = 10\ntopicality = 0.8\n\
         [[method]]\nname = 'text-link-em'\nstarts = 1\nmax_sweeps = 5",
    );
    project.run(&[]);
    assert!(!project.result("figures/overlap-ratio.svg").contains(">impossible<"));
}
