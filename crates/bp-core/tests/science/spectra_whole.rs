//! Whole spectra.

use bp_core::spectral::Matrix::{
    self, Adjacency, BetheHessian, Laplacian, Modularity, NonBacktracking, RandomWalk,
};
use bp_core::spectral::Options;
use bp_core::{Graph, seeded};
use faer::{Side, c64};

use crate::spectra::{cliques, hessian, multipartite, on_arcs, path, ring, star};
use crate::spectra_ends::textbook_values;
use crate::support::{Instance, assert_close, planted};

const MATRICES: [Matrix; 6] =
    [NonBacktracking, BetheHessian, Adjacency, Laplacian, RandomWalk, Modularity];

fn complex(matrix: Matrix, graph: &Graph) -> Vec<c64> {
    matrix.spectrum(graph).iter().map(|z| c64::new(z.real, z.imaginary)).collect()
}

/// The same eigenvalues in the same order.
#[track_caller]
fn assert_spectrum(matrix: Matrix, graph: &Graph, expected: &[f64]) {
    let spectrum = complex(matrix, graph);
    assert_eq!(spectrum.len(), expected.len());
    spectrum.iter().zip(expected).for_each(|(z, &x)| assert_close((z - x).norm(), 0.0, 1e-6));
}

/// The same eigenvalues in any order.
#[track_caller]
fn assert_same(mut found: Vec<c64>, expected: &[c64]) {
    assert_eq!(found.len(), expected.len());
    for z in expected {
        let place = found.iter().position(|w| (w - z).norm() < 1e-6);
        found.swap_remove(place.unwrap_or_else(|| panic!("{z} is missing")));
    }
}

fn repeated<T: Copy>(counts: &[(T, usize)]) -> Vec<T> {
    counts.iter().flat_map(|&(value, count)| vec![value; count]).collect()
}

/// It has small components, isolated nodes and dangling trees.
fn sparse(nodes: usize) -> Graph {
    Instance::new(&planted(2, 2.2, 0.1), nodes, 1).graph
}

#[test]
fn two_k4_and_k33_have_their_known_spectra() {
    let (two_k4, k33, r) = (cliques(2, 4), multipartite(2, 3), 2f64.sqrt());
    for (matrix, graph, counts) in [
        (Adjacency, &two_k4, &[(3.0, 2), (-1.0, 6)][..]),
        (BetheHessian, &two_k4, &[(4.0 - 3.0 * r, 2), (4.0 + r, 6)]),
        (Laplacian, &two_k4, &[(0.0, 2), (4.0, 6)]),
        (RandomWalk, &two_k4, &[(1.0, 2), (-1.0 / 3.0, 6)]),
        (Modularity, &two_k4, &[(3.0, 1), (0.0, 1), (-1.0, 6)]),
        (Adjacency, &k33, &[(3.0, 1), (0.0, 4), (-3.0, 1)]),
        (BetheHessian, &k33, &[(4.0 - 3.0 * r, 1), (4.0, 4), (4.0 + 3.0 * r, 1)]),
        (Laplacian, &k33, &[(0.0, 1), (3.0, 4), (6.0, 1)]),
        (RandomWalk, &k33, &[(1.0, 1), (0.0, 4), (-1.0, 1)]),
        (Modularity, &k33, &[(0.0, 5), (-3.0, 1)]),
    ] {
        assert_spectrum(matrix, graph, &repeated(counts));
    }

    // On a 3-regular graph each eigenvalue λ of A gives the two roots of μ² − λμ + 2.
    let (one, z, w) = (c64::new(1.0, 0.0), c64::new(-0.5, 7f64.sqrt() / 2.0), c64::new(0.0, r));
    let of_k4 = repeated(&[(2.0 * one, 2), (one, 2), (z, 6), (z.conj(), 6)]);
    assert_same(complex(NonBacktracking, &two_k4), &of_k4);
    let of_k33 = repeated(&[(2.0 * one, 1), (one, 1), (w, 4), (-w, 4), (-one, 1), (-2.0 * one, 1)]);
    assert_same(complex(NonBacktracking, &k33), &of_k33);
}

#[test]
fn real_spectra_match_the_textbook_matrices() {
    // Two long rings that share a node have a ρ too near 1 for iteration to find.
    let eight = Graph::new(239, &[path(239).edges(), &[[0, 119], [119, 238]]].concat());
    for graph in [sparse(100), eight] {
        for matrix in [Adjacency, Laplacian, RandomWalk, Modularity] {
            assert_spectrum(matrix, &graph, &textbook_values(matrix, &graph));
        }
        let rho = on_arcs(&graph).eigenvalues().unwrap().iter().map(|z| z.re).fold(0.0, f64::max);
        let of_h = hessian(&graph, rho.sqrt()).self_adjoint_eigenvalues(Side::Lower).unwrap();
        assert_spectrum(BetheHessian, &graph, &of_h);
    }
}

#[test]
fn the_spectrum_of_b_obeys_ihara_and_bass() {
    // B has ±1 a further m − n times each. Rounding smears its zeros, so those are only counted.
    let graph = Instance::new(&planted(2, 3.0, 0.1), 60, 1).graph;
    let (mut found, extra) = (complex(NonBacktracking, &graph), graph.edges().len() - 60);
    found.extend(repeated(&[(c64::new(1.0, 0.0), extra), (c64::new(-1.0, 0.0), extra)]));
    let mut of_b = on_arcs(&graph).eigenvalues().unwrap();
    of_b.iter_mut().filter(|z| z.norm() < 0.5).for_each(|z| *z = c64::ZERO);
    assert!(of_b.contains(&c64::ZERO));
    assert_same(found, &of_b);
}

#[test]
fn traces_count_degrees() {
    let graph = sparse(300);
    let (n, m) = (graph.nodes() as f64, graph.edges().len() as f64);
    let squares: f64 = graph.degrees().iter().map(|&d| f64::from(d * d)).sum();
    for (matrix, power, trace) in [
        (NonBacktracking, 0, 2.0 * n),
        (NonBacktracking, 1, 0.0),
        (NonBacktracking, 2, 2.0 * (n - m)),
        (Adjacency, 2, 2.0 * m),
        (Modularity, 1, -squares / (2.0 * m)),
        (RandomWalk, 1, 0.0),
    ] {
        let sum: c64 = complex(matrix, &graph).iter().map(|z| z.powi(power)).sum();
        assert_close((sum - trace).norm(), 0.0, 1e-8);
    }
}

#[test]
fn trees_give_b_exact_zeros() {
    let values = NonBacktracking.spectrum(&path(500));
    assert!(values.iter().map(|z| z.real).eq(repeated(&[(1.0, 1), (0.0, 998), (-1.0, 1)])));

    let lollipop = Graph::new(100, &[cliques(1, 4).edges(), path(100).edges()].concat());
    let values = complex(NonBacktracking, &lollipop);
    assert_eq!(values.iter().filter(|&&z| z == c64::ZERO).count(), 2 * 96);
}

#[test]
fn every_method_finds_eigenvalues_of_its_own_spectrum() {
    let options = Options { tolerance: 1e-6, ..Options::default() };
    for nodes in [36, 200] {
        let graph = Instance::new(&planted(2, 8.0, 0.03), nodes, 1).graph;
        for matrix in MATRICES {
            let found = matrix.outliers(&graph, 2, &options, &mut seeded(1));
            assert_eq!(found.pairs.len(), if matrix == Modularity { 1 } else { 2 });
            for (pair, z) in found.pairs.iter().zip(matrix.spectrum(&graph)) {
                assert_close(pair.value, z.real, 1e-4);
            }
        }
    }
}

#[test]
fn degenerate_graphs_have_finite_sorted_spectra() {
    let mut graphs = Vec::from_iter([0, 1, 100].map(|n| Graph::new(n, &[])));
    for n in [2, 3, 4, 6, 64, 100] {
        graphs.extend([
            path(n),
            ring(n),
            star(n),
            cliques(1, n),
            cliques(n, 3),
            multipartite(2, n),
        ]);
    }
    for graph in graphs {
        for matrix in MATRICES {
            let values = complex(matrix, &graph);
            let sign = if matches!(matrix, Laplacian | BetheHessian) { 1.0 } else { -1.0 };
            assert!(values.iter().all(|z| z.is_finite()), "{matrix:?} of {graph:?}");
            assert!(values.is_sorted_by_key(|z| sign * z.re));
            assert_eq!(values.is_empty(), graph.nodes() == 0);
        }
    }
}
