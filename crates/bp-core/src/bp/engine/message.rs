//! How messages are written down.
//!
//! A message ψ is kept as x_a = q ψ_a − 1 for its first q − 1 groups, which implies the last. So
//! two groups take one float, and the uniform point is exactly zero. Those floats lie together, in
//! *tiles* of W = 1, 2 or 4.
//!
//! The kernel wants one vector for each group instead. It is handed a row of 16 messages tile by
//! tile, and transposes them. Its arrays of vectors have room for a whole last tile.

use fearless_simd::{f32x16, prelude::*};

use super::block::LANES;
use super::transpose::transposed;

/// A number for each lane.
pub(super) type Floats = [f32; LANES];

/// The floats in a message.
#[inline(always)]
pub(super) fn width(groups: usize) -> usize {
    if groups <= 3 { groups - 1 } else { (groups - 1).next_multiple_of(4) }
}

/// Where a `lane` is among a row's 16 tiles of so many `floats`, for them to transpose cheaply.
#[inline(always)]
pub(super) fn tile_position(lane: usize, floats: usize) -> usize {
    if floats < 4 { lane } else { lane % 4 * 4 + lane / 4 }
}

/// Reads a row of messages into `x`, one vector for each group.
#[inline(always)]
pub(super) fn unpack<S: Simd, const W: usize>(row: &[Floats], groups: usize, x: &mut [f32x16<S>]) {
    let simd = x[0].simd;
    match W {
        1 => x[0] = f32x16::load_array_ref(simd, &row[0]),
        2 => {
            let first = f32x16::load_array_ref(simd, &row[0]);
            (x[0], x[1]) = first.deinterleave(f32x16::load_array_ref(simd, &row[1]));
        }
        _ => {
            for (tiles, x) in row.as_chunks::<4>().0.iter().zip(x.as_chunks_mut::<4>().0) {
                let mut vectors = *x;
                for k in 0..4 {
                    vectors[k] = f32x16::load_array_ref(simd, &tiles[k]);
                }
                *x = transposed(vectors);
            }
        }
    }
    x[groups - 1] = -sum(&x[..groups - 1]);
}

/// Writes `x` as a row of messages.
#[inline(always)]
pub(super) fn pack<S: Simd, const W: usize>(x: &[f32x16<S>], row: &mut [Floats]) {
    match W {
        1 => x[0].store_array(&mut row[0]),
        2 => {
            let (first, second) = x[0].interleave(x[1]);
            first.store_array(&mut row[0]);
            second.store_array(&mut row[1]);
        }
        _ => {
            for (tiles, x) in row.as_chunks_mut::<4>().0.iter_mut().zip(x.as_chunks::<4>().0) {
                let vectors = transposed(*x);
                for k in 0..4 {
                    vectors[k].store_array(&mut tiles[k]);
                }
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
