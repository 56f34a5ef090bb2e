//! Choosing what the nodes' places are based on, and owning up to it.

use super::homes::{self, Homes};
use super::part::Part;
use super::vector::Vector;
use super::{Colouring, forces};

#[derive(Clone, Copy)]
pub(super) enum Basis {
    Links,
    OwnGroup,
    NeighboursGroups,
    /// A sample with no groups to go by.
    Nothing,
}

/// The places of the `main` nodes of the part, at any scale.
pub(super) fn lay_out(part: &Part, first: &Colouring, main: &[usize]) -> (Vec<Vector>, Basis) {
    let nodes: Vec<usize> = main.iter().map(|&node| part.nodes[node]).collect();
    let is_uniform = nodes.iter().all(|&node| first.group(node) == first.group(nodes[0]));
    let is_disassortative = homes::is_disassortative(part, first);
    let (places, basis) = match &part.neighbourhoods {
        None => (forces::lay_out(&part.graph.among(main)), Basis::Links),
        Some(_) if is_uniform || is_disassortative => {
            (homes::scattered(main.len()), Basis::Nothing)
        }
        Some(counts) => (Homes::new(part, first).by_neighbours(counts), Basis::NeighboursGroups),
    };
    match is_disassortative {
        true => (Homes::new(part, first).by_own_group(&nodes, &places, first), Basis::OwnGroup),
        false => (places, basis),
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
