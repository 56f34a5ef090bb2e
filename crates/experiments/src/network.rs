//! A user's network as a graph, and an account of what was read.

use std::path::Path;

use bp_core::topics::Corpus;
use bp_core::{Graph, Subgraph};
use graph_io::{Direction, Documents, Network, Time, Weights};

use crate::error::{BadInput, Origin};
use crate::marks;
use crate::windows::Windows;
use crate::words::{aside, count, listed};

/// How a file is to be read.
pub struct Reading<'a> {
    /// `FROM,TO` or `FROM,TO,WEIGHT`
    pub columns: Option<&'a str>,
    pub weights: Weights,
    /// The span of a snapshot, and the column of the times.
    pub window: Option<&'a str>,
    pub time: Option<&'a str>,
    pub is_directed: bool,
    pub is_largest_component: bool,
}

pub struct Loaded {
    /// Its nodes are those of the graph.
    pub network: Network,
    /// Over all time.
    pub graph: Graph,
    /// The same in snapshots, if it has times.
    pub history: Option<(Graph, Windows)>,
    /// The names of the marks, if signs or weights are used.
    pub marks: Vec<String>,
    /// A sentence on the file, and one on each thing that was left out or decided.
    pub account: Vec<String>,
}

/// The first way of treating weights that is asked for.
pub fn weights([is_signed, is_weighted, ignores_signs]: [bool; 3]) -> Weights {
    match () {
        () if is_signed => Weights::Signs,
        () if is_weighted => Weights::Amounts,
        () if ignores_signs => Weights::IgnoredWithSigns,
        () => Weights::Ignored,
    }
}

impl Reading<'_> {
    /// Everything in the file. Labels are joined to this, before any of it is left out.
    pub fn read(&self, path: &Path) -> Result<Network, BadInput> {
        let refuse = |why: &str| Origin::new(path.display()).error(why);
        let named = self.columns.into_iter().flat_map(|text| text.split(','));
        let named = Vec::from_iter(named.map(|name| name.trim().to_owned()));
        let most = if self.weights.are_used() { 3 } else { 2 };
        if named.len() == 1 || named.len() > most || named.contains(&String::new()) {
            return Err(refuse(
                "give the columns as FROM,TO: two names, or two numbers from 1. A third is that of the signs or weights, if those are used",
            ));
        }
        let options = graph_io::Options {
            columns: named.first_chunk().cloned(),
            weights: self.weights,
            weight_column: named.get(2).cloned(),
            time: self
                .window
                .map(|_| self.time.map_or(Time::Found, |column| Time::Column(column.into()))),
            ..Default::default()
        };
        let network = graph_io::read(path, &options)?;
        if self.is_directed && network.direction == Direction::Undirected {
            return Err(refuse(
                "the file says that its edges have no direction. Do not ask for a directed model",
            ));
        }
        match network.names.is_empty() {
            true => Err(refuse("it has no nodes")),
            false => Ok(network),
        }
    }

    /// The graph of `network`, or of its largest component, and which of the nodes are in it.
    pub fn load(&self, path: &Path, mut network: Network) -> Result<(Loaded, Vec<bool>), BadInput> {
        if self.is_directed {
            network.direction = Direction::Directed;
        }
        let build = if self.is_directed { Graph::directed } else { Graph::new };
        let mut graph = build(network.names.len(), &network.arcs);
        let mut account =
            vec![format!("Read {} ({}): {}.", path.display(), network.format, size(&graph))];
        account.extend(self.left_out(&network));
        account.extend(
            (!network.remarks.is_empty())
                .then(|| format!("In reading it: {}.", network.remarks.join("; "))),
        );
        let mut kept = vec![true; graph.nodes()];
        if self.is_largest_component {
            Subgraph { graph, contains: kept } = Subgraph::giant(&graph);
            account.push(format!("Kept its largest component: {}.", size(&graph)));
            network = network.keep(&kept);
        }
        let mut loaded = Loaded { network, graph, history: None, marks: Vec::new(), account };
        let blame = |why| Origin::new(path.display()).error(format_args!("the window: {why}"));
        match self.window {
            Some(span) => {
                loaded.cut(Windows::new(&loaded.network, span).map_err(blame)?, self.weights)
            }
            None if self.weights.are_used() => {
                let pairs =
                    loaded.network.arcs.iter().copied().zip(loaded.network.weights.iter().copied());
                (loaded.graph, loaded.marks) =
                    marks::marked(loaded.graph.nodes(), pairs, self.weights == Weights::Signs);
            }
            None => {}
        }
        if !loaded.marks.is_empty() {
            let each = loaded.marks.iter().zip(loaded.subject().edges_by_mark());
            let each = Vec::from_iter(
                each.map(|(name, edges)| format!("{name} ({})", count(edges as usize, "edge"))),
            );
            let what = if self.weights == Weights::Signs { "signs" } else { "ranks of weight" };
            loaded.account.push(format!("The {what} are {}.", listed(&each)));
        }
        Ok((loaded, kept))
    }

    fn left_out(&self, network: &Network) -> Option<String> {
        let tally = &network.tally;
        let counts = [
            (tally.loops, "loop"),
            (
                if self.weights.are_used() || self.window.is_some() { 0 } else { tally.repeats },
                "repeated edge",
            ),
            (tally.zero_weights, "edge|edges of weight 0"),
            (tally.weights, "weight|weights other than 1"),
        ];
        let mut ignored =
            Vec::from_iter(counts.iter().filter(|(n, _)| *n > 0).map(|&(n, what)| count(n, what)));
        if !self.is_directed && (network.direction == Direction::Directed || tally.reciprocal > 0) {
            let (arcs, pairs) = (count(network.arcs.len(), "arc"), count(tally.reciprocal, "pair"));
            ignored.push(format!("the directions of {arcs} ({pairs} joined both ways)"));
        }
        let hint = if tally.weights > 0 { " To use the weights, pass --weighted." } else { "" };
        (!ignored.is_empty()).then(|| format!("Ignored {}.{hint}", listed(&ignored)))
    }
}

impl Loaded {
    /// The graph that a method is given.
    pub fn subject(&self) -> &Graph {
        self.history.as_ref().map_or(&self.graph, |(graph, _)| graph)
    }

    /// Makes a snapshot of each window.
    fn cut(&mut self, windows: Windows, weights: Weights) {
        let (n, snapshots) = (self.graph.nodes(), windows.starts.len());
        let events = self.network.events.iter().zip(&windows.of_event);
        let pairs = events.map(|(event, &t)| (event.ends.map(|i| t * n as u32 + i), event.weight));
        let graph;
        (graph, self.marks) = match weights.are_used() {
            true => marks::marked(n * snapshots, pairs, weights == Weights::Signs),
            false => (
                Graph::new(n * snapshots, &Vec::from_iter(pairs.map(|(pair, _)| pair))),
                Vec::new(),
            ),
        };
        let skipped = match windows.skipped {
            0 => String::new(),
            empty => format!(", and passed over {}", count(empty, "empty window")),
        };
        let unit = if windows.takes_seconds { " The times were taken as seconds." } else { "" };
        let (first, edges) = (&windows.starts[0], count(graph.edges().len(), "edge"));
        self.account.push(format!(
            "Cut it into {snapshots} snapshots from {first}, with {edges} in all{skipped}.{unit}"
        ));
        self.history = Some((graph.in_snapshots(snapshots), windows));
    }

    /// A node's label if the file gives it one, and else its name.
    pub fn caption(&self, node: usize) -> &str {
        let label = self.network.attribute("label").and_then(|labels| labels.values[node].as_ref());
        label.unwrap_or(&self.network.names[node])
    }

    pub fn captions(&self) -> Vec<String> {
        (0..self.graph.nodes()).map(|node| self.caption(node).into()).collect()
    }
}

fn size(graph: &Graph) -> String {
    let arcs = if graph.is_directed() {
        format!(" ({})", count(graph.links(), "arc"))
    } else {
        String::new()
    };
    format!("{} and {}{arcs}", count(graph.nodes(), "node"), count(graph.edges().len(), "edge"))
}

/// The documents of the nodes that are `kept`, and a sentence on them.
pub fn corpus(documents: Documents, kept: &[bool]) -> (Corpus, Vec<String>, String) {
    let Documents { vocabulary, counts, remarks } = documents;
    let counts = only(counts, kept);
    let written = count(counts.iter().filter(|words| !words.is_empty()).count(), "document");
    let said = format!(
        "The text is {written}, of {}{}.",
        count(vocabulary.len(), "distinct word"),
        aside(&remarks)
    );
    (Corpus::new(vocabulary.len(), counts), vocabulary, said)
}

/// The items that are `kept`.
pub fn only<T>(items: Vec<T>, kept: &[bool]) -> Vec<T> {
    items.into_iter().zip(kept).filter_map(|(item, &is_kept)| is_kept.then_some(item)).collect()
}
