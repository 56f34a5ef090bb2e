//! The neighbours ∂i of each node, for methods that visit one node at a time.

use crate::Graph;

pub(crate) struct AdjacencyList {
    starts: Vec<usize>,
    neighbours: Vec<u32>,
}

impl AdjacencyList {
    pub fn new(graph: &Graph) -> Self {
        // Each row is filled from its end, which leaves the marker at its start.
        let mut starts = vec![0; graph.nodes() + 1];
        let mut arcs = 0;
        for (i, degree) in graph.degrees().into_iter().chain([0]).enumerate() {
            arcs += degree as usize;
            starts[i] = arcs;
        }
        let mut neighbours = vec![0; arcs];
        for (i, j) in graph.edges().iter().rev().flat_map(|&[i, j]| [(i, j), (j, i)]) {
            starts[i as usize] -= 1;
            neighbours[starts[i as usize]] = j;
        }
        Self { starts, neighbours }
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of(&self, i: usize) -> impl Iterator<Item = usize> {
        self.sorted(i).iter().map(|&k| k as usize)
    }

    pub fn sorted(&self, i: usize) -> &[u32] {
        &self.neighbours[self.starts[i]..self.starts[i + 1]]
    }

    pub fn memory(nodes: f64, edges: f64) -> f64 {
        8.0 * nodes + 8.0 * edges
    }
}
