//! The mutual information between the labels t and the graph G, from the free energy.
//!
//! With the true parameters, Z = Σ_t P(t) w(G | t) is P(G) but for a constant, which w shares. So
//!
//! ```text
//! I / n = (1/n) ⟨log P(G | t) − log P(G)⟩ = f + (1/n) ⟨log w(G | t)⟩
//! ```
//!
//! On one graph the last term is taken at its own true labels, which cancels most of the scatter of f.

use super::Model;
use super::non_edges::NonEdgeFactor;
use crate::{Graph, Labels};

impl Model {
    /// I / n in nats, given the `free_energy` of the likeliest fixed point on a `graph` that this model drew
    /// with these `truth`. Any other fixed point gives too much. Features count as part of the graph, and
    /// revealed or noisy labels as already known. It is `None` at β ≠ 1 or with degree correction.
    pub fn mutual_information(
        &self,
        graph: &Graph,
        truth: &Labels,
        free_energy: f64,
    ) -> Option<f64> {
        let (q, n) = (self.groups(), graph.individuals());
        let group = |node: u32| usize::from(truth.as_slice()[node as usize]);
        let sparse =
            self.non_edges.rates().filter(|_| self.beta == 1.0 && !self.is_degree_corrected)?;
        let NonEdgeFactor { bernoulli, poisson } = (self.non_edge_factor(self.density_of(graph)))
            .unwrap_or_else(|| NonEdgeFactor {
                bernoulli: sparse.map(|_| 0.0),
                poisson: sparse.clone(),
            });
        let absent = bernoulli.map(|p| libm::log1p(-p));

        let rates = self.kinds.rates_by_mark(&self.coupling, q);
        let of_link = |k: usize| {
            let (mark, a, b) = (k / (q * q), k / q % q, k % q);
            libm::log(rates[mark].get(a, b)) - absent.get(a, b)
        };
        let table = Vec::from_iter((0..rates.len() * q * q).map(of_link));
        let place =
            |([i, j], mark): ([u32; 2], _)| (usize::from(mark) * q + group(i)) * q + group(j);
        let mut log_w: f64 = graph.marked_edges().map(|link| table[place(link)]).sum();
        for snapshot in truth.as_slice().chunks(n) {
            let mut counts = vec![0.0; q];
            snapshot.iter().for_each(|&a| counts[usize::from(a)] += 1.0);
            let own: f64 = (0..q).map(|a| counts[a] * absent.get(a, a)).sum();
            let ordered =
                absent.quadratic_form(&counts) - own - poisson.quadratic_form(&counts) / n as f64;
            log_w += if self.kinds.is_directed { ordered } else { ordered / 2.0 };
        }
        log_w += self
            .prior
            .features
            .as_ref()
            .map_or(0.0, |features| features.log_likelihood_ratio(truth));
        Some((free_energy + log_w / graph.nodes() as f64).max(0.0))
    }
}
