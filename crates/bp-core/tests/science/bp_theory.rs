//! BP against what is known at n = ∞, well to each side of the transitions.

use bp_core::theory::{kesten_stigum, uniform_free_energy};
use bp_core::{Affinity, BlockModel, Confusion};

use crate::support::{Instance, assert_close, assert_mean, planted};

#[test]
fn the_bound_is_met_at_the_known_thresholds() {
    let at_threshold = [
        planted(2, 3.0, 2.0 - 3f64.sqrt()),
        planted(4, 16.0, 3.0 / 7.0),
        BlockModel::coloring(5, 16.0).unwrap(),
        BlockModel::with_difference(2, 9.0, -6.0).unwrap(),
        BlockModel::with_signal(&[0.2, 0.3, 0.5], 4.0, 0.5).unwrap(),
    ];
    at_threshold.iter().for_each(|model| assert_close(kesten_stigum(model).unwrap(), 1.0, 1e-12));

    let core = Affinity::General(vec![vec![12.0, 6.0], vec![6.0, 1.0]]);
    assert_eq!(kesten_stigum(&BlockModel::new(&[0.3, 0.7], core).unwrap()), None);
}

#[test]
fn overlaps_are_those_of_the_cavity_method() {
    for (model, alpha, expected) in [
        (planted(2, 3.0, 0.15), 0.0, 0.662),
        (planted(2, 3.0, 0.4), 0.1, 0.232),
        (planted(4, 16.0, 0.3), 0.0, 0.854),
    ] {
        let instances = (0..10).map(|seed| Instance::new(&model, 20_000, seed).revealing(alpha));
        let overlaps: Vec<f64> =
            instances.map(|instance| instance.overlap(&instance.infer())).collect();
        assert_mean(&overlaps, expected, 0.025);
    }
}

#[test]
fn marginals_predict_their_own_accuracy() {
    let miss = |seed| {
        let mut instance =
            Instance::new(&BlockModel::with_signal(&[0.3, 0.7], 8.0, 0.5).unwrap(), 10_000, seed);
        let marginals = instance.infer().marginals;
        let predicted: f64 =
            marginals.rows().map(|psi| f64::from(psi[0].max(psi[1])) / 10_000.0).sum();
        predicted
            - Confusion::new(&instance.truth, &marginals.labels(&mut instance.rng))
                .accuracy()
                .unwrap()
    };
    assert_mean(&(0..10).map(miss).collect::<Vec<_>>(), 0.0, 0.01);
}

#[test]
fn below_the_threshold_it_reaches_the_uniform_point() {
    for model in
        [planted(2, 3.0, 0.45), planted(2, 3.0, 1.0), planted(4, 16.0, 0.6), planted(3, 0.5, 0.2)]
    {
        let instance = Instance::new(&model, 9_999, 1);
        let outcome = instance.infer();
        assert!(outcome.converged);
        assert_close(outcome.marginals.confidence(model.sizes()), 0.0, 1e-6);
        let (graph, exact) = (&instance.graph, instance.model());
        assert_close(outcome.free_energy, exact.uniform_free_energy_on(graph), 1e-5);
        let sparse =
            exact.with_non_edges(bp_core::bp::NonEdges::Sparse).uniform_free_energy_on(graph);
        assert_close(sparse, uniform_free_energy(&model, graph.mean_degree()), 1e-12);
    }
}

#[test]
fn in_the_hard_phase_only_the_planted_start_finds_the_colouring() {
    let instance = Instance::new(&BlockModel::coloring(5, 14.0).unwrap(), 30_000, 1);
    let (blind, told) = (instance.infer(), instance.infer_from_truth());
    assert_close(instance.overlap(&blind), 0.0, 0.02);
    assert_close(instance.overlap(&told), 0.902, 0.015);
    assert!(told.free_energy < blind.free_energy);
}
