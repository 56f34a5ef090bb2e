//! The uniform point, at which every message is the prior and nothing has been found.

use super::Model;
use super::non_edges::{NonEdgeFactor, NonEdges};
use super::weights::{Weights, own_share};
use crate::{Affinity, Graph};

impl Model {
    /// The free energy on `graph` of the state in which every message is n_a. On a large sparse graph
    /// it tends to [the theory's](crate::theory::uniform_free_energy).
    pub fn uniform_free_energy_on(&self, graph: &Graph) -> f64 {
        self.scaled_to(graph).uniform_free_energy_as_given(graph)
    }

    fn uniform_free_energy_as_given(&self, graph: &Graph) -> f64 {
        let absent = self.non_edge_factor(self.density_of(graph));
        let mean = |c: &Affinity| c.quadratic_form(self.sizes());
        let (couplings, mut counts) = (self.couplings(absent.as_ref()), Vec::new());
        counts.resize(couplings.len() - usize::from(self.kinds.dynamics.is_some()), 0.0);
        match &mut counts[..] {
            [only] => *only = graph.edges().len() as f64,
            counts => self.kinds.of_edges(graph).for_each(|[kind, _]| counts[kind] += 1.0),
        }
        let present = counts.iter().zip(&couplings).filter(|(count, _)| **count > 0.0);
        let mut log_z: f64 = present.map(|(count, c)| count * libm::log(mean(c))).sum();

        let (nodes, ways) = (graph.nodes() as f64, if self.kinds.is_directed { 2.0 } else { 1.0 });
        let poisson = absent.as_ref().map(|factor| &factor.poisson).or(self.non_edges.rates());
        log_z -= ways * nodes * poisson.map_or(0.0, mean) / 2.0;
        if let Some(NonEdgeFactor { bernoulli: p, .. }) = &absent {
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
        match self.non_edges.equations() {
            NonEdges::Exact => {
                let n = graph.individuals();
                own_share(Weights::new(graph, self).own(n).as_ref(), n)
            }
            NonEdges::Sparse => 0.0,
        }
    }
}
