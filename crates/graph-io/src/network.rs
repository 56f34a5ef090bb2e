//! A network as a file gave it.

use crate::values::Clock;

/// Named nodes and the arcs between them. Nothing here depends on the order of the file's rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// The ids of the nodes, unchanged: whole numbers by value, then text.
    pub names: Vec<String>,
    /// Distinct, sorted and without loops. An undirected edge appears once, as `[low, high]`.
    pub arcs: Vec<[u32; 2]>,
    /// For each arc, the sum over its rows, which may be 0. Empty unless weights or signs are used.
    pub weights: Vec<f64>,
    /// The rows behind the arcs, sorted by time, ends and weight. Empty unless times are read.
    pub events: Vec<Event>,
    /// What the events' times count.
    pub clock: Clock,
    /// What the file says of the arcs' direction.
    pub direction: Direction,
    /// What the file says of the nodes.
    pub attributes: Vec<Attribute>,
    /// The name of the file's format.
    pub format: &'static str,
    /// What became of the file's rows.
    pub tally: Tally,
    /// A short phrase on each choice made in reading.
    pub remarks: Vec<String>,
}

/// A row of edges with its time. In a directed network, an undirected row is an event each way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// By the network's [`Clock`].
    pub time: f64,
    /// One of the network's arcs.
    pub ends: [u32; 2],
    /// The row's weight or sign if those are used, or else 1.
    pub weight: f64,
}

/// What a file says of the direction of its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// At least some edges are directed. The others appear as an arc each way.
    Directed,
    /// No edge is directed.
    Undirected,
    /// The format cannot say. Arcs run as they were listed.
    Unstated,
}

/// A property of the nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// Its name in the file.
    pub name: String,
    /// One for each node.
    pub values: Vec<Option<String>>,
}

/// What became of a file's rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Edges as listed, including all those left out.
    pub rows: usize,
    /// Rows that join a node to itself.
    pub loops: usize,
    /// Rows that give the same arc, or the same undirected edge, again.
    pub repeats: usize,
    /// Pairs of nodes listed with an arc each way.
    pub reciprocal: usize,
    /// Rows whose weight, other than 1, was ignored.
    pub weights: usize,
    /// Rows left out because their declared weight is 0.
    pub zero_weights: usize,
}

impl Network {
    /// The attribute of this name, in any case. The exact spelling comes first.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        let (all, lower) = (|| self.attributes.iter(), name.to_lowercase());
        all().find(|a| a.name == name).or_else(|| all().find(|a| a.name.to_lowercase() == lower))
    }

    /// The subnetwork on the nodes marked `true`. The tally still describes the whole file.
    pub fn keep(&self, nodes: &[bool]) -> Network {
        let mut next = 0..;
        let new_index =
            Vec::from_iter(nodes.iter().map(|&kept| kept.then(|| next.next()).flatten()));
        let new_index = |i: u32| *new_index.get(i as usize)?;
        let moved = |[i, j]: [u32; 2]| Some([new_index(i)?, new_index(j)?]);
        let weights = self.arcs.iter().zip(&self.weights);
        let event = |event: &Event| Some(Event { ends: moved(event.ends)?, ..*event });
        let narrowed =
            |a: &Attribute| Attribute { name: a.name.clone(), values: kept(&a.values, nodes) };
        Network {
            names: kept(&self.names, nodes),
            arcs: self.arcs.iter().filter_map(|&arc| moved(arc)).collect(),
            weights: weights.filter_map(|(&arc, &weight)| moved(arc).map(|_| weight)).collect(),
            events: self.events.iter().filter_map(event).collect(),
            attributes: self.attributes.iter().map(narrowed).collect(),
            remarks: self.remarks.clone(),
            ..*self
        }
    }
}

fn kept<T: Clone>(items: &[T], marks: &[bool]) -> Vec<T> {
    items.iter().zip(marks).filter(|&(_, &kept)| kept).map(|(item, _)| item.clone()).collect()
}
