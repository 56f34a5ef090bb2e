//! A bad spec exits with 2 before any work, and names the line, the key and a remedy.

use crate::support::{Project, SMALL};

#[track_caller]
pub fn refuse(spec: &str, words: &[&str]) {
    let project = Project::new(spec);
    project.fail(&["spec.toml"], 2, words);
    assert_eq!(project.files_in(""), ["spec.toml"]);
}

#[track_caller]
fn refuse_edit(old: &str, new: &str, words: &[&str]) {
    assert!(SMALL.contains(old));
    refuse(&SMALL.replace(old, new), words);
}

#[test]
fn unknown_keys_and_names() {
    refuse_edit("degree", "degre", &["line 4", "`degre`", "Did you mean `degree`?"]);
    refuse_edit("'bp'", "'non_backtracking'", &["line 7", "Did you mean `non-backtracking`?"]);
    refuse_edit("'bp'", "'adjacency'\ndamping = 0.1", &["line 8", "`damping`", "max_products"]);
    refuse_edit("'bp'", "'bp'\nstart = 'truth'", &["line 8", "`start`", "random, planted"]);
    refuse_edit("'bp'", "'bp'\nseed = 2", &["line 8", "`seed`", "top of the file"]);
    refuse_edit("'bp'", "'bp'\ngraphs = ['big']", &["line 8", "big", "`name`"]);
    refuse_edit("nodes", "model = 'colouring'\nnodes", &["line 3", "Did you mean `coloring`?"]);
}

#[test]
fn values_out_of_range() {
    refuse_edit("0.1,", "-0.1,", &["line 5", "`ratio` is -0.1", "at least 0"]);
    refuse_edit("0.1,", "nan,", &["line 5", "`ratio`", "finite"]);
    refuse_edit("0.1,", "inf,", &["line 5", "`ratio`", "coloring"]);
    refuse_edit("500", "500\nalpha = 1.5", &["line 4", "`alpha`", "from 0 to 1"]);
    refuse_edit("500", "500.5", &["line 3", "`nodes`", "whole"]);
    refuse_edit("500", "'5,000'", &["line 3", "`nodes`", "text"]);
    refuse_edit("500", "[]", &["line 3", "`nodes`", "empty"]);
    refuse_edit("500", "500\ngroups = 129", &["line 4", "`groups`", "to 128"]);
    refuse_edit("= 3", "= 0", &["line 1", "`replicates`"]);
    refuse_edit("'bp'", "'bp'\ndamping = 1", &["line 8", "`damping`"]);
}

#[test]
fn impossible_graphs() {
    refuse_edit("degree = 4", "degree = 400", &["line 4", "`degree`", "above 1", "more `nodes`"]);
    refuse_edit("500", "50\ngroups = 60", &["line 3", "`nodes`", "`groups`", "empty"]);
    refuse_edit(
        "ratio = [0.1, 0.5]",
        "difference = [1, 9]",
        &["line 5", "`difference`", "negative", "Keep"],
    );
    refuse_edit("degree = 4", "degree = 1e308", &["line", "degree"]);

    let block = |keys: &str| {
        format!("[graph]\nmodel = 'block'\nnodes = 100\n{keys}\n[[method]]\nname = 'bp'")
    };
    refuse(
        &block("sizes = [30, 70]\nmatrix = [[5, 1], [1, 5]]"),
        &["line 4", "`sizes`", "add up to 1"],
    );
    refuse(
        &block("sizes = [0.3, 0.7]\nmatrix = [[5, 1], [2, 5]]"),
        &["line 5", "`matrix`", "symmetric"],
    );
    refuse(&block("sizes = [0.3, 0.7]\nmatrix = [[5, 1], [1]]"), &["line 5", "`matrix`", "2 rows"]);
    refuse(
        &block("sizes = [0.3, 0.7]\nmatrix = [[500, 1], [1, 5]]"),
        &["line 5", "`matrix`", "above 1"],
    );
    refuse(
        &block("sizes = [0.3, 0.7]\ndegree = 3\nsignal = -0.9"),
        &["line 6", "`signal`", "smallest"],
    );
}

#[test]
fn missing_and_clashing_keys() {
    refuse("", &["no [[graph]]"]);
    refuse_edit("[[method]]\nname = 'bp'", "", &["no [[method]]"]);
    refuse_edit("nodes = 500\n", "", &["line 2", "`nodes` is missing"]);
    refuse_edit("degree = 4\n", "", &["line 2", "`degree` is missing", "`c_in` with `c_out`"]);
    refuse_edit(
        "degree = 4",
        "degree = 4\ndifference = 1",
        &["line 5", "`difference` does not fit"],
    );
    refuse_edit("degree = 4", "degree = 4\nsizes = [0.5, 0.5]", &["line 5", "model = \"block\""]);
    refuse_edit("degree = 4", "degree = 4\nDegree = 5", &["line 5", "twice"]);
    refuse_edit("'bp'", "'bp'\n[[method]]\nname = 'bp'", &["line 8", "`label`"]);
    refuse_edit(
        "[graph]",
        "[[graph]]\nnodes = 9\nc_in = 1\nc_out = 1\n[[graph]]",
        &["line 2", "`name`"],
    );
}

#[test]
fn bad_ranges_and_syntax() {
    refuse_edit(
        "[0.1, 0.5]",
        "{ from = 0, to = 1, step = 0 }",
        &["line 5", "`ratio`", "step of 0"],
    );
    refuse_edit("[0.1, 0.5]", "{ from = 0, to = 1 }", &["line 5", "no `step`"]);
    refuse_edit("[0.1, 0.5]", "{ from = 0, to = 1, by = 1 }", &["line 5", "`by`"]);
    refuse_edit("[0.1, 0.5]", "0,1", &["line 5", "ratio = 0,1"]);
    refuse_edit("= 4", "=\u{a0}4", &["line 4", "U+00A0"]);
    refuse_edit("'bp'", "bp", &["line 7", "name = bp", "quoted"]);
}

#[test]
fn sweeps_that_are_too_large() {
    refuse_edit(
        "[0.1, 0.5]",
        "{ from = 0, to = 1, step = 1e-12 }",
        &["line 5", "`ratio`", "larger step"],
    );
    let square = "{ from = 0, to = 1, step = 1e-4 }\nalpha = { from = 0, to = 1, step = 1e-3 }";
    refuse_edit("[0.1, 0.5]", square, &["line 5", "`ratio`", "fewer"]);
    refuse_edit("500", "1e12", &["line 3", "`nodes`"]);
    refuse_edit("500\ndegree = 4", "1e9\ndegree = 40", &["line 3", "`nodes`", "arcs"]);
    refuse_edit("500\ndegree = 4", "1e9\ndegree = 3.9\ngroups = 128", &["line 3", "`nodes`", "GB"]);
}

#[test]
fn bad_rules_for_replicates() {
    refuse_edit("= 3", "= { overlap_sem = 0.01 }", &["line 1", "`replicates`", "cap"]);
    refuse_edit("= 3", "= { overlap_sem = 0, max = 9 }", &["line 1", "`overlap_sem`"]);
    refuse_edit("= 3", "= { overlap_sem = 0.1, max = 9, min = 10 }", &["line 1", "`min`"]);
    refuse_edit("= 3", "= { overlap_sem = 0.1, max = 1e7 }", &["jobs", "fewer `replicates`"]);
}

#[test]
fn bad_figures() {
    let figure = |keys: &str, words: &[&str]| {
        refuse(&format!("{}[[figure]]\n{keys}", SMALL.replace("500", "[300, 500]")), words)
    };
    figure("y = 'overlap'", &["line 8", "`x` is missing"]);
    figure("x = 'ration'", &["line 9", "Did you mean `ratio`?"]);
    figure("x = 'ratio'\ny = 'overlp'", &["line 10", "Did you mean `overlap`?"]);
    figure("x = 'ratio'\nwhere = { nodes = 400 }", &["line 10", "nodes = 400"]);
    figure("x = 'ratio'\nseries = 'method'", &["line 8", "`nodes`", "`panels`"]);
    figure("x = 'ratio'\nx_range = [1, 0]", &["line 10", "`x_range`"]);
    figure("x = 'ratio'\ny_scale = 'log'\ny_range = [0, 1]", &["line 11", "above 0"]);
    figure("x = 'ratio'\ncolor_scale = 'log'", &["line 10", "heat map"]);
    figure("x = 'ratio'\nname = '../up'", &["line 10", "file name"]);
    figure("x = 'ratio'\npanels = 'nodes'\nwidth = 30", &["line 8", "too small"]);
    figure("x = 'ratio'\n[[figure]]\nx = 'ratio'", &["line 10", "`name`"]);
}

#[test]
fn bad_command_lines() {
    let project = Project::new(SMALL);
    project.write("bad.toml", b"title = '\xe9'");
    project.fail(&["absent.toml"], 2, &["absent.toml"]);
    project.fail(&["spec.toml", "bad.toml"], 2, &["bad.toml", "UTF-8"]);
    project.fail(&["spec.toml", "--threads", "0"], 2, &["--threads"]);
    project.fail(&["spec.toml", "--set", "graph.nodes=-1"], 2, &["--set graph.nodes=-1", "whole"]);
    project.fail(&["spec.toml", "--set", "graph.nodes"], 2, &["KEY=VALUE"]);
    project.fail(&["spec.toml", "--set", "graph.big.nodes=9"], 2, &["no graph is called \"big\""]);
    project.fail(&["spec.toml", "--set", "method.pb.damping=0"], 2, &["LABEL", "bp"]);
    project.fail(&["spec.toml", "--shard", "3/3"], 2, &["from 0 to N − 1"]);
    project.fail(&["spec.toml", "--max-time", "90"], 2, &["--max-time", "unit"]);
    project.fail(&["plot", "spec.toml"], 2, &["no job of this spec"]);
    project.fail(&["merge", "spec.toml", "nowhere"], 2, &["nowhere", "no journal"]);
    project.fail(&["submit", "spec.toml", "--", "--array=0-9"], 2, &["--shards"]);
    assert!(!project.path("results").exists());
    project.fail(&["spec.toml", "--out", "bad.toml/below"], 1, &["cannot write", "bad.toml/below"]);
}

#[test]
fn options_that_do_not_fit_their_graphs() {
    let option = |keys: &str, words: &[&str]| refuse(&format!("{SMALL}{keys}"), words);
    option("trace = 'yes'", &["line 8", "`trace`", "true or false"]);
    option("start = 'planted'\nstart_overlap = 0.2", &["line 9", "`start_overlap`", "only one"]);
    option("assumed_c_in = 5", &["line 8", "`assumed_c_in`", "Add `assumed_c_out`"]);
    option("assumed_difference = 50", &["line 8", "`assumed_difference`", "negative"]);
    option("assumed_sizes = [0.2, 0.3, 0.5]\nassumed_signal = 0.5", &["line 9", "2 groups"]);
    option("[[figure]]\ntable = 'trace'\nx = 'sweep'", &["line 9", "trace = true"]);
    option("[[figure]]\nx = 'ratio'\ny = 'cut'", &["line 8", "no points"]);
    option("[[figure]]\nx = 'ratio'\ny = 'stability'", &["line 8", "no points"]);
    option("[[figure]]\nx = 'ratio'\ncollapse = true", &["line 8", "`nodes`"]);
    let large = SMALL.replace("500", "50_000").replace("'bp'", "'adjacency'\nspectrum = true");
    refuse(&large, &["line 8", "`spectrum`", "outliers = true"]);
    for (nodes, degree) in [(501, 3.0), (500, 2.5), (4, 4.0)] {
        let graph = format!("[graph]\nmodel = 'regular'\nnodes = {nodes}\ndegree = {degree}");
        refuse(&format!("{graph}\n[[method]]\nname = 'bp'"), &["line 4", "`degree`", "even"]);
    }
}

#[test]
fn every_shipped_spec_is_sound() {
    let specs = crate::support::shipped_specs();
    assert!(specs.len() > 10);
    for text in specs {
        let Some((_, rest)) = text.split_once("\"data/") else {
            Project::new(text).succeed(&["status", "spec.toml"]);
            continue;
        };
        let network = rest.split('/').next().unwrap();
        let fetch = format!("python3 scripts/fetch_data.py {network}");
        Project::new(&text).fail(&["plan", "spec.toml"], 2, &[&fetch]);
    }
}
