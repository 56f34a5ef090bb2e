//! Counting groups and tuning the Bethe Hessian, which both look for the r where H(r) is singular.

use bp_core::spectral::{
    Matrix, Options, Outliers, bethe_hessian, count_groups, tuned_bethe_hessian,
};
use bp_core::{BlockModel, Graph, seeded};
use faer::{Col, Mat, Side};
use proptest::prelude::*;
use rand::RngExt;

use crate::spectra::{
    Solver, assert_values, cliques, hessian, multipartite, overlap, path, ring, solve, star,
};
use crate::support::{Instance, assert_close, complete_graph, planted, seeded_cases};

const SOLVERS: [Solver; 2] = [count_groups, tuned_bethe_hessian];

/// The planted model with c λ² = |signal|, where λ has the sign of `signal`.
fn with_signal(groups: usize, degree: f64, signal: f64) -> BlockModel {
    let lambda = (signal.abs() / degree).sqrt().copysign(signal);
    planted(groups, degree, (1.0 - lambda) / (1.0 + (groups - 1) as f64 * lambda))
}

/// B's real eigenvalues, and the radius of its bulk.
fn real_spectrum(graph: &Graph) -> (Vec<f64>, f64) {
    let spectrum = Matrix::NonBacktracking.spectrum(graph);
    let real = spectrum.iter().filter(|z| z.imaginary.abs() < 1e-6).map(|z| z.real);
    (real.collect(), spectrum[0].real.sqrt())
}

/// The vectors are independent, and each is a null vector of H at its value.
#[track_caller]
fn assert_null_vectors(graph: &Graph, found: &Outliers) {
    for pair in &found.pairs {
        let image = hessian(graph, pair.value) * Col::from_iter(pair.vector.iter().copied());
        assert_close(image.norm_l2() / (pair.value.powi(2) + graph.mean_degree()), 0.0, 1e-4);
    }
    for tie in found.pairs.chunk_by(|p, q| (p.value - q.value).abs() < 1e-6) {
        let x = Mat::from_fn(graph.nodes(), tie.len(), |i, k| tie[k].vector[i]);
        assert!((x.transpose() * &x).self_adjoint_eigenvalues(Side::Lower).unwrap()[0] > 0.1);
    }
}

#[track_caller]
fn assert_counts_as_dense(graph: &Graph) {
    let (mut exact, radius) = real_spectrum(graph);
    exact.retain(|mu| mu.abs() > 1.0001 * radius);
    let found = solve(count_groups, graph, 32);
    assert_values(&found, &exact);
    assert_null_vectors(graph, &found);
    assert!(found.pairs.is_sorted_by(|p, q| p.value.abs() > q.value.abs() - 1e-4));
    assert!(found.pairs.first().is_none_or(|leading| leading.value > 1.0));
}

fn small_planted_graphs() -> impl Iterator<Item = (usize, Graph)> {
    [planted(2, 5.0, 0.05), planted(5, 9.0, 0.02), planted(2, 6.0, 15.0), planted(3, 14.0, 50.0)]
        .into_iter()
        .map(|model| (model.groups(), Instance::new(&model, 100, 1).graph))
}

#[test]
fn the_count_is_that_of_the_dense_spectrum() {
    small_planted_graphs().for_each(|(_, graph)| assert_counts_as_dense(&graph));
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn any_small_graph_is_counted_as_by_a_dense_solver(seed: u64, nodes in 3..40u32, skew in 1..4) {
        // A skew makes hubs of the first nodes.
        let mut rng = seeded(seed);
        let edges = rng.random_range(0..3 * nodes);
        let mut end = || (f64::from(nodes) * rng.random::<f64>().powi(skew)) as u32;
        let graph = Graph::new(nodes as usize, &Vec::from_iter((0..edges).map(|_| [end(), end()])));
        assert_counts_as_dense(&graph);
        let tuned = solve(tuned_bethe_hessian, &graph, 3);
        prop_assert!(tuned.converged);
        assert_null_vectors(&graph, &tuned);
    }
}

#[test]
fn complex_outliers_are_not_counted() {
    // Each hub adds a pair of eigenvalues near ±i √(its degree).
    let mut edges = Instance::new(&planted(2, 6.0, 0.05), 150, 1).graph.edges().to_vec();
    edges.extend((0..6).flat_map(|hub| (0..25).map(move |k| [150 + hub, 6 * k + hub])));
    let graph = Graph::new(156, &edges);
    let spectrum = Matrix::NonBacktracking.spectrum(&graph);
    assert!(spectrum.iter().any(|z| z.imaginary > spectrum[0].real.sqrt()));
    assert_counts_as_dense(&graph);
}

#[test]
fn groups_are_counted_above_the_threshold_and_not_below() {
    for (q, c, sign) in [(2, 3.0, 1.0), (4, 10.0, 1.0), (8, 10.0, 1.0), (3, 9.0, -1.0)] {
        for (signal, expected) in [(2.0, q), (0.3, 1)] {
            let counts = Vec::from_iter((0..8).map(|seed| {
                let Instance { graph, mut rng, .. } =
                    Instance::new(&with_signal(q, c, sign * signal), 2000, seed);
                count_groups(&graph, 32, &Options::default(), &mut rng).pairs.len()
            }));
            // Now and then an eigenvalue of the bulk strays outside it.
            assert!(
                counts.iter().all(|count| (expected..=expected + 2).contains(count)),
                "{counts:?}"
            );
            assert!(counts.iter().filter(|&&count| count == expected).count() >= 4, "{counts:?}");
        }
    }
}

#[test]
fn repeated_eigenvalues_are_counted_up_to_the_most() {
    let bicliques = (0..30).flat_map(|k| (0..9).map(move |e| [6 * k + e / 3, 6 * k + 3 + e % 3]));
    let bicliques = Graph::new(180, &Vec::from_iter(bicliques));
    for (graph, most, expected) in [
        (cliques(1, 4), 32, vec![2.0]),
        (cliques(1, 100), 32, vec![98.0]),
        (cliques(5, 30), 32, vec![28.0; 5]),
        (cliques(50, 5), 7, vec![3.0; 7]),
        (cliques(5, 30), 0, vec![]),
        (multipartite(2, 3), 32, vec![2.0, -2.0]),
        (multipartite(2, 50), 32, vec![49.0, -49.0]),
        (bicliques, 3, vec![2.0; 3]),
    ] {
        let found = solve(count_groups, &graph, most);
        assert_values(&found, &expected);
        assert_null_vectors(&graph, &found);
    }
}

#[test]
fn graphs_with_at_most_one_cycle_cost_nothing() {
    for graph in [
        Graph::new(0, &[]),
        Graph::new(500, &[]),
        path(2),
        path(500),
        ring(500),
        star(500),
        cliques(9, 3),
    ] {
        for solver in SOLVERS {
            let found = solve(solver, &graph, 4);
            assert!(found.converged && found.pairs.is_empty() && found.products == 0);
            assert!(found.labels(2, &mut seeded(1)).is_none());
        }
    }
}

#[test]
fn large_hubs_do_not_slow_the_search() {
    let wheel = Vec::from_iter((0..5000).flat_map(|i| [[i, (i + 1) % 5000], [i, 5000]]));
    let two_hubs = Vec::from_iter((0..5000).flat_map(|i| [[i, 5000], [i, 5001]]));
    for (edges, solver) in [wheel, two_hubs].iter().flat_map(|edges| SOLVERS.map(|s| (edges, s))) {
        let found = solver(&Graph::new(5002, edges), 32, &Options::default(), &mut seeded(1));
        assert!(
            found.converged && !found.pairs.is_empty() && found.products < 2000,
            "{}",
            found.products
        );
    }
}

#[test]
fn a_search_that_is_cut_off_says_so() {
    let graph = Instance::new(&planted(2, 3.0, 0.2), 5000, 1).graph;
    for (solver, max_products) in SOLVERS.into_iter().flat_map(|s| [(s, 0), (s, 10)]) {
        let found =
            solver(&graph, 2, &Options { max_products, ..Options::default() }, &mut seeded(1));
        assert!(!found.converged && found.products <= 40);
    }
}

#[test]
fn the_tuned_r_makes_the_pth_eigenvalue_zero() {
    for (q, graph) in small_planted_graphs() {
        let (real, radius) = real_spectrum(&graph);
        let found = solve(tuned_bethe_hessian, &graph, q);
        assert!(found.converged && found.pairs.len() == q && found.pairs[0].value == 1.0);
        assert_null_vectors(&graph, &found);
        for (p, r) in found.pairs.iter().map(|pair| pair.value).enumerate().skip(1) {
            assert!(
                1.0 < r.abs() && r.abs() < radius && real.iter().any(|mu| (mu - r).abs() < 1e-5)
            );
            // For negative r there is no constant vector to come first.
            let of_h = hessian(&graph, r).self_adjoint_eigenvalues(Side::Lower).unwrap();
            assert_close(of_h[p - usize::from(r < 0.0)], 0.0, 1e-5);
        }
    }
}

#[test]
fn tuning_finds_one_over_lambda_and_loses_no_overlap() {
    for (q, c, signal) in [(2, 3.0, 1.7), (2, 3.0, -1.7), (5, 3.0, 2.0)] {
        let mut gain = 0.0;
        for seed in 0..4 {
            let instance = Instance::new(&with_signal(q, c, signal), 10_000, seed);
            for pair in &solve(tuned_bethe_hessian, &instance.graph, q).pairs[1..] {
                assert_close(pair.value, (c / signal.abs()).sqrt().copysign(signal), 0.08);
            }
            gain += overlap(tuned_bethe_hessian, &instance).unwrap()
                - overlap(bethe_hessian, &instance).unwrap();
        }
        assert!(gain > 0.0, "{gain}");
    }
}

#[test]
fn large_components_are_groups_and_small_ones_are_left_out() {
    assert_values(&solve(tuned_bethe_hessian, &cliques(3, 20), 5), &[1.0; 3]);
    assert_values(&solve(tuned_bethe_hessian, &multipartite(2, 20), 2), &[1.0, -1.0]);
    assert_close(
        overlap(tuned_bethe_hessian, &Instance::new(&planted(3, 20.0, 0.0), 900, 1)).unwrap(),
        1.0,
        0.0,
    );

    let graph = Instance::new(&planted(2, 4.0, 0.05), 1000, 1).graph;
    let with_clique = Graph::new(1008, &[graph.edges(), &complete_graph(1000..1008)].concat());
    let found = solve(tuned_bethe_hessian, &with_clique, 2);
    assert_values(&found, &[1.0, solve(tuned_bethe_hessian, &graph, 2).pairs[1].value]);
    assert!(found.pairs.iter().all(|pair| pair.vector[1000..] == [0.0; 8]));
}
