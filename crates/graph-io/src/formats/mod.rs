//! Detects a file's format from its opening, and hands it to that format's reader.

mod edge_list;
mod gml;
mod gml_tokens;
mod graphml;
mod lines;
mod matrix_market;
mod pajek;
mod xml;

use crate::Options;
use crate::builder::Builder;
use crate::error::{Result, bail};
use crate::network::Network;
use crate::stream::{TextStream, is_comment};

enum Format {
    EdgeList,
    Gml,
    GraphMl,
    MatrixMarket,
    Pajek,
    Other(&'static str),
}

pub fn read(text: &mut TextStream, options: &Options) -> Result<Network> {
    let format = Format::of(text.head().0);
    let has_fields = !matches!(format, Format::MatrixMarket | Format::Pajek);
    if !has_fields && options.time.is_some() {
        let [window, time] = ["window", "time"].map(|name| options.syntax.name(name));
        bail!(
            1,
            "Pajek and Matrix Market files give no times; save an edge list with a column of \
             times, or leave out {window} and {time}"
        );
    }
    let weight_column = options.weight_column.clone().filter(|_| has_fields);
    let is_named = weight_column.is_some();
    let builder = Builder::new(&Options { weight_column, ..options.clone() });
    let mut network = match format {
        Format::EdgeList => return edge_list::read(text, options, builder),
        Format::Gml => gml::read(text, builder),
        Format::GraphMl => graphml::read(text, builder),
        Format::MatrixMarket => matrix_market::read(text, builder),
        Format::Pajek => pajek::read(text, builder),
        Format::Other(name) => {
            bail!(1, "this looks like {name}; save the network as an edge list, GML or GraphML")
        }
    }?;
    if !is_named && (options.columns.is_some() || options.weight_column.is_some()) {
        let columns = options.syntax.name("columns");
        network.remarks.push(format!("{columns} ignored, since the file is {}", network.format));
    }
    Ok(network)
}

impl Format {
    fn of(head: &str) -> Self {
        let lines = head.lines().map(str::trim).filter(|line| !line.is_empty());
        let opening = |line: &str| String::from_iter(line.chars().take(1000)).to_lowercase();
        let top = Vec::from_iter(lines.filter(|line| !is_comment(line)).take(20).map(opening));
        let first = top.first().map_or("", String::as_str);
        let starts = |line: &str, openings: &[&str]| openings.iter().any(|o| line.starts_with(o));
        let packed = top.concat().replace(char::is_whitespace, "");

        if matrix_market::banner(head).is_some() {
            Self::MatrixMarket
        } else if starts(first, &["<?", "<!", "<graph", "<gexf", "<html"]) {
            Self::GraphMl
        } else if top.iter().any(|line| starts(line, &["*vertices", "*network", "*edges", "*arcs"]))
        {
            Self::Pajek
        } else if starts(&packed, &["{\"", "[{", "[["]) {
            Self::Other("JSON")
        } else if starts(&packed, &["graph", "digraph", "strict"]) && is_dot(&top.join(" ")) {
            Self::Other("Graphviz's DOT")
        } else if starts(&packed, &["dln=", "dl,n=", "dlnr=", "nodedef>"]) {
            Self::Other("UCINET's DL or GUESS's GDF")
        } else if first.starts_with("creator \"") || opens_graph(&top.join(" ")) {
            Self::Gml
        } else {
            Self::EdgeList
        }
    }
}

/// Whether a brace follows within `strict digraph NAME`, and opens no dictionary.
fn is_dot(top: &str) -> bool {
    top.split_once('{').is_some_and(|(before, after)| {
        before.split_whitespace().count() <= 3 && !after.starts_with(['\'', '}'])
    })
}

fn opens_graph(top: &str) -> bool {
    let word_before = |(at, _): (usize, _)| top[..at].split_whitespace().next_back();
    top.match_indices('[').take(5).map(word_before).any(|word| word == Some("graph"))
}
