//! The neighbours ∂i of each node, for methods that visit one node at a time.

use super::Graph;
use crate::numeric::buffer::Buffer;

pub(crate) struct AdjacencyList {
    starts: Vec<u32>,
    /// The lists end to end, and then any padding.
    pub neighbours: Buffer<u32>,
}

impl AdjacencyList {
    pub fn new(graph: &Graph) -> Self {
        Self::renumbered(graph, &graph.degrees(), 0..graph.nodes() as u32, 0).0
    }

    /// The lists when the k-th node of `order` is called k, followed by so many zeros of `padding`.
    /// Also returns the new number of each node.
    pub fn renumbered(
        graph: &Graph,
        degrees: &[u32],
        order: impl IntoIterator<Item = u32>,
        padding: usize,
    ) -> (Self, Vec<u32>) {
        // Each node's number lies beside the place of its next arc, so that an edge reads at random once.
        let mut cursors = Buffer::<[u32; 2]>::zeroed(graph.nodes());
        let (cursors, mut starts) = (&mut *cursors, Vec::with_capacity(graph.nodes() + 1));
        let mut arcs = 0;
        for (number, node) in (0..).zip(order) {
            cursors[node as usize] = [number, arcs];
            starts.push(arcs);
            arcs += degrees[node as usize];
        }
        starts.push(arcs);
        let mut neighbours = Buffer::zeroed(arcs as usize + padding);
        let places = &mut *neighbours;
        for &[i, j] in graph.edges() {
            for (from, to) in [(i as usize, j as usize), (j as usize, i as usize)] {
                places[cursors[from][1] as usize] = cursors[to][0];
                cursors[from][1] += 1;
            }
        }
        (Self { starts, neighbours }, cursors.iter().map(|[number, _]| *number).collect())
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of(&self, i: usize) -> impl Iterator<Item = usize> {
        self.sorted(i).iter().map(|&k| k as usize)
    }

    /// In the order of the graph's own numbers.
    #[inline]
    pub fn sorted(&self, i: usize) -> &[u32] {
        &self.neighbours[self.starts[i] as usize..self.starts[i + 1] as usize]
    }

    pub fn memory(nodes: f64, edges: f64) -> f64 {
        8.0 * nodes + 8.0 * edges
    }
}
