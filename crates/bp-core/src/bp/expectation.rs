//! EM's expectation step: the nodes, the arcs and the pairs that a sweep expects of the groups.

use super::NonEdges;
use super::counts::{Counts, with_ends};
use super::coupling::Coupling;
use super::engine::{Engine, Movement};
use super::message::Floats;
use super::pass::Pass;
use crate::Affinity;

impl Engine<'_> {
    /// A sweep which also counts the expected nodes and arcs.
    pub fn sweep_and_count(&mut self, damping: f64) -> (Movement, Counts) {
        let (q, step) = (self.model.groups(), (1.0 - damping) as f32);
        let totals = self.pass(Pass::Update { step, counts_pairs: true });
        let ends = self.interactions.matrices.iter().zip(&self.interactions.couplings).enumerate();
        // Each arc is counted at both its ends, which agree at a fixed point.
        let halves = ends.map(|(kind, (c, Coupling { scale, .. }))| {
            let pairs = &totals.pairs[kind * q * q..];
            Affinity::from_fn(q, |a, b| pairs[a * q + b] * c.get(a, b) / (2.0 * q as f64 * scale))
        });
        let mut halves = Vec::from_iter(halves);
        let is_weighted = self.model.non_edges == NonEdges::Exact && self.model.is_degree_corrected;
        if self.interactions.bernoulli.is_some() || is_weighted {
            halves = with_ends(&halves, &self.ends());
        }
        let counts = Counts::new(&self.model, halves, self.field.census(), self.pairs());
        (self.movement(&totals), if self.is_complement { counts.complement() } else { counts })
    }

    /// The expected ends of edges in each group, Σ_i d_i ψ^i_a.
    fn ends(&self) -> Vec<f64> {
        let (q, mut ends) = (self.model.groups(), vec![0.0; self.model.groups()]);
        for (block, marginals) in self.layout.blocks.iter().zip(self.marginals.chunks_exact(q)) {
            let degrees = block.degrees.map(|d| d.max(0) as f32);
            for (total, psi) in ends.iter_mut().zip(marginals) {
                let terms: Floats = std::array::from_fn(|lane| degrees[lane] * psi[lane]);
                let quarter = |k: usize| (terms[k] + terms[k + 4]) + (terms[k + 8] + terms[k + 12]);
                *total += f64::from((quarter(0) + quarter(1)) + (quarter(2) + quarter(3)));
            }
        }
        ends
    }

    /// The expected ordered pairs from each group to each other, unless the sparse equations' own do.
    fn pairs(&self) -> Option<Affinity> {
        if self.model.non_edges == NonEdges::Sparse && self.model.dynamics.is_none() {
            return None;
        }
        let (q, nodes, n) = (self.model.groups(), self.graph.nodes() as f64, self.density.nodes);
        let all = |a: usize, b: usize| nodes * n * self.field.pairs(a, b);
        // In the Bernoulli model no node is paired with itself. On a large graph, that hardly depends on its group.
        let own = self.interactions.bernoulli.as_ref().map(|bernoulli| self.own_pairs(bernoulli));
        Some(Affinity::from_fn(q, |a, b| match (&own, self.model.non_edges) {
            (Some(own), _) => (all(a, b) - own(a, b)).max(0.0),
            (None, NonEdges::Exact) => all(a, b) * (1.0 - self.own_share),
            (None, NonEdges::Sparse) => all(a, b),
        }))
    }
}
