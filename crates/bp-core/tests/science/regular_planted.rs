//! The regular planted model.

use std::collections::BTreeMap;

use bp_core::bp::{self, Model, Options, Start};
use bp_core::model::regular_planted::RegularPlanted;
use bp_core::{Confusion, Ensemble, Mixing, seeded, theory};

use crate::support::assert_close;

#[test]
fn every_graph_that_passes_the_check_is_drawn_simple_and_regular() {
    let small = (4..26).flat_map(|n| (0..n).flat_map(move |d| (2..6).map(move |q| (n, d, q))));
    let large =
        [(128, 16, 4), (128, 31, 4), (128, 63, 2), (101, 66, 3), (200, 199, 2), (500, 6, 50)];
    let mut drawn = 0;
    for (n, d, q) in small.chain(large) {
        for ratio in [0.0, 0.05, 0.3, 1.0, 4.0, 1e9] {
            let model = RegularPlanted::new(q, d as f64, ratio).unwrap();
            let (checked, sample) = (model.check(n), model.draw(n, &mut seeded(1)));
            // A graph drops loops and repeats, so they would show as missing degree.
            let degrees = sample.map(|(graph, _)| graph.degrees());
            assert_eq!(degrees, checked.map(|()| vec![d as u32; n]), "{n}, {d}, {q}, {ratio}");
            drawn += usize::from(degrees.is_ok());
        }
    }
    assert!(drawn > 2500, "{drawn}");
}

#[test]
fn the_groups_mix_in_the_given_ratio() {
    for (q, d, ratio) in
        [(2, 3.0, 0.1), (3, 5.0, 4.0), (50, 6.0, 0.001), (4, 400.0, 0.8), (2, 4.0, 0.0)]
    {
        let (graph, truth) =
            RegularPlanted::new(q, d, ratio).unwrap().draw(1200, &mut seeded(1)).unwrap();
        let Mixing { arcs, .. } = Mixing::new(&graph, &truth);
        for (a, row) in arcs.iter().enumerate() {
            let inside = 1200.0 * d / q as f64 / (1.0 + (q - 1) as f64 * ratio);
            assert_close(row[a], inside, 1.0);
        }
    }
}

#[test]
fn tiny_graphs_are_uniform_given_their_labels() {
    // Two groups of three, with degree 2 and two edges between them. Each group is a path, and their
    // ends are joined: 3 × 3 × 2 graphs.
    let (model, rng, mut seen) =
        (RegularPlanted::new(2, 2.0, 0.5).unwrap(), &mut seeded(1), BTreeMap::new());
    for _ in 0..200 * 18 {
        let (graph, truth) = model.draw(6, rng).unwrap();
        let mut order = Vec::from_iter(0..6);
        order.sort_by_key(|&node| truth.as_slice()[node as usize]);
        let pairs = (0..6).flat_map(|j| (0..j).map(move |i| [i, j]));
        let joined = Vec::from_iter(pairs.map(|pair| graph.has_arc(pair.map(|k| order[k]))));
        *seen.entry(joined).or_insert(0.0) += 1.0;
    }
    assert_eq!(seen.len(), 18);
    let chi_square = seen.values().map(|count: &f64| (count - 200.0).powi(2) / 200.0).sum();
    assert_close(chi_square, 17.0, 5.0 * 34f64.sqrt());
}

#[test]
fn bp_finds_the_groups_when_d_minus_one_times_the_squared_signal_passes_one() {
    // At λ = 0.65 a Poisson graph of degree 3 would still show its groups.
    for (signal, is_detectable) in [(0.8, true), (-0.8, true), (0.65, false), (-0.65, false)] {
        let model = RegularPlanted::new(2, 3.0, (1.0 - signal) / (1.0 + signal)).unwrap();
        assert_close(theory::kesten_stigum(&model).unwrap(), 2.0 * signal * signal, 1e-12);
        let rng = &mut seeded(1);
        let (graph, truth) = model.draw(20_000, rng).unwrap();
        let found = bp::infer(
            &graph,
            &Model::new(model.parameters()),
            Start::Random,
            &Options::default(),
            rng,
        );
        let overlap = Confusion::new(&truth, &found.marginals.labels(rng)).overlap().unwrap();
        assert!(if is_detectable { overlap > 0.5 } else { overlap < 0.03 }, "{signal}: {overlap}");
    }
}
