//! The nodes' [weights](crate::bp::weights), a block at a time. Nodes of like degree share a block, so most
//! blocks have only one class.

use super::block::LANES;
use super::layout::Layout;
use super::message::Floats;
use crate::bp::weights::Side;

/// The weights of a block's nodes that are in one class, and 0 for the others.
#[derive(Clone, Copy)]
pub(super) struct Weighted {
    pub class: usize,
    pub lanes: Floats,
}

#[derive(Default)]
pub(super) struct BlockWeights {
    /// Where each block's entries begin, and then where the last end. Empty if there are no weights.
    starts: Vec<u32>,
    entries: Vec<Weighted>,
}

impl BlockWeights {
    pub fn new(layout: &Layout, sides: &[Side]) -> Self {
        if sides.is_empty() {
            return Self::default();
        }
        let in_lanes = |side: &Side| {
            let mut blocks = vec![[(0, 0.0); LANES]; layout.blocks.len()];
            layout.for_each_node(|node, block, lane| {
                blocks[block][lane] = (side.classes[node], side.weights[node])
            });
            blocks
        };
        let sides = Vec::from_iter(sides.iter().map(in_lanes));
        let (mut starts, mut entries) = (vec![0], Vec::<Weighted>::new());
        for block in 0..layout.blocks.len() {
            let first = entries.len();
            let nodes = sides.iter().flat_map(|side| side[block].into_iter().enumerate());
            for (lane, (class, weight)) in nodes.filter(|(_, (_, weight))| *weight > 0.0) {
                let class = usize::from(class);
                let known = entries[first..].iter().position(|entry| entry.class == class);
                let place = known.map_or(entries.len(), |k| first + k);
                entries.extend(known.is_none().then_some(Weighted { class, lanes: [0.0; LANES] }));
                entries[place].lanes[lane] = weight;
            }
            starts.push(entries.len() as u32);
        }
        Self { starts, entries }
    }

    /// Whether the nodes have no weights.
    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    #[inline(always)]
    pub fn of(&self, block: usize) -> &[Weighted] {
        match self.starts.get(block..block + 2) {
            Some(ends) => &self.entries[ends[0] as usize..ends[1] as usize],
            None => &[],
        }
    }
}
