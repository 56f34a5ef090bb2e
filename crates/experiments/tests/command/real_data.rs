//! Published results on the public networks, which `scripts/fetch_data.py` fetches.

use serde_json::Value as Json;

use crate::support::{Project, data, shipped_specs};

/// The `fit.json` of one network. A flag that names a file of its folder stands for that file.
fn detect(folder: &str, file: &str, flags: &str) -> Json {
    let folder = data().join(folder);
    let full = |word: &str| {
        let is_file = folder.join(word.split(':').next()?).exists();
        is_file.then(|| folder.join(word).display().to_string())
    };
    let flags =
        Vec::from_iter(flags.split_whitespace().map(|word| full(word).unwrap_or(word.into())));
    let project = Project::new("");
    project.detect(
        &full(file).unwrap_or_else(|| panic!("there is no {file}: run scripts/fetch_data.py")),
        &Vec::from_iter(flags.iter().map(String::as_str).chain(["--no-hierarchy"])),
    );
    project.fit()
}

#[track_caller]
fn assert_near(value: &Json, expected: f64, within: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= within, "{value} is not {expected}");
}

#[test]
#[ignore = "needs the public networks"]
fn karate_has_two_factions_and_the_plain_model_two_optima() {
    let fit = detect("karate", "karate.gml", "--truth factions.csv");
    assert!(fit["groups"] == 2 && fit["significant"] == true);
    assert_near(&fit["accuracy"], 1.0, 0.03);

    let fit = detect(
        "karate",
        "karate.gml",
        "--truth factions.csv --method bp --groups 2 --non-edges sparse",
    );
    let [core, factions] = [0, 1].map(|k| &fit["optima"][k]);
    assert_near(&core["free_energy"], -1.9474, 0.002);
    assert_near(&core["parameters"]["sizes"][1], 0.147, 0.002);
    assert_near(&core["parameters"]["matrix"][0][1], 12.62, 0.05);
    assert_near(&factions["free_energy"], -1.2805, 0.002);
    assert_near(&factions["accuracy"], 1.0, 0.0);
}

#[test]
#[ignore = "needs the public networks"]
fn degree_correction_finds_politics_and_parts_of_speech() {
    let fit = detect("polblogs", "polblogs.gml", "--largest-component --truth value");
    assert!(fit["groups"] == 2 && fit["accuracy"].as_f64() >= Some(0.945));
    assert_near(&fit["modularity"], 0.426, 0.002);
    let plain = detect(
        "polblogs",
        "polblogs.gml",
        "--largest-component --truth value --method bp --groups 2",
    );
    assert_near(&plain["accuracy"], 0.52, 0.02);
    let fit = detect("adjnoun", "adjnoun.gml", "--truth value");
    assert_near(&fit["accuracy"], 0.866, 0.02);
}

#[test]
#[ignore = "needs the public networks"]
fn modularity_and_the_spectrum_have_their_published_values() {
    let table = [
        ("karate", "factions.csv", 2, 0.371, Some(1.0), [5.2928, 2.6143]),
        ("dolphins", "dolphins.clusters", 2, 0.395, None, [5.9935, 4.6804]),
        ("polbooks", "value", 3, 0.521, Some(0.829), [10.6283, 10.2522]),
        ("polblogs", "value", 2, 0.426, Some(0.948), [72.5595, 58.1963]),
    ];
    for (name, truth, groups, modularity, accuracy, eigenvalues) in table {
        let flags = format!("--method modularity-bp --largest-component --truth {truth}");
        let fit = detect(name, &format!("{name}.gml"), &flags);
        assert!(fit["groups"] == groups && fit["significant"] == true, "{name}");
        assert_near(&fit["modularity"], modularity, 0.002);
        accuracy.inspect(|&accuracy| assert_near(&fit["accuracy"], accuracy, 0.02));
        (0..2).for_each(|k| assert_near(&fit["outliers"][k], eigenvalues[k], 0.002));
    }
}

#[test]
#[ignore = "needs the public networks"]
fn the_tuned_bethe_hessian_has_its_published_overlaps() {
    let table = [
        ("karate", "factions.csv", 2, 1.0),
        ("dolphins", "dolphins.clusters", 2, 0.97),
        ("polbooks", "value", 3, 0.77),
        ("football", "value", 12, 0.92),
        ("polblogs", "value", 2, 0.91),
    ];
    for (name, truth, q, overlap) in table {
        let flags =
            format!("--method bethe-hessian --largest-component --truth {truth} --groups {q}");
        let fit = detect(name, &format!("{name}.gml"), &flags);
        // The published overlaps take 1/q for chance.
        let (accuracy, chance) = (fit["accuracy"].as_f64().unwrap(), 1.0 / f64::from(q));
        assert_near(&((accuracy - chance) / (1.0 - chance)).into(), overlap, 0.02);
    }
}

#[test]
#[ignore = "needs the public networks"]
fn signs_times_and_text_show_alliances_classes_and_subjects() {
    let fit = detect("gahuku-gama", "signed.tsv", "--signed --groups 3");
    // Two friendly ties run between the alliances, and no hostile one inside them.
    assert_eq!(fit["group_sizes"], serde_json::json!([7, 5, 4]));
    (0..3).for_each(|a| assert_near(&fit["parameters"]["mark_laws"][0][a][a], 0.0, 0.01));
    let flags = "--columns 2,3 --window 1h --groups 10 --truth metadata_primaryschool.txt:2";
    let fit = detect("primaryschool", "primaryschool.csv", flags);
    assert!(fit["snapshots"] == 20 && fit["nmi"].as_f64() >= Some(0.9), "{fit}");
    let fit = detect("cora", "cora.cites", "--text cora.content --truth cora.content --groups 7");
    assert!(fit["nmi"].as_f64() >= Some(0.42), "{fit}");
}

#[test]
#[ignore = "needs the public networks"]
fn the_shipped_specs_that_read_them_are_sound() {
    let specs = Vec::from_iter(shipped_specs().into_iter().filter(|text| text.contains("\"data/")));
    assert!(specs.len() > 5);
    for text in specs {
        let text = text.replace("\"data/", &format!("\"{}/", data().display()));
        Project::new(text).succeed(&["status", "spec.toml"]);
    }
}
