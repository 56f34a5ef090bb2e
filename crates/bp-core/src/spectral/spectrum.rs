//! Whole spectra, by dense solvers.
//!
//! The eigenvalues of the 2n × 2n form of B are the roots of det(μ² − μA + D − I). Plucking a leaf
//! divides that by μ², and a node with no edges is a factor μ² − 1, so only the 2-core is left to
//! solve. That also keeps the zeros exact. They are defective, and rounding would spread them into
//! rings, the wider the deeper the tree.

use faer::{Mat, Side};

use super::recurrence::Links;
use super::symmetric::Symmetric;
use super::{Options, non_backtracking};
use crate::Subgraph;
use crate::{Graph, seeded};

/// A point of a spectrum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eigenvalue {
    /// Its real part.
    pub real: f64,
    /// Its imaginary part, which only the non-backtracking matrix has.
    pub imaginary: f64,
}

impl Eigenvalue {
    fn real(real: f64) -> Self {
        Self { real, imaginary: 0.0 }
    }
}

/// The n eigenvalues, rising.
pub(super) fn rising(matrix: Symmetric, graph: &Graph) -> Vec<Eigenvalue> {
    let values = matrix.dense(graph).self_adjoint_eigenvalues(Side::Lower);
    values.expect("the QR iteration converges").into_iter().map(Eigenvalue::real).collect()
}

/// The n eigenvalues, falling.
pub(super) fn falling(matrix: Symmetric, graph: &Graph) -> Vec<Eigenvalue> {
    rising(matrix, graph).into_iter().rev().collect()
}

/// The 2n eigenvalues, by falling real and then imaginary part.
pub(super) fn of_non_backtracking(graph: &Graph) -> Vec<Eigenvalue> {
    let (core, leaves) = Subgraph::two_core(graph);
    let trees = graph.nodes() - core.graph.nodes() - leaves;
    let mut values = of_core(&core.graph);
    for (value, count) in [(0.0, 2 * leaves), (1.0, trees), (-1.0, trees)] {
        values.extend(std::iter::repeat_n(Eigenvalue::real(value), count));
    }
    values.sort_by(|z, w| w.real.total_cmp(&z.real).then(w.imaginary.total_cmp(&z.imaginary)));
    values
}

/// With R = √(D − I), the matrix is similar to [[A, −R], [R, 0]], which is better balanced.
fn of_core(core: &Graph) -> Vec<Eigenvalue> {
    let n = core.nodes();
    let mut matrix = Mat::zeros(2 * n, 2 * n);
    matrix.submatrix_mut(0, 0, n, n).copy_from(Symmetric::of(Links::Adjacency).dense(core));
    for (i, degree) in core.degrees().into_iter().enumerate() {
        let root = f64::from(degree - 1).sqrt();
        (matrix[(i, n + i)], matrix[(n + i, i)]) = (-root, root);
    }
    let values = matrix.eigenvalues().expect("the QR iteration converges");
    values.iter().map(|z| Eigenvalue { real: z.re, imaginary: z.im }).collect()
}

/// ρ, the leading eigenvalue of the 2n × 2n form of B.
pub(super) fn leading(graph: &Graph) -> f64 {
    let core = Subgraph::two_core(graph).0.graph;
    // Nothing is left but rings, if that.
    if core.edges().len() == core.nodes() {
        return 1.0;
    }
    let options = Options { tolerance: 1e-7, ..Options::default() };
    let found = non_backtracking(&core, 1, &options, &mut seeded(0));
    match found.pairs.first() {
        Some(pair) if found.converged => pair.value.abs(),
        // Iteration cannot tell a ρ that is barely above 1 from the bulk.
        _ => of_non_backtracking(&core)[0].real,
    }
}
