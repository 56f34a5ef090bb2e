//! A graph's adjacency lists, with the nodes renumbered by falling degree.

use std::ops::Range;

use crate::buffer::Buffer;
use crate::graph::{Graph, by_falling_degree};
use crate::parallel;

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
    /// The lists end to end, and then zeros: at least `AHEAD` beyond both the arcs and the nodes.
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
        let unsorted = graph.degrees();
        // Each node's rank lies beside the place of its next arc, so that an edge reads at random once.
        let mut cursors = Buffer::<[u32; 2]>::zeroed(graph.nodes());
        let (cursors, mut degrees, mut arcs) =
            (&mut *cursors, Vec::with_capacity(graph.nodes()), 0);
        let mut classes: Vec<Class> = Vec::new();
        for (rank, node) in by_falling_degree(&unsorted).into_iter().enumerate() {
            let degree = unsorted[node as usize];
            match classes.last_mut().filter(|class| {
                class.degree == degree && arcs as usize - class.first_arc < MOST_ARCS
            }) {
                Some(class) => class.nodes.end += 1,
                None => {
                    classes.push(Class { degree, nodes: rank..rank + 1, first_arc: arcs as usize })
                }
            }
            cursors[node as usize] = [rank as u32, arcs];
            degrees.push(degree);
            arcs += degree;
        }
        let mut lists = Buffer::zeroed((arcs as usize).max(graph.nodes()) + AHEAD);
        let places = &mut *lists;
        for &[i, j] in graph.edges() {
            for (from, to) in [(i as usize, j as usize), (j as usize, i as usize)] {
                places[cursors[from][1] as usize] = cursors[to][0];
                cursors[from][1] += 1;
            }
        }
        let is_shared = arcs as usize > LEAST_FOR_THREADS && parallel::threads(is_parallel) > 1;
        Self {
            is_shared,
            rank: cursors.iter().map(|[rank, _]| *rank).collect(),
            degrees,
            classes,
            lists,
        }
    }

    pub fn nodes(&self) -> usize {
        self.degrees.len()
    }

    pub fn arcs(&self) -> usize {
        self.classes.iter().map(|class| class.degree as usize * class.nodes.len()).sum()
    }
}
