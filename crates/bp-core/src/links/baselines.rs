//! Two ratings that need no model.

use super::Rating;
use crate::Graph;
use crate::graph::AdjacencyList;

/// How many neighbours two nodes share. Directions are ignored.
pub struct CommonNeighbours(AdjacencyList);

/// The sender's out-degree times the receiver's in-degree.
pub struct DegreeProduct([Vec<u32>; 2]);

impl CommonNeighbours {
    /// Of this graph.
    pub fn new(graph: &Graph) -> Self {
        Self(AdjacencyList::new(graph))
    }
}

impl DegreeProduct {
    /// Of this graph.
    pub fn new(graph: &Graph) -> Self {
        Self(graph.degrees_each_way())
    }
}

impl Rating for CommonNeighbours {
    fn of_absent(&self, pair: [u32; 2]) -> f64 {
        let mut lists = pair.map(|node| self.0.sorted(node as usize));
        lists.sort_by_key(|list| list.len());
        lists[0].iter().filter(|k| lists[1].binary_search(k).is_ok()).count() as f64
    }

    fn of_present(&self, link: [u32; 2]) -> f64 {
        self.of_absent(link)
    }
}

impl Rating for DegreeProduct {
    fn of_absent(&self, pair: [u32; 2]) -> f64 {
        (0..2).map(|k| f64::from(self.0[k][pair[k] as usize])).product()
    }

    fn of_present(&self, link: [u32; 2]) -> f64 {
        (0..2).map(|k| f64::from(self.0[k][link[k] as usize] - 1)).product()
    }
}
