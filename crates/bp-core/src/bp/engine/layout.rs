//! Where each node and message lives, and in what order they are updated.
//!
//! Nodes of nearly equal degree form a *block* of 16, one to each SIMD lane. *Row* k of a block
//! has a *slot* for the k-th arc of each of its nodes.
//!
//! A sweep is a fixed sequence of *batches* of blocks. Each batch reads only the messages and the
//! field that stood before it began, so its *parts* may run in any order, or at once.

use std::ops::Range;

use crate::graph::{Graph, by_falling_degree};

/// Nodes to a block, on every instruction set.
pub(super) const LANES: usize = 16;

/// A batch's messages should fit in the processor's cache. But threads meet twice in every batch, so
/// beyond `ENOUGH_BATCHES` they grow instead of multiplying.
const LEAST_ARCS: usize = 1 << 14;
const MOST_ARCS: usize = 1 << 17;
const ENOUGH_BATCHES: usize = 256;

/// Threads help only once the graph has so many arcs times groups that its messages leave the cache.
/// Each part then has at least so many rows times groups.
const LEAST_FOR_PARTS: usize = 1 << 22;
const LEAST_PART: usize = 500;
const MOST_PARTS: usize = 8;

/// A block's marginals cost about as much as this many rows.
const ROWS_IN_A_BLOCK: usize = 2;

/// With fewer batches than this a sweep acts like a parallel update, which converges more slowly.
const MIN_BATCHES: usize = 32;

/// A small graph leaves lanes empty to reach its number of batches, but never to pass this one.
const MAX_SPARSE_BATCHES: usize = 128;

pub(super) struct Block {
    /// The degree of each lane's node, or −1 for an empty lane. The first is the largest.
    pub degrees: [i32; LANES],
    pub rows: Range<usize>,
}

pub(super) struct Part {
    pub blocks: Range<usize>,
    pub rows: Range<usize>,
}

pub(super) struct Batch {
    pub snapshot: usize,
    pub parts: Range<usize>,
    pub blocks: Range<usize>,
    pub rows: Range<usize>,
}

pub(super) struct Layout {
    pub blocks: Vec<Block>,
    pub parts: Vec<Part>,
    pub batches: Vec<Batch>,
    /// For each node, 16 × its block + its lane.
    pub place: Vec<u32>,
    pub rows: usize,
    pub max_degree: usize,
}

impl Part {
    /// Cuts a batch, which is the `blocks` from the `first` on, into about `count` parts of equal work.
    fn cut(blocks: &[Block], mut first: usize, count: usize) -> impl Iterator<Item = Self> {
        let work = |block: &Block| block.rows.len() + ROWS_IN_A_BLOCK;
        let share = blocks[first..].iter().map(work).sum::<usize>().div_ceil(count);
        let mut done = 0;
        let is_same_part = move |block: &Block, _: &Block| {
            done += work(block);
            done / share == (done - work(block)) / share
        };
        blocks[first..].chunk_by(is_same_part).map(move |own| {
            first += own.len();
            let rows = own[0].rows.start..own[own.len() - 1].rows.end;
            Self { blocks: first - own.len()..first, rows }
        })
    }
}

impl Layout {
    /// Lays `graph` out, one snapshot after another. The field is frozen during a batch, and would
    /// overshoot unless each batch were well under 1/`stiffness` of its snapshot. If `is_weighted`, a
    /// node counts for more in that the greater its degree, and hubs are kept apart. The `threads`
    /// decide only the parts, which change no result.
    pub fn new(
        graph: &Graph,
        groups: usize,
        stiffness: f64,
        is_weighted: bool,
        threads: usize,
    ) -> Self {
        let n = graph.individuals();
        let wanted = fewest_batches(graph.snapshots(), graph.mean_degree(), stiffness);
        let lanes = filled_lanes(n, wanted);
        let (mut blocks, mut batches) = (Vec::with_capacity(graph.nodes() / lanes), Vec::new());
        let (mut place, mut parts, mut rows) = (vec![0; graph.nodes()], Vec::new(), 0);
        let is_large = 2 * graph.edges().len() * groups > LEAST_FOR_PARTS;
        let most_parts = if is_large { threads.min(MOST_PARTS) } else { 1 };
        for (snapshot, degrees) in graph.degrees().chunks(n).enumerate() {
            let arcs: usize = degrees.iter().map(|&d| d as usize).sum();
            let order = by_falling_degree(degrees);
            // Such a node adds λ d² / 2m to the stiffness of its batch, but only for as long as it
            // is undecided, which it is not beyond λ = 2/√d.
            let room = |first: u32| {
                let d = degrees[first as usize] as usize;
                (arcs / 2).checked_div(d * d.isqrt()).filter(|_| is_weighted)
            };
            let node_blocks = split(&order, |first| room(first).unwrap_or(lanes).clamp(1, lanes));
            let arcs_per_batch = (arcs / ENOUGH_BATCHES).clamp(LEAST_ARCS, MOST_ARCS);
            let batch_count = wanted.max(arcs / arcs_per_batch).min(node_blocks.len());

            // Assigning the blocks round-robin gives each batch its share of every degree.
            for batch in 0..batch_count {
                let (first_part, first_block, first_row) = (parts.len(), blocks.len(), rows);
                for nodes in node_blocks.iter().skip(batch).step_by(batch_count) {
                    let height = degrees[nodes[0] as usize] as usize;
                    let mut block = Block { degrees: [-1; LANES], rows: rows..rows + height };
                    for (lane, &node) in nodes.iter().enumerate() {
                        block.degrees[lane] = degrees[node as usize] as i32;
                        place[snapshot * n + node as usize] = (blocks.len() * LANES + lane) as u32;
                    }
                    blocks.push(block);
                    rows += height;
                }
                let count = ((rows - first_row) * groups / LEAST_PART).clamp(1, most_parts);
                parts.extend(Part::cut(&blocks, first_block, count));
                let (blocks, rows) = (first_block..blocks.len(), first_row..rows);
                batches.push(Batch { snapshot, parts: first_part..parts.len(), blocks, rows });
            }
        }
        assert!((rows + 1) * LANES <= u32::MAX as usize, "the graph has too many arcs");

        let max_degree = blocks.iter().map(|block| block.rows.len()).max().unwrap_or(0);
        Self { blocks, parts, batches, place, rows, max_degree }
    }

    /// The blocks of each snapshot.
    pub fn snapshots(&self) -> impl Iterator<Item = Range<usize>> {
        let snapshots = self.batches.chunk_by(|s, t| s.snapshot == t.snapshot);
        snapshots.map(|batches| batches[0].blocks.start..batches[batches.len() - 1].blocks.end)
    }

    /// The most threads that can share a batch.
    pub fn most_parts(&self) -> usize {
        self.batches.iter().map(|batch| batch.parts.len()).max().unwrap_or(1)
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

/// The batches that each snapshot needs.
pub(super) fn fewest_batches(snapshots: usize, degree: f64, stiffness: f64) -> usize {
    // Many small snapshots cannot afford empty lanes, and past λ = 2/√c their nodes are soon certain.
    let stiffness = if snapshots > 1 { stiffness.min(2.0 * degree.sqrt()) } else { stiffness };
    MIN_BATCHES.div_ceil(snapshots).max((4.0 * stiffness) as usize)
}

/// How many lanes of a block have a node, if a snapshot of so many `nodes` is to have so many `batches`.
pub(super) fn filled_lanes(nodes: usize, batches: usize) -> usize {
    (nodes / batches.min(MAX_SPARSE_BATCHES)).clamp(1, LANES)
}

/// Cuts `nodes` into blocks, each as large as the `room` beside its first.
fn split(mut nodes: &[u32], room: impl Fn(u32) -> usize) -> Vec<&[u32]> {
    let mut node_blocks = Vec::new();
    while let Some(&first) = nodes.first() {
        let block;
        (block, nodes) = nodes.split_at(room(first).min(nodes.len()));
        node_blocks.push(block);
    }
    node_blocks
}
