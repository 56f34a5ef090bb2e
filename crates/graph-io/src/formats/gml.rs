//! GML: `graph [ directed 1 node [ id 1 label "a" ] edge [ source 1 target 2 ] ]`.

use super::gml_tokens::{Tokens, Value};
use crate::builder::Builder;
use crate::builder::fields::EdgeFields;
use crate::error::{Result, bail, past_limit, truncated};
use crate::limits::ATTRIBUTES;
use crate::network::{Direction, Network};
use crate::stream::TextStream;

pub fn read(text: &mut TextStream, mut builder: Builder) -> Result<Network> {
    let tokens = &mut Tokens::new(text);
    let mut default = None;
    while let Some((key, value)) = tokens.pair()? {
        match value {
            Value::Plain(_) => {}
            Value::List if !key.eq_ignore_ascii_case("graph") => tokens.skip_list()?,
            Value::List if default.is_none() => default = Some(graph(tokens, &mut builder)?),
            Value::List => bail!(tokens.text.line(), "a second graph begins; keep one to a file"),
        }
    }
    let default = default.ok_or_else(|| truncated(text.line(), "before its graph"))?;
    builder.finish("GML", default, text.line())
}

fn graph(tokens: &mut Tokens, builder: &mut Builder) -> Result<Direction> {
    let mut default = Direction::Undirected;
    while let Some((mut key, value)) = tokens.pair()? {
        key.make_ascii_lowercase();
        match (key.as_str(), value) {
            ("directed", Value::Plain(flag)) => default = direction(&flag, tokens.text.line())?,
            ("node", Value::List) => node(tokens, builder)?,
            ("edge", Value::List) => edge(tokens, builder)?,
            (_, Value::List) => tokens.skip_list()?,
            (_, Value::Plain(_)) => {}
        }
    }
    Ok(default)
}

fn node(tokens: &mut Tokens, builder: &mut Builder) -> Result<()> {
    let line = tokens.text.line();
    let (mut node, mut fields) = (None, Vec::new());
    while let Some((key, value)) = tokens.field()? {
        if key.eq_ignore_ascii_case("id") && node.is_none() {
            node = Some(builder.declare(&value, line)?);
        } else if fields.len() < ATTRIBUTES {
            fields.push((key, value));
        } else {
            return Err(past_limit(line, ATTRIBUTES, "attributes"));
        }
    }
    let Some(node) = node else { bail!(line, "a node has no id; give it one") };
    for (key, value) in fields {
        builder.attributes.named(&key, line)?.set(node, value);
    }
    tokens.text.found_data();
    Ok(())
}

fn edge(tokens: &mut Tokens, builder: &mut Builder) -> Result<()> {
    let (line, syntax) = (tokens.text.line(), builder.parser.options.syntax);
    let (mut ends, mut stated, mut fields) =
        ([None; 2], Direction::Unstated, EdgeFields::default());
    while let Some((mut key, value)) = tokens.field()? {
        key.make_ascii_lowercase();
        match key.as_str() {
            "source" | "target" => {
                let end = &mut ends[usize::from(key == "target")];
                if end.replace(builder.reference(&value, line)?).is_some() {
                    bail!(line, "an edge has a second {key}; remove one");
                }
            }
            "directed" => stated = direction(&value, line)?,
            _ => fields.add(builder.parser.field(&key, &value, line)?, syntax, line)?,
        }
    }
    let [Some(source), Some(target)] = ends else {
        bail!(line, "an edge lacks its source or its target; give it both")
    };
    tokens.text.found_data();
    builder.edge([source, target], stated, fields, line)
}

fn direction(flag: &str, line: usize) -> Result<Direction> {
    match flag.to_ascii_lowercase().as_str() {
        "1" | "true" => Ok(Direction::Directed),
        "0" | "false" => Ok(Direction::Undirected),
        _ => bail!(line, "\"directed\" is neither 0 nor 1; correct it"),
    }
}
