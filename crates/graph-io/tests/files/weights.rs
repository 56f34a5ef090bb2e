use graph_io::Weights::{Amounts, Ignored, Signs};
use graph_io::{Network, Options};

use crate::support::{arcs, columns, graphml, gzipped, read_with, refused_with, using};
use crate::writing::written;

#[track_caller]
fn read(text: &str, options: &Options) -> Network {
    read_with(text, options).unwrap_or_else(|error| panic!("{text:?} gave: {error}"))
}

fn named(column: &str, options: Options) -> Options {
    Options { weight_column: Some(column.into()), ..options }
}

const NODES: &str = r#"<graph><node id="1"/><node id="2"/><node id="3"/>"#;
const GML: &str = "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ]\n";
const MARKET: &str = "%%MatrixMarket matrix coordinate";

#[test]
fn every_format_gives_the_same_weights_and_signs() {
    for text in [
        "1 2 2.5\n2 3 -4",
        "1;2;2,5\n\n2;3;−4",
        "\u{feff}Ties\nWEIGHT,Source,Target\n2.5,1,2\n-4,2,3\n0,1,3",
        "from,to,rating,year,id\n1,2,2.5,1999,7\n2,3,-4,2001,8",
        "from,to,weight,sign\n1,2,2.5,+\n2,3,4,-",
        "from,to,weight,value\n1,2,2.5,2.5\n2,3,-4,-4",
        "1 2 {'weight': 2.5}\n2 3 {'weight': np.float64(-4.0), 'kind': 'x'}",
        "1 2 2.5\n3 3\n2 3 -4\n",
        &format!("{GML}edge [ source 2 target 1 value 2.5 ] edge [ source 2 target 3 value -4 ] ]"),
        &graphml(&format!(
            r#"<key id="k" for="edge" attr.name="Weight"><default>2.5</default></key>{NODES}
            <edge source="1" target="2"/><edge source="3" target="2"><data key="k">-4</data></edge>
            </graph>"#
        )),
        "*Vertices 3\n*Edges\n1 2 2.5 c Blue\n3 2 -4",
        "*Vertices 3\n*Matrix\n0 2.5 0\n0 0 -4\n0 0 0",
        &format!("{MARKET} real symmetric\n3 3 2\n2 1 2.5\n3 2 -4"),
    ] {
        for (weights, expected) in [(Amounts, [2.5, -4.0]), (Signs, [1.0, -1.0])] {
            let network = read(text, &using(weights));
            assert_eq!(arcs(&network), "1>2 2>3", "{text}");
            assert_eq!((&network.weights[..], network.tally.weights), (&expected[..], 0), "{text}");
            assert_eq!(read_with(gzipped(text), &using(weights)).unwrap(), network);
        }
    }
}

#[test]
fn signs_may_be_words() {
    for [plus, minus] in
        [["+1", "−1"], ["+", "-"], ["+", "−"], ["Positive", "NEGATIVE"], ["pos", "neg"]]
    {
        for header in ["", "from,to,sign\n", "who,whom,feeling\n", "from,to,type\n"] {
            let text = format!("{header}ann,bob,{plus}\ncat,dan,{minus}\n");
            assert_eq!(read(&text, &using(Signs)).weights, [1.0, -1.0], "{text}");
        }
    }
    assert_eq!(arcs(&read("who,whom,positive\na,b,1\nb,c,0", &using(Signs))), "a>b");
    assert_eq!(read("a b 1 77\nb c -1 78", &using(Signs)).weights, [1.0, -1.0]);
}

#[test]
fn rows_are_summed_in_any_order() {
    let mut rows = ["a b 0.1", "a b 1e16", "a b 0.7", "a b -1e16", "b a 3"];
    let first = read(&rows.join("\n"), &using(Amounts));
    for _ in 0..rows.len() {
        rows.rotate_left(1);
        assert_eq!(read(&rows.join("\n"), &using(Amounts)), first);
    }
    assert_eq!(read(&rows.join("\n"), &using(Signs)).weights, [2.0, 1.0]);
    let counted = read("a b\nb c\na b", &using(Amounts));
    assert_eq!(counted.weights, [2.0, 1.0]);
    assert_eq!(counted.remarks, ["no weights were found, so each row counts 1"]);
    let cancelled = read("a b 1\nb c 1\na b -1", &using(Signs));
    assert!(cancelled.weights == [0.0, 1.0] && cancelled.remarks.concat().contains("cancel"));
    let mixed = read("*Vertices 2\n*Arcs\n1 2 5\n*Edges\n2 1 2", &using(Amounts));
    assert_eq!((arcs(&mixed).as_str(), &mixed.weights[..]), ("1>2 2>1", &[7.0, 2.0][..]));
    assert!(read("a b 2\nb c 3", &using(Ignored)).weights.is_empty());
}

#[test]
fn the_column_can_be_named() {
    let text = "from,to,calls,Minutes\na,b,1,20\nb,c,2,0\nc,d,3,30";
    refused_with(text, &using(Amounts), 1, r#""calls", "Minutes" could each hold the weights"#);
    for column in ["minutes", "4"] {
        assert_eq!(read(text, &named(column, using(Amounts))).weights, [20.0, 30.0]);
        assert_eq!(arcs(&read(text, &named(column, using(Ignored)))), "a>b c>d");
    }
    refused_with(text, &named("hours", using(Amounts)), 1, "there is no column");
    refused_with(text, &named("to", columns("from", "to")), 1, "two parts");

    let text = format!("{GML}edge [ source 1 target 2 weight 2 value 3 Trust 4 ] ]");
    refused_with(&text, &using(Amounts), 2, "several fields");
    assert_eq!(read(&text, &named("trust", using(Amounts))).weights, [4.0]);
    refused_with(&text, &named("love", using(Amounts)), 2, r#"no edge has an attribute "love""#);
    assert_eq!(read("a b {'n': 2}\nb c {'n': 3}", &named("n", using(Amounts))).weights, [2.0, 3.0]);
}

#[test]
fn a_bad_or_missing_value_names_its_line() {
    for cell in ["NaN", "inf", "-inf", "1e999", "heavy", "NA", "\"1.200,5\"", "\"1 200,5\""] {
        refused_with(&format!("a,b,1\nb,c,{cell}\n"), &using(Amounts), 2, "is not a weight");
        refused_with(&format!("a,b,1\nb,c,{cell}\n"), &using(Signs), 2, "is not a sign");
    }
    for (text, line, words) in [
        ("a b 1\nb c\n", 2, "no weight, but that of line 1"),
        ("from,to,weight\na,b,\nb,c,2\n", 2, "no weight, but that of line 3"),
        ("from,to,weight,sign\na,b,-2,+\n", 2, "correct one"),
        ("a b 1e200\nb c 1", 1, "past the limit"),
        ("a;b;900\nb;c;1,200", 2, "decimals or thousands"),
        ("*Vertices 3\n*Edges\n1 2 3\n2 3 c Blue", 4, "no weight"),
        ("*Vertices 3\n*Edges\n1 2 nan", 3, "not a weight"),
        (
            &format!("{GML}edge [ source 1 target 2 ]\nedge [ source 2 target 3 w 1 ] ]"),
            2,
            "no weight",
        ),
    ] {
        refused_with(text, &using(Amounts), line, words);
    }
    assert_eq!(read("a;b;0,5\nb;c;1,200", &using(Amounts)).weights, [0.5, 1.2]);
    refused_with(
        "from,to,weight,flag\na,b,-3,1\nb,c,2,-1",
        &using(Signs),
        1,
        "each hold the signs",
    );
    refused_with("a b\nb c", &using(Signs), 1, "no column or attribute of signs");
    refused_with(&format!("{MARKET} pattern general\n2 2 1\n1 2"), &using(Signs), 3, "of signs");
    let remedies = "pass --signed to use the signs, --weighted to use the weights, \
                    or --ignore-signs to count it as an ordinary edge";
    refused_with("a b 1\nb c -1", &using(Ignored), 2, remedies);
}

#[test]
fn weights_are_kept_and_written() {
    let network = read("a b 1.5\nb c -2\nc b 0.5\nc d 4", &using(Amounts));
    assert_eq!(network.keep(&[false, true, true, true]).weights, [-2.0, 0.5, 4.0]);
    assert_eq!(read(&written(&network, &[]), &using(Amounts)).weights, [1.5, -1.5, 4.0]);
}
