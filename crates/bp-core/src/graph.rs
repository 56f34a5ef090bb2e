//! Simple undirected graphs.

/// An undirected graph with no loops or repeated edges.
///
/// Its edges are kept sorted, so nothing about how they were drawn or listed reaches a method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    nodes: usize,
    edges: Vec<[u32; 2]>,
}

impl Graph {
    /// The graph on nodes `0..nodes` that joins the given pairs. Loops and repeats are dropped.
    ///
    /// # Panics
    /// If a pair names a node outside `0..nodes`.
    pub fn new(nodes: usize, pairs: &[[u32; 2]]) -> Self {
        let ordered = || pairs.iter().map(|&[i, j]| [i.min(j), i.max(j)]);
        assert!(ordered().all(|[_, j]| (j as usize) < nodes), "an edge ends outside 0..{nodes}");

        // A counting sort on the lower end leaves only each node's few edges to order.
        let mut next = vec![0u32; nodes + 1];
        ordered().for_each(|[i, _]| next[i as usize + 1] += 1);
        (0..nodes).for_each(|i| next[i + 1] += next[i]);
        let mut edges = vec![[0; 2]; pairs.len()];
        for [i, j] in ordered() {
            edges[next[i as usize] as usize] = [i, j];
            next[i as usize] += 1;
        }
        for row in edges.chunk_by_mut(|e, f| e[0] == f[0]) {
            row.sort_unstable_by_key(|&[_, j]| j);
        }
        edges.retain(|[i, j]| i != j);
        edges.dedup();
        Self { nodes, edges }
    }

    /// The number of nodes, n.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// The m edges `[i, j]`, with i < j, in increasing order.
    pub fn edges(&self) -> &[[u32; 2]] {
        &self.edges
    }

    /// The mean degree, 2m/n.
    pub fn mean_degree(&self) -> f64 {
        2.0 * self.edges.len() as f64 / self.nodes.max(1) as f64
    }

    /// The degree of each node.
    pub fn degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.nodes];
        self.edges.as_flattened().iter().for_each(|&i| degrees[i as usize] += 1);
        degrees
    }
}

/// The nodes from the highest degree to the lowest. Loops over neighbours run fastest in this
/// order, because the processor can then predict where each one ends.
pub(crate) fn by_falling_degree(degrees: &[u32]) -> Vec<u32> {
    let mut next = vec![0; degrees.iter().max().map_or(0, |&d| d as usize + 1)];
    degrees.iter().for_each(|&d| next[d as usize] += 1);
    let mut before = 0;
    for count in next.iter_mut().rev() {
        (*count, before) = (before, before + *count);
    }
    let mut order = vec![0; degrees.len()];
    for (node, &d) in degrees.iter().enumerate() {
        order[next[d as usize]] = node as u32;
        next[d as usize] += 1;
    }
    order
}
