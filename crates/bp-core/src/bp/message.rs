//! How messages are stored.
//!
//! A message ψ is kept as x_a = q ψ_a − 1 for its first q − 1 groups, which implies the last. So
//! two groups take one float, and the uniform point is exactly zero. Those floats lie together,
//! padded to a power of two W, so that reading one message at random touches one place in memory.
//! The kernel wants one vector for each group instead, and transposes 16 messages at a time.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};

use super::layout::LANES;
use crate::buffer::prefetch;

const ROWS_AHEAD: usize = 8;

/// One float for each node of a block.
pub(super) type Floats = [f32; LANES];

/// The floats in a stored message, W.
pub(super) fn width(groups: usize) -> usize {
    (groups - 1).next_power_of_two()
}

/// Copies the messages that arrive at the given rows to `inbox`. These random reads are most of a
/// sweep, so each is asked for well before it is needed.
#[inline(always)]
pub(super) fn gather<const W: usize>(
    messages: &[f32],
    source: &[[u32; LANES]],
    rows: Range<usize>,
    inbox: &mut [f32],
) {
    let (messages, inbox) = (messages.as_chunks::<W>().0, inbox.as_chunks_mut::<W>().0);
    for (k, row) in rows.zip(inbox.as_chunks_mut::<LANES>().0) {
        let later = &source[(k + ROWS_AHEAD).min(source.len() - 1)];
        for lane in 0..LANES {
            prefetch(messages, later[lane] as usize);
            row[lane] = messages[source[k][lane] as usize];
        }
    }
}

/// Reads a row of 16 stored messages into `x`, one vector for each group.
#[inline(always)]
pub(super) fn unpack<S: Simd, const W: usize>(simd: S, row: &[Floats; W], x: &mut [f32x16<S>]) {
    let mut vectors = [f32x16::splat(simd, 0.0); W];
    for k in 0..W {
        vectors[k] = f32x16::load_array_ref(simd, &row[k]);
    }
    // Each round moves the lowest bit of a float's index to the top.
    for _ in 0..W.ilog2() {
        let before = vectors;
        for k in 0..W / 2 {
            (vectors[k], vectors[k + W / 2]) = before[2 * k].deinterleave(before[2 * k + 1]);
        }
    }
    let last = x.len() - 1;
    x[..last].copy_from_slice(&vectors[..last]);
    x[last] = -sum(&x[..last]);
}

/// Moves a row of 16 stored messages a fraction `step` of the way to `x`.
#[inline(always)]
pub(super) fn blend<S: Simd, const W: usize>(x: &[f32x16<S>], step: f32, row: &mut [Floats; W]) {
    let (simd, last) = (x[0].simd, x.len() - 1);
    let mut vectors = [f32x16::splat(simd, 0.0); W];
    vectors[..last].copy_from_slice(&x[..last]);
    for _ in 0..W.ilog2() {
        let before = vectors;
        for k in 0..W / 2 {
            (vectors[2 * k], vectors[2 * k + 1]) = before[k].interleave(before[k + W / 2]);
        }
    }
    for k in 0..W {
        let old = f32x16::load_array_ref(simd, &row[k]);
        (old + (vectors[k] - old) * step).store_array(&mut row[k]);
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
