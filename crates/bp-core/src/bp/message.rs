//! How messages are stored.
//!
//! A message ψ is kept as x_a = q ψ_a − 1 for its first q − 1 groups, which implies the last. So
//! two groups take one float, and the uniform point is exactly zero. Those floats lie together,
//! padded to a power of two or to whole cache lines, so that reading one message at random touches
//! one place in memory.
//!
//! The kernel wants one vector for each group instead, and transposes 16 messages at a time, in
//! *tiles* of W = 1, 2 or 4 floats from each. Its arrays of vectors have room for a whole last tile.

use fearless_simd::{f32x4, f32x16, prelude::*};

use super::layout::LANES;
use super::transpose::{joined, quarters, transposed};
use crate::buffer::prefetch;

/// Messages are asked for this many rows before they are read, if there are more floats than a
/// processor's cache is likely to hold.
pub(super) const ROWS_AHEAD: usize = 8;
const CACHED: usize = 1 << 20;

/// A number for each lane.
pub(super) type Floats = [f32; LANES];

/// The floats in a stored message.
#[inline(always)]
pub(super) fn width(groups: usize) -> usize {
    (groups - 1).next_power_of_two().min((groups - 1).next_multiple_of(LANES))
}

/// Fills the `inbox` with the messages that its rows of the `source` point to. These random reads are
/// about half of a sweep.
#[inline(always)]
pub(super) fn gather(messages: &[f32], source: &[[u32; LANES]], width: usize, inbox: &mut [f32]) {
    match width {
        1 => gather_as::<1>(messages, source, 1, inbox),
        2 => gather_as::<2>(messages, source, 1, inbox),
        4 => gather_as::<4>(messages, source, 1, inbox),
        8 => gather_as::<8>(messages, source, 1, inbox),
        _ => gather_as::<LANES>(messages, source, width / LANES, inbox),
    }
}

#[inline(always)]
fn gather_as<const N: usize>(
    messages: &[f32],
    source: &[[u32; LANES]],
    parts: usize,
    inbox: &mut [f32],
) {
    let (is_far, all) = (messages.len() > CACHED, messages.as_chunks::<N>().0);
    let rows = inbox.as_chunks_mut::<N>().0.chunks_exact_mut(LANES * parts);
    for ((row, slots), soon) in rows.zip(source).zip(&source[ROWS_AHEAD..]) {
        for part in 0..parts {
            for lane in 0..LANES {
                if is_far {
                    prefetch(all, soon[lane] as usize * parts + part);
                }
                row[lane * parts + part] = all[slots[lane] as usize * parts + part];
            }
        }
    }
}

/// Reads a row of stored messages into `x`, one vector for each group.
#[inline(always)]
pub(super) fn unpack<S: Simd, const W: usize>(row: &[f32], groups: usize, x: &mut [f32x16<S>]) {
    let (simd, vectors) = (x[0].simd, row.as_chunks().0);
    match W {
        1 => x[0] = f32x16::load_array_ref(simd, &vectors[0]),
        2 => {
            let first = f32x16::load_array_ref(simd, &vectors[0]);
            (x[0], x[1]) = first.deinterleave(f32x16::load_array_ref(simd, &vectors[1]));
        }
        _ => {
            for tile in 0..(groups - 1).div_ceil(4) {
                let tiles = tiles(simd, row, tile, width(groups) / 4);
                x[4 * tile..][..4].copy_from_slice(&transposed(tiles));
            }
        }
    }
    x[groups - 1] = -sum(&x[..groups - 1]);
}

/// Moves a row of stored messages a fraction `step` of the way to `x`.
#[inline(always)]
pub(super) fn blend<S: Simd, const W: usize>(
    x: &[f32x16<S>],
    groups: usize,
    step: f32,
    row: &mut [f32],
) {
    let (simd, stride) = (x[0].simd, width(groups) / W);
    if W < 4 {
        let target: [_; 2] = if W == 1 { [x[0]; 2] } else { x[0].interleave(x[1]).into() };
        for k in 0..W {
            let stored = &mut row.as_chunks_mut().0[k];
            let old = f32x16::load_array_ref(simd, stored);
            (old + (target[k] - old) * step).store_array(stored);
        }
        return;
    }
    for tile in 0..(groups - 1).div_ceil(4) {
        let target = transposed(x[4 * tile..].first_chunk().copied().expect("there is room"));
        let old = tiles(simd, row, tile, stride);
        let stored = &mut row.as_chunks_mut::<4>().0[tile..][..(LANES - 1) * stride + 1];
        for k in 0..4 {
            let quarters = quarters(old[k] + (target[k] - old[k]) * step);
            for j in 0..4 {
                quarters[j].store_array(&mut stored[(4 * j + k) * stride]);
            }
        }
    }
}

/// The sum over the groups, lane by lane.
#[inline(always)]
pub(super) fn sum<S: Simd>(terms: &[f32x16<S>]) -> f32x16<S> {
    let mut total = terms[0];
    for &term in &terms[1..] {
        total += term;
    }
    total
}

/// One `tile` of four floats from each message of a row. That of lane 4j + k is quarter j of vector k.
#[inline(always)]
fn tiles<S: Simd>(simd: S, row: &[f32], tile: usize, stride: usize) -> [f32x16<S>; 4] {
    let stored = &row.as_chunks::<4>().0[tile..][..(LANES - 1) * stride + 1];
    let mut vectors = [f32x16::splat(simd, 0.0); 4];
    for k in 0..4 {
        let mut quarters = [f32x4::splat(simd, 0.0); 4];
        for j in 0..4 {
            quarters[j] = f32x4::load_array_ref(simd, &stored[(4 * j + k) * stride]);
        }
        vectors[k] = joined(quarters);
    }
    vectors
}
