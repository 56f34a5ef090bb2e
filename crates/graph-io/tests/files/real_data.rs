//! The public networks, which `scripts/fetch_data.py` fetches.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use graph_io::{Network, Options, Time, Weights, documents, labels};

use crate::support::{FLAGS, columns, using};

/// A file, its nodes, and its edges as a simple undirected graph.
const NETWORKS: &[(&str, usize, usize)] = &[
    ("karate/karate.gml", 34, 78),
    ("dolphins/dolphins.gml", 62, 159),
    ("polbooks/polbooks.gml", 105, 441),
    ("polblogs/polblogs.gml", 1490, 16715),
    ("adjnoun/adjnoun.gml", 112, 425),
    ("football/football.gml", 115, 613),
    ("lesmis/lesmis.gml", 77, 254),
    (SIGNED, 16, 58),
    (WEDDELL, 490, 15594),
    ("cora/cora.cites", 2708, 5278),
    (SCHOOL, 242, 8317),
    (EMAIL, 1005, 16064),
    ("ca-GrQc/CA-GrQc.txt", 5242, 14484),
];
const SIGNED: &str = "gahuku-gama/signed.tsv";
const WEDDELL: &str = "weddell/Wedd_int_complete.csv";
const SCHOOL: &str = "primaryschool/primaryschool.csv";
const EMAIL: &str = "email-Eu-core/email-Eu-core.txt";

/// A network, the source of its labels, their classes, the labelled nodes, and the largest class.
const LABELS: &[(&str, &str, [usize; 3])] = &[
    ("karate/karate.gml", "karate/factions.csv", [2, 34, 18]),
    ("dolphins/dolphins.gml", "dolphins/dolphins.clusters", [2, 62, 42]),
    ("polbooks/polbooks.gml", "value", [3, 105, 49]),
    ("polblogs/polblogs.gml", "value", [2, 1490, 758]),
    ("adjnoun/adjnoun.gml", "value", [2, 112, 58]),
    ("football/football.gml", "value", [12, 115, 13]),
    (WEDDELL, "weddell/WeddellSeaHabitat.csv", [6, 488, 258]),
    ("cora/cora.cites", "cora/cora.content", [7, 2708, 818]),
    (SCHOOL, "primaryschool/metadata_primaryschool.txt:2", [11, 242, 26]),
    (EMAIL, "email-Eu-core/email-Eu-core-department-labels.txt", [42, 1005, 109]),
];

/// The same for copies of some of them that other programs wrote. The script does not fetch these.
const EXPORTED_NETWORKS: &[(&str, usize, usize)] = &[
    ("formats/political-books-edges.csv", 105, 441),
    ("formats/gephi-political-books.graphml", 105, 441),
    ("formats/igraph-lesmis.graphml", 77, 254),
    ("formats/karate.mtx", 34, 78),
    ("formats/netscience.mtx", 1589, 2742),
    ("formats/dolphins.net", 62, 159),
    ("formats/polblogs.net", 1490, 16715),
    ("formats/out.ucidata-zachary", 34, 78),
    ("formats/netzschleuder-karate/edges.csv", 34, 77),
];
const EXPORTED_LABELS: &[(&str, &str, [usize; 3])] = &[
    ("formats/political-books-edges.csv", "formats/political-books-nodes.csv", [3, 105, 49]),
    ("formats/gephi-political-books.graphml", "formats/political-books-nodes.csv", [3, 105, 49]),
    (
        "formats/netzschleuder-karate/edges.csv",
        "formats/netzschleuder-karate/nodes.csv",
        [2, 34, 17],
    ),
];

fn locate(file: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let path = root.join(std::env::var_os("BLOCKPHASE_DATA").unwrap_or("data".into())).join(file);
    assert!(path.exists(), "there is no {}: run scripts/fetch_data.py", path.display());
    path
}

fn load(file: &str) -> Network {
    let options = match file {
        SCHOOL => columns("2", "3"),
        SIGNED => using(Weights::IgnoredWithSigns),
        _ => Options::default(),
    };
    graph_io::read(&locate(file), &options).unwrap()
}

fn assert_sizes(networks: &[(&str, usize, usize)]) {
    for &(file, nodes, edges) in networks {
        let network = load(file);
        let pairs = BTreeSet::from_iter(network.arcs.iter().map(|&[i, j]| [i.min(j), i.max(j)]));
        assert_eq!((network.names.len(), pairs.len()), (nodes, edges), "{file}");
    }
}

#[test]
#[ignore = "needs the public networks"]
fn networks_have_their_published_sizes() {
    assert_sizes(NETWORKS);
    for (file, rows, loops) in
        [("polblogs/polblogs.gml", 19090, 3), (WEDDELL, 16041, 52), (EMAIL, 25571, 642)]
    {
        let network = load(file);
        assert_eq!((network.tally.rows, network.tally.loops), (rows, loops), "{file}");
    }
}

fn assert_counts(labellings: &[(&str, &str, [usize; 3])]) {
    for &(file, source, counts) in labellings {
        let network = load(file);
        let source = match source.split_at(source.find(':').unwrap_or(source.len())) {
            (attribute @ "value", _) => attribute.to_owned(),
            (file, column) => format!("{}{column}", locate(file).display()),
        };
        let found = labels(&source, &network).unwrap();
        let mut sizes = vec![0; found.classes.len()];
        found.of_node.iter().flatten().for_each(|&a| sizes[a as usize] += 1);
        let largest = *sizes.iter().max().unwrap();
        assert_eq!([sizes.len(), sizes.iter().sum(), largest], counts, "{source}");
    }
}

#[test]
#[ignore = "needs the public networks"]
fn labels_have_their_published_counts() {
    assert_counts(LABELS);
}

#[test]
#[ignore = "needs other programs' files in data/formats"]
fn exported_copies_have_the_same_counts() {
    assert_sizes(EXPORTED_NETWORKS);
    assert_counts(EXPORTED_LABELS);
    let lesmis = graph_io::read(&locate("formats/igraph-lesmis.graphml"), &using(Weights::Amounts));
    let weights = lesmis.unwrap().weights;
    assert_eq!((weights.iter().filter(|&&w| w > 0.0).count(), weights.iter().sum()), (254, 820.0));
}

#[test]
#[ignore = "needs the public networks"]
fn times_and_signs_need_their_options() {
    for (file, option) in [(SCHOOL, "--columns 2,3"), (SIGNED, "--ignore-signs")] {
        let options = Options { syntax: FLAGS, ..Options::default() };
        let message = graph_io::read(&locate(file), &options).unwrap_err().to_string();
        assert!(message.contains(option), "{message}");
    }
}

#[test]
#[ignore = "needs the public networks"]
fn signs_and_weights_have_their_published_sums() {
    for (file, weights, positive, total) in
        [(SIGNED, Weights::Signs, 29, 0.0), ("lesmis/lesmis.gml", Weights::Amounts, 254, 820.0)]
    {
        let path = locate(file);
        let weights = graph_io::read(&path, &using(weights)).unwrap().weights;
        let found = (weights.iter().filter(|&&w| w > 0.0).count(), weights.iter().sum());
        assert_eq!(found, (positive, total), "{file}");
    }
}

#[test]
#[ignore = "needs the public networks"]
fn the_school_has_a_time_for_each_contact() {
    let path = locate(SCHOOL);
    let read = |options| graph_io::read(&path, &options).unwrap();
    let found = read(Options { time: Some(Time::Found), ..columns("2", "3") });
    assert_eq!((found.events.len(), found.events[0].time), (125_773, 31220.0));
    let time = Some(Time::Column("1".into()));
    assert!(found == read(Options { time: time.clone(), ..columns("2", "3") }));
    assert!(found == read(Options { time, ..Options::default() }));
    let counted = read(Options { weights: Weights::Amounts, ..columns("2", "3") });
    assert_eq!(counted.weights.iter().sum::<f64>(), 125_773.0);
}

#[test]
#[ignore = "needs the public networks"]
fn cora_has_its_words_without_its_classes() {
    let (network, path) = (load("cora/cora.cites"), locate("cora/cora.content"));
    let found = documents(path.to_str().unwrap(), &network).unwrap();
    let rows = found.counts.iter().filter(|bag| !bag.is_empty()).count();
    assert_eq!((rows, found.vocabulary.len(), found.counts.concat().len()), (2708, 1433, 49216));
    assert!(found.remarks.contains(&"columns left out: 1435".into()), "{:?}", found.remarks);
}
