//! What the absent edges say. Two nodes of groups a and b are joined with probability p_ab = c_ab/n.
//!
//! The sparse equations drop terms of order p, and give every pair the Poisson factor exp(−p_ab).
//! The exact ones keep the Bernoulli factor 1 − p_ab, and still visit only the edges:
//!
//! ```text
//! u^{k→i}_a = Σ_b p_ab ψ^{k→i}_b        v^k_a = 1 − Σ_b p_ab ψ^k_b
//! ψ^i_a     ∝ n_a Π_{k ≠ i} v^k_a Π_{k ∈ ∂i} u^{k→i}_a / (1 − u^{k→i}_a)
//! ψ^{i→j}_a ∝ ψ^i_a / u^{j→i}_a
//! ```
//!
//! A marginal ψ^k differs from the message ψ^{k→i} by k's reaction to i, the Onsager term. The first
//! product has that error on every pair, and it cancels between the neighbours and the others.
//!
//! With degree correction a pair counts as w_i w_k trials, so v^k is raised to that power.

use crate::{Affinity, Graph};

/// No Bernoulli factor is below this, or one could not be divided out again in single precision.
pub(super) const LEAST_FACTOR: f64 = 1e-3;

/// An edge probability below this changes the factor of its edges by under 1%.
const SMALL_PROBABILITY: f64 = 0.01;

/// Which equations stand for the absent edges.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum NonEdges {
    /// Those of the Bernoulli model, at any density.
    #[default]
    Exact,
    /// The textbook's, which hold as n → ∞ at fixed c_ab.
    Sparse,
}

/// The term of a model that stands for the absent edges, with its rates β c_ab.
#[derive(Clone, Debug)]
pub(super) enum NonEdgeTerm {
    Ignored,
    /// The sparse equations' mean field.
    Poisson(Affinity),
    Bernoulli(Affinity),
}

impl NonEdgeTerm {
    pub fn rates(&self) -> Option<&Affinity> {
        if let Self::Poisson(rates) | Self::Bernoulli(rates) = self { Some(rates) } else { None }
    }

    pub fn equations(&self) -> NonEdges {
        if let Self::Bernoulli(_) = self { NonEdges::Exact } else { NonEdges::Sparse }
    }

    pub fn with_equations(self, equations: NonEdges) -> Self {
        match (self, equations) {
            (Self::Bernoulli(rates), NonEdges::Sparse) => Self::Poisson(rates),
            (Self::Poisson(rates), NonEdges::Exact) => Self::Bernoulli(rates),
            (term, _) => term,
        }
    }

    pub fn map(&self, change: impl FnOnce(&Affinity) -> Affinity) -> Self {
        let term = self.rates().map_or(Self::Ignored, |rates| Self::Poisson(change(rates)));
        term.with_equations(self.equations())
    }
}

/// How dense a graph's snapshots are.
#[derive(Clone, Copy)]
pub(super) struct Density {
    /// The nodes of one snapshot, n.
    pub nodes: f64,
    /// The pairs within all the snapshots, which are ordered if there are directions.
    pub pairs: f64,
    /// The share of those that are joined.
    pub share: f64,
}

/// The factor of a pair with no edge, as (1 − `bernoulli`) exp(−`poisson` / n).
pub(super) struct NonEdgeFactor {
    pub bernoulli: Affinity,
    pub poisson: Affinity,
}

impl Density {
    /// As a model sees it that is directed or not, whatever the graph is.
    pub fn of(graph: &Graph, is_directed: bool) -> Self {
        let nodes = graph.individuals() as f64;
        let pairs = graph.nodes() as f64 * (nodes - 1.0) / if is_directed { 1.0 } else { 2.0 };
        Self { nodes, pairs, share: graph.density_as(is_directed) }
    }

    /// For the `rates` c_ab, raised to the power β.
    ///
    /// Degree correction lets c_ab / n pass 1, in a tight group of nodes of low degree. So there the
    /// Bernoulli form stops at about three times the density, or halfway to 1, which spans the contrast
    /// of any groups that are hard to find. What is left of a rate is Poisson, and the likeliest rate is the same.
    pub fn non_edge_factor(
        self,
        rates: &Affinity,
        beta: f64,
        is_degree_corrected: bool,
    ) -> NonEdgeFactor {
        let absent = 1.0 - self.share;
        let least = if is_degree_corrected { absent.powi(3).max(absent / 2.0) } else { 0.0 };
        let most = 1.0 - least.max(LEAST_FACTOR);
        let bernoulli = |c: f64| -libm::expm1(beta * libm::log1p(-(c / self.nodes).min(most)));
        let poisson = |c: f64| beta * (c - most * self.nodes).max(0.0);
        NonEdgeFactor { bernoulli: rates.map(bernoulli), poisson: rates.map(poisson) }
    }

    /// Whether the sparse equations have the same fixed point, to within the noise of one graph.
    ///
    /// Their Onsager term is too large by a fraction p. That disturbs a window of 2√p in c λ² around
    /// the threshold. It must be no wider than the finite size's own, of order n^(−1/3), or else the
    /// model's `snr` c λ² must be twice as far away.
    pub fn is_negligible(self, factor: &NonEdgeFactor, snr: Option<f64>) -> bool {
        let is_narrow = self.share < libm::pow(self.nodes, -2.0 / 3.0) / 2.0;
        let is_far = snr.is_some_and(|snr| (snr - 1.0).abs() > 4.0 * self.share.sqrt());
        (is_narrow || is_far) && factor.bernoulli.range().1 < SMALL_PROBABILITY
    }
}
