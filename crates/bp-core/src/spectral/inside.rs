//! The best vectors inside the bulk, for a method that has fewer outliers than groups.
//!
//! A bulk ends sharply only on a large sparse graph. On a small one its edge is blurred by a
//! fraction n^(−1/3) of a signal, and on a dense one the sparse formula puts it too far out, by √p
//! of a signal. There the vectors next to the outliers still show the groups.
//!
//! A real eigenvalue of B enters the bulk at ±√ρ, where its vector is a null vector of H(±√ρ).
//! Further in it turns complex, so B's vectors are continued by the lowest of H(±√ρ).

use rand::Rng;

use super::contrast::{Candidate, Contrast, choose};
use super::neighbours::Neighbours;
use super::search::resolution;
use super::symmetric::Symmetric;
use super::top::top;
use super::{Options, Outliers, Structure, has_hubs};
use crate::Graph;

/// From this many nodes, the vectors at the edge of a sparse graph's bulk have an overlap of no
/// more than about 0.15, and that only just at the threshold.
const LARGE: usize = 5000;

/// The widest resolution of a search for outliers. Beyond it, rounds are too short to save time.
const COARSEST: f64 = 0.05;

/// Beside real networks' outliers, vectors of less contrast than this only blur the groups: on
/// email-Eu-core, with 17 outliers for 42 groups, they cost 0.07 of the overlap.
const LEAST_AMONG_HUBS: f64 = 0.95;

/// Whether the bulk is all noise: the graph is large, and its density moves the edge by less than
/// its size blurs it.
fn has_sharp_edge(graph: &Graph) -> bool {
    graph.nodes() >= LARGE
        && graph.density_as(false).sqrt() * libm::cbrt(graph.nodes() as f64) < 1.0
}

/// The least δ that a search for outliers waits for. On a large dense graph it need not wait long,
/// since a vector that it misses is found from inside.
pub(super) fn resolution_for(graph: &Graph) -> f64 {
    match graph.nodes() < LARGE || has_sharp_edge(graph) {
        true => resolution(graph.nodes()),
        false => graph.density_as(false).sqrt().clamp(resolution(graph.nodes()), COARSEST),
    }
}

/// Where to look for more vectors.
pub(super) struct Inside<'a> {
    pub graph: &'a Graph,
    pub neighbours: &'a Neighbours,
    /// The leading eigenvalue of B, or an estimate of it.
    pub rho: f64,
    pub structure: Structure,
}

impl Inside<'_> {
    /// Adds vectors to what was `found` until there are as many as are `wanted`, unless they would
    /// be noise. For the sign +1, `ends` gives a matrix with the assortative vectors at its top,
    /// and for −1 one with the disassortative. Neither has an eigenvalue below −1.
    pub fn fill<F: Fn(f64) -> Symmetric>(
        &self,
        mut found: Outliers,
        wanted: usize,
        ends: impl FnOnce() -> F,
        options: &Options,
        rng: &mut impl Rng,
    ) -> Outliers {
        let (graph, held) = (self.graph, found.vectors().len());
        let missing = wanted.min(graph.nodes()).saturating_sub(held);
        let is_noise =
            held == 0 || held == 1 && has_sharp_edge(graph) || graph.density_as(false) >= 1.0;
        if missing == 0 || is_noise || !found.converged {
            return found;
        }
        let (contrast, matrix) = (Contrast::new(graph, self.rho), ends());
        let assortative = found.pairs.iter().filter(|pair| contrast.of(&pair.vector) > 0.0).count();
        let outside = [assortative, found.pairs.len() - assortative];

        // An error of ε in a vector costs only ε² of the overlap.
        let rough = Options { tolerance: options.tolerance.sqrt(), ..*options };
        let least = if held > 1 && has_hubs(&graph.degrees()) { LEAST_AMONG_HUBS } else { 0.0 };
        let candidates = [0, 1].map(|end| {
            let sign = [1.0, -1.0][end];
            if !self.structure.allows(sign) {
                return Vec::new();
            }
            let more = top(matrix(sign), self.neighbours, outside[end] + missing, &rough, rng);
            found.products += more.products;
            found.converged &= more.converged;
            let candidate = |item: Vec<f64>| {
                let merit = (sign * contrast.of(&item)).max(0.0);
                Candidate { item, is_clear: contrast.is_clear(merit), merit }
            };
            let inside =
                more.pairs.into_iter().skip(outside[end]).map(|pair| candidate(pair.vector));
            inside.filter(|candidate| candidate.merit >= least).collect()
        });
        // The leading vector is there in any graph, and does not speak for its end.
        let known = [outside[0].saturating_sub(1), outside[1]];
        found.others.extend(choose(candidates, known, missing));
        found
    }
}
