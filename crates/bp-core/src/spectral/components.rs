//! The components that are large enough to be groups.
//!
//! Every component has a constant eigenvector of the Laplacian, and those of the small ones would
//! take the places of the groups. In a random graph only a giant component has more than one
//! cycle, but a real network also has small cliques.

use crate::{Graph, Subgraph};

/// A component is small if the largest has over this many times its nodes, and over their square.
const SMALL: usize = 10;

/// Some components, the largest first.
pub(super) struct Components {
    pub subgraph: Subgraph,
    /// The component of each node of the subgraph.
    pub of_node: Vec<usize>,
    pub count: usize,
}

impl Components {
    /// Up to `most` large ones among those with more than one cycle, or else the largest of all.
    pub fn large(graph: &Graph, most: usize) -> Self {
        let roots = Subgraph::component_roots(graph);
        let (mut nodes, mut edges) = (vec![0; graph.nodes()], vec![0; graph.nodes()]);
        roots.iter().for_each(|&root| nodes[root] += 1usize);
        graph.edges().iter().for_each(|&[i, _]| edges[roots[i as usize]] += 1);

        let mut kept = Vec::from_iter((0..graph.nodes()).filter(|&root| nodes[root] > 0));
        kept.sort_by_key(|&root| std::cmp::Reverse(nodes[root]));
        let mut cyclic = kept.iter().map(|&root| (nodes[root], edges[root])).filter(|(n, m)| m > n);
        match cyclic.next() {
            Some((largest, _)) => kept.retain(|&root| {
                edges[root] > nodes[root] && nodes[root] * nodes[root].max(SMALL) >= largest
            }),
            None => kept.truncate(1),
        }
        kept.truncate(most.max(1));

        let mut ranks = vec![None; graph.nodes()];
        kept.iter().enumerate().for_each(|(rank, &root)| ranks[root] = Some(rank));
        let contains = roots.iter().map(|&root| ranks[root].is_some()).collect();
        let of_node = roots.iter().filter_map(|&root| ranks[root]).collect();
        Self { subgraph: Subgraph::induced(graph, contains), of_node, count: kept.len() }
    }

    /// A basis of the vectors that are constant on each component. The first is constant on all,
    /// and each other sets one component against the rest.
    pub fn constants(&self) -> Vec<Vec<f64>> {
        let vector = |k: usize| {
            let indicator = Vec::from_iter(self.of_node.iter().map(|&own| f64::from(own == k)));
            let share = indicator.iter().sum::<f64>() / indicator.len() as f64;
            super::unit(indicator.iter().map(|x| if k == 0 { 1.0 } else { x - share }))
        };
        (0..self.count).map(vector).collect()
    }
}
