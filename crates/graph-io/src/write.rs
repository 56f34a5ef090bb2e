//! Writes GraphML.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::{self, Write as _};
use std::io::{self, BufWriter, Write};

use crate::network::{Direction, Network};

/// A result for each node.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The name of the attribute that it becomes.
    pub name: String,
    /// One for each node.
    pub values: Values,
}

/// The values of a column. `None` is left out of the file.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Written as `long`.
    Whole(Vec<Option<i64>>),
    /// Written as `double`. NaN is left out.
    Real(Vec<Option<f64>>),
    /// Written as `string`.
    Text(Vec<Option<String>>),
}

/// Writes the network with its own attributes, as text, and then `columns`.
///
/// An attribute that has a column's name becomes `<name>_original`. A network of unstated
/// direction is written as undirected, and the weights of a pair's two arcs are added. A character
/// that XML cannot hold is spelled out, as `\u{1}`, and an id that would then be another node's
/// gains a number.
pub fn write_graphml(out: impl Write, network: &Network, columns: &[Column]) -> io::Result<()> {
    let out = &mut BufWriter::new(out);
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    for (k, (name, kind)) in keys(network, columns).iter().enumerate() {
        let name = Xml(name);
        writeln!(out, r#"<key id="d{k}" for="node" attr.name="{name}" attr.type="{kind}"/>"#)?;
    }
    if !network.weights.is_empty() {
        writeln!(out, r#"<key id="weight" for="edge" attr.name="weight" attr.type="double"/>"#)?;
    }
    let is_directed = network.direction == Direction::Directed;
    writeln!(out, r#"<graph edgedefault="{}directed">"#, if is_directed { "" } else { "un" })?;

    let ids = legal_and_distinct(&network.names);
    for (i, id) in ids.iter().enumerate() {
        write!(out, r#"<node id="{}">"#, Xml(id))?;
        let own = network.attributes.iter().map(|attribute| text(&attribute.values, i));
        for (k, value) in own.chain(columns.iter().map(|column| column.values.get(i))).enumerate() {
            if let Some(value) = value {
                write!(out, r#"<data key="d{k}">{}</data>"#, Xml(&value))?;
            }
        }
        writeln!(out, "</node>")?;
    }
    for (k, &[i, j]) in network.arcs.iter().enumerate() {
        let back = if is_directed { None } else { network.arcs.binary_search(&[j, i]).ok() };
        if i < j || back.is_none() {
            let [source, target] = [i, j].map(|i| Xml(&ids[i as usize]));
            write!(out, r#"<edge source="{source}" target="{target}""#)?;
            match network.weights.get(k) {
                Some(weight) => {
                    let weight = weight + back.map_or(0.0, |k| network.weights[k]);
                    writeln!(out, r#"><data key="weight">{weight:?}</data></edge>"#)?;
                }
                None => writeln!(out, "/>")?,
            }
        }
    }
    writeln!(out, "</graph>\n</graphml>")?;
    out.flush()
}

impl Values {
    fn kind(&self) -> &'static str {
        match self {
            Self::Whole(_) => "long",
            Self::Real(_) => "double",
            Self::Text(_) => "string",
        }
    }

    fn get(&self, node: usize) -> Option<Cow<'_, str>> {
        match self {
            Self::Whole(values) => Some((*values.get(node)?)?.to_string().into()),
            Self::Real(values) => {
                let x = values.get(node)?.filter(|x| !x.is_nan())?;
                Some(format!("{x:?}").replace("inf", "Infinity").into())
            }
            Self::Text(values) => text(values, node),
        }
    }
}

fn text(values: &[Option<String>], node: usize) -> Option<Cow<'_, str>> {
    values.get(node)?.as_deref().map(legal)
}

/// The name and type of each attribute, then of each column. Gephi ignores the case of a name.
fn keys(network: &Network, columns: &[Column]) -> Vec<(String, &'static str)> {
    let claimed: HashSet<_> = columns.iter().map(|column| column.name.to_lowercase()).collect();
    let own = Vec::from_iter(network.attributes.iter().map(|attribute| attribute.name.clone()));
    let mut taken = claimed.clone();
    taken.extend(own.iter().map(|name| name.to_lowercase()));
    let mut keys = Vec::new();
    for mut name in legal_and_distinct(&own).into_iter().map(Cow::into_owned) {
        if claimed.contains(&name.to_lowercase()) {
            while !taken.insert(name.to_lowercase()) {
                name += "_original";
            }
        }
        keys.push((name, "string"));
    }
    keys.extend(columns.iter().map(|column| (legal(&column.name).into(), column.values.kind())));
    keys
}

fn legal_and_distinct(names: &[String]) -> Vec<Cow<'_, str>> {
    let mut ids = Vec::from_iter(names.iter().map(|name| legal(name)));
    if ids.iter().any(|id| matches!(id, Cow::Owned(_))) {
        let mut taken: HashSet<String> = names.iter().cloned().collect();
        for (i, id) in ids.iter_mut().enumerate() {
            if let Cow::Owned(id) = id {
                while !taken.insert(id.clone()) {
                    *id += &format!("~{i}");
                }
            }
        }
    }
    ids
}

/// `text` with the characters that XML 1.0 cannot hold spelled out.
fn legal(text: &str) -> Cow<'_, str> {
    let is_legal = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    let spelled =
        |c: char| if is_legal(c) { c.to_string() } else { c.escape_unicode().to_string() };
    if text.chars().all(is_legal) { text.into() } else { text.chars().map(spelled).collect() }
}

/// Prints legal text so that it reads back the same, in an element or an attribute.
struct Xml<'a>(&'a str);

impl fmt::Display for Xml<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' | '\u{fffd}' => write!(f, "&#{};", c as u32),
            _ => f.write_char(c),
        })
    }
}
