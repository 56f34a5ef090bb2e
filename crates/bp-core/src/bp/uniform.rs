//! The uniform point, at which every message is the prior and nothing has been found.

use super::Model;
use super::non_edges::{Absence, Density, NonEdges};
use super::weights::{Weights, own_share};
use crate::{Affinity, Graph};

impl Model {
    /// The free energy of the state in which every message is the prior, on an infinite graph of the
    /// given mean degree 2m/n, where m counts arcs if the model is directed. With the true parameters
    /// of an undirected one, and β = 1, it is c/2 − (m/n) log c.
    pub fn uniform_free_energy(&self, mean_degree: f64) -> f64 {
        let absent = self.field.as_ref().map_or(0.0, |field| field.quadratic_form(&self.prior));
        let absent = if self.is_directed { 2.0 * absent } else { absent };
        (absent - mean_degree * libm::log(self.coupling.quadratic_form(&self.prior))) / 2.0
    }

    /// The same on a given graph, with what its marks, its mutual arcs and its density add.
    pub fn uniform_free_energy_on(&self, graph: &Graph) -> f64 {
        self.scaled_to(graph).uniform_free_energy_as_given(graph)
    }

    fn uniform_free_energy_as_given(&self, graph: &Graph) -> f64 {
        let absence = self.absence(Density::of(graph, self.is_directed));
        let mean = |c: &Affinity| c.quadratic_form(&self.prior);
        let (couplings, mut counts) = (self.couplings(absence.as_ref()), Vec::new());
        counts.resize(couplings.len() - usize::from(self.dynamics.is_some()), 0.0);
        match &mut counts[..] {
            [only] => *only = graph.edges().len() as f64,
            counts => self.kinds(graph).for_each(|[kind, _]| counts[kind] += 1.0),
        }
        let present = counts.iter().zip(&couplings).filter(|(count, _)| **count > 0.0);
        let mut log_z: f64 = present.map(|(count, c)| count * libm::log(mean(c))).sum();

        let (nodes, ways) = (graph.nodes() as f64, if self.is_directed { 2.0 } else { 1.0 });
        let poisson = absence.as_ref().map(|absence| &absence.poisson).or(self.field.as_ref());
        log_z -= ways * nodes * poisson.map_or(0.0, mean) / 2.0;
        if let Some(Absence { bernoulli: p, .. }) = &absence {
            let log_factor = |p: &Affinity| libm::log1p(-mean(p));
            let of_pair = log_factor(&self.either_way(p));
            // With weights, each direction has a field of its own.
            let of_field = if self.is_degree_corrected { ways * log_factor(p) } else { of_pair };
            let pairs = nodes * graph.individuals() as f64 / 2.0;
            log_z += pairs * (of_field - self.own_share(graph) * of_pair);
            log_z -= graph.edges().len() as f64 * of_pair;
        }
        -log_z / nodes
    }

    /// The share of the n² ordered pairs that the model leaves out, as those of a node with itself.
    pub(crate) fn own_share(&self, graph: &Graph) -> f64 {
        match self.non_edges {
            NonEdges::Exact => {
                let n = graph.individuals();
                own_share(Weights::new(graph, self).own(n).as_ref(), n)
            }
            NonEdges::Sparse => 0.0,
        }
    }
}
