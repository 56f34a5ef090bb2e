use bp_core::spectral::{Options, Outliers, adjacency, bethe_hessian, non_backtracking};
use bp_core::{BlockModel, Confusion, Generator, Graph, seeded};
use faer::{Col, Mat, Side};
use proptest::prelude::*;
use rand::RngExt;

use crate::support::{Instance, assert_close, assert_mean, complete_graph, planted, seeded_cases};

pub type Solver = fn(&Graph, usize, &Options, &mut Generator) -> Outliers;
const SOLVERS: [Solver; 3] = [non_backtracking, bethe_hessian, adjacency];

pub fn solve(solver: Solver, graph: &Graph, wanted: usize) -> Outliers {
    solver(graph, wanted, &Options { tolerance: 1e-6, ..Options::default() }, &mut seeded(1))
}

pub fn overlap(solver: Solver, instance: &Instance) -> Option<f64> {
    let (q, mut rng) = (instance.parameters.groups(), instance.rng.clone());
    let labels = solver(&instance.graph, q, &Options::default(), &mut rng).labels(q, &mut rng)?;
    Confusion::new(&instance.truth, &labels).overlap()
}

#[track_caller]
pub fn assert_values(found: &Outliers, expected: &[f64]) {
    let (mut values, mut expected) =
        (Vec::from_iter(found.pairs.iter().map(|pair| pair.value)), expected.to_vec());
    assert!(found.converged && values.len() == expected.len(), "{values:?} is not {expected:?}");
    values.sort_by(f64::total_cmp);
    expected.sort_by(f64::total_cmp);
    values.iter().zip(expected).for_each(|(&value, exact)| assert_close(value, exact, 1e-4));
}

pub fn path(n: u32) -> Graph {
    Graph::new(n as usize, &Vec::from_iter((1..n).map(|i| [i - 1, i])))
}

pub fn ring(n: u32) -> Graph {
    Graph::new(n as usize, &Vec::from_iter((0..n).map(|i| [i, (i + 1) % n])))
}

pub fn star(n: u32) -> Graph {
    Graph::new(n as usize, &Vec::from_iter((1..n).map(|i| [0, i])))
}

pub fn cliques(count: u32, size: u32) -> Graph {
    let edges = (0..count).flat_map(|k| complete_graph(size * k..size * (k + 1)));
    Graph::new((count * size) as usize, &Vec::from_iter(edges))
}

/// The complement of `cliques`.
pub fn multipartite(count: u32, size: u32) -> Graph {
    let mut edges = complete_graph(0..count * size);
    edges.retain(|[i, j]| i / size != j / size);
    Graph::new((count * size) as usize, &edges)
}

/// The dense matrix `diagonal(d_i) + weight × A`.
pub fn dense(graph: &Graph, diagonal: impl Fn(f64) -> f64, weight: f64) -> Mat<f64> {
    let mut matrix = Mat::zeros(graph.nodes(), graph.nodes());
    graph.degrees().iter().enumerate().for_each(|(i, &d)| matrix[(i, i)] = diagonal(d.into()));
    for [i, j] in graph.edges().iter().map(|edge| edge.map(|i| i as usize)) {
        (matrix[(i, j)], matrix[(j, i)]) = (weight, weight);
    }
    matrix
}

pub fn hessian(graph: &Graph, r: f64) -> Mat<f64> {
    dense(graph, |d| r * r - 1.0 + d, -r)
}

/// B itself, which is indexed by arcs.
pub fn on_arcs(graph: &Graph) -> Mat<f64> {
    let ends = graph.edges().as_flattened();
    Mat::from_fn(ends.len(), ends.len(), |e, f| f64::from(ends[e ^ 1] == ends[f] && f != e ^ 1))
}

/// The real eigenvalues outside the bulk of B.
fn outliers_of_b(graph: &Graph) -> Vec<f64> {
    let eigenvalues = on_arcs(graph).eigenvalues().unwrap();
    let radius = eigenvalues.iter().map(|z| z.norm()).fold(1.0, f64::max).sqrt();
    let mut real: Vec<f64> = eigenvalues
        .iter()
        .filter(|z| z.im.abs() < 1e-6 && z.norm() > 1.0001 * radius)
        .map(|z| z.re)
        .collect();
    real.sort_by(|x, y| y.abs().total_cmp(&x.abs()));
    real
}

#[test]
fn iteration_matches_dense_solvers() {
    let models =
        [(planted(2, 5.0, 0.05), 1), (planted(3, 6.0, 0.03), 2), (planted(2, 6.0, 15.0), 3)];
    for ((model, seed), n) in models.iter().flat_map(|case| [(case, 36), (case, 90)]) {
        let (graph, q) = (Instance::new(model, n, *seed).graph, model.groups());
        let of_b = outliers_of_b(&graph);
        let found = solve(non_backtracking, &graph, q);
        assert_values(&found, &of_b[..q]);
        for pair in &found.pairs {
            // Ihara and Bass: H(μ) x = 0.
            let residual =
                hessian(&graph, pair.value) * Col::from_iter(pair.vector.iter().copied());
            assert_close(residual.norm_l2(), 0.0, 1e-3);
        }

        let r = of_b[0].abs().sqrt();
        let mut of_h = [r, -r]
            .map(|r| hessian(&graph, r).self_adjoint_eigenvalues(Side::Lower).unwrap())
            .concat();
        of_h.sort_by(f64::total_cmp);
        assert_values(&solve(bethe_hessian, &graph, q), &of_h[..q]);

        let a = dense(&graph, |_| 0.0, 1.0);
        let mut of_a = a.self_adjoint_eigenvalues(Side::Lower).unwrap();
        // The bulk is centred on −p.
        let p = graph.mean_degree() / (n - 1) as f64;
        of_a.sort_by(|x, y| (y + p).abs().total_cmp(&(x + p).abs()));
        let found = solve(adjacency, &graph, q);
        let sigma = (graph.mean_degree() * (1.0 - graph.mean_degree() / n as f64)).sqrt();
        of_a.retain(|value| (value + p).abs() > 2.0 * sigma + 1.0 / sigma);
        assert_values(&found, &of_a[..q.min(of_a.len())]);
        for pair in &found.pairs {
            let x = Col::from_iter(pair.vector.iter().copied());
            assert_close((&a * &x - pair.value * &x).norm_l2(), 0.0, 1e-4);
        }
    }
}

proptest! {
    #![proptest_config(seeded_cases(100))]

    #[test]
    fn small_graphs_are_solved_densely(seed: u64, edges in 5..=40usize) {
        let mut rng = seeded(seed);
        let graph = Graph::new(20, &Vec::from_iter((0..edges).map(|_| [(); 2].map(|()| rng.random_range(0..20)))));
        // Rounding moves B's defective eigenvalues at ±1, so the oracle is not trusted beside them.
        let clear = |mut found: Outliers| {
            found.pairs.retain(|pair| pair.value.abs() > 1.01);
            found
        };
        let mut exact = outliers_of_b(&graph);
        exact.retain(|value| value.abs() > 1.01);
        assert_values(&clear(solve(non_backtracking, &graph, 20)), &exact);
        for solver in SOLVERS {
            let found = solve(solver, &graph, 3);
            // One for each search: for ρ, and at each end for outliers and inside the bulk.
            prop_assert!(found.products <= 5);
            prop_assert!(found.labels(3, &mut rng).is_none_or(|labels| labels.as_slice().len() == 20));
        }
    }
}

#[test]
fn repeated_eigenvalues_are_all_found() {
    let two_k4 = cliques(2, 4);
    assert_values(&solve(non_backtracking, &two_k4, 4), &[2.0, 2.0]);
    let labels = solve(non_backtracking, &two_k4, 2).labels(2, &mut seeded(1)).unwrap();
    assert!(labels.as_slice().chunk_by(|a, b| a == b).map(<[u16]>::len).eq([4, 4]));

    // These are too large to be solved densely.
    let cliques = cliques(5, 30);
    assert_values(&solve(non_backtracking, &cliques, 7), &[28.0; 5]);
    assert_values(&solve(adjacency, &cliques, 7), &[29.0; 5]);
    assert_values(&solve(bethe_hessian, &cliques, 7), &[56.0 - 29.0 * 28f64.sqrt(); 5]);
}

#[test]
fn a_bipartite_graph_has_both_signs() {
    let k33 = multipartite(2, 3);
    assert_values(&solve(non_backtracking, &k33, 4), &[2.0, -2.0]);
    assert_values(&solve(bethe_hessian, &k33, 4), &[4.0 - 3.0 * 2f64.sqrt(); 2]);
}

#[test]
fn nothing_leaves_the_bulk_of_paths_and_rings() {
    for graph in [
        Graph::new(0, &[]),
        Graph::new(20, &[]),
        Graph::new(500, &[]),
        path(2),
        path(5),
        path(500),
        ring(6),
        ring(60),
        ring(500),
    ] {
        for solver in SOLVERS {
            let found = solver(&graph, 2, &Options::default(), &mut seeded(1));
            assert_values(&found, &[]);
            assert!(found.labels(2, &mut seeded(1)).is_none());
        }
    }
}

#[test]
fn a_large_tree_has_no_non_backtracking_outlier() {
    let tree = Graph::new(2047, &Vec::from_iter((1..2047).map(|i| [i, (i - 1) / 2])));
    assert_values(&solve(non_backtracking, &tree, 2), &[]);
}

#[test]
fn a_complete_graph_has_no_structure() {
    for solver in SOLVERS {
        assert!(
            solve(solver, &Graph::new(6, &complete_graph(0..6)), 3)
                .labels(3, &mut seeded(1))
                .is_none()
        );
    }
}

#[test]
fn sparse_graphs_defeat_only_the_adjacency_matrix() {
    // Assortative and disassortative groups of the same |λ| are equally easy.
    for ratio in [0.15, 1.0 / 0.15] {
        let instances: Vec<Instance> =
            (0..6).map(|seed| Instance::new(&planted(2, 3.0, ratio), 20_000, seed)).collect();
        let overlaps = |solver| {
            Vec::from_iter(instances.iter().map(|instance| overlap(solver, instance).unwrap()))
        };
        assert_mean(&overlaps(non_backtracking), 0.609, 0.04);
        assert_mean(&overlaps(bethe_hessian), 0.626, 0.04);
        assert!(overlaps(adjacency).iter().sum::<f64>() / 6.0 < 0.15);
    }
}

#[test]
fn many_groups_of_either_sign_are_found() {
    for model in [
        planted(9, 30.0, 0.05),
        planted(32, 30.0, 0.01),
        BlockModel::coloring(4, 40.0).unwrap(),
        planted(3, 20.0, 0.0),
    ] {
        let instance = Instance::new(&model, 2500, 1);
        SOLVERS
            .into_iter()
            .for_each(|solver| assert_close(overlap(solver, &instance).unwrap(), 1.0, 0.03));
    }
}

#[test]
fn the_search_gives_up_early_below_the_threshold() {
    let graphs = || (0..6).map(|seed| Instance::new(&planted(2, 3.0, 0.6), 10_000, seed).graph);
    for (solver, most) in [(non_backtracking as Solver, 700), (bethe_hessian, 1800)] {
        let searches: Vec<Outliers> =
            graphs().map(|graph| solver(&graph, 2, &Options::default(), &mut seeded(1))).collect();
        assert!(searches.iter().all(|found| found.converged && found.products < most));
        // Now and then an eigenvalue of the bulk strays outside it.
        assert!(searches.iter().filter(|found| found.pairs.len() == 1).count() >= 4);
    }
}

#[test]
fn a_search_that_is_cut_off_says_so() {
    let graph = Instance::new(&planted(2, 3.0, 0.2), 5000, 1).graph;
    let found = non_backtracking(
        &graph,
        2,
        &Options { max_products: 10, ..Options::default() },
        &mut seeded(1),
    );
    assert_eq!((found.converged, found.products), (false, 10));
}
