//! The BP equations, for the 16 nodes of a block at once.
//!
//! ```text
//! u^{k→i}_a = Σ_b c_ab ψ^{k→i}_b
//! ψ^i_a     = π^i_a exp(−w_i h_a) Π_k u^{k→i}_a / Z_i
//! ψ^{i→j}_a ∝ ψ^i_a / u^{j→i}_a
//! Z_ij      = Σ_a ψ^{i→j}_a u^{j→i}_a
//! ```
//!
//! The weight w_i is 1 unless the model is degree-corrected, and c_ab may depend on the kind of arc.
//!
//! Only +, −, × and ÷ are used, unfused and in a fixed order, so every instruction set gives the
//! same bits. Everything is inlined into the function that was compiled for that set.

use std::f64::consts::LN_2;

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::bernoulli::Bernoulli;
use super::block::{LANES, Shape};
use super::block_weights::Weighted;
use super::coupling::{Coupling, FLOOR};
use super::message::{Floats, pack, sum, unpack, width};
use super::product::{FACTORS_PER_CARRY, Product};
use super::sums::{LaneSums, Sums};
use super::variants::{apply_fields, count_pairs, mixed_factors};

/// The factors of several blocks are kept at once, in about so many vectors. Each block's divisions
/// then overlap with the next one's.
const KEPT: usize = 192;

/// What one block reads.
pub(super) struct Nodes<'a> {
    pub shape: &'a Shape,
    /// For each group, the factors by which the nodes' priors differ from n_a. Empty if none does.
    pub priors: &'a [Floats],
    /// Empty if the nodes have no weights.
    pub weights: &'a [Weighted],
    /// For each row, which coupling its arcs have. Empty if there is only one.
    pub kinds: &'a [[i32; LANES]],
    pub incoming: &'a [Floats],
    /// The factors of the absent edges, unless the field stands for them alone.
    pub bernoulli: Option<&'a Bernoulli>,
    /// The marginals as they stand in the field. Only those factors need them.
    pub marginals: &'a [Floats],
    /// The weight of each node's pair with itself, if the nodes have weights.
    pub own_weights: Option<&'a [Weighted]>,
    /// The row at which its factors are kept.
    pub kept_at: usize,
}

/// Room for the kernel's work on up to Q groups. For many it is too large to clear for each block.
pub(super) struct Registers<S: Simd, const Q: usize> {
    product: [Product<S>; Q],
    x: [f32x16<S>; Q],
}

impl<S: Simd, const Q: usize> Registers<S, Q> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { product: [Product::one(simd); Q], x: [f32x16::splat(simd, 1.0); Q] }
    }
}

/// The equations for up to Q groups, whose messages are in tiles of W floats.
pub(super) struct Kernel<'a, S: Simd, const Q: usize, const W: usize> {
    pub simd: S,
    couplings: &'a [Coupling],
    groups: usize,
    /// n_a exp(−h_a), or n_a alone if the nodes have weights.
    weight: [Product<S>; Q],
    /// If they do, −h_a / log 2 for each weight.
    log2_fields: Vec<f32>,
    /// The u^{k→i} of the blocks in hand, q vectors for each arc.
    factors: Vec<f32x16<S>>,
    /// Those of the blocks in hand, and then those that have ended.
    pub sums: LaneSums<S>,
    pub ended: Vec<Sums>,
}

impl<'a, S: Simd, const Q: usize, const W: usize> Kernel<'a, S, Q, W> {
    #[inline(always)]
    pub fn new(
        simd: S,
        couplings: &'a [Coupling],
        groups: usize,
        height: usize,
        counts_pairs: bool,
    ) -> Self {
        let factors = vec![f32x16::splat(simd, 1.0); KEPT.max(height * groups)];
        let sums =
            LaneSums::new(simd, usize::from(counts_pairs) * couplings.len() * groups * groups);
        let (weight, (log2_fields, ended)) = ([Product::one(simd); Q], Default::default());
        Self { simd, couplings, groups, weight, log2_fields, factors, sums, ended }
    }

    /// The number of groups. Up to five it is a constant, and the loops over groups unroll.
    #[inline(always)]
    pub fn groups(&self) -> usize {
        if Q <= 5 { Q } else { self.groups.min(Q) }
    }

    /// How many rows it can keep the factors of.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.factors.len() / self.groups()
    }

    /// Starts a batch. Every node has the given `log_weight`, less its weights times the `fields`.
    #[inline(always)]
    pub fn begin(&mut self, log_weight: &[f64], fields: &[f64]) {
        for a in 0..self.groups() {
            self.weight[a] = Product::exp(self.simd, log_weight[a]);
        }
        self.log2_fields.clear();
        self.log2_fields.extend(fields.iter().map(|h_a| (-h_a / LN_2) as f32));
    }

    /// Gives the block's `marginals`, and counts its arcs in `pairs` if asked to.
    #[inline(always)]
    pub fn receive(
        &mut self,
        registers: &mut Registers<S, Q>,
        nodes: &Nodes,
        marginals: &mut [Floats],
        counts_pairs: bool,
    ) {
        let q = self.groups();
        self.marginal(registers, nodes, marginals);
        if counts_pairs {
            let factors = &self.factors[nodes.kept_at * q..];
            count_pairs::<S, Q, W>(self.simd, marginals, factors, nodes, &mut self.sums.pairs);
        }
    }

    /// Gives the `outgoing` messages of a block that has received its own, and has the marginals `psi`.
    #[inline(always)]
    pub fn reply(
        &self,
        Registers { x, .. }: &mut Registers<S, Q>,
        kept_at: usize,
        psi: &[Floats],
        outgoing: &mut [Floats],
    ) {
        let q = self.groups();
        let (psi, rows) = (&psi[..q], outgoing.chunks_exact_mut(width(q)));
        for (row, u) in rows.zip(self.factors[kept_at * q..].chunks_exact(q)) {
            if Q <= 5 {
                // Up to a common factor, dividing by u_a is multiplying by all the others, which is faster.
                let one = f32x16::splat(self.simd, 1.0);
                let (mut before, mut after) = (one, one);
                for a in 0..q {
                    (x[a], before) =
                        (f32x16::load_array_ref(self.simd, &psi[a]) * before, before * u[a]);
                }
                for a in (0..q).rev() {
                    (x[a], after) = (x[a] * after, after * u[a]);
                }
            } else {
                for a in 0..q {
                    x[a] = f32x16::load_array_ref(self.simd, &psi[a]) / u[a];
                }
            }
            let normaliser = q as f32 / sum(&x[..q]);
            for a in 0..q {
                x[a] = x[a] * normaliser - 1.0;
            }
            pack::<S, W>(x, row);
        }
    }

    /// Reads off the block's `marginals` and its terms of the free energy.
    #[inline(always)]
    pub fn measure(
        &mut self,
        registers: &mut Registers<S, Q>,
        nodes: &Nodes,
        marginals: &mut [Floats],
        outgoing: &[Floats],
    ) {
        let (simd, q) = (self.simd, self.groups());
        let z_node = self.marginal(registers, nodes, marginals);

        let (filled, one) = (nodes.shape.has_node(simd), f32x16::splat(simd, 1.0));
        let z_node = z_node.or_one(filled);
        self.sums.z_nodes.mantissa *= z_node.mantissa;
        self.sums.z_nodes.exponent += z_node.exponent;
        self.sums.z_nodes.carry();

        let (x, mut least) = (&mut registers.x, [one; Q]);
        let rows = outgoing.chunks_exact(width(q));
        for (k, (row, u)) in rows.zip(self.factors[nodes.kept_at * q..].chunks_exact(q)).enumerate()
        {
            unpack::<S, W>(row, q, x);
            let is_arc = nodes.shape.has_arc(simd, k);
            for a in 0..q {
                x[a] = (x[a] + 1.0) * u[a];
                least[a] = least[a].min(u[a]);
            }
            let z_arc = (sum(&x[..q]) / q as f32).max(FLOOR);
            self.sums.z_arcs.mantissa *= is_arc.select(z_arc, one);
            self.sums.z_arcs.carry();
        }

        if let Some(bernoulli) = nodes.bernoulli {
            let arcs = (&self.factors[nodes.kept_at * q..], outgoing);
            bernoulli.measure::<S, Q, W>(&mut self.sums.z_absent, nodes, arcs, q);
        }

        let mut impossible = filled;
        for a in 0..q {
            let prior = f32x16::load_array_ref(simd, nodes.priors.get(a).unwrap_or(&[1.0; LANES]));
            let least = nodes.shape.joined(
                least[a],
                #[inline(always)]
                |x, y| x.min(y),
            );
            impossible &= prior.simd_eq(0.0) | least.simd_le(2.0 * FLOOR);
        }
        self.sums.contradictions += impossible.to_bitmask().count_ones() as usize;
    }

    /// Gives `out` the marginals ψ^i, and returns their normaliser Z_i. Leaves each arc's factor in `self.factors`.
    #[inline(always)]
    fn marginal(
        &mut self,
        Registers { product, x }: &mut Registers<S, Q>,
        nodes: &Nodes,
        out: &mut [Floats],
    ) -> Product<S> {
        let (simd, q) = (self.simd, self.groups());
        let (one, is_dealt) = (f32x16::splat(simd, 1.0), nodes.shape.stride < LANES);

        product[..q].copy_from_slice(&self.weight[..q]);
        if is_dealt {
            for a in 0..q {
                product[a] = product[a].or_one(nodes.shape.has_node(simd));
            }
        }
        if !nodes.weights.is_empty() {
            apply_fields(&mut product[..q], nodes.weights, &self.log2_fields);
        }
        let rows = nodes.incoming.chunks_exact(width(q));
        for (k, (row, u)) in
            rows.zip(self.factors[nodes.kept_at * q..].chunks_exact_mut(q)).enumerate()
        {
            if let Some(kinds) = nodes.kinds.get(k) {
                mixed_factors::<S, Q, W>(self.couplings, kinds, row, u);
            } else {
                unpack::<S, W>(row, q, x);
                self.couplings[0].apply(&x[..q], u);
            }
            // The last lane has the fewest arcs. A lane that has run out brings the factor 1.
            if k as i32 >= nodes.shape.arcs[LANES - 1] {
                let is_arc = nodes.shape.has_arc(simd, k);
                for a in 0..q {
                    u[a] = is_arc.select(u[a], one);
                }
            }
            for a in 0..q {
                product[a].mantissa *= u[a];
            }
            if (k + 1) % FACTORS_PER_CARRY == 0 {
                for a in 0..q {
                    product[a].carry();
                }
            }
        }

        if let Some(bernoulli) = nodes.bernoulli {
            let factors = &self.factors[nodes.kept_at * q..];
            bernoulli.leave_out::<S, Q, W>(product, nodes, factors, q);
        }

        let mut top = i32x16::splat(simd, i32::MIN);
        for a in 0..q {
            product[a].carry();
            if let Some(prior) = nodes.priors.get(a) {
                product[a].times_prior(f32x16::load_array_ref(simd, prior));
            }
            if is_dealt {
                product[a].join(nodes.shape);
            }
            top = top.max(product[a].exponent);
        }
        let psi = x;
        for a in 0..q {
            psi[a] = product[a].below(top);
        }
        let z = sum(&psi[..q]);
        let normaliser = one / z;
        for a in 0..q {
            psi[a] *= normaliser;
            psi[a].store_array(&mut out[a]);
        }
        Product { mantissa: z, exponent: top }
    }
}
