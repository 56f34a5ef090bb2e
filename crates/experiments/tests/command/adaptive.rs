//! More replicates where the overlap is noisy, and more points near a transition.

use crate::support::{ADAPTIVE, Project, SMALL, number};

#[test]
fn replicates_are_added_until_the_target_or_the_cap() {
    let project = Project::new(ADAPTIVE);
    assert!(project.run(&["--no-figures"]).contains("most replicates"));
    let rows = project.table("summary.csv");
    assert!(rows.iter().all(|row| number(row, "overlap_sem") <= 0.02 || row["replicates"] == "30"));
    let counts: Vec<f64> = rows.iter().map(|row| number(row, "replicates")).collect();
    assert!(counts.iter().filter(|&&count| count == 4.0).count() > rows.len() / 3);
    assert!(counts.iter().any(|&count| 4.0 < count && count < 30.0));
}

#[test]
fn runs_that_are_already_there_do_not_change_where_it_stops() {
    let project =
        Project::finished(&ADAPTIVE.replace("{ overlap_sem = 0.02, min = 4, max = 30 }", "12"));
    project.write("spec.toml", ADAPTIVE);
    project.run(&["--no-figures", "--threads", "3"]);
    assert_eq!(project.result("summary.csv"), Project::finished(ADAPTIVE).result("summary.csv"));
}

#[test]
fn refinement_turns_two_points_into_a_measured_threshold() {
    let coarse = SMALL
        .replace("500", "10_000")
        .replace("= 4", "= 3")
        .replace("replicates = 3", "replicates = 5");
    assert_eq!(Project::finished(&coarse).column("thresholds.csv", "status"), ["too-coarse"]);

    let project = Project::finished(&format!("refine = 5\n{coarse}"));
    let found = &project.table("thresholds.csv")[0];
    assert!(
        (number(found, "measured") - 0.268).abs() < 3.0 * number(found, "error")
            && number(found, "error") < 0.02
    );
    let ratios: Vec<f64> =
        project.table("summary.csv").iter().map(|row| number(row, "ratio")).collect();
    // An even grid of the finest step would have 33 points.
    assert!(ratios.is_sorted() && ratios.len() < 20 && ratios.contains(&0.2625), "{ratios:?}");
}

#[test]
fn nothing_is_added_where_there_is_no_transition() {
    assert_eq!(
        Project::finished(&format!("refine = 5\n{}", SMALL.replace("0.5]", "0.05]"))).lines(),
        6
    );
}
