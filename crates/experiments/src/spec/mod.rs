//! Reading a spec. Each fault is reported with its line, its key and a remedy.

mod axis;
mod graph;
mod method;
mod overrides;
mod tree;

pub use graph::GraphEntry;
pub use method::MethodEntry;

use std::path::Path;

use crate::error::{BadInput, Origin};
use crate::key::{Key, Kind};
use crate::limits::MAX_JOBS;
use tree::Table;

const TOP_LEVEL: [&str; 5] = ["title", "seed", "replicates", "graph", "method"];

/// Larger whole numbers have no exact float.
static SEED: Key = Key::new("seed", "seed", "seed", Kind::Whole(0.0..=9e15)).or(|| 1.0.into());
pub static REPLICATES: Key = Key::new(
    "replicates",
    "replicates",
    "graphs at each point",
    Kind::Whole(1.0..=MAX_JOBS as f64),
);
const DEFAULT_REPLICATES: u32 = 10;

pub struct Spec {
    pub title: Option<String>,
    pub seed: u64,
    pub graphs: Vec<GraphEntry>,
    pub methods: Vec<MethodEntry>,
    document: Table,
}

impl Spec {
    /// Reads the file at `path`, and changes it by each `KEY=VALUE` in `settings`.
    pub fn load(path: &Path, settings: &[String]) -> Result<Self, BadInput> {
        let file = path.display().to_string();
        let text = std::fs::read_to_string(path).map_err(|error| {
            Origin::new(&file).error(format_args!("cannot read the spec as UTF-8 text: {error}"))
        })?;
        Self::parse(&text, &file, settings)
    }

    pub fn parse(text: &str, file: &str, settings: &[String]) -> Result<Self, BadInput> {
        let original = Self::read(Table::parse(text, file)?)?;
        let mut document = original.document.clone();
        for setting in settings {
            overrides::apply(setting, &mut document, &original)?;
        }
        Self::read(document)
    }

    /// Each graph, with each method that runs on it.
    pub fn pairings(&self) -> impl Iterator<Item = (&GraphEntry, &MethodEntry)> {
        let pairs = self
            .graphs
            .iter()
            .flat_map(|graph| self.methods.iter().map(move |method| (graph, method)));
        pairs.filter(|(graph, method)| method.runs_on(graph))
    }

    fn read(document: Table) -> Result<Self, BadInput> {
        document.allow(&TOP_LEVEL, "the top of the spec")?;
        let [graph_tables, method_tables] =
            [("graph", "nodes = 10_000, degree = 3 and ratio = 0.1"), ("method", "name = \"bp\"")]
                .map(|(key, example)| {
                    let missing = || {
                        document.origin.error(format_args!(
                            "there is no [[{key}]]. Add one, such as with {example}"
                        ))
                    };
                    Some(document.tables(key)?)
                        .filter(|tables| !tables.is_empty())
                        .ok_or_else(missing)
                });
        let (graph_tables, method_tables) = (graph_tables?, method_tables?);

        let replicates =
            axis::single(&document, &REPLICATES)?.map_or(DEFAULT_REPLICATES, |count| count as u32);
        let mut graphs: Vec<GraphEntry> = Vec::new();
        for table in &graph_tables {
            let graph = GraphEntry::read(table.clone(), replicates)?;
            if graph_tables.len() > 1
                && (graph.name.is_empty() || graphs.iter().any(|g| g.name == graph.name))
            {
                return Err(table
                    .origin
                    .error("there are several graphs. Give each its own `name`"));
            }
            graphs.push(graph);
        }
        let methods = MethodEntry::read_all(&method_tables, &graphs)?;
        if let Some(idle) =
            graphs.iter().position(|graph| !methods.iter().any(|method| method.runs_on(graph)))
        {
            return Err(graph_tables[idle]
                .origin
                .error("no method runs on this graph. Add its name to a method's `graphs`"));
        }
        Ok(Self {
            title: document.text("title")?.map(str::to_owned),
            seed: axis::single(&document, &SEED)?.unwrap_or_default() as u64,
            graphs,
            methods,
            document,
        })
    }
}
