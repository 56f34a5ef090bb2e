//! The marginals and the free energy that the messages imply.
//!
//! The Bethe free energy per node, with n̄_a the mean of the marginals, is
//!
//! ```text
//! f = −(1/n) Σ_i log Z_i + (1/n) Σ_edges log Z_ij − ½ Σ_ab c_ab n̄_a n̄_b
//! ```
//!
//! Where the nodes have weights, n̄ is weighted likewise. With Bernoulli factors each Z_ij is divided by
//! 1 − Z_ij / n, and the last term is (1/n) Σ_{i<j} log(1 − Σ_ab p_ab ψ^i_a ψ^j_b).

use super::Engine;
use super::coupling::Coupling;
use super::interactions::Interactions;
use super::pass::Pass;
use crate::bp::non_edges::Density;
use crate::bp::stability;
use crate::{Affinity, Marginals};

pub(crate) struct Estimates {
    pub marginals: Marginals,
    pub free_energy: f64,
    pub contradictions: usize,
}

impl Engine<'_> {
    /// The marginals and free energy that the messages imply. Sweeps can go on afterwards.
    pub fn estimates(&mut self) -> Estimates {
        // The free energy has the Bernoulli factors even where the sweeps can do without them.
        self.estimates_with(Interactions::new(
            &self.model,
            self.model.non_edge_factor(self.density),
            &self.field,
        ))
    }

    /// The marginals that the messages within each snapshot imply. The model must be dynamic.
    pub fn marginals_without_time(&mut self) -> Marginals {
        let (mut interactions, silent) =
            (self.interactions.clone(), Affinity::Potts { within: 1.0, between: 1.0 });
        *interactions.couplings.last_mut().expect("the last kind is through time") =
            Coupling::new(&silent, self.model.groups());
        self.estimates_with(interactions).marginals
    }

    fn estimates_with(&mut self, interactions: Interactions) -> Estimates {
        let of_sweeps = std::mem::replace(&mut self.interactions, interactions);
        let (n, logs) = (self.graph.nodes() as f64, self.field.logs().clone());
        let of_pairs = self.log_of_all_pairs();
        let mut totals = self.pass(Pass::Measure);
        let marginals = Marginals::new(self.model.groups(), std::mem::take(&mut totals.marginals));
        *self.field.logs() = logs;
        let Interactions { couplings, .. } = std::mem::replace(&mut self.interactions, of_sweeps);

        // The kernel's couplings are scaled, and so are its priors.
        let log_scales = Vec::from_iter(couplings.iter().map(|c| libm::log(c.scale)));
        let scale = match log_scales[..] {
            [only] => self.graph.edges().len() as f64 * only,
            _ => self.model.kinds.of_edges(&self.graph).map(|[kind, _]| log_scales[kind]).sum(),
        };
        // Each link of the given graph has the weight c_ab, which is n times its probability.
        let Density { nodes, pairs, share } = self.density;
        let more_links = if self.is_complement { pairs * (2.0 * share - 1.0) } else { 0.0 };
        let units = more_links * self.model.beta * libm::log(nodes);
        let priors = self.log_z_of_priors();
        let log_z = totals.sums.log_z_nodes - totals.sums.log_z_arcs / 2.0 - of_pairs
            + scale
            + units
            + priors;
        Estimates { marginals, free_energy: -log_z / n, contradictions: totals.sums.contradictions }
    }

    /// How much a small change to the present messages grows in one sweep.
    pub fn stability(&self) -> f64 {
        let q = self.model.groups();
        let mut messages = Vec::with_capacity(2 * self.graph.edges().len() * q);
        self.layout.for_each_slots(&self.graph, |slots| {
            for slot in slots.iter().flat_map(|&[there, back]| [back, there]) {
                let x = &self.messages.reaching(slot)[..q - 1];
                let all = x.iter().copied().chain([-x.iter().sum::<f32>()]);
                messages.extend(all.map(|x_a| ((1.0 + x_a) / q as f32).max(0.0)));
            }
        });
        let exact = self.interactions.bernoulli.as_ref().map(|_| self.density.nodes);
        stability::growth(&self.graph, &self.model, exact, &messages)
    }
}
