//! Where each node and message lives, and in what order they are updated.
//!
//! Nodes of nearly equal degree form a *block* of 16, one to each SIMD lane. *Row* k of a block
//! holds the 16 messages that its nodes send along their k-th arcs, each in one *slot*. A block
//! therefore writes in order, and finds its incoming messages through `source`.
//!
//! A sweep is a fixed sequence of *batches* of blocks. Each batch reads only the messages and the
//! field that stood before it began, so its blocks may run in any order, or at once.

use std::ops::Range;

use super::message::ROWS_AHEAD;
use crate::buffer::Buffer;
use crate::graph::{Graph, by_falling_degree};

/// Nodes to a block, on every instruction set.
pub(super) const LANES: usize = 16;

/// A batch's incoming messages should fit in the processor's cache.
const ARCS_PER_BATCH: usize = 16_384;

/// With fewer batches than this a sweep acts like a parallel update, which converges more slowly.
const MIN_BATCHES: usize = 32;

/// A small graph leaves lanes empty to reach its number of batches, but never to pass this one.
const MAX_SPARSE_BATCHES: usize = 128;

pub(super) struct Block {
    /// The degree of each lane's node, or −1 for an empty lane. The first is the largest.
    pub degrees: [i32; LANES],
    pub rows: Range<usize>,
}

#[derive(Clone)]
pub(super) struct Batch {
    pub snapshot: usize,
    pub blocks: Range<usize>,
    pub rows: Range<usize>,
}

pub(super) struct Layout {
    pub blocks: Vec<Block>,
    pub batches: Vec<Batch>,
    /// For each node, 16 × its block + its lane.
    pub place: Vec<u32>,
    /// For the slot of i → j, the slot of j → i. Rows past a node's degree point at slot 0, and so do
    /// a few after the last, to look ahead to.
    pub source: Buffer<[u32; LANES]>,
    pub max_degree: usize,
}

impl Layout {
    /// Lays `graph` out, one snapshot after another. The field is frozen during a batch, and would
    /// overshoot unless each batch were well under 1/`stiffness` of its snapshot. If `is_weighted`, a
    /// node counts for more in that the greater its degree, and hubs are kept apart.
    pub fn new(graph: &Graph, stiffness: f64, is_weighted: bool) -> Self {
        let (n, wanted) = (graph.individuals(), MIN_BATCHES.max((4.0 * stiffness) as usize));
        let lanes = (n / wanted.min(MAX_SPARSE_BATCHES)).clamp(1, LANES);
        let (mut blocks, mut batches) = (Vec::with_capacity(graph.nodes() / lanes), Vec::new());
        let (mut place, mut rows) = (vec![0; graph.nodes()], 0);
        for (snapshot, degrees) in graph.degrees().chunks(n).enumerate() {
            let arcs: usize = degrees.iter().map(|&d| d as usize).sum();
            let order = by_falling_degree(degrees);
            // Such a node adds λ d² / 2m to the stiffness of its batch, but only for as long as it
            // is undecided, which it is not beyond λ = 2/√d.
            let room = |first: u32| {
                let d = degrees[first as usize] as usize;
                (arcs / 2).checked_div(d * d.isqrt()).filter(|_| is_weighted)
            };
            let companies = split(&order, |first| room(first).unwrap_or(lanes).clamp(1, lanes));
            let batch_count = wanted.max(arcs / ARCS_PER_BATCH).min(companies.len());

            // Dealing the blocks out like cards gives each batch its share of every degree.
            for batch in 0..batch_count {
                let (first_block, first_row) = (blocks.len(), rows);
                for nodes in companies.iter().skip(batch).step_by(batch_count) {
                    let height = degrees[nodes[0] as usize] as usize;
                    let mut block = Block { degrees: [-1; LANES], rows: rows..rows + height };
                    for (lane, &node) in nodes.iter().enumerate() {
                        block.degrees[lane] = degrees[node as usize] as i32;
                        place[snapshot * n + node as usize] = (blocks.len() * LANES + lane) as u32;
                    }
                    blocks.push(block);
                    rows += height;
                }
                let (blocks, rows) = (first_block..blocks.len(), first_row..rows);
                batches.push(Batch { snapshot, blocks, rows });
            }
        }
        assert!((rows + 1) * LANES <= u32::MAX as usize, "the graph has too many arcs");

        let max_degree = blocks.iter().map(|block| block.rows.len()).max().unwrap_or(0);
        let mut layout = Self { blocks, batches, place, source: Buffer::default(), max_degree };
        let mut source = Buffer::<[u32; LANES]>::zeroed(rows + ROWS_AHEAD);
        let slots = source.as_flattened_mut();
        for [there, back] in layout.slots(graph) {
            (slots[there as usize], slots[back as usize]) = (back, there);
        }
        layout.source = source;
        layout
    }

    pub fn rows(&self) -> usize {
        self.source.len() - ROWS_AHEAD
    }

    /// The slots of i → j and of j → i, for each edge [i, j] of the graph that was laid out.
    pub fn slots(&self, graph: &Graph) -> impl Iterator<Item = [u32; 2]> {
        let first_rows: Vec<usize> = self.blocks.iter().map(|block| block.rows.start).collect();
        let first = |(block, lane): (usize, usize)| (first_rows[block] * LANES + lane) as u32;
        let mut next: Vec<u32> = self.places().map(first).collect();
        graph.edges().iter().map(move |edge| {
            edge.map(|node| {
                next[node as usize] += LANES as u32;
                next[node as usize] - LANES as u32
            })
        })
    }

    /// The block and lane of each node, in the graph's order.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        self.place.iter().map(|&place| (place as usize / LANES, place as usize % LANES))
    }
}

/// Cuts `nodes` into companies, each as large as the `room` beside its first.
fn split(mut nodes: &[u32], room: impl Fn(u32) -> usize) -> Vec<&[u32]> {
    let mut companies = Vec::new();
    while let Some(&first) = nodes.first() {
        let company;
        (company, nodes) = nodes.split_at(room(first).min(nodes.len()));
        companies.push(company);
    }
    companies
}
