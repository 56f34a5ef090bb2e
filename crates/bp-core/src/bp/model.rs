//! What the engine knows of a model.

use std::borrow::Cow;

use crate::{Affinity, BlockModel, Dynamics, Graph, Revealed};

/// A model as BP sees it: a prior on the nodes, a coupling on the edges, and a mean field that
/// stands for the edges that are absent.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) prior: Vec<f64>,
    pub(super) coupling: Affinity,
    pub(super) field: Option<Affinity>,
    /// These multiply the coupling, on the edges of each mark.
    pub(super) mark_laws: Vec<Affinity>,
    pub(super) dynamics: Option<Dynamics>,
    pub(super) revealed: Revealed,
    pub(super) is_directed: bool,
    pub(super) is_degree_corrected: bool,
}

impl Model {
    /// The posterior of a block model whose parameters are known.
    pub fn new(parameters: &BlockModel) -> Self {
        Self {
            prior: parameters.sizes().to_vec(),
            coupling: parameters.affinity().clone(),
            field: Some(parameters.affinity().clone()),
            mark_laws: parameters.mark_laws().to_vec(),
            dynamics: parameters.dynamics(),
            revealed: Revealed::default(),
            is_directed: parameters.is_directed(),
            is_degree_corrected: false,
        }
    }

    /// The Gibbs distribution of the modularity, exp(β m Q), on a graph of the given mean degree.
    pub fn modularity(groups: usize, beta: f64, mean_degree: f64) -> Self {
        Self {
            prior: vec![1.0 / groups as f64; groups],
            coupling: Affinity::Potts { within: libm::exp(beta), between: 1.0 },
            field: Some(Affinity::Potts { within: beta * mean_degree, between: 0.0 }),
            mark_laws: Vec::new(),
            dynamics: None,
            revealed: Revealed::default(),
            is_directed: false,
            is_degree_corrected: true,
        }
    }

    /// Whether each node both feels and makes the field in proportion to its degree.
    pub fn with_degree_correction(self, is_degree_corrected: bool) -> Self {
        Self { is_degree_corrected, ..self }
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
        Self { coupling, field: self.field.map(|field| field.map(|c_ab| beta * c_ab)), ..self }
    }

    /// The free energy of the state in which every message is the prior, on a graph of the given
    /// mean degree 2m/n, where m counts arcs if the model is directed. With the true parameters of
    /// an undirected one, and β = 1, it is c/2 − (m/n) log c.
    pub fn uniform_free_energy(&self, mean_degree: f64) -> f64 {
        let absent = self.field.as_ref().map_or(0.0, |field| field.quadratic_form(&self.prior));
        let absent = if self.is_directed { 2.0 * absent } else { absent };
        (absent - mean_degree * libm::log(self.coupling.quadratic_form(&self.prior))) / 2.0
    }

    /// The same on a given graph, with what its marks add.
    pub fn uniform_free_energy_on(&self, graph: &Graph) -> f64 {
        let (n, c) = (graph.nodes() as f64, self.coupling.quadratic_form(&self.prior));
        let counts = graph.edges_by_mark().into_iter().take(self.mark_laws.len());
        let marks = counts.zip(self.couplings()).filter(|(m_l, _)| *m_l > 0.0);
        let marks = marks.map(|(m_l, c_l)| m_l * libm::log(c_l.quadratic_form(&self.prior) / c));
        self.uniform_free_energy(2.0 * graph.links() as f64 / n) - marks.sum::<f64>() / n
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

    /// The coupling of each kind of arc, as seen from the receiver. The kinds are the
    /// [ways](crate::Way) that an edge may point, or else its marks and then the step through time.
    pub(super) fn couplings(&self) -> Vec<Affinity> {
        let c = &self.coupling;
        let mut couplings = match &self.mark_laws[..] {
            _ if self.is_directed => vec![c.both_ways(), c.clone(), c.transposed()],
            [] => vec![c.clone()],
            laws => laws.iter().map(|law| c.entrywise(law, self.groups())).collect(),
        };
        couplings.extend(self.dynamics.map(|dynamics| dynamics.coupling(&self.prior)));
        couplings
    }

    /// The graph on which messages pass.
    pub(super) fn wiring<'g>(&self, graph: &'g Graph) -> Cow<'g, Graph> {
        let snapshots = self.dynamics.map_or(1, |dynamics| dynamics.snapshots);
        assert_eq!(snapshots, graph.snapshots(), "the model is of other snapshots");
        let ignores_marks = self.mark_laws.is_empty() && snapshots == 1;
        let marks = self.mark_laws.len().max(1);
        assert!(ignores_marks || marks == graph.mark_count(), "the model is of other marks");
        if snapshots > 1 { Cow::Owned(graph.chained()) } else { Cow::Borrowed(graph) }
    }

    /// For each edge [i, j] of the `wiring`, its kind as seen from i and from j.
    pub(super) fn kinds(&self, wiring: &Graph) -> impl Iterator<Item = [usize; 2]> {
        wiring.ways().zip(wiring.marked_edges()).map(|(way, (_, mark))| match self.is_directed {
            true => [way as usize, way.reversed() as usize],
            false => [mark.into(); 2],
        })
    }

    /// The nodes' weights in the field: none, or one for the degree, or two for the out-degree and
    /// in-degree. Each has mean 1.
    pub(super) fn weights(&self, graph: &Graph) -> Vec<Vec<f32>> {
        let degrees = match (self.is_degree_corrected, self.is_directed) {
            (false, _) => Vec::new(),
            (true, false) => vec![graph.degrees()],
            (true, true) => graph.degrees_each_way().into(),
        };
        let relative = |degrees: Vec<u32>| {
            let mean = degrees.iter().map(|&d| f64::from(d)).sum::<f64>() / degrees.len() as f64;
            degrees
                .iter()
                .map(|&d| if mean > 0.0 { (f64::from(d) / mean) as f32 } else { 1.0 })
                .collect()
        };
        degrees.into_iter().map(relative).collect()
    }

    /// The field h_a = Σ_b c_ab n̄_b for each weight, given the means n̄ under each weight. With no
    /// weights there is one field, from the plain means.
    pub(super) fn fields(&self, means: &[f64], fields: &mut [f64]) {
        let q = self.groups();
        let Some(c) = &self.field else { return fields.fill(0.0) };
        let (senders, receivers) = (&means[..q], &means[means.len() - q..]);
        c.multiply(receivers, &mut fields[..q]);
        for a in (0..q).filter(|_| self.is_directed) {
            let inward = (0..q).map(|b| senders[b] * c.get(b, a)).sum::<f64>();
            match self.is_degree_corrected {
                true => fields[q + a] = inward,
                false => fields[a] += inward,
            }
        }
    }

    /// About how strongly the field answers an imbalance between the groups: c |λ| if they are equal.
    pub(super) fn stiffness(&self) -> f64 {
        let (low, high) = self.field.as_ref().map_or((0.0, 0.0), Affinity::range);
        (high - low) / self.groups() as f64 * if self.is_directed { 2.0 } else { 1.0 }
    }
}
