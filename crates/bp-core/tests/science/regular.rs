//! Random regular graphs.

use std::collections::BTreeMap;

use bp_core::{Graph, seeded};

use crate::support::{assert_close, assert_mean};

#[test]
fn every_feasible_degree_gives_a_simple_regular_graph() {
    let small = (0..24).flat_map(|n| (0..n + 2).map(move |d| (n, d)));
    for (n, d) in small.chain([(10_000, 3), (201, 100), (200, 197)]) {
        let graph = Graph::random_regular(n, d, &mut seeded(1));
        // A graph drops loops and repeats, so they would show as missing degree.
        let expected = (d < n && n * d % 2 == 0).then(|| vec![d as u32; n]);
        assert_eq!(graph.map(|graph| graph.degrees()), expected, "n = {n}, d = {d}");
    }
}

#[test]
fn tiny_regular_graphs_are_uniform() {
    // On six nodes there are 15 matchings, and 60 hexagons and 10 pairs of triangles.
    for (degree, graphs) in [(1, 15), (2, 70), (3, 70)] {
        let (rng, mut seen) = (&mut seeded(1), BTreeMap::new());
        for _ in 0..200 * graphs {
            let graph = Graph::random_regular(6, degree, rng).unwrap();
            *seen.entry(graph.edges().to_vec()).or_insert(0.0) += 1.0;
        }
        assert_eq!(seen.len(), graphs);
        let chi_square = seen.values().map(|count: &f64| (count - 200.0).powi(2) / 200.0).sum();
        let freedom = graphs as f64 - 1.0;
        assert_close(chi_square, freedom, 5.0 * (2.0 * freedom).sqrt());
    }
}

#[test]
fn large_cubic_graphs_have_four_thirds_of_a_triangle() {
    let triangles = |seed| {
        let graph = Graph::random_regular(300, 3, &mut seeded(seed)).unwrap();
        let edges = graph.edges();
        let wedges = (0..edges.len())
            .flat_map(|e| (e + 1..edges.len().min(e + 3)).map(move |f| (edges[e], edges[f])));
        wedges.filter(|&([i, j], [k, l])| i == k && edges.binary_search(&[j, l]).is_ok()).count()
            as f64
    };
    assert_mean(&Vec::from_iter((0..1000).map(triangles)), 4.0 / 3.0, 0.2);
}
