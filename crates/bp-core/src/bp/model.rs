//! What the engine knows of a model.

use std::borrow::Cow;

use super::non_edges::{Absence, Density, NonEdges};
use crate::{Affinity, BlockModel, Dynamics, Graph, Revealed};

/// A model as BP sees it: a prior on the nodes, a coupling on the edges, and a mean field that
/// stands for the edges that are absent.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) prior: Vec<f64>,
    pub(super) coupling: Affinity,
    pub(super) field: Option<Affinity>,
    pub(super) non_edges: NonEdges,
    /// The coupling and the field already include it.
    pub(super) beta: f64,
    /// These multiply the coupling, on the edges of each mark.
    pub(super) mark_laws: Vec<Affinity>,
    pub(super) dynamics: Option<Dynamics>,
    pub(super) revealed: Revealed,
    pub(super) is_directed: bool,
    pub(super) is_degree_corrected: bool,
    has_tail: bool,
}

impl Model {
    /// The posterior of a block model whose parameters are known.
    ///
    /// # Panics
    /// If it has directions beside marks or snapshots.
    pub fn new(parameters: &BlockModel) -> Self {
        parameters.check_directions().unwrap_or_else(|error| panic!("{error}"));
        Self {
            prior: parameters.sizes().to_vec(),
            coupling: parameters.affinity().clone(),
            field: Some(parameters.affinity().clone()),
            non_edges: NonEdges::default(),
            beta: 1.0,
            mark_laws: parameters.mark_laws().to_vec(),
            dynamics: parameters.dynamics(),
            revealed: Revealed::default(),
            is_directed: parameters.is_directed(),
            is_degree_corrected: false,
            has_tail: parameters.tail().is_some(),
        }
    }

    /// The Gibbs distribution of the modularity, exp(β m Q), on a graph of the given mean degree.
    pub fn modularity(groups: usize, beta: f64, mean_degree: f64) -> Self {
        Self {
            prior: vec![1.0 / groups as f64; groups],
            coupling: Affinity::Potts { within: libm::exp(beta), between: 1.0 },
            field: Some(Affinity::Potts { within: beta * mean_degree, between: 0.0 }),
            non_edges: NonEdges::Sparse,
            beta: 1.0,
            mark_laws: Vec::new(),
            dynamics: None,
            revealed: Revealed::default(),
            is_directed: false,
            is_degree_corrected: true,
            has_tail: false,
        }
    }

    /// Whether each node both feels and makes the field in proportion to its degree.
    pub fn with_degree_correction(self, is_degree_corrected: bool) -> Self {
        Self { is_degree_corrected, ..self }
    }

    /// Which equations stand for the absent edges.
    pub fn with_non_edges(self, non_edges: NonEdges) -> Self {
        Self { non_edges, ..self }
    }

    /// The same model with other parameters, at β = 1.
    pub(super) fn with_parameters(&mut self, parameters: &BlockModel) -> Self {
        let Self { is_degree_corrected, non_edges, .. } = *self;
        let revealed = std::mem::take(&mut self.revealed);
        Self { revealed, is_degree_corrected, non_edges, ..Self::new(parameters) }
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
    /// and the field β times as strong. The prior stays, and so do any marks and dynamics.
    pub fn at_temperature(self, beta: f64) -> Self {
        let coupling = self.coupling.map(|c_ab| libm::pow(c_ab, beta));
        let field = self.field.map(|field| field.map(|c_ab| beta * c_ab));
        Self { coupling, field, beta: self.beta * beta, ..self }
    }

    /// With a tail, a graph has fewer edges than c_ab calls for, since hubs cannot be joined twice. Rates
    /// that were too high would put every node in one group. So if the degrees are taken as given, the
    /// rates are scaled to their mean.
    pub(super) fn scaled_to(&self, graph: &Graph) -> Cow<'_, Self> {
        let rates = self.exact_rates().filter(|_| self.has_tail && self.is_degree_corrected);
        let Some(rates) = rates.filter(|_| !graph.edges().is_empty()) else {
            return Cow::Borrowed(self);
        };
        let Density { nodes, share, .. } = Density::of(graph, self.is_directed);
        let scale = share * nodes / rates.quadratic_form(&self.prior).max(f64::EPSILON);
        Cow::Owned(self.with_rates(rates.map(|c_ab| scale * c_ab)))
    }

    /// The same model, at the same temperature, with other c_ab.
    fn with_rates(&self, rates: Affinity) -> Self {
        let (coupling, field) = (rates.clone(), Some(rates));
        Self { coupling, field, beta: 1.0, ..self.clone() }.at_temperature(self.beta)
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
        self.mark_laws.iter().chain([&self.coupling]).all(|c| matches!(c, Affinity::Potts { .. }))
            && self.prior.iter().all(|&n_a| n_a == self.prior[0])
    }

    /// Whether all arcs have one coupling.
    pub(super) fn has_one_kind(&self) -> bool {
        !self.is_directed && self.mark_laws.is_empty() && self.dynamics.is_none()
    }

    /// The factors of the absent edges, unless the model has the sparse equations' or none.
    pub(super) fn absence(&self, density: Density) -> Option<Absence> {
        Some(density.absence(&self.exact_rates()?, self.beta, self.is_degree_corrected))
    }

    /// From the probability `p` of one arc, that of any between two nodes.
    pub(super) fn either_way(&self, p: &Affinity) -> Affinity {
        match self.is_directed {
            true => p.map(|p| 1.0 - p).both_ways().map(|neither| 1.0 - neither),
            false => p.clone(),
        }
    }

    /// c λ², if the groups are all alike and nothing but the edges bears on the threshold.
    pub(super) fn growth(&self) -> Option<f64> {
        let is_plain = self.has_one_kind() && !self.is_degree_corrected && self.beta == 1.0;
        let (c, q) = (self.coupling.quadratic_form(&self.prior), self.groups() as f64);
        let difference = self.coupling.get(0, 0) - self.coupling.get(0, 1);
        (is_plain && self.has_alike_groups()).then(|| (difference / q).powi(2) / c)
    }

    /// The model of the graph's complement, if that has fewer edges and says the same.
    pub(super) fn complement(&self, density: Density) -> Option<Self> {
        let is_plain = !self.is_degree_corrected && self.mark_laws.is_empty();
        let rates = self.exact_rates().filter(|_| is_plain && density.share > 0.5)?;
        Some(self.with_rates(rates.map(|c_ab| (density.nodes - c_ab).max(0.0))))
    }

    /// The c_ab, if the absent edges are weighed exactly.
    fn exact_rates(&self) -> Option<Affinity> {
        let is_exact = self.non_edges == NonEdges::Exact && self.beta > 0.0;
        Some(self.field.as_ref().filter(|_| is_exact)?.map(|h| h / self.beta))
    }

    /// The coupling of each kind of arc, as seen from the receiver. The kinds are the
    /// [ways](crate::Way) that an edge may point, or else its marks and then the step through time.
    /// Beside an arc with no reverse, the reverse's `absence` counts too.
    pub(super) fn couplings(&self, absence: Option<&Absence>) -> Vec<Affinity> {
        let c = &self.coupling;
        let mut couplings = match &self.mark_laws[..] {
            _ if self.is_directed => {
                let no_reverse =
                    absence.map(|absence| absence.bernoulli.transposed().map(|p| 1.0 - p));
                let one_way = no_reverse.map_or(c.clone(), |v| c.entrywise(&v, self.groups()));
                vec![c.both_ways(), one_way.clone(), one_way.transposed()]
            }
            [] => vec![c.clone()],
            laws => laws.iter().map(|law| c.entrywise(law, self.groups())).collect(),
        };
        couplings.extend(self.dynamics.map(|dynamics| dynamics.coupling(&self.prior)));
        couplings
    }

    /// The graph on which messages pass.
    pub(super) fn wiring<'g>(&self, graph: Cow<'g, Graph>) -> Cow<'g, Graph> {
        let snapshots = self.dynamics.map_or(1, |dynamics| dynamics.snapshots);
        assert_eq!(snapshots, graph.snapshots(), "the model is of other snapshots");
        let ignores_marks = self.mark_laws.is_empty() && snapshots == 1;
        let marks = self.mark_laws.len().max(1);
        assert!(ignores_marks || marks == graph.mark_count(), "the model is of other marks");
        if snapshots > 1 { Cow::Owned(graph.chained()) } else { graph }
    }

    /// For each edge [i, j] of the `wiring`, its kind as seen from i and from j.
    pub(super) fn kinds(&self, wiring: &Graph) -> impl Iterator<Item = [usize; 2]> {
        wiring.ways().zip(wiring.marked_edges()).map(|(way, (_, mark))| match self.is_directed {
            true => [way as usize, way.reversed() as usize],
            false => [mark.into(); 2],
        })
    }

    /// About how strongly the field answers an imbalance between the groups: c |λ| if they are equal.
    pub(super) fn stiffness(&self) -> f64 {
        let (low, high) = self.field.as_ref().map_or((0.0, 0.0), Affinity::range);
        (high - low) / self.groups() as f64 * if self.is_directed { 2.0 } else { 1.0 }
    }
}
