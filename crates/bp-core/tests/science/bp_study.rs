//! BP away from its defaults: other temperatures and starts, and what can be watched and measured.

use std::cell::RefCell;

use bp_core::bp::{self, Model, Options, Start};
use bp_core::{BlockModel, Confusion, Graph, Revealed, seeded, theory};

use crate::support::{Instance, assert_close, planted};

fn stability(instance: &Instance) -> f64 {
    instance.infer_with(&Options { stability: true, ..Options::default() }).stability.unwrap()
}

#[test]
fn the_uniform_point_has_the_stability_that_theory_gives() {
    let unequal = BlockModel::with_signal(&[0.2, 0.3, 0.5], 5.0, 0.3).unwrap();
    for model in [planted(2, 3.0, 0.4), BlockModel::coloring(5, 10.0).unwrap(), unequal] {
        let expected = theory::kesten_stigum(&model).unwrap();
        assert_close(stability(&Instance::new(&model, 20_000, 1)), expected, 0.03 * expected);
    }
}

#[test]
fn the_accurate_point_is_stable_where_the_uniform_one_is_not() {
    let model = planted(2, 3.0, 0.1);
    assert!(theory::kesten_stigum(&model) > Some(2.0));
    assert!((0.05..0.8).contains(&stability(&Instance::new(&model, 20_000, 1))));
}

#[test]
fn watching_and_measuring_leave_the_run_as_it_was() {
    // Unequal groups always bring restarts.
    let model = BlockModel::with_signal(&[0.3, 0.7], 6.0, 0.7).unwrap();
    let mut instance = Instance::new(&model, 3000, 1);
    let (plain, changes) = (instance.infer(), RefCell::new(Vec::new()));
    let watcher = |_: &_, change: Option<f64>| changes.borrow_mut().push(change);
    let (model, options) = (instance.model(), Options { stability: true, ..Options::default() });
    let (graph, rng) = (&instance.graph, &mut instance.rng);
    let watched = bp::infer_watched(graph, &model, Start::Random, &options, Some(&watcher), rng);
    assert_eq!(bp::Outcome { stability: None, ..watched }, plain);
    assert!(plain.sweeps_total > plain.sweeps);
    assert_eq!(changes.borrow().len(), 1 + plain.sweeps_total);
}

#[test]
fn at_a_temperature_one_edge_has_the_tempered_weights() {
    let model = Model::new(&BlockModel::symmetric(2, 3.0, 1.0).unwrap()).without_field();
    let model = model.with_revealed(Revealed::new([(0, 0)])).at_temperature(2.0);
    let graph = Graph::new(2, &[[0, 1]]);
    let outcome = bp::infer(&graph, &model, Start::Random, &Options::default(), &mut seeded(1));
    assert_close(outcome.marginals.rows().nth(1).unwrap()[0].into(), 9.0 / 10.0, 1e-5);
    assert_close(outcome.free_energy, -(5f64).ln() / 2.0, 1e-5);
}

#[test]
fn marginals_are_calibrated_only_at_the_true_temperature() {
    let instance = Instance::new(&planted(2, 3.0, 0.12), 50_000, 1);
    let overconfidence = |beta: f64| {
        let (model, rng) = (instance.model().at_temperature(beta), &mut seeded(2));
        let found = bp::infer(&instance.graph, &model, Start::Random, &Options::default(), rng);
        let accuracy = Confusion::new(&instance.truth, &found.marginals.labels(rng)).accuracy();
        found.marginals.predicted_accuracy(&instance.revealed).unwrap() - accuracy.unwrap()
    };
    assert_close(overconfidence(1.0), 0.0, 0.01);
    assert!(overconfidence(0.7) < -0.03 && overconfidence(1.3) > 0.02);
}

#[test]
fn the_uniform_free_energy_follows_the_temperature() {
    let instance = Instance::new(&planted(2, 3.0, 0.2), 2000, 1);
    let (graph, model) = (&instance.graph, instance.model().at_temperature(0.3));
    let hot = bp::infer(graph, &model, Start::Random, &Options::default(), &mut seeded(1));
    assert_close(hot.free_energy, model.uniform_free_energy_on(graph), 1e-5);
    let sparse = model.with_non_edges(bp::NonEdges::Sparse).uniform_free_energy_on(graph);
    let coupling = (5f64.powf(0.3) + 1.0) / 2.0;
    assert_close(sparse, (0.3 * 3.0 - graph.mean_degree() * coupling.ln()) / 2.0, 1e-12);
}

#[test]
fn the_hard_phase_needs_enough_help() {
    let instance = Instance::new(&BlockModel::coloring(5, 14.0).unwrap(), 20_000, 1);
    let overlap = |help: f64| {
        let (start, options) = (Start::Informed(&instance.truth, help), Options::default());
        instance.overlap(&bp::infer(
            &instance.graph,
            &instance.model(),
            start,
            &options,
            &mut seeded(1),
        ))
    };
    assert!(overlap(0.02) < 0.05 && overlap(0.5) > 0.85);
}
