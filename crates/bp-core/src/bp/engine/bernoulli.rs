//! The Bernoulli factors of the [absent edges](crate::bp::non_edges), for the 16 nodes of a block at once.
//!
//! Like the other [variants](super::variants), each function is compiled on its own.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::block::Block;
use super::block_weights::{BlockWeights, Weighted};
use super::coupling::{Coupling, FLOOR};
use super::kernel::Nodes;
use super::message::{Floats, sum, unpack, width};
use super::product::{FACTORS_PER_CARRY, MANTISSA_BITS, Product};
use crate::Affinity;

/// The map from a message or a marginal to y_a = Σ_b p_ab ψ_b, the probability of an edge.
#[derive(Clone)]
pub(super) struct Probability {
    coupling: Coupling,
    mean: f32,
}

#[derive(Clone)]
pub(super) struct Bernoulli {
    /// That of any edge or arc between two nodes.
    pub of_pair: Probability,
    /// Whether that is the factor of the edges, times its mean.
    pub is_like_edges: bool,
    /// What a node adds to the field under each of its weights, or under none.
    pub of_weights: Vec<Probability>,
    /// The kind of the arcs through time, which stand in no absent edge's place.
    pub through_time: Option<i32>,
}

impl Probability {
    pub fn new(p: &Affinity, groups: usize) -> Self {
        let mean = p.quadratic_form(&vec![1.0 / groups as f64; groups]) as f32;
        Self { coupling: Coupling::new(p, groups), mean }
    }

    /// Sets `y` for the marginals `psi`, and leaves their stored form in `x`.
    #[inline(always)]
    pub fn of_marginals<S: Simd>(&self, psi: &[Floats], x: &mut [f32x16<S>], y: &mut [f32x16<S>]) {
        let q = x.len();
        for a in 0..q {
            x[a] = f32x16::load_array_ref(x[a].simd, &psi[a]) * q as f32 - 1.0;
        }
        self.coupling.apply(x, y);
        for a in 0..q {
            y[a] *= self.mean;
        }
    }
}

impl Bernoulli {
    /// Divides each group's `product` by 1 − u^{k→i} for each neighbour k, and by the node's own v^i.
    /// `factors` are those of the edges.
    #[inline(never)]
    pub fn leave_out<S: Simd, const Q: usize, const W: usize>(
        &self,
        product: &mut [Product<S>; Q],
        nodes: &Nodes,
        factors: &[f32x16<S>],
        groups: usize,
    ) {
        let (simd, q) = (product[0].mantissa.simd, if Q <= 5 { Q } else { groups.min(Q) });
        simd.vectorize(
            #[inline(always)]
            || {
                let one = f32x16::splat(simd, 1.0);
                let [mut x, mut v, mut divisor] = [[one; Q]; 3];
                self.of_pair.of_marginals(nodes.marginals, &mut x[..q], &mut v);
                for a in 0..q {
                    match nodes.own_weights {
                        Some([Weighted { lanes, .. }]) => product[a].times_power_of_two(
                            f32x16::load_array_ref(simd, lanes) * log_of_one_minus(v[a]) * -LOG2_E,
                        ),
                        Some(_) => {}
                        None => {
                            divisor[a] =
                                nodes.shape.has_node(simd).select((one - v[a]).max(FLOOR), one)
                        }
                    }
                    product[a].carry();
                }
                let height = nodes.incoming.len() / width(q);
                for k in 0..height.max(1) {
                    if k < height {
                        self.of_row::<S, Q, W>(nodes, k, &factors[k * q..][..q], &mut x, &mut v);
                        for a in 0..q {
                            divisor[a] *= v[a];
                        }
                    }
                    if (k + 1) % FACTORS_PER_CARRY == 0 || k + 1 >= height {
                        for a in 0..q {
                            product[a].mantissa /= std::mem::replace(&mut divisor[a], one);
                            product[a].carry();
                        }
                    }
                }
            },
        );
    }

    /// Multiplies `total` by 1 − Z_ij for each arc, where Z_ij is the probability of its edge.
    #[inline(never)]
    pub fn measure<S: Simd, const Q: usize, const W: usize>(
        &self,
        total: &mut Product<S>,
        nodes: &Nodes,
        (factors, outgoing): (&[f32x16<S>], &[Floats]),
        groups: usize,
    ) {
        let (simd, q) = (total.mantissa.simd, if Q <= 5 { Q } else { groups.min(Q) });
        simd.vectorize(
            #[inline(always)]
            || {
                let one = f32x16::splat(simd, 1.0);
                let [mut x, mut v] = [[one; Q]; 2];
                for (k, row) in outgoing.chunks_exact(width(q)).enumerate() {
                    self.of_row::<S, Q, W>(nodes, k, &factors[k * q..][..q], &mut x, &mut v);
                    unpack::<S, W>(row, q, &mut x);
                    for a in 0..q {
                        x[a] = (x[a] + 1.0) * (one - v[a]);
                    }
                    total.mantissa *= (one - sum(&x[..q]) / q as f32).max(FLOOR);
                    total.carry();
                }
            },
        );
    }

    /// Sets `shifts` to how far Σ_k w_k log v^k_a moves, for each weight, if the `stored` marginals of
    /// some `blocks` go a fraction `step` of the way to the `updated` ones.
    #[inline(never)]
    pub fn shift<S: Simd, const Q: usize>(
        &self,
        (blocks, (weights, first)): (&[Block], (&BlockWeights, usize)),
        (stored, updated, step): (&[Floats], &[Floats], f32),
        shifts: &mut [f32x16<S>],
    ) {
        let (simd, count) = (shifts[0].simd, self.of_weights.len());
        let q = if Q <= 5 { Q } else { (shifts.len() / count).min(Q) };
        simd.vectorize(
            #[inline(always)]
            || {
                let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
                let ([mut x, mut before, mut after], mut moved) =
                    ([[one; Q]; 3], [Floats::default(); Q]);
                shifts.fill(zero);
                let marginals = stored.chunks_exact(q).zip(updated.chunks_exact(q));
                for (index, (block, (old, new))) in blocks.iter().zip(marginals).enumerate() {
                    for a in 0..q {
                        let old = f32x16::load_array_ref(simd, &old[a]);
                        let change = f32x16::load_array_ref(simd, &new[a]) - old;
                        (old + change * step).store_array(&mut moved[a]);
                    }
                    for (g, p) in self.of_weights.iter().enumerate() {
                        let Some(w) = weight(simd, block, weights, first + index, g) else {
                            continue;
                        };
                        p.of_marginals(old, &mut x[..q], &mut before);
                        p.of_marginals(&moved[..q], &mut x[..q], &mut after);
                        for a in 0..q {
                            let fall = (after[a] - before[a]) / (one - before[a]).max(FLOOR);
                            shifts[g * q + a] += w * log_of_one_minus(fall);
                        }
                    }
                }
            },
        );
    }

    /// Sets `v` to 1 − u^{k→i} for row k, whose edges have the factors `u`, and to 1 where it has no edge.
    #[inline(always)]
    fn of_row<S: Simd, const Q: usize, const W: usize>(
        &self,
        nodes: &Nodes,
        k: usize,
        u: &[f32x16<S>],
        x: &mut [f32x16<S>; Q],
        v: &mut [f32x16<S>; Q],
    ) {
        let (simd, q) = (u[0].simd, u.len());
        let mut is_edge = nodes.shape.has_arc(simd, k);
        if let Some(kind) = self.through_time {
            is_edge &= i32x16::load_array_ref(simd, &nodes.kinds[k]).simd_ne(kind);
        }
        let mean = is_edge.select(f32x16::splat(simd, self.of_pair.mean), f32x16::splat(simd, 0.0));
        if !self.is_like_edges {
            unpack::<S, W>(&nodes.incoming[k * width(q)..][..width(q)], q, x);
            self.of_pair.coupling.apply(&x[..q], v);
        }
        for a in 0..q {
            v[a] = (1.0 - mean * if self.is_like_edges { u[a] } else { v[a] }).max(FLOOR);
        }
    }
}

/// The weights of one `class` in the `block` of this `index`, if it has any. Nodes with no weights count
/// as 1, and an empty lane as 0.
#[inline(always)]
pub(super) fn weight<S: Simd>(
    simd: S,
    block: &Block,
    weights: &BlockWeights,
    index: usize,
    class: usize,
) -> Option<f32x16<S>> {
    if weights.is_empty() {
        let is_filled = block.shape.has_node(simd);
        return Some(is_filled.select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0)));
    }
    let entry = weights.of(index).iter().find(|entry| entry.class == class)?;
    Some(f32x16::load_array_ref(simd, &entry.lanes))
}

/// log(1 − y), as exact as a float even where y is tiny. With 1 − y = 2ᵉ m and m near 1, it is
/// e log 2 + 2 atanh((m − 1)/(m + 1)).
#[inline(always)]
pub(super) fn log_of_one_minus<S: Simd>(y: f32x16<S>) -> f32x16<S> {
    let bits: i32x16<S> = (1.0 - y).max(FLOOR).bitcast();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let mantissa: f32x16<S> = (bits - (exponent << MANTISSA_BITS)).bitcast();
    let z = exponent.simd_eq(0).select(-y, mantissa - 1.0) / (mantissa + 1.0);
    let square = z * z;
    let mut series = square * (2.0 / 9.0) + 2.0 / 7.0;
    for k in [5.0, 3.0, 1.0] {
        series = series * square + 2.0 / k;
    }
    exponent.to_float::<f32x16<S>>() * LN_2 + series * z
}
