//! A graph's nodes, renumbered by falling degree and put in classes of one degree.

use std::ops::Range;

use crate::graph::{AdjacencyList, Graph, by_falling_degree};
use crate::numeric::buffer::Buffer;
use crate::numeric::parallel;

/// How many arcs ahead a product may look.
pub(super) const AHEAD: usize = 96;

/// Threads share the classes of a graph with more arcs than this, which are therefore kept small.
const LEAST_FOR_THREADS: usize = 1 << 20;
const MOST_ARCS: usize = 1 << 15;

pub(super) struct Neighbours {
    /// The new number of each node.
    pub rank: Vec<u32>,
    pub degrees: Vec<u32>,
    pub classes: Vec<Class>,
    /// The lists end to end, and then `AHEAD` zeros.
    pub lists: Buffer<u32>,
    pub is_shared: bool,
}

/// Some nodes of one degree.
pub(super) struct Class {
    pub degree: u32,
    pub nodes: Range<usize>,
    pub first_arc: usize,
}

impl Neighbours {
    pub fn new(graph: &Graph, is_parallel: bool) -> Self {
        let (unsorted, arcs) = (graph.degrees(), 2 * graph.edges().len());
        let order = by_falling_degree(&unsorted);
        let degrees = Vec::from_iter(order.iter().map(|&node| unsorted[node as usize]));
        let (mut classes, mut first_arc) = (Vec::<Class>::new(), 0);
        for (rank, &degree) in degrees.iter().enumerate() {
            match classes.last_mut() {
                Some(class)
                    if class.degree == degree && first_arc - class.first_arc < MOST_ARCS =>
                {
                    class.nodes.end += 1
                }
                _ => classes.push(Class { degree, nodes: rank..rank + 1, first_arc }),
            }
            first_arc += degree as usize;
        }
        let (list, rank) = AdjacencyList::renumbered(graph, &unsorted, order, AHEAD);
        let is_shared = arcs > LEAST_FOR_THREADS && parallel::threads(is_parallel) > 1;
        Self { rank, degrees, classes, lists: list.neighbours, is_shared }
    }

    pub fn nodes(&self) -> usize {
        self.degrees.len()
    }

    pub fn arcs(&self) -> usize {
        self.classes.iter().map(|class| class.degree as usize * class.nodes.len()).sum()
    }
}
