//! The matrices with real spectra, all of the form
//!
//! ```text
//! S = a K + b + b′ D
//! ```
//!
//! With K = D⁻¹A it is not S that is symmetric but D^½ S D^−½, which has the same eigenvalues.

use faer::Mat;

use super::recurrence::{Diagonal, Links, Recurrence};
use crate::Graph;

#[derive(Clone, Copy, Debug)]
pub(super) struct Symmetric {
    pub links: Links,
    pub weight: f64,
    pub diagonal: Diagonal,
}

impl Symmetric {
    /// K itself.
    pub const fn of(links: Links) -> Self {
        Self { links, weight: 1.0, diagonal: Diagonal::uniform(0.0) }
    }

    /// (S − centre) / radius.
    pub fn rescaled(self, centre: f64, radius: f64) -> Self {
        let diagonal = Diagonal {
            constant: (self.diagonal.constant - centre) / radius,
            per_degree: self.diagonal.per_degree / radius,
        };
        Self { links: self.links, weight: self.weight / radius, diagonal }
    }

    /// x_{t+1} = S x_t + previous × x_{t−1}.
    pub fn recurrence(self, previous: f64) -> Recurrence {
        Recurrence {
            links: self.links,
            neighbours: self.weight,
            current: self.diagonal,
            previous: Diagonal::uniform(previous),
        }
    }

    /// The symmetric form, written out.
    pub fn dense(self, graph: &Graph) -> Mat<f64> {
        let (n, degrees) = (graph.nodes(), graph.degrees());
        let tau = if let Links::Regularised { tau } = self.links { tau } else { 0.0 };
        let product =
            |i: usize, j: usize| (f64::from(degrees[i]) + tau) * (f64::from(degrees[j]) + tau);
        let arcs = (2 * graph.edges().len()).max(1) as f64;
        let mut matrix = Mat::from_fn(n, n, |i, j| match self.links {
            Links::Modularity => -self.weight * product(i, j) / arcs,
            Links::Adjacency | Links::Walk | Links::Regularised { .. } => 0.0,
        });
        for [i, j] in graph.edges().iter().map(|edge| edge.map(|i| i as usize)) {
            matrix[(i, j)] += match self.links {
                Links::Walk | Links::Regularised { .. } => self.weight / product(i, j).sqrt(),
                Links::Adjacency | Links::Modularity => self.weight,
            };
            matrix[(j, i)] = matrix[(i, j)];
        }
        (0..n).for_each(|i| matrix[(i, i)] += self.diagonal.at(degrees[i]));
        matrix
    }
}
