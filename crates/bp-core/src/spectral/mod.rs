//! Spectral methods: the eigenvalues of a matrix that leave its bulk, and the groups that their
//! eigenvectors show. No matrix is ever built.

mod adjacency;
mod bethe_hessian;
mod cluster;
mod non_backtracking;
mod recurrence;
mod search;
mod subspace;
mod vectors;

pub use adjacency::adjacency;
pub use bethe_hessian::bethe_hessian;
pub use non_backtracking::non_backtracking;

use rand::Rng;

use crate::Labels;

/// How the eigensolver iterates.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The relative residual at which an eigenvector has converged.
    pub tolerance: f64,
    /// The most products with the matrix in one search.
    pub max_products: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { tolerance: 1e-3, max_products: 10_000 }
    }
}

/// An eigenvalue and its eigenvector.
#[derive(Clone, Debug)]
pub struct Eigenpair {
    /// The eigenvalue.
    pub value: f64,
    /// A unit vector, with one entry for each node.
    pub vector: Vec<f64>,
}

/// What was found outside the bulk.
#[derive(Clone, Debug)]
pub struct Outliers {
    /// The eigenpairs, from the strongest. Even a graph with no groups usually has one.
    pub pairs: Vec<Eigenpair>,
    /// How many times the matrix was applied.
    pub products: usize,
    /// False if the search was cut off at `max_products`.
    pub converged: bool,
}

impl Outliers {
    /// The nodes in `groups` groups, or `None` if the spectrum shows no structure.
    pub fn labels(&self, groups: usize, rng: &mut impl Rng) -> Option<Labels> {
        (self.pairs.len() > 1).then(|| cluster::cluster(&self.pairs, groups, rng))
    }

    fn map_values(mut self, eigenvalue: impl Fn(f64) -> f64) -> Self {
        self.pairs.iter_mut().for_each(|pair| pair.value = eigenvalue(pair.value));
        self
    }
}

/// About the most bytes that a spectral method uses, beside the graph.
pub fn memory(nodes: f64, edges: f64, groups: usize) -> f64 {
    nodes * (48 + 24 * subspace::width(groups) + 16 * groups) as f64 + 8.0 * edges
}
