//! The Laplacian, the random walk and the modularity matrix.

use bp_core::spectral::{Eigenpair, Matrix, Options, laplacian, modularity_matrix, random_walk};
use bp_core::{BlockModel, Graph, seeded};
use faer::{Col, Mat};
use proptest::prelude::*;
use rand::RngExt;

use crate::spectra::{
    Solver, assert_values, cliques, dense, multipartite, overlap, path, ring, solve, star,
};
use crate::support::{Instance, assert_close, complete_graph, planted, seeded_cases};

const METHODS: [(Matrix, Solver); 3] = [
    (Matrix::Laplacian, laplacian),
    (Matrix::RandomWalk, random_walk),
    (Matrix::Modularity, modularity_matrix),
];

/// The matrix as a textbook has it, and the nodes that it is taken on.
pub fn textbook(matrix: Matrix, graph: &Graph) -> (Mat<f64>, Vec<usize>) {
    let (a, d) = (dense(graph, |_| 0.0, 1.0), graph.degrees());
    let (d, m) = (|i: usize| f64::from(d[i]), graph.edges().len() as f64);
    let nodes = match matrix {
        Matrix::Laplacian | Matrix::RandomWalk => large_components(graph),
        _ => Vec::from_iter(0..graph.nodes()),
    };
    let entry = |i: usize, j: usize| match matrix {
        Matrix::Laplacian => f64::from(i == j) * d(i) - a[(i, j)],
        Matrix::RandomWalk => a[(i, j)] / d(i),
        Matrix::Modularity => a[(i, j)] - d(i) * d(j) / (2.0 * m),
        _ => a[(i, j)],
    };
    (Mat::from_fn(nodes.len(), nodes.len(), |i, j| entry(nodes[i], nodes[j])), nodes)
}

/// The eigenvalues of a matrix whose spectrum is real, from the assortative end.
pub fn textbook_values(matrix: Matrix, graph: &Graph) -> Vec<f64> {
    let mut values =
        Vec::from_iter(textbook(matrix, graph).0.eigenvalues().unwrap().iter().map(|z| z.re));
    values.sort_by(f64::total_cmp);
    if matrix != Matrix::Laplacian {
        values.reverse();
    }
    values
}

/// Those with more than one cycle, on graphs this small, or else the largest.
fn large_components(graph: &Graph) -> Vec<usize> {
    let mut lowest = Vec::from_iter(0..graph.nodes());
    let edges = || graph.edges().iter().map(|edge| edge.map(|i| i as usize));
    while edges().any(|[i, j]| lowest[i] != lowest[j]) {
        edges().for_each(|[i, j]| [lowest[i], lowest[j]] = [lowest[i].min(lowest[j]); 2]);
    }
    let component = |k: usize| Vec::from_iter((0..graph.nodes()).filter(|&i| lowest[i] == k));
    let has_cycles =
        |k: usize| edges().filter(|&[i, _]| lowest[i] == k).count() > component(k).len();
    let cyclic = Vec::from_iter((0..graph.nodes()).filter(|&i| has_cycles(lowest[i])));
    match cyclic.is_empty() {
        true => (0..graph.nodes()).rev().map(component).max_by_key(Vec::len).unwrap(),
        false => cyclic,
    }
}

/// The pairs are eigenpairs, independent, and zero off the matrix's nodes.
#[track_caller]
fn assert_eigenpairs(matrix: Matrix, graph: &Graph, pairs: &[Eigenpair]) {
    let (dense, nodes) = textbook(matrix, graph);
    let vectors = Mat::from_fn(nodes.len(), pairs.len(), |i, k| pairs[k].vector[nodes[i]]);
    for (pair, x) in pairs.iter().zip(vectors.col_iter()) {
        assert_eq!(pair.vector.len(), graph.nodes());
        assert_close(x.norm_l2(), 1.0, 1e-9);
        let residual: Col<f64> = &dense * x - pair.value * x;
        assert_close(residual.norm_l2(), 0.0, 1e-4);
    }
    assert!(vectors.singular_values().unwrap().iter().all(|&value| value > 0.1));
}

/// The method finds q − 1 of the q − 1 outermost eigenpairs at each end, beside any trivial one.
#[track_caller]
fn assert_outermost(matrix: Matrix, solver: Solver, graph: &Graph, q: usize) {
    let (found, all) = (solve(solver, graph, q), textbook_values(matrix, graph));
    let count = q - usize::from(matrix == Matrix::Modularity);
    assert!(found.converged && found.pairs.len() == count);
    assert_eigenpairs(matrix, graph, &found.pairs);
    let mut ends = [&all[..count], &all[all.len() - (q - 1)..]].concat();
    for pair in &found.pairs {
        let place = ends.iter().position(|value| (value - pair.value).abs() < 1e-8);
        ends.remove(place.unwrap_or_else(|| panic!("{} is not in {ends:?}", pair.value)));
    }
}

#[test]
fn the_ends_match_dense_solvers() {
    // These include sparse graphs, with small components, and graphs with no groups.
    for model in
        [planted(2, 2.5, 0.1), planted(3, 6.0, 0.03), planted(2, 6.0, 15.0), planted(5, 8.0, 1.0)]
    {
        for n in [30, 40, 41, 150] {
            let graph = Instance::new(&model, n, 1).graph;
            for (matrix, solver) in METHODS {
                assert_outermost(matrix, solver, &graph, model.groups());
            }
        }
    }
}

#[test]
fn repeated_eigenvalues_are_found_at_either_end() {
    for size in [8, 30] {
        // Four cliques that hang from one node, and four sets with no edges inside them.
        let mut edges = cliques(4, size).edges().to_vec();
        edges.extend((0..4).map(|k| [k * size, 4 * size]));
        let (flower, parts) = (Graph::new(4 * size as usize + 1, &edges), multipartite(4, size));
        for (matrix, solver) in METHODS {
            let trivial = usize::from(matrix != Matrix::Modularity);
            for (graph, is_assortative) in [(&flower, true), (&parts, false)] {
                let all = textbook_values(matrix, graph);
                let thrice = all[if is_assortative { trivial } else { all.len() - 1 }];
                let found = solve(solver, graph, 4);
                assert_values(&found, &[&all[..trivial], &[thrice; 3]].concat());
                assert_eigenpairs(matrix, graph, &found.pairs);
            }
        }
        let apart = solve(modularity_matrix, &cliques(4, size), 4);
        assert_values(&apart, &[f64::from(size - 1); 3]);
    }
}

#[test]
fn dense_graphs_are_solved_above_the_threshold_only() {
    let score =
        |solver, model: &BlockModel| overlap(solver, &Instance::new(model, 3000, 1)).unwrap();
    for (_, solver) in METHODS {
        for model in [planted(2, 30.0, 0.1), planted(2, 30.0, 20.0), planted(3, 20.0, 0.03)] {
            assert_close(score(solver, &model), 1.0, 0.01);
        }
        for model in [planted(2, 30.0, 0.85), planted(2, 30.0, 1.2), planted(3, 20.0, 0.8)] {
            assert_close(score(solver, &model), 0.0, 0.08);
        }
    }
    // Here the Laplacian's eigenvalues for the groups lie among those of the extreme degrees.
    for solver in [random_walk as Solver, modularity_matrix] {
        for model in [planted(2, 30.0, 0.4), planted(3, 20.0, 10.0), planted(9, 30.0, 0.05)] {
            assert_close(score(solver, &model), 1.0, 0.06);
        }
    }
}

#[test]
fn the_cut_finds_groups_under_a_localised_vector() {
    // The tail has the lowest eigenvalue, and both cliques have the opposite sign to it.
    let mut edges = cliques(2, 20).edges().to_vec();
    edges.extend((0..10).map(|i| [i, 20 + i]).chain((39..49).map(|i| [i, i + 1])));
    let found = solve(laplacian, &Graph::new(50, &edges), 2);
    let x = &found.pairs[1].vector;
    assert!(x[..40].iter().all(|x_i| x_i * x[49] < 0.0));
    let labels = found.labels(2, &mut seeded(1)).unwrap();
    assert!(labels.as_slice().chunk_by(|a, b| a == b).map(<[u16]>::len).eq([20, 30]));
}

#[test]
fn sparse_graphs_localise_the_eigenvectors() {
    for (_, solver) in METHODS {
        let localisation = |model: BlockModel| {
            let found = solve(solver, &Instance::new(&model, 5000, 1).graph, 2);
            assert!(found.converged && found.products < 1500);
            5000.0 * found.pairs.last().unwrap().localisation()
        };
        assert!(localisation(planted(2, 3.0, 0.5)) > 20.0);
        assert_close(localisation(planted(2, 30.0, 0.05)), 1.0, 0.2);
    }
    assert_close(
        Eigenpair { value: 0.0, vector: vec![0.5, -0.5, 0.0, 0.5, 0.5] }.localisation(),
        0.25,
        0.0,
    );
}

#[test]
fn nodes_on_small_components_are_shared_among_equal_groups() {
    for q in [2, 3] {
        let graph = Graph::new(3000, multipartite(q, 10).edges());
        for solver in [laplacian as Solver, random_walk] {
            let labels =
                solve(solver, &graph, q as usize).labels(q as usize, &mut seeded(1)).unwrap();
            let (inside, outside) = labels.as_slice().split_at(10 * q as usize);
            assert!(inside.chunk_by(|a, b| a == b).all(|part| part.len() == 10));
            let first = outside.iter().filter(|&&a| a == 0).count() as f64;
            assert_close(first / outside.len() as f64, 1.0 / f64::from(q), 0.05);
        }
    }
}

#[test]
fn a_search_of_the_ends_that_is_cut_off_says_so() {
    let graph = Instance::new(&planted(2, 3.0, 0.2), 2000, 1).graph;
    for (_, solver) in METHODS {
        for max_products in 1..12 {
            let options = Options { max_products, ..Options::default() };
            let found = solver(&graph, 2, &options, &mut seeded(1));
            assert_eq!((found.converged, found.products), (false, 2 * max_products));
            found.labels(2, &mut seeded(1));
        }
    }
}

fn assert_sound(graph: &Graph, q: usize) {
    for (matrix, solver) in METHODS {
        let found = solve(solver, graph, q);
        assert!(found.converged && found.pairs.len() <= q, "{matrix:?}, q = {q}: {graph:?}");
        let labels = found.labels(q, &mut seeded(1));
        if graph.edges().is_empty() {
            assert!(found.pairs.is_empty() && labels.is_none());
        } else {
            assert_eigenpairs(matrix, graph, &found.pairs);
            assert!(labels.is_none_or(|labels| labels.as_slice().len() == graph.nodes()));
        }
    }
}

#[test]
fn degenerate_graphs_give_true_eigenpairs() {
    let mut graphs = Vec::from_iter([0, 1, 100].map(|n| Graph::new(n, &[])));
    for n in [2, 3, 42, 100] {
        let whole = Graph::new(n as usize, &complete_graph(0..n));
        let one_edge = Graph::new(n as usize, &[[0, 1]]);
        graphs.extend([
            path(n),
            ring(n),
            star(n),
            cliques(n, 2),
            multipartite(2, n),
            whole,
            one_edge,
        ]);
    }
    for graph in graphs {
        [1, 2, 3, 7, 36, 64].into_iter().for_each(|q| assert_sound(&graph, q));
    }
}

proptest! {
    #![proptest_config(seeded_cases(100))]

    #[test]
    fn any_graph_gives_true_eigenpairs(seed: u64, n in 1..90u32, edges in 0..150usize, q in 1..12usize) {
        let mut rng = seeded(seed);
        let pairs = Vec::from_iter((0..edges).map(|_| [(); 2].map(|()| rng.random_range(0..n))));
        assert_sound(&Graph::new(n as usize, &pairs), q);
    }
}
