//! Groups within groups: each is searched as a network of its own, until nothing is significant.

use rand::Rng;

use crate::numeric::parallel;
use crate::{Generator, Graph, Group, Labels, Subgraph};

/// The most levels below the whole network. Each is one more search of every edge, and even halvings give
/// 64 groups.
const MAX_LEVELS: usize = 6;

/// Some nodes, and the groups that they divide into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hierarchy {
    /// The nodes, as the whole graph numbers them.
    pub members: Vec<u32>,
    /// None, or at least two. A member with no edge to another is in none of them.
    pub parts: Vec<Hierarchy>,
}

/// Divides a graph, if it has significant groups.
pub type Divide<'a> = &'a (dyn Fn(&Graph, &mut Generator) -> Option<Labels> + Sync);

impl Hierarchy {
    /// The hierarchy whose first level is `top`, if there is one.
    pub fn grow(
        graph: &Graph,
        top: Option<&Labels>,
        divide: Divide,
        is_parallel: bool,
        rng: &mut impl Rng,
    ) -> Self {
        let growth = Growth { divide, is_parallel };
        growth.branch(graph, (0..graph.nodes() as u32).collect(), top, MAX_LEVELS, rng)
    }

    /// How many levels lie below it.
    pub fn levels(&self) -> usize {
        self.parts.iter().map(|part| 1 + part.levels()).max().unwrap_or(0)
    }

    /// The groups that divide no further, from left to right.
    pub fn leaves(&self) -> Vec<&Self> {
        if self.parts.is_empty() {
            vec![self]
        } else {
            self.parts.iter().flat_map(Self::leaves).collect()
        }
    }

    /// For each node of the whole graph, which part it is in on each level.
    pub fn paths(&self) -> Vec<Vec<Group>> {
        fn descend(branch: &Hierarchy, paths: &mut [Vec<Group>]) {
            for (a, part) in (0..).zip(&branch.parts) {
                part.members.iter().for_each(|&node| paths[node as usize].push(a));
                descend(part, paths);
            }
        }
        let mut paths = vec![Vec::new(); self.members.last().map_or(0, |&node| node as usize + 1)];
        descend(self, &mut paths);
        paths
    }
}

struct Growth<'a> {
    divide: Divide<'a>,
    is_parallel: bool,
}

impl Growth<'_> {
    /// `graph` is that among the `members`.
    fn branch(
        &self,
        graph: &Graph,
        members: Vec<u32>,
        labels: Option<&Labels>,
        levels: usize,
        rng: &mut impl Rng,
    ) -> Hierarchy {
        let Some(labels) = labels else { return Hierarchy { members, parts: Vec::new() } };
        let degrees = graph.degrees();
        let parts = parallel::each(0..labels.groups(), self.is_parallel, rng, |a, rng| {
            let is_in =
                labels.as_slice().iter().zip(&degrees).map(|(&b, &d)| usize::from(b) == a && d > 0);
            let part = Subgraph::induced(graph, is_in.collect());
            let inside = members.iter().zip(&part.contains).filter(|(_, is_in)| **is_in);
            let can_divide = levels > 1 && !part.graph.edges().is_empty();
            let labels = can_divide.then(|| (self.divide)(&part.graph, rng)).flatten();
            self.branch(
                &part.graph,
                inside.map(|(&node, _)| node).collect(),
                labels.as_ref(),
                levels - 1,
                rng,
            )
        });
        Hierarchy { members, parts }
    }
}
