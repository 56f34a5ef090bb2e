//! Times, signs, missing links, questions and text, in sweeps and in `detect`.

use crate::support::{Project, Row, number};

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

fn generated(flags: &str) -> Project {
    let project = Project::new("");
    project.succeed(&words(&format!("generate --out . {flags}")));
    project
}

/// Each pair among these people, followed by the `rest` of its row.
fn clique(people: &str, rest: &str) -> String {
    let pairs = people.chars().flat_map(|i| people.chars().map(move |j| (i, j)));
    pairs.filter(|(i, j)| i < j).map(|(i, j)| format!("{i},{j}{rest}\n")).collect()
}

fn with_file(contents: String) -> Project {
    let project = Project::new("");
    project.write("net", contents);
    project
}

#[test]
fn a_dynamic_sweep_is_scored_both_ways_and_drawn() {
    let project = Project::new(
        "replicates = 2
        [graph]
        model = 'dynamic'
        nodes = 1500
        degree = 3
        snapshots = 10
        persistence = 0.7
        ratio = [0.25, 0.8]
        [[method]]
        name = 'bp'
        partitions = true
        [[method]]
        name = 'non-backtracking'
        [[figure]]
        picture = 'timeline'
        where = { ratio = 0.25 }
        [[figure]]
        x = 'seconds'
        y = 'overlap_per_snapshot'
        panels = 'ratio'",
    );
    project.run(&[]);
    let rows = project.table("summary.csv");
    let [bp, spectral, nothing] = [0, 1, 2].map(|k| number(&rows[k], "overlap_per_snapshot_mean"));
    assert!((bp - 0.756).abs() < 0.04 && spectral > 0.6 && nothing < 0.05, "{rows:?}");
    assert_eq!(rows[1]["granted"], "groups+parameters");
    // The ratio is 0.4746 on an infinite graph, and λ is smaller by √(1 − c/n) on these.
    let signal = (1.0 - 0.4746) / (1.0 + 0.4746) * f64::sqrt(1.0 - 3.0 / 1500.0);
    let theory = number(&project.table("thresholds.csv")[0], "theory");
    assert!((theory - (1.0 - signal) / (1.0 + signal)).abs() < 1e-4);
    assert!(project.result("figures/timeline.svg").contains("snapshot"));
    assert!(project.result("figures/overlap_per_snapshot-seconds.svg").contains("seconds"));
}

#[test]
fn keys_and_methods_that_do_not_fit_are_refused_with_a_remedy() {
    for (graph, method, expected) in [
        (
            "sign_noise = 0.1\nmissing = 0.1",
            "name = 'bp'",
            "`sign_noise` cannot be used with `missing`",
        ),
        ("sign_noise = 0.1", "name = 'mcmc'", "no `tail`, signs or weights"),
        ("sign_noise = 0.1", "name = 'bp'\nbeta = 2", "`beta`"),
        ("words = 10", "name = 'bp'", "`words` needs `topicality`"),
        ("snapshots = 3", "name = 'bp'", "belongs to model = \"dynamic\""),
        ("missing = 1.5", "name = 'bp'", "`missing`"),
        ("", "name = 'text-link-em'", "needs documents"),
        ("", "name = 'degree-product'", "needs links to rate"),
        ("", "name = 'active'\nquestions = 100", "Ask about fewer"),
        (
            "model = 'dynamic'\nsnapshots = 3\npersistence = 0.5",
            "name = 'svi'",
            "is for static graphs",
        ),
    ] {
        let spec =
            format!("[graph]\nnodes = 100\ndegree = 3\nratio = 0.1\n{graph}\n[[method]]\n{method}");
        Project::new(spec).fail(&["spec.toml"], 2, &[expected]);
    }
}

#[test]
fn directions_combine_with_signs_and_time_in_sweeps_and_in_detect() {
    let keys = "model = 'dynamic'\nnodes = 500\ndegree = 3\nratio = 0.6\nsnapshots = 4\npersistence = 0.8\nsign_noise = 0.15";
    let methods = "[[method]]\nname = 'bp'\n[[method]]\nname = 'bp'\nlearn = true\n[[method]]\nname = 'non-backtracking'";
    let drawn =
        Project::finished(&format!("replicates = 1\n[graph]\n{keys}\ndirected = true\n{methods}"));
    let overlaps =
        Vec::from_iter(drawn.table("summary.csv").iter().map(|row| number(row, "overlap_mean")));
    assert!(
        overlaps[0] > 0.85 && (overlaps[0] - overlaps[1]).abs() < 0.02 && overlaps[2] > 0.7,
        "{overlaps:?}"
    );

    // The same graph, written to a file and read back, gives what learning found on it.
    let flags = keys.replace('\'', "").replace(" = ", " ").replace('\n', " --");
    let project = generated(&format!("--directed --{flags}"));
    let arcs = project.read("edges.txt").lines().count() - 1;
    let said = project.detect("edges.txt", &words("--directed --signed --window 1 --groups 2"));
    assert!(said.contains(&format!("with {arcs} arcs in all")), "{said}");
    let fit = project.fit();
    let learned = |pointer: &str| fit["parameters"].pointer(pointer).unwrap().as_f64().unwrap();
    assert!(fit["significant"] == true && fit["directed"] == true);
    assert!(
        (learned("/persistence") - 0.8).abs() < 0.05
            && (learned("/mark_laws/1/0/1") - 0.15).abs() < 0.05
    );
    project.fail(&words("detect edges.txt --signed --links 3"), 2, &["--signed", "--links"]);
    project.fail(
        &words("detect edges.txt --window 1 --method non-backtracking"),
        2,
        &["--window", "bp"],
    );
}

#[test]
fn links_are_predicted_as_well_with_learned_parameters_and_not_by_the_baselines() {
    let project = Project::finished(
        "replicates = 2
        [graph]
        nodes = 3000
        degree = 6
        ratio = 0.1
        missing = 0.1
        false_links = 0.1
        [[method]]
        name = 'bp'
        [[method]]
        name = 'bp'
        learn = true
        [[method]]
        name = 'common-neighbours'
        [[method]]
        name = 'degree-product'",
    );
    for score in ["auc_mean", "auc_false_mean"] {
        let auc = Vec::from_iter(project.table("summary.csv").iter().map(|row| number(row, score)));
        assert!(auc[0] > 0.66 && (auc[0] - auc[1]).abs() < 0.02, "{auc:?}");
        assert!(auc[2..].iter().all(|auc| (auc - 0.5).abs() < 0.05), "{auc:?}");
    }
    assert_eq!(project.table("summary.csv")[2]["overlap_mean"], "");
}

#[test]
fn a_learning_curve_has_each_question_once_and_scores_the_others() {
    let project = Project::new(
        "replicates = 2
        [graph]
        nodes = 60
        degree = 10
        ratio = 0.05
        [[method]]
        name = 'active'
        questions = 6
        step = 2
        curve = true",
    );
    project.run(&[]);
    let curve = project.table("tables/curve.csv");
    let mut asked = Vec::from_iter(curve[1..7].iter().map(|row| &row["node"]));
    asked.sort();
    asked.dedup();
    assert!(curve.len() == 14 && asked.len() == 6 && curve[0]["group"].is_empty());
    assert!(curve[5]["accuracy"].is_empty() && number(&curve[6], "accuracy") > 0.95);
    assert_eq!(project.table("runs.csv")[0]["granted"], "groups+answers");
    assert!(project.result("figures/curve-accuracy-asked.svg").contains("labels asked for"));
}

#[test]
fn a_person_is_followed_from_one_group_to_another() {
    let days = ["2024-03-01", "2024-03-02", "2024-03-03", "2024-03-06", "2024-03-07"];
    let day = |(k, day): (usize, &&str)| {
        let [left, right] = if k < 3 { ["abcdefx", "ghijkl"] } else { ["abcdef", "ghijklx"] };
        clique(left, &format!(",{day} 09:30")) + &clique(right, &format!(",{day} 17:00"))
    };
    let project =
        with_file(format!("from,to,date\n{}", String::from_iter(days.iter().enumerate().map(day))));
    let said = project.succeed(&words("detect net --out results/spec --window 1d --groups 2"));
    assert!(
        said.contains("5 snapshots from 2024-03-01") && said.contains("2 empty windows"),
        "{said}"
    );
    let rows = project.table("snapshots.csv");
    let path = |name: &str| {
        Vec::from_iter(
            rows.iter().filter(|row| row["node"] == name).map(|row| row["group"].as_str()),
        )
    };
    assert_eq!([path("a"), path("x")], [["1"; 5], ["1", "1", "1", "2", "2"]]);
    let x = project.table("nodes.csv").pop().unwrap();
    assert_eq!([&x["group"], &x["p_1"]], ["1", "0.6"]);
    assert!(project.result("figures/timeline.svg").contains("2024-03-0"));

    project.fail(&words("detect net --window 3"), 2, &["give it a unit"]);
    project.fail(&words("detect net --window 1y"), 2, &["one window"]);
    project.fail(&words("detect net --window soon"), 2, &["such as 30m"]);
    project.write("bad", "from,to,date\na,b,2024-03-01\nb,c,yesterday\n");
    project.fail(&words("detect bad --window 1d"), 2, &["line 3", "yesterday"]);
}

#[test]
fn generated_signs_weights_and_times_are_read_back() {
    let common = "--nodes 400 --degree 8 --ratio 1";
    for (model, flag, marks) in
        [("--sign-noise 0.1", "--signed", 2), ("--weight-contrast 0.5", "--weighted", 5)]
    {
        let project = generated(&format!("{common} {model}"));
        for file in ["edges.txt", "graph.graphml"] {
            project.detect(file, &[flag, "--truth", "labels.csv", "--no-hierarchy"]);
            let fit = project.fit();
            assert!(fit["groups"] == 2 && fit["overlap"].as_f64() > Some(0.9), "{fit}");
            assert_eq!(fit["parameters"]["mark_laws"].as_array().unwrap().len(), marks);
        }
    }
    generated(&format!("{common} --sign-noise 0.1")).fail(
        &words("detect edges.txt"),
        2,
        &["line", "--signed"],
    );

    let project = generated(
        "--model dynamic --nodes 400 --degree 8 --ratio 0.1 --snapshots 5 --persistence 0.6",
    );
    project.detect("edges.txt", &["--window", "1"]);
    let fit = project.fit();
    assert!(
        fit["groups"] == 2
            && (fit["parameters"]["persistence"].as_f64().unwrap() - 0.6).abs() < 0.08,
        "{fit}"
    );
}

#[test]
fn a_few_rare_weights_keep_ranks_of_their_own() {
    let weight = |k: i32| if k < 90 { 1 } else { (k - 89) * if k == 99 { -1 } else { 1 } };
    let rows = String::from_iter((0..100).map(|k| format!("n{k},n{},{}\n", k + 1, weight(k))));
    let project = with_file(format!("source,target,weight\n{rows}"));
    project.detect("net", &["--weighted"]);
    assert_eq!(
        project.fit()["marks"],
        serde_json::json!(["-10", "1", "2 to 3", "4 to 5", "6 to 7", "8 to 9"])
    );
}

#[test]
fn rounding_makes_no_rank_and_hides_none() {
    let rows = "a,b,0.1\na,b,0.2\nb,c,0.3\nc,d,100001\nd,e,100002\ne,f,0.1\ne,f,0.2\ne,f,-0.3\n";
    let project = with_file(format!("source,target,weight\n{rows}"));
    project.detect("net", &["--weighted"]);
    assert_eq!(project.fit()["marks"], serde_json::json!(["0", "0.3", "100001", "100002"]));
}

#[test]
fn documents_that_are_all_alike_leave_the_topics_to_the_links() {
    let project = generated("--nodes 300 --degree 8 --ratio 0.05");
    let rows = String::from_iter((0..300).map(|node| format!("{node},spin glass\n")));
    project.write("papers.csv", format!("id,abstract\n{rows}"));
    project.detect("graph.graphml", &words("--text papers.csv --groups 2 --truth labels.csv"));
    assert!(project.fit()["overlap"].as_f64() > Some(0.95));
}

#[test]
fn the_missing_link_the_false_one_and_the_question_are_found() {
    let edges = clique("abcdefg", "").replace("a,b\n", "") + &clique("tuvwxyz", "") + "g,t\n";
    let project = with_file(format!("source,target\n{}", edges.replace('z', "=z")));
    project.write("known", "node,group\na,left\n");
    project.detect("net", &words("--links 3 --ask 20 --known known"));
    let pair = |row: &Row| format!("{}{}", row["source"], row["target"]);
    assert_eq!(
        ["missing.csv", "doubtful.csv"].map(|file| pair(&project.table(file)[0])),
        ["ab", "gt"]
    );
    let asked = project.column("questions.csv", "node");
    assert!(asked.len() == 13 && !asked.contains(&"a".into()) && asked.contains(&"'=z".into()));

    // Lists from an earlier run go, but one that the user wrote or edited is neither removed nor replaced.
    let answered = project.result("questions.csv") + "my answers";
    project.write("results/spec/questions.csv", &answered);
    project.fail(&words("detect net --out results/spec --ask 3"), 2, &["questions.csv"]);
    project.detect("net", &[]);
    assert_eq!(project.result("questions.csv"), answered);
    assert!(!project.path("results/spec/missing.csv").exists());
    project.write("results/spec/missing.csv", "mine");
    project.detect("net", &[]);
    project.fail(&words("detect net --out results/spec --links 3"), 2, &["missing.csv"]);
    assert_eq!(project.result("missing.csv"), "mine");
}

#[test]
fn topics_are_found_from_a_table_of_text() {
    let project =
        with_file(format!("source,target\n{}{}m,m\n", clique("abcd", ""), clique("wxyz", "")));
    let text = |(nodes, text): (&str, &str)| {
        String::from_iter(nodes.chars().map(|node| format!("{node},\"{text}\"\n")))
    };
    let rows =
        [("abcdm", "Spins, and the spins of glasses"), ("wxyz", "The genes of cells: genes")]
            .map(text)
            .concat();
    project.write("papers.csv", format!("id,abstract\n{rows}"));
    let said = project.detect("net", &words("--text papers.csv --groups 2"));
    assert!(
        said.contains("Topic 1: spins, glasses") && said.contains("Topic 2: genes, cells"),
        "{said}"
    );
    let group_of_m = project.table("nodes.csv").into_iter().find(|row| row["node"] == "m").unwrap();
    assert_eq!([&group_of_m["group"], &project.table("topics.csv")[0]["word"]], ["1", "spins"]);

    project.write("papers.csv", format!("id,abstract\n{rows}stranger,More spins\n"));
    project.fail(&words("detect net --text papers.csv --groups 2"), 2, &["line 11", "stranger"]);
}

#[test]
fn drawn_documents_give_the_same_topics_in_a_sweep_and_from_their_files() {
    let project = generated("--nodes 300 --degree 3 --ratio 0.3 --words 30 --topicality 0.5");
    project.write(
        "spec.toml",
        "replicates = 1
        [[graph]]
        name = 'drawn'
        nodes = 300
        degree = 3
        ratio = 0.3
        words = 30
        topicality = 0.5
        [[graph]]
        name = 'read'
        model = 'file'
        path = 'graph.graphml'
        truth = 'group'
        text = 'words.csv'
        [[method]]
        name = 'text-link-em'
        starts = 1
        topics = true
        memberships = true",
    );
    project.run(&["--no-figures"]);
    assert!(project.table("runs.csv").iter().all(|row| number(row, "overlap") > 0.95));
    let firsts = project.table("tables/topics.csv").into_iter().filter(|row| row["rank"] == "1");
    let mut firsts = Vec::from_iter(firsts.map(|row| row["word"].clone()));
    firsts.sort();
    assert_eq!(firsts, ["0", "1", "w0", "w1"]);
    let shares: f64 =
        project.table("tables/memberships.csv").iter().map(|row| number(row, "share")).sum();
    assert!((shares / 600.0 - 1.0).abs() < 0.01);
}

#[test]
fn each_rival_works_on_a_file() {
    let project = generated("--nodes 600 --groups 3 --degree 12 --ratio 0.05");
    for method in ["pseudo-likelihood", "link-em", "svi"] {
        project
            .detect("edges.txt", &["--method", method, "--truth", "labels.csv", "--no-hierarchy"]);
        let fit = project.fit();
        assert!(
            fit["groups"] == 3 && fit["method"] == method && fit["overlap"].as_f64() > Some(0.95),
            "{fit}"
        );
    }
}

#[test]
fn the_memory_of_many_small_snapshots_is_counted() {
    // Their nodes and edges alone would fit in 70 MB. The job takes over 150.
    let project = Project::new(
        "[graph]\nmodel = 'dynamic'\nnodes = 50\ndegree = 4\nratio = 0.2\nsnapshots = 8000\n\
         persistence = 0.9\n[[method]]\nname = 'bp'",
    );
    project.fail(&["spec.toml", "--memory", "150MB"], 2, &["50 in each of 8000 snapshots"]);
}
