//! Chooses between the force-directed layout and those by group, and words the note that says so.

use super::group_layout::{self, GroupDiscs, scattered};
use super::subgraph::Subgraph;
use super::vector::Vector;
use super::{Colouring, force_directed};

#[derive(Clone, Copy)]
pub(super) enum Basis {
    Links,
    OwnGroup,
    NeighboursGroups,
    /// A sample with no groups to go by.
    Nothing,
}

/// The positions of the `main` nodes of the subgraph, at any scale.
pub(super) fn lay_out(
    subgraph: &Subgraph,
    first: &Colouring,
    main: &[usize],
) -> (Vec<Vector>, Basis) {
    let nodes: Vec<usize> = main.iter().map(|&node| subgraph.nodes[node]).collect();
    let is_uniform = nodes.iter().all(|&node| first.group(node) == first.group(nodes[0]));
    let is_disassortative = group_layout::is_disassortative(subgraph, first);
    let discs = || GroupDiscs::new(subgraph, first);
    let (positions, basis) = match &subgraph.neighbourhoods {
        None => (force_directed::lay_out(&subgraph.graph.induced(main)), Basis::Links),
        Some(_) if is_uniform || is_disassortative => (scattered(main.len()), Basis::Nothing),
        Some(counts) => (discs().by_neighbours(counts), Basis::NeighboursGroups),
    };
    match is_disassortative {
        true => (discs().by_own_group(&nodes, &positions, first), Basis::OwnGroup),
        false => (positions, basis),
    }
}

impl Basis {
    /// What a picture with this many panels must say.
    pub fn note(self, panels: usize) -> Option<String> {
        let which = if panels > 1 { " in the first panel" } else { "" };
        let how = match self {
            Self::Links => return None,
            Self::OwnGroup => format!("by group{which}, as links mostly join different groups"),
            Self::NeighboursGroups => format!("by their neighbours’ groups{which}"),
            Self::Nothing => "at random".into(),
        };
        Some(format!("Nodes are placed {how}."))
    }
}
