//! What a pass adds up: the terms of the free energy, and EM's counts of arcs.

use fearless_simd::{f32x16, prelude::*};

use super::product::Product;

/// Over a few blocks, lane by lane.
pub(super) struct LaneSums<S: Simd> {
    /// Π_i Z_i
    pub z_nodes: Product<S>,
    /// Π Z_ij over the arcs
    pub z_arcs: Product<S>,
    /// Π (1 − Z_ij) over the same, with Bernoulli factors
    pub z_absent: Product<S>,
    /// How many nodes have every group ruled out.
    pub contradictions: usize,
    /// Σ ψ^{i→j}_a q ψ^{j→i}_b / Z_ij over the arcs of each kind, if they are counted.
    pub pairs: Vec<f32x16<S>>,
}

/// The same over all the lanes, and any number of blocks.
#[derive(Default)]
pub(super) struct Sums {
    pub log_z_nodes: f64,
    pub log_z_arcs: f64,
    pub contradictions: usize,
    pub pairs: Vec<f64>,
}

impl<S: Simd> LaneSums<S> {
    /// With so many sums of `pairs`.
    #[inline(always)]
    pub fn new(simd: S, pairs: usize) -> Self {
        let (one, pairs) = (Product::one(simd), vec![f32x16::splat(simd, 0.0); pairs]);
        Self { z_nodes: one, z_arcs: one, z_absent: one, contradictions: 0, pairs }
    }

    /// Adds up the lanes, and begins again.
    #[inline(always)]
    pub fn take(&mut self) -> Sums {
        let old = std::mem::replace(self, Self::new(self.z_nodes.mantissa.simd, self.pairs.len()));
        let mut pairs = Vec::with_capacity(old.pairs.len());
        for lanes in old.pairs {
            pairs.push(lanes.reduce_sum().into());
        }
        let (log_z_nodes, log_z_arcs) = (old.z_nodes.log(), old.z_arcs.log() - old.z_absent.log());
        Sums { log_z_nodes, log_z_arcs, contradictions: old.contradictions, pairs }
    }
}

impl Sums {
    pub fn add(&mut self, more: Self) {
        self.log_z_nodes += more.log_z_nodes;
        self.log_z_arcs += more.log_z_arcs;
        self.contradictions += more.contradictions;
        self.pairs.resize(more.pairs.len(), 0.0);
        self.pairs.iter_mut().zip(more.pairs).for_each(|(total, pairs)| *total += pairs);
    }
}
