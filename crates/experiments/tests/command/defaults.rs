//! A setting that changes nothing names the same job, or is refused.

use crate::support::{Project, number};

fn spec(graph: &str, method: &str) -> String {
    format!(
        "replicates = 1\n[graph]\nnodes = 200\nc_in = 12\nc_out = 3\n{graph}\n[[method]]\n{method}"
    )
}

#[test]
fn a_setting_written_at_its_default_is_the_same_job() {
    let text = "words = 5\ntopicality = 0.5";
    for (graph, method, to_graph, to_method) in [
        ("", "name = 'bp'", "", "learn = false\ndegree_corrected = false\nstart_overlap = 0"),
        ("", "name = 'bp'", "missing = 0\nfalse_links = 0\ndirected = false", "damping = 0.2"),
        ("", "name = 'bp'", "", "assumed_sizes = [0.5, 0.5]\nassumed_matrix = [[12, 3], [3, 12]]"),
        ("missing = 0.5", "name = 'bp'", "", "assumed_ratio = 0.25"),
        ("false_links = 0.2", "name = 'mcmc'", "", "assumed_difference = 9"),
        ("tail = 3", "name = 'bp'", "", "degree_corrected = true"),
        ("", "name = 'bp'\nlearn = true", "", "starts = 6\nrestarts = 64"),
        ("", "name = 'bethe-hessian'", "", "tuned = false"),
        ("", "name = 'active'\nquestions = 1", "", "degree_corrected = false"),
        (text, "name = 'text-link-em'", "vocabulary = 1000", ""),
    ] {
        let plain = Project::finished(&spec(graph, method));
        let spelled_out = spec(&format!("{graph}\n{to_graph}"), &format!("{method}\n{to_method}"));
        let fresh = Project::finished(&spelled_out);
        for column in ["overlap", "nmi", "free_energy", "sweeps"] {
            assert_eq!(plain.column("runs.csv", column), fresh.column("runs.csv", column));
        }
        plain.write("spec.toml", &spelled_out);
        plain.run(&["--no-figures"]);
        assert_eq!(plain.lines(), 1, "{spelled_out}");
    }
}

#[test]
fn link_errors_are_applied_once_to_an_assumed_model() {
    let free_energy = |project: &Project, assumed: &str| {
        let spec = project.read("spec.toml");
        project.write("assuming.toml", format!("{spec}\n{assumed}"));
        project.succeed(&["assuming.toml", "--out", "results/spec", "--no-figures"]);
        number(&project.table("runs.csv")[0], "free_energy")
    };
    let drawn = Project::new(spec("missing = 0.5", "name = 'bp'"));
    let assumed = "assumed_ratio = 0.2";
    assert_eq!(
        free_energy(&drawn, assumed),
        free_energy(&drawn, &format!("{assumed}\nassumed_degree = 7.5"))
    );

    let file = Project::new(
        "replicates = 1\n[graph]\nmodel = 'file'\npath = 'ring.txt'\nmissing = 0.5\n[[method]]\nname = 'bp'",
    );
    file.write("ring.txt", String::from_iter((0..40).map(|i| format!("{i} {}\n", (i + 1) % 40))));
    assert_eq!(
        free_energy(&file, assumed),
        free_energy(&file, &format!("{assumed}\nassumed_degree = 2"))
    );
}

#[test]
fn an_option_with_no_effect_is_refused() {
    for (method, option) in [
        ("name = 'bp'\nlearn = true\nrestarts = 2", "restarts"),
        ("name = 'bp'\nstart = 'planted'\nrestarts = [0, 64]", "restarts"),
        ("name = 'bp'\nstart_overlap = [0.1, 0.2]\nrestarts = 0", "restarts"),
        ("name = 'active'\nquestions = 0\nstrategy = 'degree'", "strategy"),
        ("name = 'active'\nquestions = 1\nstep = 5", "step"),
    ] {
        let complaint = format!("`{option}` has no effect");
        Project::new(spec("", method)).fail(&["spec.toml"], 2, &[&complaint, "Leave it out"]);
    }
}

#[test]
fn an_option_that_only_some_settings_use_repeats_no_job_of_the_others() {
    let method = "name = 'bp'\nstart = ['random', 'planted']\nrestarts = [0, 2]";
    let project = Project::finished(&spec("", method));
    assert_eq!((project.table("runs.csv").len(), project.lines()), (4, 3));
}
