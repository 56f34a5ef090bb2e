//! GraphML. Graphs nested in nodes are read as part of the one network.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::xml::{Element, Xml};
use crate::builder::Builder;
use crate::builder::marks::{Mark, Marks};
use crate::error::{Fault, Result, quoted, refuse};
use crate::limits::{ATTRIBUTES, KEY};
use crate::network::{Direction, Network};
use crate::text::Text;

struct Reader<'a> {
    xml: Xml<'a>,
    builder: Builder,
    /// The name for each key's id. yEd's drawings have none.
    keys: HashMap<String, Option<Rc<str>>>,
    /// The default of each key that is a weight or a time.
    usual_marks: BTreeMap<String, Mark>,
}

pub fn read(text: &mut Text, builder: Builder) -> Result<Network> {
    let (keys, usual_marks) = Default::default();
    let mut reader = Reader { xml: Xml::new(text), builder, keys, usual_marks };
    let usual = reader.document()?;
    let builder = reader.builder;
    builder.finish("GraphML", usual, text.line())
}

impl Reader<'_> {
    fn document(&mut self) -> Result<Direction> {
        let Some(root) = self.xml.child()? else {
            return Err(Fault::cut_short(1, "before <graphml>"));
        };
        if root.name() != "graphml" {
            let name = quoted(root.name());
            refuse!(root.line, "this XML is {name}, not GraphML; export it as GraphML or GML");
        }
        let mut usual = None;
        while let Some(element) = self.xml.child()? {
            match element.name() {
                "key" => self.key(&element)?,
                "graph" if usual.is_none() => usual = Some(self.graph(&element)?),
                "graph" => refuse!(element.line, "a second graph begins; keep one to a file"),
                _ => self.xml.skip()?,
            }
        }
        if let Some(element) = self.xml.child()? {
            refuse!(element.line, "more follows </graphml>; keep one graph to a file");
        }
        Ok(usual.unwrap_or(Direction::Undirected))
    }

    fn key(&mut self, key: &Element) -> Result<()> {
        let [id, name, owner, drawing] = key.get(["id", "attr.name", "for", "yfiles.type"])?;
        let Some(id) = id else { refuse!(key.line, "a key has no id; give it one") };
        if self.keys.len() == ATTRIBUTES {
            return Err(Fault::past_limit(key.line, ATTRIBUTES, "attributes"));
        }
        let mut default = None;
        while let Some(child) = self.xml.child()? {
            default = Some(self.xml.content()?).filter(|_| child.name() == "default").or(default);
        }
        if name.as_ref().unwrap_or(&id).len() > KEY {
            return Err(Fault::past_limit(key.line, KEY, "bytes in the name of an attribute"));
        }
        let name = drawing.is_none().then(|| Rc::<str>::from(name.as_deref().unwrap_or(&id)));
        if let Some(name) = &name {
            let is_for = |kind| owner.as_deref().is_none_or(|o| o == kind || o == "all");
            if let Some(value) = default.as_deref().filter(|_| is_for("edge"))
                && let Some(mark) = self.builder.meter.field(name, value, key.line)?
            {
                self.usual_marks.insert(name.to_lowercase(), mark);
            }
            if is_for("node") {
                self.builder.attributes.named(name, key.line)?.default = default;
            }
        }
        self.keys.insert(id.into_owned(), name);
        Ok(())
    }

    fn graph(&mut self, graph: &Element) -> Result<Direction> {
        let usual = match graph.get(["edgedefault"])?[0].as_deref() {
            Some("directed") => Direction::Directed,
            Some("undirected") | None => Direction::Undirected,
            _ => refuse!(graph.line, "edgedefault is neither directed nor undirected; correct it"),
        };
        while let Some(element) = self.xml.child()? {
            match element.name() {
                "node" => self.node(&element)?,
                "edge" => self.edge(&element, usual)?,
                "hyperedge" => refuse!(element.line, "a hyperedge has no meaning here; use edges"),
                _ => self.xml.skip()?,
            }
        }
        Ok(usual)
    }

    fn node(&mut self, node: &Element) -> Result<()> {
        let [Some(id)] = node.get(["id"])? else { refuse!(node.line, "a node has no id; add one") };
        let i = self.builder.declare(&id, node.line)?;
        self.xml.found_data();
        while let Some((name, value)) = self.datum()? {
            self.builder.attributes.named(&name, node.line)?.set(i, value);
        }
        Ok(())
    }

    fn edge(&mut self, edge: &Element, usual: Direction) -> Result<()> {
        let (line, syntax) = (edge.line, self.builder.meter.options.syntax);
        let [Some(source), Some(target), flag] = edge.get(["source", "target", "directed"])? else {
            refuse!(line, "an edge lacks its source or its target; give it both")
        };
        let direction = match flag.as_deref() {
            None => usual,
            Some("true" | "1") => Direction::Directed,
            Some("false" | "0") => Direction::Undirected,
            _ => refuse!(line, "\"directed\" is neither true nor false; correct it"),
        };
        let ends = [self.builder.mention(&source, line)?, self.builder.mention(&target, line)?];
        let mut fields = self.usual_marks.clone();
        while let Some((name, value)) = self.datum()? {
            if let Some(mark) = self.builder.meter.field(&name, &value, line)? {
                fields.insert(name.to_lowercase(), mark);
            }
        }
        self.xml.found_data();
        let mut marks = Marks::default();
        fields.into_values().try_for_each(|mark| marks.add(Some(mark), syntax, line))?;
        self.builder.edge(ends, direction, marks, line)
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
