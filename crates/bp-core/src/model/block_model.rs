//! The stochastic block model: a fraction n_a of the n nodes is in group a, and nodes of groups
//! a and b are joined with probability c_ab / n.
//!
//! In a directed model that is the probability of an arc from a to b. With a tail, nodes have
//! weights of mean 1 that follow a power law, and it is w_i w_j c_ab / n. Edges may have marks, whose
//! law depends on the two groups, and the groups may [change in time](Dynamics).

use super::ArcKinds;
use crate::{Affinity, Dynamics};

/// The most groups that a model may have.
pub const MAX_GROUPS: usize = 128;

/// The parameters n_a and c_ab of a block model.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockModel {
    sizes: Vec<f64>,
    affinity: Affinity,
    /// The exponent of the weights' power law. With none, the degrees are Poisson.
    tail: Option<f64>,
    pub(crate) kinds: ArcKinds,
}

/// Why some parameters describe no graph.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is the documentation")]
pub enum ModelError {
    #[error("the number of groups is {0}, and must be from 2 to {MAX_GROUPS}")]
    Groups(usize),
    #[error("the sizes must each be above 0, and add up to 1; their sum is {0}")]
    Sizes(f64),
    #[error("the matrix must have {0} rows of {0} numbers, one for each group")]
    Shape(usize),
    #[error("the matrix is not symmetric: row {row}, column {column} differs from its mirror")]
    Asymmetric { row: usize, column: usize },
    #[error("an edge probability would be {0}/n, which is negative or not a number")]
    Negative(f64),
    #[error("an edge probability would be {affinity}/{nodes}, which is above 1")]
    TooDense { affinity: f64, nodes: usize },
    #[error("a probability would be {0}, which is not from 0 to 1")]
    Probability(f64),
    #[error("no graph of {nodes} nodes has every degree {degree}")]
    Degree { nodes: usize, degree: f64 },
    #[error(
        "a group of {nodes} nodes has no edges to the others, and so cannot have every degree {degree}"
    )]
    IsolatedGroup { nodes: usize, degree: f64 },
    #[error("with {nodes} nodes, one of the {groups} groups would be empty")]
    EmptyGroup { nodes: usize, groups: usize },
}

impl BlockModel {
    /// Groups of the given fractions n_a, with any symmetric c_ab.
    pub fn new(sizes: &[f64], affinity: Affinity) -> Result<Self, ModelError> {
        let model = Self::directed(sizes, affinity)?;
        // A Potts matrix is symmetric.
        let rows = if matches!(model.affinity, Affinity::Potts { .. }) { 0 } else { sizes.len() };
        let mut entries = (0..rows).flat_map(|a| (a..rows).map(move |b| (a, b)));
        match entries.find(|&(a, b)| model.affinity.get(a, b) != model.affinity.get(b, a)) {
            Some((a, b)) => Err(ModelError::Asymmetric { row: a + 1, column: b + 1 }),
            None => Ok(Self { kinds: ArcKinds::default(), ..model }),
        }
    }

    /// Groups of the given fractions n_a, with arcs from a to b at any rates c_ab.
    pub fn directed(sizes: &[f64], affinity: Affinity) -> Result<Self, ModelError> {
        let q = sizes.len();
        if !(2..=MAX_GROUPS).contains(&q) {
            return Err(ModelError::Groups(q));
        }
        // The slack admits thirds typed as 0.333.
        let total: f64 = sizes.iter().sum();
        if !sizes.iter().all(|&n_a| n_a > 0.0) || (total - 1.0).abs() > 2e-3 {
            return Err(ModelError::Sizes(total));
        }
        if let Affinity::General(rows) = &affinity
            && (rows.len() != q || rows.iter().any(|row| row.len() != q))
        {
            return Err(ModelError::Shape(q));
        }
        // The first row of a Potts matrix holds both its values.
        let rows = if matches!(affinity, Affinity::Potts { .. }) { 1 } else { q };
        for (a, b) in (0..rows).flat_map(|a| (0..q).map(move |b| (a, b))) {
            let c_ab = affinity.get(a, b);
            if !(c_ab.is_finite() && c_ab >= 0.0) {
                return Err(ModelError::Negative(c_ab));
            }
        }
        let sizes = sizes.iter().map(|n_a| n_a / total).collect();
        let kinds = ArcKinds { is_directed: true, ..ArcKinds::default() };
        Ok(Self { sizes, affinity: affinity.simplified(q), tail: None, kinds })
    }

    /// The same model, with each ordered pair drawn on its own.
    pub fn with_directions(self) -> Self {
        Self { kinds: ArcKinds { is_directed: true, ..self.kinds }, ..self }
    }

    /// The same model, with a fraction of order w^(−`exponent`) dw of the nodes near weight w.
    pub fn with_tail(self, exponent: Option<f64>) -> Self {
        Self { tail: exponent, ..self }
    }

    /// The same model, in which an edge between groups a and b has the mark l with the probability
    /// `laws[l]` at (a, b).
    pub fn with_mark_laws(self, laws: Vec<Affinity>) -> Self {
        let mark_laws = if laws.len() > 1 { laws } else { Vec::new() };
        Self { kinds: ArcKinds { mark_laws, ..self.kinds }, ..self }
    }

    /// The same model, in which an edge's mark is binomial: the successes in so many `trials`. A success
    /// has the probability `within` inside a group, and 1 − `within` between two. A sign is one trial.
    pub fn with_binomial_edge_types(self, trials: u32, within: f64) -> Result<Self, ModelError> {
        let p = probability(within)?;
        let law = |mark: u32| {
            let ways: f64 = (0..mark).map(|k| f64::from(trials - k) / f64::from(k + 1)).product();
            let chance = |p: f64| {
                ways * libm::pow(p, mark.into()) * libm::pow(1.0 - p, (trials - mark).into())
            };
            Affinity::Potts { within: chance(p), between: chance(1.0 - p) }
        };
        Ok(self.with_mark_laws((0..=trials).map(law).collect()))
    }

    /// The same model in each of several snapshots.
    pub fn with_dynamics(self, dynamics: Dynamics) -> Result<Self, ModelError> {
        probability(dynamics.persistence)?;
        let dynamics = Some(dynamics).filter(|dynamics| dynamics.snapshots > 1);
        Ok(Self { kinds: ArcKinds { dynamics, ..self.kinds }, ..self })
    }

    /// Whether it has no directions, tail, marks or snapshots.
    pub fn is_plain(&self) -> bool {
        self.kinds.is_plain() && self.tail.is_none()
    }

    /// Whether renaming the groups leaves their sizes and rates as they are.
    pub(crate) fn has_alike_groups(&self) -> bool {
        self.affinity.treats_groups_alike(&self.sizes)
    }

    /// The same model with other rates, which must be as valid as its own.
    pub(crate) fn with_affinity(self, affinity: Affinity) -> Self {
        Self { affinity, ..self }
    }

    /// Equal groups, with c_in within each and c_out between them.
    pub fn symmetric(groups: usize, c_in: f64, c_out: f64) -> Result<Self, ModelError> {
        let sizes = vec![1.0 / groups as f64; groups];
        Self::new(&sizes, Affinity::Potts { within: c_in, between: c_out })
    }

    /// Equal groups of mean degree c, with ε = c_out / c_in: c_in = qc / (1 + (q − 1) ε).
    pub fn planted(groups: usize, degree: f64, ratio: f64) -> Result<Self, ModelError> {
        let q = groups as f64;
        let c_in = q * degree / (1.0 + (q - 1.0) * ratio);
        Self::symmetric(groups, c_in, ratio * c_in)
    }

    /// Equal groups of mean degree c, with the given c_in − c_out of either sign.
    pub fn with_difference(
        groups: usize,
        degree: f64,
        difference: f64,
    ) -> Result<Self, ModelError> {
        let q = groups as f64;
        let c_in = cancel(degree, difference * (q - 1.0) / q);
        Self::symmetric(groups, c_in, cancel(degree, -difference / q))
    }

    /// Planted colouring: c_in = 0 and c_out = qc / (q − 1).
    pub fn coloring(groups: usize, degree: f64) -> Result<Self, ModelError> {
        let q = groups as f64;
        Self::symmetric(groups, 0.0, q * degree / (q - 1.0))
    }

    /// Groups of any sizes, all of mean degree c: c_ab = c (1 − λ + λ δ_ab / n_a).
    pub fn with_signal(sizes: &[f64], degree: f64, signal: f64) -> Result<Self, ModelError> {
        let sizes = Self::new(sizes, Affinity::Potts { within: 0.0, between: 0.0 })?.sizes;
        let entry = |a: usize, b: usize| {
            degree * cancel(1.0 - signal, if a == b { signal / sizes[a] } else { 0.0 })
        };
        Self::new(&sizes, Affinity::from_fn(sizes.len(), entry))
    }

    /// The number of groups, q.
    pub fn groups(&self) -> usize {
        self.sizes.len()
    }

    /// The fractions n_a.
    pub fn sizes(&self) -> &[f64] {
        &self.sizes
    }

    /// The largest n_a, which is the accuracy of the best blind guess.
    pub fn largest_size(&self) -> f64 {
        self.sizes.iter().copied().fold(0.0, f64::max)
    }

    /// The confidence if every node were certain, 1 − Σ_a n_a².
    pub fn largest_confidence(&self) -> f64 {
        1.0 - self.sizes.iter().map(|n_a| n_a * n_a).sum::<f64>()
    }

    /// The matrix c_ab.
    pub fn affinity(&self) -> &Affinity {
        &self.affinity
    }

    /// Whether its edges have directions.
    pub fn is_directed(&self) -> bool {
        self.kinds.is_directed
    }

    /// The exponent of its weights' power law, if they are not all 1.
    pub fn tail(&self) -> Option<f64> {
        self.tail
    }

    /// The probability of each mark between each pair of groups, or nothing if edges have none.
    pub fn mark_laws(&self) -> &[Affinity] {
        &self.kinds.mark_laws
    }

    /// How the groups change, if they do.
    pub fn dynamics(&self) -> Option<Dynamics> {
        self.kinds.dynamics
    }

    /// The expected number of edges or arcs for each node.
    pub fn links_per_node(&self) -> f64 {
        if self.is_directed() { self.degree() } else { self.degree() / 2.0 }
    }

    /// The mean degree or, in a directed model, out-degree: c = Σ_ab n_a c_ab n_b.
    pub fn degree(&self) -> f64 {
        self.affinity.quadratic_form(&self.sizes)
    }

    /// Whether every group has that mean degree, both in and out. Otherwise degrees alone tell groups apart.
    pub fn has_equal_degrees(&self) -> bool {
        let (c, rates) = (self.degree(), self.affinity());
        let are_equal = |rates: &Affinity| {
            rates.times(self.sizes()).iter().all(|c_a| (c_a - c).abs() <= 1e-9 * c)
        };
        are_equal(rates) && (!self.is_directed() || are_equal(&rates.transposed()))
    }

    /// How many of `nodes` nodes each group has, if a graph of that size exists.
    /// The counts are n·n_a, rounded so that they add up to n.
    pub fn group_counts(&self, nodes: usize) -> Result<Vec<usize>, ModelError> {
        let (mut fraction, mut taken) = (0.0, 0);
        let mut counts = Vec::new();
        for n_a in &self.sizes {
            fraction += n_a;
            counts.push((fraction * nodes as f64).round() as usize - taken);
            taken += counts[counts.len() - 1];
        }
        let (_, affinity) = self.affinity.range();
        if counts.contains(&0) {
            Err(ModelError::EmptyGroup { nodes, groups: self.groups() })
        } else if cancel(nodes as f64, -affinity) < 0.0 {
            Err(ModelError::TooDense { affinity, nodes })
        } else {
            Ok(counts)
        }
    }
}

/// `p`, if it is from 0 to 1.
pub(crate) fn probability(p: f64) -> Result<f64, ModelError> {
    if (0.0..=1.0).contains(&p) { Ok(p) } else { Err(ModelError::Probability(p)) }
}

/// The sum x + y, but exactly 0 where only rounding is left of it.
fn cancel(x: f64, y: f64) -> f64 {
    if (x + y).abs() < 1e-12 * x.abs() { 0.0 } else { x + y }
}
