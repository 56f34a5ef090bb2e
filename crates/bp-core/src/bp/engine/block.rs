//! Up to 16 nodes of nearly equal degree, which the kernel updates at once, one to each SIMD lane.
//!
//! *Row* k of a block has a *slot* for the k-th arc of each lane. A small graph, or a hub, must be updated a few
//! nodes at a time. Each node's arcs are then dealt out to several lanes, which would otherwise be empty.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{i32x16, mask32x16, prelude::*};

/// Lanes in a block, on every instruction set.
pub(super) const LANES: usize = 16;

pub(super) struct Block {
    /// Most blocks have the same as many others.
    pub shape: Arc<Shape>,
    first_row: u32,
    /// Whether the kernel's sums are added to the totals after this block. Threads part only there, so
    /// the order of additions does not depend on them.
    pub ends_sums: bool,
}

impl Block {
    pub fn new(shape: Arc<Shape>, first_row: usize) -> Self {
        Self { shape, first_row: first_row as u32, ends_sums: false }
    }

    #[inline(always)]
    pub fn rows(&self) -> Range<usize> {
        self.first_row as usize..self.first_row as usize + self.shape.height()
    }
}

pub(super) struct Shape {
    /// The arcs in each lane. The first has most, and the last fewest.
    pub arcs: [i32; LANES],
    /// The first so many lanes each have a node.
    pub nodes: usize,
    /// A node also has every lane that is a multiple of this further on. It is a power of two.
    pub stride: usize,
}

impl Shape {
    /// For nodes of these falling `degrees`, where there was `room` for so many.
    pub fn new(degrees: &[u32], room: usize) -> Self {
        let stride = Self::stride(degrees[0] as usize, room);
        let arcs = std::array::from_fn(|lane| {
            let degree = degrees.get(lane % stride).map_or(0, |&degree| degree as usize);
            degree.saturating_sub(lane / stride).div_ceil(LANES / stride) as i32
        });
        Self { arcs, nodes: degrees.len(), stride }
    }

    /// Joining two lanes costs about as much as a row, so each keeps at least two arcs.
    pub fn stride(degree: usize, room: usize) -> usize {
        room.max((2 * LANES).div_ceil(degree.max(1))).next_power_of_two().min(LANES)
    }

    pub fn height(&self) -> usize {
        self.arcs[0] as usize
    }

    /// The first lane of each node.
    #[inline(always)]
    pub fn has_node<S: Simd>(&self, simd: S) -> mask32x16<S> {
        const NUMBERS: [i32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        i32x16::load_array_ref(simd, &NUMBERS).simd_lt(self.nodes as i32)
    }

    /// The lanes that have an arc in row `k`.
    #[inline(always)]
    pub fn has_arc<S: Simd>(&self, simd: S, k: usize) -> mask32x16<S> {
        i32x16::load_array_ref(simd, &self.arcs).simd_gt(k as i32)
    }

    /// The first lane of the node that has this `lane`.
    #[inline(always)]
    pub fn owner(&self, lane: usize) -> usize {
        lane & (self.stride - 1)
    }

    /// Gives each lane what all the lanes of its node make together. `join` must be commutative.
    #[inline(always)]
    pub fn joined<S: Simd, V: SimdBase<S>>(&self, mut x: V, join: impl Fn(V, V) -> V) -> V {
        if self.stride <= 8 {
            x = join(x, x.slide::<8>(x));
        }
        if self.stride <= 4 {
            x = join(x, x.slide::<4>(x));
        }
        if self.stride <= 2 {
            x = join(x, x.slide::<2>(x));
        }
        if self.stride == 1 {
            x = join(x, x.slide::<1>(x));
        }
        x
    }
}
