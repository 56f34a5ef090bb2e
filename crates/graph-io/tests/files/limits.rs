use graph_io::Options;
use graph_io::limits::{ATTRIBUTES, DEPTH, EDGES, FILLER, LINE, NODES};

use crate::support::{graphml, gzipped, read_with, refused};

#[test]
fn a_bomb_is_refused_in_every_format() {
    let market = "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n";
    for filler in [" ", "\n", "# c\n", "x"] {
        let member = gzipped(filler.repeat(LINE / filler.len()));
        let bomb = member.repeat(2 * FILLER as usize / LINE);
        for opening in ["", "a b\n", "graph [ ", "<graphml>", "*Vertices 2\n*Edges\n", market] {
            let bytes = [gzipped(opening), bomb.clone()].concat();
            let message = read_with(bytes, &Options::default()).unwrap_err().to_string();
            assert!(message.contains("the limit"), "{opening:?} and {filler:?}: {message}");
        }
    }
}

#[test]
fn a_row_now_and_then_does_not_excuse_the_filler() {
    let member = gzipped(format!("a b\n{}\n", " ".repeat(LINE / 2)));
    let error = read_with(member.repeat(4 * FILLER as usize / LINE), &Options::default());
    assert!(error.unwrap_err().to_string().contains("bytes without data"));
}

#[test]
fn declared_sizes_are_checked_before_any_work() {
    let market = "%%MatrixMarket matrix coordinate pattern general\n";
    refused("*Vertices 4000000000\n*Edges", 1, &format!("more than {NODES} nodes"));
    refused(format!("{market}4000000000 4000000000 1"), 2, &format!("more than {NODES} nodes"));
    refused(format!("{market}9 9 4000000000"), 2, &format!("more than {EDGES} edges"));
}

#[test]
fn nesting_is_bounded_and_entities_are_not_expanded() {
    let nested = format!("more than {DEPTH} nested");
    refused("graph [ ".repeat(1_000_000), 1, &nested);
    refused(graphml(&"<a>".repeat(1_000_000)), 3, &nested);
    let declared = "<!DOCTYPE graphml [<!ENTITY e \"x\">]>\n<graphml><graph>";
    refused(format!("{declared}<node id=\"&e;\"/></graph></graphml>"), 2, "broken");
    refused(format!("{declared}<node id=\"a\"><data key=\"k\">&e;</data>"), 2, "broken");
}

#[test]
fn attributes_cannot_square_the_memory() {
    let each_its_own = |nodes| {
        let nodes = String::from_iter((0..nodes).map(|k| format!("node [ id {k} a{k} 1 ] ")));
        format!("graph [ {nodes}]")
    };
    refused(each_its_own(5000), 1, "missing values");
    refused(each_its_own(ATTRIBUTES + 1), 1, &format!("more than {ATTRIBUTES} attributes"));

    let key = format!("<key id=\"k\"><default>{}</default></key>", "x".repeat(100_000));
    let nodes = String::from_iter((0..5000).map(|k| format!("<node id=\"{k}\"/>")));
    refused(graphml(&format!("{key}<graph>{nodes}</graph>")), 5, "missing values");
}
