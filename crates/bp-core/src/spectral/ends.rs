//! The eigenpairs at both ends of a symmetric matrix's spectrum.
//!
//! Assortative groups show at one end and disassortative ones at the other. Localised vectors sit
//! at both, and can lie further out, so the ends are compared by how well their vectors cut the
//! graph, and not by their eigenvalues.

use rand::Rng;

use super::contrast::{Candidate, Contrast, choose};
use super::cut::Cut;
use super::neighbours::Neighbours;
use super::symmetric::Symmetric;
use super::top::top;
use super::{Eigenpair, Options, Outliers, Rounding};
use crate::Graph;

/// An eigenvalue this close to the middle belongs to neither side.
const NEUTRAL: f64 = 1e-10;

pub(super) struct Ends {
    pub matrix: Symmetric,
    /// Bounds on the spectrum, at its assortative end and at its disassortative end.
    pub bounds: [f64; 2],
    /// The eigenvalue that parts those two sides.
    pub middle: f64,
    /// The vectors that are known to lie at the assortative bound. The first is there in any
    /// graph, and any others part its components.
    pub known: Vec<Vec<f64>>,
}

impl Ends {
    /// The first known eigenpair, if there is one, and then the q − 1 best of the others.
    pub fn run(self, graph: &Graph, q: usize, options: &Options, rng: &mut impl Rng) -> Outliers {
        let mut found = Outliers::new(Vec::new(), 0, true);
        if graph.edges().is_empty() {
            return found;
        }
        let neighbours = Neighbours::new(graph, options.is_parallel);
        let contrast = Contrast::new(graph, graph.excess_degree());
        let (known, trivial) = (self.known.len(), self.known.len().min(1));
        let missing = (q.clamp(1, graph.nodes()) - 1).saturating_sub(known - trivial);

        let ends = [(1.0, known, self.bounds[1]), (-1.0, 0, self.bounds[0])];
        let candidates = ends.map(|(sign, skipped, far)| {
            if missing == 0 || !options.structure.allows(sign) {
                return Vec::new();
            }
            // This puts the middle at 0, and the far end just above −1.
            let unit = 1.01 * (self.middle - far);
            let matrix = self.matrix.rescaled(self.middle, unit);
            let mut end = top(matrix, &neighbours, skipped + missing, options, rng);
            found.products += end.products;
            found.converged &= end.converged;
            end.pairs.retain(|pair| pair.value > NEUTRAL);
            let candidate = |item: Eigenpair| {
                // A vector past the edge of the bulk is not localised, and κ judges it better than
                // a cut does, whose modularity is low for unequal groups and always below 1.
                let kappa = sign * contrast.after_step(&item.vector);
                let merit =
                    if kappa > 1.0 { kappa } else { Cut::best(graph, &item.vector).strength };
                Candidate { item, is_clear: contrast.is_clear(kappa), merit }
            };
            let pairs = end.map_values(|value| self.middle + unit * value).pairs;
            pairs.into_iter().skip(skipped).map(candidate).collect()
        });

        let is_spread = known > trivial || candidates.iter().flatten().any(|c| c.merit > 1.0);
        let at_bound = |vector| Eigenpair { value: self.bounds[0], vector };
        found.pairs.extend(self.known.into_iter().take(q.max(1)).map(at_bound));
        found.pairs.extend(choose(candidates, [known - trivial, 0], missing));
        if !is_spread {
            let cut = found.pairs.get(trivial).map(|pair| Cut::best(graph, &pair.vector));
            found.rounding = Rounding::Even { trivial, cut };
        }
        found
    }
}
