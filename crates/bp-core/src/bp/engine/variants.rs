//! What the kernel does only for some models: weights on the nodes, kinds of arc, and learning.
//!
//! Each is compiled as a function of its own. Inlined, they would crowd the registers of the plain
//! model's loop, and take minutes to compile.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::block::LANES;
use super::block_weights::Weighted;
use super::coupling::Coupling;
use super::kernel::Nodes;
use super::message::{Floats, unpack, width};
use super::product::Product;

/// Multiplies each group's `product` by exp(−w_i h_a), for each weight. `log2_fields` are the −h_a / log 2.
#[inline(never)]
pub(super) fn apply_fields<S: Simd>(
    product: &mut [Product<S>],
    weights: &[Weighted],
    log2_fields: &[f32],
) {
    let (simd, groups) = (product[0].mantissa.simd, product.len());
    simd.vectorize(
        #[inline(always)]
        || {
            for Weighted { class, lanes } in weights {
                let w = f32x16::load_array_ref(simd, lanes);
                for (product, &field) in
                    product.iter_mut().zip(&log2_fields[class * groups..][..groups])
                {
                    product.times_power_of_two((w * field).max(-4e6).min(4e6));
                }
            }
        },
    );
}

/// Sets `u` to the factors of a row of messages, each under the coupling of its own kind of arc.
#[inline(never)]
pub(super) fn mixed_factors<S: Simd, const Q: usize, const W: usize>(
    couplings: &[Coupling],
    kinds: &[i32; LANES],
    row: &[Floats],
    u: &mut [f32x16<S>],
) {
    let (simd, q) = (u[0].simd, if Q <= 5 { Q } else { u.len() });
    simd.vectorize(
        #[inline(always)]
        || {
            let [mut x, mut factors] = [[u[0]; Q]; 2];
            unpack::<S, W>(row, q, &mut x);
            for (kind, coupling) in (0..).zip(couplings) {
                let is_such = i32x16::load_array_ref(simd, kinds).simd_eq(kind);
                if is_such.any_true() {
                    coupling.apply(&x[..q], &mut factors);
                    for a in 0..q {
                        u[a] = is_such.select(factors[a], u[a]);
                    }
                }
            }
        },
    );
}

/// Adds ψ^{i→j}_a q ψ^{j→i}_b / Z_ij to `pairs`, for each arc of a block and under its kind. The
/// message ψ^i_a / u^{j→i}_a is ψ^{i→j}_a / Z_ij as it stands.
#[inline(never)]
pub(super) fn count_pairs<S: Simd, const Q: usize, const W: usize>(
    simd: S,
    psi: &[Floats],
    factors: &[f32x16<S>],
    nodes: &Nodes,
    pairs: &mut [f32x16<S>],
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (q, zero) = (if Q <= 5 { Q } else { psi.len() }, f32x16::splat(simd, 0.0));
            let mut x = [zero; Q];
            let rows = nodes.incoming.chunks_exact(width(q));
            for (k, (row, u)) in rows.zip(factors.chunks_exact(q)).enumerate() {
                unpack::<S, W>(row, q, &mut x);
                for b in 0..q {
                    x[b] = (x[b] + 1.0).max(0.0);
                }
                for (kind, pairs) in pairs.chunks_exact_mut(q * q).enumerate() {
                    let mut is_counted = nodes.shape.has_arc(simd, k);
                    if let Some(kinds) = nodes.kinds.get(k) {
                        is_counted &= i32x16::load_array_ref(simd, kinds).simd_eq(kind as i32);
                    }
                    if !is_counted.any_true() {
                        continue;
                    }
                    for (a, pairs) in pairs.chunks_exact_mut(q).enumerate() {
                        let sent =
                            is_counted.select(f32x16::load_array_ref(simd, &psi[a]) / u[a], zero);
                        for b in 0..q {
                            pairs[b] += sent * x[b];
                        }
                    }
                }
            }
        },
    );
}
