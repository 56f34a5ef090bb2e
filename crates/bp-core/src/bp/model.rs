//! What the engine knows of a model.

use crate::{Affinity, BlockModel, Revealed};

/// A model as BP sees it: a prior on the nodes, a coupling on the edges, and a mean field that
/// stands for the edges that are absent.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) prior: Vec<f64>,
    pub(super) coupling: Affinity,
    pub(super) field: Option<Affinity>,
    pub(super) revealed: Revealed,
}

impl Model {
    /// The posterior of a block model whose parameters are known.
    pub fn new(parameters: &BlockModel) -> Self {
        Self {
            prior: parameters.sizes().to_vec(),
            coupling: parameters.affinity().clone(),
            field: Some(parameters.affinity().clone()),
            revealed: Revealed::default(),
        }
    }

    /// Fixes the groups of some nodes.
    ///
    /// # Panics
    /// If one of those groups is not in the model.
    pub fn with_revealed(self, revealed: Revealed) -> Self {
        assert!(revealed.groups().all(|a| a < self.groups()), "a revealed group is unknown");
        Self { revealed, ..self }
    }

    /// Raises the likelihood to the power β, the inverse temperature: the coupling becomes c_ab^β,
    /// and the field β times as strong. The prior stays.
    pub fn at_temperature(self, beta: f64) -> Self {
        let coupling = self.coupling.map(|c_ab| libm::pow(c_ab, beta));
        Self { coupling, field: self.field.map(|field| field.map(|c_ab| beta * c_ab)), ..self }
    }

    /// The free energy of the state in which every message is the prior, on a graph of the given
    /// mean degree 2m/n. With the true parameters and β = 1 it is c/2 − (m/n) log c.
    pub fn uniform_free_energy(&self, mean_degree: f64) -> f64 {
        let absent = self.field.as_ref().map_or(0.0, |field| field.quadratic_form(&self.prior));
        (absent - mean_degree * libm::log(self.coupling.quadratic_form(&self.prior))) / 2.0
    }

    /// Ignores the absent edges, which makes BP exact on trees.
    pub fn without_field(self) -> Self {
        Self { field: None, ..self }
    }

    pub(super) fn groups(&self) -> usize {
        self.prior.len()
    }

    /// Whether renaming the groups leaves the prior and the coupling as they are.
    pub(super) fn has_alike_groups(&self) -> bool {
        matches!(self.coupling, Affinity::Potts { .. })
            && self.prior.iter().all(|&n_a| n_a == self.prior[0])
    }

    /// The field h_a = Σ_b c_ab n̄_b, given the mean marginals n̄.
    pub(super) fn field(&self, means: &[f64]) -> Vec<f64> {
        self.field.as_ref().map_or_else(|| vec![0.0; means.len()], |c| c.times(means))
    }

    /// About how strongly the field answers an imbalance between the groups: c |λ| if they are equal.
    pub(super) fn stiffness(&self) -> f64 {
        let (low, high) = self.field.as_ref().map_or((0.0, 0.0), Affinity::range);
        (high - low) / self.groups() as f64
    }
}
