//! GraphML. Graphs nested in nodes are read as part of the one network.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::xml::{Element, Xml};
use crate::builder::Builder;
use crate::builder::fields::{EdgeFields, Field};
use crate::error::{Result, bail, past_limit, quoted, truncated};
use crate::limits::{ATTRIBUTES, KEY};
use crate::network::{Direction, Network};
use crate::stream::TextStream;

struct Reader<'a> {
    xml: Xml<'a>,
    builder: Builder,
    /// The name for each key's id. yEd's drawings have none.
    keys: HashMap<String, Option<Rc<str>>>,
    /// The default of each key that is a weight or a time.
    default_fields: BTreeMap<String, Field>,
}

pub fn read(text: &mut TextStream, builder: Builder) -> Result<Network> {
    let (keys, default_fields) = Default::default();
    let mut reader = Reader { xml: Xml::new(text), builder, keys, default_fields };
    let edge_default = reader.document()?;
    let builder = reader.builder;
    builder.finish("GraphML", edge_default, text.line())
}

impl Reader<'_> {
    fn document(&mut self) -> Result<Direction> {
        let Some(root) = self.xml.child()? else {
            return Err(truncated(1, "before <graphml>"));
        };
        if root.name() != "graphml" {
            let name = quoted(root.name());
            bail!(root.line, "this XML is {name}, not GraphML; export it as GraphML or GML");
        }
        let mut edge_default = None;
        while let Some(element) = self.xml.child()? {
            match element.name() {
                "key" => self.key(&element)?,
                "graph" if edge_default.is_none() => edge_default = Some(self.graph(&element)?),
                "graph" => bail!(element.line, "a second graph begins; keep one to a file"),
                _ => self.xml.skip()?,
            }
        }
        if let Some(element) = self.xml.child()? {
            bail!(element.line, "more follows </graphml>; keep one graph to a file");
        }
        Ok(edge_default.unwrap_or(Direction::Undirected))
    }

    fn key(&mut self, key: &Element) -> Result<()> {
        let [id, name, owner, drawing] = key.get(["id", "attr.name", "for", "yfiles.type"])?;
        let Some(id) = id else { bail!(key.line, "a key has no id; give it one") };
        if self.keys.len() == ATTRIBUTES {
            return Err(past_limit(key.line, ATTRIBUTES, "attributes"));
        }
        let mut default = None;
        while let Some(child) = self.xml.child()? {
            default = Some(self.xml.content()?).filter(|_| child.name() == "default").or(default);
        }
        if name.as_ref().unwrap_or(&id).len() > KEY {
            return Err(past_limit(key.line, KEY, "bytes in the name of an attribute"));
        }
        let name = drawing.is_none().then(|| Rc::<str>::from(name.as_deref().unwrap_or(&id)));
        if let Some(name) = &name {
            let is_for = |kind| owner.as_deref().is_none_or(|o| o == kind || o == "all");
            if let Some(value) = default.as_deref().filter(|_| is_for("edge"))
                && let Some(field) = self.builder.parser.field(name, value, key.line)?
            {
                self.default_fields.insert(name.to_lowercase(), field);
            }
            if is_for("node") {
                self.builder.attributes.named(name, key.line)?.default = default;
            }
        }
        self.keys.insert(id.into_owned(), name);
        Ok(())
    }

    fn graph(&mut self, graph: &Element) -> Result<Direction> {
        let edge_default = match graph.get(["edgedefault"])?[0].as_deref() {
            Some("directed") => Direction::Directed,
            Some("undirected") | None => Direction::Undirected,
            _ => bail!(graph.line, "edgedefault is neither directed nor undirected; correct it"),
        };
        while let Some(element) = self.xml.child()? {
            match element.name() {
                "node" => self.node(&element)?,
                "edge" => self.edge(&element, edge_default)?,
                "hyperedge" => bail!(element.line, "a hyperedge has no meaning here; use edges"),
                _ => self.xml.skip()?,
            }
        }
        Ok(edge_default)
    }

    fn node(&mut self, node: &Element) -> Result<()> {
        let [Some(id)] = node.get(["id"])? else { bail!(node.line, "a node has no id; add one") };
        let i = self.builder.declare(&id, node.line)?;
        self.xml.found_data();
        while let Some((name, value)) = self.datum()? {
            self.builder.attributes.named(&name, node.line)?.set(i, value);
        }
        Ok(())
    }

    fn edge(&mut self, edge: &Element, edge_default: Direction) -> Result<()> {
        let (line, syntax) = (edge.line, self.builder.parser.options.syntax);
        let [Some(source), Some(target), flag] = edge.get(["source", "target", "directed"])? else {
            bail!(line, "an edge lacks its source or its target; give it both")
        };
        let direction = match flag.as_deref() {
            None => edge_default,
            Some("true" | "1") => Direction::Directed,
            Some("false" | "0") => Direction::Undirected,
            _ => bail!(line, "\"directed\" is neither true nor false; correct it"),
        };
        let ends = [self.builder.reference(&source, line)?, self.builder.reference(&target, line)?];
        let mut by_name = self.default_fields.clone();
        while let Some((name, value)) = self.datum()? {
            if let Some(field) = self.builder.parser.field(&name, &value, line)? {
                by_name.insert(name.to_lowercase(), field);
            }
        }
        self.xml.found_data();
        let mut fields = EdgeFields::default();
        by_name.into_values().try_for_each(|field| fields.add(Some(field), syntax, line))?;
        self.builder.edge(ends, direction, fields, line)
    }

    /// The next name and value of the present node or edge.
    fn datum(&mut self) -> Result<Option<(Rc<str>, String)>> {
        while let Some(child) = self.xml.child()? {
            match (child.name(), child.get(["key"])?) {
                ("graph", _) => _ = self.graph(&child)?,
                ("data", [Some(id)]) => match self.keys.get(&*id).cloned() {
                    Some(None) => self.xml.skip()?,
                    name => {
                        let name = name.flatten().unwrap_or_else(|| id.into());
                        return Ok(Some((name, self.xml.content()?)));
                    }
                },
                _ => self.xml.skip()?,
            }
        }
        Ok(None)
    }
}
