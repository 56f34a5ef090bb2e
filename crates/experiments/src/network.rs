//! A user's network as a graph, and an account of what was read.

use std::path::Path;

use bp_core::{Graph, Subgraph};
use graph_io::{Direction, Network};

use crate::error::{BadInput, Origin};
use crate::words::{count, listed};

/// How a file is to be read.
pub struct Reading<'a> {
    /// `FROM,TO`
    pub columns: Option<&'a str>,
    pub ignores_signs: bool,
    pub is_directed: bool,
    pub is_largest_component: bool,
}

pub struct Loaded {
    /// Its nodes are those of the graph.
    pub network: Network,
    pub graph: Graph,
    /// A sentence on the file, and one on each thing that was left out or decided.
    pub account: Vec<String>,
}

impl Reading<'_> {
    /// Everything in the file. Labels are joined to this, before any of it is left out.
    pub fn read(&self, path: &Path) -> Result<Network, BadInput> {
        let refuse = |why: &str| Origin::new(path.display()).error(why);
        let columns =
            self.columns.map(|text| match Vec::from_iter(text.split(',').map(str::trim))[..] {
                [from, to] if !from.is_empty() && !to.is_empty() => {
                    Ok([from, to].map(String::from))
                }
                _ => Err(refuse("give the columns as FROM,TO: two names, or two numbers from 1")),
            });
        let options =
            graph_io::Options { columns: columns.transpose()?, ignore_signs: self.ignores_signs };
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
    pub fn load(&self, path: &Path, mut network: Network) -> (Loaded, Vec<bool>) {
        if self.is_directed {
            network.direction = Direction::Directed;
        }
        let build = if self.is_directed { Graph::directed } else { Graph::new };
        let graph = build(network.names.len(), &network.arcs);
        let mut account =
            vec![format!("Read {} ({}): {}.", path.display(), network.format, size(&graph))];
        account.extend(self.left_out(&network));
        account.extend(
            (!network.remarks.is_empty())
                .then(|| format!("In reading it: {}.", network.remarks.join("; "))),
        );
        if !self.is_largest_component {
            let all = vec![true; graph.nodes()];
            return (Loaded { network, graph, account }, all);
        }
        let Subgraph { graph, contains } = Subgraph::giant(&graph);
        account.push(format!("Kept its largest component: {}.", size(&graph)));
        (Loaded { network: network.keep(&contains), graph, account }, contains)
    }

    fn left_out(&self, network: &Network) -> Option<String> {
        let tally = &network.tally;
        let counts = [
            (tally.loops, "loop"),
            (tally.repeats, "repeated edge"),
            (tally.zero_weights, "edge|edges of weight 0"),
            (tally.weights, "weight"),
        ];
        let mut ignored =
            Vec::from_iter(counts.iter().filter(|(n, _)| *n > 0).map(|&(n, what)| count(n, what)));
        if !self.is_directed && (network.direction == Direction::Directed || tally.reciprocal > 0) {
            let (arcs, pairs) = (count(network.arcs.len(), "arc"), count(tally.reciprocal, "pair"));
            ignored.push(format!("the directions of {arcs} ({pairs} joined both ways)"));
        }
        (!ignored.is_empty()).then(|| format!("Ignored {}.", listed(&ignored)))
    }
}

impl Loaded {
    /// Each node's label if the file gives it one, and else its name.
    pub fn captions(&self) -> Vec<String> {
        let label = |node: usize| self.network.attribute("label")?.values[node].as_ref();
        self.network
            .names
            .iter()
            .enumerate()
            .map(|(node, name)| label(node).unwrap_or(name).clone())
            .collect()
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

/// The items that are `kept`.
pub fn only<T>(items: Vec<T>, kept: &[bool]) -> Vec<T> {
    items.into_iter().zip(kept).filter_map(|(item, &is_kept)| is_kept.then_some(item)).collect()
}
