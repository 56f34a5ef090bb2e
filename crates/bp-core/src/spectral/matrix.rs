//! The six matrices by name, with their outliers and their whole spectra.

use rand::Rng;

use super::bethe_hessian::hessian;
use super::components::Components;
use super::laplacians::LAPLACIAN;
use super::recurrence::Links;
use super::spectrum::{self, Eigenvalue, falling, rising};
use super::symmetric::Symmetric;
use super::{Options, Outliers};
use crate::{Graph, MAX_GROUPS};

/// The matrix of a spectral method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matrix {
    /// The 2n × 2n form of B.
    NonBacktracking,
    /// H(r) = (r² − 1) I − r A + D. Its spectrum is that at r = +√ρ.
    BetheHessian,
    /// A.
    Adjacency,
    /// D − A, on the large components.
    Laplacian,
    /// D⁻¹A, on the large components.
    RandomWalk,
    /// A − ddᵀ/2m.
    Modularity,
}

impl Matrix {
    /// The eigenpairs from which this matrix's method finds `wanted` groups.
    pub fn outliers(
        self,
        graph: &Graph,
        wanted: usize,
        options: &Options,
        rng: &mut impl Rng,
    ) -> Outliers {
        let method = match self {
            Self::NonBacktracking => super::non_backtracking,
            Self::BetheHessian => super::bethe_hessian,
            Self::Adjacency => super::adjacency,
            Self::Laplacian => super::laplacian,
            Self::RandomWalk => super::random_walk,
            Self::Modularity => super::modularity_matrix,
        };
        method(graph, wanted, options, rng)
    }

    /// Every eigenvalue, as often as it is repeated, from the end where assortative groups show:
    /// rising for the Laplacian and the Bethe Hessian, and otherwise by falling real part.
    pub fn spectrum(self, graph: &Graph) -> Vec<Eigenvalue> {
        let large = || Components::large(graph, MAX_GROUPS).subgraph.graph;
        match self {
            Self::NonBacktracking => spectrum::of_non_backtracking(graph),
            Self::BetheHessian => rising(hessian(spectrum::leading(graph).sqrt()), graph),
            Self::Adjacency => falling(Symmetric::of(Links::Adjacency), graph),
            Self::Laplacian => rising(LAPLACIAN, &large()),
            Self::RandomWalk => falling(Symmetric::of(Links::Walk), &large()),
            Self::Modularity => falling(Symmetric::of(Links::Modularity), graph),
        }
    }

    /// About the most bytes that `spectrum` uses: the matrix, the solver's copy, and its workspace.
    pub fn spectrum_memory(self, nodes: f64) -> f64 {
        let order = if self == Self::NonBacktracking { 2.0 * nodes } else { nodes };
        17.0 * order * order + 4e6
    }

    /// Roughly how long `spectrum` takes, if the 2-core or the giant component is the whole graph.
    pub fn spectrum_seconds(self, nodes: f64) -> f64 {
        let per_cube = if self == Self::NonBacktracking { 1e-8 } else { 2.5e-10 };
        per_cube * nodes.powi(3)
    }
}
