//! How messages are stored.
//!
//! A message ψ is kept as x_a = q ψ_a − 1 for its first q − 1 groups, which implies the last. So
//! two groups take one float, and the uniform point is exactly zero. Those floats lie together,
//! so that reading one message at random touches one place in memory. They are padded to a *tile*
//! of W = 1, 2, 4, 8 or 16 floats, or to several tiles of 16.
//!
//! The kernel wants one vector for each group instead, and transposes a row of 16 messages at a
//! time. Its arrays of vectors are long enough to take the padding too.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};

use super::layout::LANES;
use crate::buffer::prefetch;

const ROWS_AHEAD: usize = 8;

/// Sixteen floats. A row of messages takes as many of these as one message takes floats.
pub(super) type Floats = [f32; LANES];

/// The floats in a stored message.
#[inline(always)]
pub(super) fn width(groups: usize) -> usize {
    (groups - 1).next_power_of_two().min((groups - 1).next_multiple_of(LANES))
}

/// How many tiles of W floats a message takes. For narrow tiles the compiler sees that it is one.
#[inline(always)]
pub(super) fn tiles<const W: usize>(groups: usize) -> usize {
    if W < LANES { 1 } else { (groups - 1).div_ceil(W) }
}

/// Copies the messages that arrive at the given rows to `inbox`. These random reads are most of a
/// sweep, so each is asked for well before it is needed.
#[inline(always)]
pub(super) fn gather<const W: usize>(
    messages: &[f32],
    source: &[[u32; LANES]],
    rows: Range<usize>,
    groups: usize,
    inbox: &mut [f32],
) {
    let tiles = tiles::<W>(groups);
    let (messages, inbox) = (messages.as_chunks::<W>().0, inbox.as_chunks_mut::<W>().0);
    for (k, row) in rows.zip(inbox.chunks_exact_mut(LANES * tiles)) {
        let later = &source[(k + ROWS_AHEAD).min(source.len() - 1)];
        for lane in 0..LANES {
            for tile in 0..tiles {
                prefetch(messages, later[lane] as usize * tiles + tile);
                row[lane * tiles + tile] = messages[source[k][lane] as usize * tiles + tile];
            }
        }
    }
}

/// Reads a row of stored messages into `x`, one vector for each group.
#[inline(always)]
pub(super) fn unpack<S: Simd, const W: usize>(row: &[Floats], groups: usize, x: &mut [f32x16<S>]) {
    let (simd, tiles) = (x[0].simd, tiles::<W>(groups));
    for tile in 0..tiles {
        let mut vectors = [f32x16::splat(simd, 0.0); W];
        for k in 0..W {
            vectors[k] = f32x16::load_array_ref(simd, &row[k * tiles + tile]);
        }
        // Each round moves the lowest bit of a float's index to the top.
        for _ in 0..W.ilog2() {
            let before = vectors;
            for k in 0..W / 2 {
                (vectors[k], vectors[k + W / 2]) = before[2 * k].deinterleave(before[2 * k + 1]);
            }
        }
        x[tile * W..][..W].copy_from_slice(&vectors);
    }
    x[groups - 1] = -sum(&x[..groups - 1]);
}

/// Moves a row of stored messages a fraction `step` of the way to `x`.
#[inline(always)]
pub(super) fn blend<S: Simd, const W: usize>(
    x: &[f32x16<S>],
    groups: usize,
    step: f32,
    row: &mut [Floats],
) {
    let (simd, tiles) = (x[0].simd, tiles::<W>(groups));
    for tile in 0..tiles {
        let mut vectors = [f32x16::splat(simd, 0.0); W];
        vectors.copy_from_slice(&x[tile * W..][..W]);
        for _ in 0..W.ilog2() {
            let before = vectors;
            for k in 0..W / 2 {
                (vectors[2 * k], vectors[2 * k + 1]) = before[k].interleave(before[k + W / 2]);
            }
        }
        for k in 0..W {
            let stored = &mut row[k * tiles + tile];
            let old = f32x16::load_array_ref(simd, stored);
            (old + (vectors[k] - old) * step).store_array(stored);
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
