//! The posterior that BP solves: a prior for each node, a coupling for each kind of arc, and a term
//! for the absent edges.

use std::borrow::Cow;
use std::sync::Arc;

use super::non_edges::{Density, NonEdgeFactor, NonEdgeTerm, NonEdges};
use super::prior::Prior;
use crate::model::{ArcKind, ArcKinds, NodeFeatures};
use crate::{Affinity, BlockModel, Graph, Marginals, Revealed};

/// A model as BP sees it: a prior on each node, a coupling on the edges, and a term that stands for
/// the edges that are absent.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) prior: Prior,
    /// c_ab^β. Each kind of arc makes its own coupling of it.
    pub(super) coupling: Affinity,
    pub(super) kinds: ArcKinds,
    pub(super) non_edges: NonEdgeTerm,
    /// The coupling and the non-edge term already include it.
    pub(super) beta: f64,
    pub(super) is_degree_corrected: bool,
    has_tail: bool,
}

impl Model {
    /// The posterior of a block model whose parameters are known.
    pub fn new(parameters: &BlockModel) -> Self {
        Self {
            prior: Prior::new(parameters.sizes().to_vec()),
            coupling: parameters.affinity().clone(),
            kinds: parameters.kinds.clone(),
            non_edges: NonEdgeTerm::Bernoulli(parameters.affinity().clone()),
            beta: 1.0,
            is_degree_corrected: false,
            has_tail: parameters.tail().is_some(),
        }
    }

    /// The Gibbs distribution of the modularity, exp(β m Q), on a graph of the given mean degree.
    pub fn modularity(groups: usize, beta: f64, mean_degree: f64) -> Self {
        let field = Affinity::Potts { within: beta * mean_degree, between: 0.0 };
        Self {
            prior: Prior::new(vec![1.0 / groups as f64; groups]),
            coupling: Affinity::Potts { within: libm::exp(beta), between: 1.0 },
            kinds: ArcKinds::default(),
            non_edges: NonEdgeTerm::Poisson(field),
            beta: 1.0,
            is_degree_corrected: true,
            has_tail: false,
        }
    }

    /// Whether each node both feels and makes the field in proportion to its degree.
    pub fn with_degree_correction(self, is_degree_corrected: bool) -> Self {
        Self { is_degree_corrected, ..self }
    }

    /// Which equations stand for the absent edges.
    pub fn with_non_edges(self, equations: NonEdges) -> Self {
        Self { non_edges: self.non_edges.with_equations(equations), ..self }
    }

    /// Ignores the absent edges, which makes BP exact on trees.
    pub fn without_field(self) -> Self {
        Self { non_edges: NonEdgeTerm::Ignored, ..self }
    }

    /// Fixes the groups of some nodes.
    ///
    /// # Panics
    /// If one of those groups is not in the model.
    pub fn with_revealed(self, revealed: Revealed) -> Self {
        assert!(revealed.groups().all(|a| a < self.groups()), "a revealed group is unknown");
        Self { prior: Prior { revealed, ..self.prior }, ..self }
    }

    /// Gives each node its own prior in place of the n_a, such as its posterior given its metadata
    /// alone. A revealed label overrides it.
    ///
    /// # Panics
    /// Unless each node has a probability for each of the model's groups, and those add up to 1.
    pub fn with_node_priors(self, priors: Marginals) -> Self {
        let is_law = |psi: &[f32]| {
            psi.iter().all(|&p| p >= 0.0) && (psi.iter().sum::<f32>() - 1.0).abs() < 1e-3
        };
        assert_eq!(priors.groups(), self.groups(), "the priors are of other groups");
        assert!(priors.rows().all(is_law), "a node's prior is not a probability distribution");
        Self { prior: Prior { of_nodes: Some(priors.into()), ..self.prior }, ..self }
    }

    /// Also uses the nodes' Gaussian features, by AMP-BP. The free energy is then that of the graph and the
    /// features together, less that of features that are pure noise.
    ///
    /// # Panics
    /// Unless the model has two groups.
    pub fn with_features(self, features: Arc<NodeFeatures>) -> Self {
        assert_eq!(self.groups(), 2, "the contextual model has two groups");
        Self { prior: Prior { features: Some(features), ..self.prior }, ..self }
    }

    /// Raises the likelihood to the power β, the inverse temperature: the coupling becomes c_ab^β,
    /// and the field β times as strong. The prior stays, and so do any marks and dynamics.
    pub fn at_temperature(self, beta: f64) -> Self {
        let coupling = self.coupling.map(|c_ab| libm::pow(c_ab, beta));
        let non_edges = self.non_edges.map(|rates| rates.map(|c_ab| beta * c_ab));
        Self { coupling, non_edges, beta: self.beta * beta, ..self }
    }

    /// The same model with other parameters, at β = 1. It takes this one's revealed labels.
    pub(super) fn with_parameters(&mut self, parameters: &BlockModel) -> Self {
        let mut model = Self::new(parameters)
            .with_degree_correction(self.is_degree_corrected)
            .with_non_edges(self.non_edges.equations());
        std::mem::swap(&mut model.prior, &mut self.prior);
        model.prior.sizes = parameters.sizes().to_vec();
        model
    }

    /// With a tail, a graph has fewer edges than c_ab calls for, since hubs cannot be joined twice. Rates
    /// that were too high would put every node in one group. So if the degrees are taken as given, the
    /// rates are scaled to their mean.
    pub(super) fn scaled_to(&self, graph: &Graph) -> Cow<'_, Self> {
        let rates = self.exact_rates().filter(|_| self.has_tail && self.is_degree_corrected);
        let Some(rates) = rates.filter(|_| !graph.edges().is_empty()) else {
            return Cow::Borrowed(self);
        };
        let Density { nodes, share, .. } = self.density_of(graph);
        let scale = share * nodes / rates.quadratic_form(self.sizes()).max(f64::EPSILON);
        Cow::Owned(self.with_rates(rates.map(|c_ab| scale * c_ab)))
    }

    /// The same model, at the same temperature, with other c_ab.
    fn with_rates(&self, rates: Affinity) -> Self {
        let (coupling, non_edges) = (rates.clone(), NonEdgeTerm::Bernoulli(rates));
        Self { coupling, non_edges, beta: 1.0, ..self.clone() }.at_temperature(self.beta)
    }

    pub(super) fn groups(&self) -> usize {
        self.sizes().len()
    }

    /// The fractions n_a.
    pub(super) fn sizes(&self) -> &[f64] {
        &self.prior.sizes
    }

    /// Whether renaming the groups leaves the n_a and the couplings as they are.
    pub(super) fn has_alike_groups(&self) -> bool {
        let mut couplings = self.kinds.mark_laws.iter().chain([&self.coupling]);
        couplings.all(|c| c.treats_groups_alike(self.sizes()))
    }

    pub(super) fn density_of(&self, graph: &Graph) -> Density {
        Density::of(graph, self.kinds.is_directed)
    }

    /// The factor of an absent edge, unless the model has the sparse equations' or none.
    pub(super) fn non_edge_factor(&self, density: Density) -> Option<NonEdgeFactor> {
        Some(density.non_edge_factor(&self.exact_rates()?, self.beta, self.is_degree_corrected))
    }

    /// From the probability `p` of one arc, that of any between two nodes.
    pub(super) fn either_way(&self, p: &Affinity) -> Affinity {
        let absent = p.map(|p| 1.0 - p);
        match self.kinds.is_directed {
            true => absent.both_ways(&absent, self.groups()).map(|none| 1.0 - none),
            false => p.clone(),
        }
    }

    /// c λ², if the groups are all alike and nothing but the edges bears on the threshold.
    pub(super) fn snr(&self) -> Option<f64> {
        let is_plain = self.kinds.is_plain() && !self.is_degree_corrected && self.beta == 1.0;
        let (c, q) = (self.coupling.quadratic_form(self.sizes()), self.groups() as f64);
        let difference = self.coupling.get(0, 0) - self.coupling.get(0, 1);
        (is_plain && self.has_alike_groups() && self.prior.features.is_none())
            .then(|| (difference / q).powi(2) / c)
    }

    /// The model of the graph's complement, if that has fewer edges and says the same.
    pub(super) fn complement(&self, density: Density) -> Option<Self> {
        let is_plain = !self.is_degree_corrected && self.kinds.mark_laws.is_empty();
        let rates = self.exact_rates().filter(|_| is_plain && density.share > 0.5)?;
        Some(self.with_rates(rates.map(|c_ab| (density.nodes - c_ab).max(0.0))))
    }

    /// The c_ab, if the absent edges are weighed exactly.
    fn exact_rates(&self) -> Option<Affinity> {
        match &self.non_edges {
            NonEdgeTerm::Bernoulli(rates) if self.beta > 0.0 => Some(rates.map(|h| h / self.beta)),
            _ => None,
        }
    }

    /// The coupling of each kind of arc, with a row for each group of the receiver. Beside an arc with
    /// no reverse, the `absent` reverse counts too.
    pub(super) fn couplings(&self, absent: Option<&NonEdgeFactor>) -> Vec<Affinity> {
        let q = self.groups();
        let rates = self.kinds.rates_by_mark(&self.coupling, q);
        let c = |mark| &rates[usize::from(mark)];
        let no_reverse = absent.map(|factor| factor.bernoulli.transposed().map(|p| 1.0 - p));
        let one_way =
            |mark| no_reverse.as_ref().map_or(c(mark).clone(), |v| c(mark).entrywise(v, q));
        let coupling = |kind| match kind {
            ArcKind::Edge(mark) => c(mark).clone(),
            ArcKind::Mutual(out, back) => c(out).both_ways(c(back), q),
            ArcKind::Out(mark) => one_way(mark),
            ArcKind::In(mark) => one_way(mark).transposed(),
            ArcKind::Time => self.kinds.dynamics.expect("it has time").coupling(self.sizes()),
        };
        self.kinds.all().into_iter().map(coupling).collect()
    }

    /// The graph on which messages pass, which also joins each individual to its next self.
    pub(super) fn message_graph<'g>(&self, graph: Cow<'g, Graph>) -> Cow<'g, Graph> {
        let snapshots = self.kinds.dynamics.map_or(1, |dynamics| dynamics.snapshots);
        assert_eq!(snapshots, graph.snapshots(), "the model is of other snapshots");
        if snapshots > 1 { Cow::Owned(graph.with_steps_in_time()) } else { graph }
    }

    /// About how strongly the field answers an imbalance between the groups: c |λ| if they are equal.
    pub(super) fn stiffness(&self) -> f64 {
        let (low, high) = self.non_edges.rates().map_or((0.0, 0.0), Affinity::range);
        (high - low) / self.groups() as f64 * if self.kinds.is_directed { 2.0 } else { 1.0 }
    }
}
