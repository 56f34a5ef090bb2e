//! The ways in which BP is known to go wrong. Where an option leads into one, the test shows that too.

use bp_core::bp::{self, Model, Options, Outcome, Start};
use bp_core::{BlockModel, Confusion, Graph, Labels, Revealed, seeded};

use crate::support::{Instance, assert_close, complete_graph, planted};

fn infer(graph: &Graph, model: &Model) -> Outcome {
    bp::infer(graph, model, Start::Random, &Options::default(), &mut seeded(1))
}

#[test]
fn easy_colourings_settle() {
    for seed in 0..4 {
        let instance = Instance::new(&BlockModel::coloring(5, 18.0).unwrap(), 10_000, seed);
        let outcome = instance.infer();
        assert!(outcome.converged && outcome.contradictions == 0);
        assert_close(instance.overlap(&outcome), 0.970, 0.015);
    }
}

#[test]
fn the_field_keeps_up_under_heavy_damping() {
    let instance = Instance::new(&BlockModel::coloring(5, 18.0).unwrap(), 10_000, 1);
    let outcome = instance.infer_with(&Options { damping: 0.5, ..Options::default() });
    assert!(outcome.converged && instance.overlap(&outcome) > 0.95);
}

#[test]
fn the_field_does_not_overshoot_on_dense_or_small_graphs() {
    for (model, nodes) in [
        (planted(2, 400.0, 0.3), 2500),
        (planted(4, 150.0, 3.0), 1000),
        (planted(2, 10.0, 0.05), 34),
    ] {
        let instance = Instance::new(&model, nodes, 1);
        let outcome = instance.infer();
        assert!(outcome.converged && instance.overlap(&outcome) > 0.9);
    }
}

#[test]
fn the_field_of_a_few_hubs_does_not_swing_for_ever() {
    let parameters = planted(2, 10.0, 0.5).with_tail(Some(2.4));
    let overlap = |seed| {
        let instance = Instance::new(&parameters, 300, seed);
        let (model, options) = (
            instance.model().with_degree_correction(true),
            Options { max_sweeps: 200, ..Options::default() },
        );
        instance.overlap(&bp::infer(
            &instance.graph,
            &model,
            Start::Random,
            &options,
            &mut seeded(seed),
        ))
    };
    // Under constant damping the mean is about 0.18.
    assert!((0..16).map(overlap).sum::<f64>() / 16.0 > 0.33);
}

#[test]
fn attempts_under_the_wrong_names_are_not_run_to_the_end() {
    let parameters = BlockModel::with_signal(&[0.7, 0.2, 0.1], 9.0, 0.47).unwrap();
    let options = Options { max_sweeps: 20_000, ..Options::default() };
    let mut restarted = 0;
    for seed in 0..4 {
        let instance = Instance::new(&parameters, 4000, seed);
        let outcome = instance.infer_with(&options);
        assert!(
            outcome.converged && outcome.sweeps_total < options.max_sweeps / 4,
            "{}",
            outcome.sweeps_total
        );
        assert_close(outcome.free_energy, instance.infer_from_truth().free_energy, 1e-4);
        restarted += usize::from(
            !instance.infer_with(&Options { restarts: 0, ..Options::default() }).converged,
        );
    }
    assert!(restarted > 0);
}

/// Checks that the defaults reach the planted start's free energy on every graph, and that some of
/// those graphs need a restart for it.
fn assert_escapes(model: &BlockModel, nodes: usize, alpha: f64, graphs: u64) {
    let mut trapped = 0;
    for seed in 0..graphs {
        let instance = Instance::new(model, nodes, seed).revealing(alpha);
        let best = instance.infer_from_truth().free_energy;
        let (outcome, once) =
            (instance.infer(), instance.infer_with(&Options { restarts: 0, ..Options::default() }));
        assert_close(outcome.free_energy, best, 1e-4);
        if once.free_energy > best + 1e-3 {
            assert!(outcome.sweeps_total > outcome.sweeps);
            trapped += 1;
        }
    }
    assert!(trapped > 0, "no graph was a trap");
}

#[test]
fn merged_groups_are_parted() {
    assert_escapes(&planted(4, 16.0, 0.02), 5000, 0.0, 30);
    assert_escapes(&planted(10, 16.0, 0.0), 3000, 0.0, 4);
    assert_escapes(&planted(64, 30.0, 0.002), 4000, 0.0, 1);
}

#[test]
fn unequal_groups_get_their_own_names() {
    assert_escapes(&BlockModel::with_signal(&[0.3, 0.7], 8.0, 0.6).unwrap(), 4000, 0.0, 8);
    assert_escapes(&BlockModel::with_signal(&[0.2, 0.3, 0.5], 8.0, 0.7).unwrap(), 3000, 0.0, 4);
}

#[test]
fn a_few_revealed_labels_name_the_groups() {
    assert_escapes(&planted(4, 16.0, 0.2), 5000, 0.002, 6);
}

#[test]
fn a_signal_that_is_still_growing_is_not_called_converged() {
    // The noise of the start has died away long before the signal has grown.
    let instance = Instance::new(&planted(2, 16.0, 0.57), 50_000, 1);
    let loose = instance.infer_with(&Options { tolerance: 0.01, ..Options::default() });
    assert!(loose.converged);
    assert_close(instance.overlap(&loose), instance.overlap(&instance.infer()), 0.01);
    assert!(instance.overlap(&loose) > 0.3);
}

#[test]
fn a_tolerance_below_rounding_is_met_at_rounding() {
    for (model, damping) in [
        (planted(2, 3.0, 0.15), 0.2),
        (planted(2, 3.0, 0.6), 0.2),
        (planted(4, 16.0, 0.3), 0.0),
        (planted(3, 8.0, 0.2), 0.9),
    ] {
        let instance = Instance::new(&model, 2000, 1);
        let tight =
            instance.infer_with(&Options { tolerance: 1e-12, damping, ..Options::default() });
        assert!(
            tight.converged
                && tight.sweeps
                    > instance.infer_with(&Options { damping, ..Options::default() }).sweeps
        );
    }
}

#[test]
fn a_capped_run_says_so() {
    let outcome = Instance::new(&planted(2, 3.0, 0.2), 2000, 1)
        .infer_with(&Options { max_sweeps: 5, ..Options::default() });
    assert_eq!((outcome.converged, outcome.sweeps), (false, 5));
}

#[test]
fn residue_at_the_uniform_point_is_not_read_as_a_signal() {
    // From the planted start, all of the residue points at the truth.
    let instance = Instance::new(&planted(2, 3.0, 0.33), 50_000, 1);
    let outcome = instance.infer_from_truth();
    let largest = outcome.marginals.rows().map(|psi| u16::from(psi[1] > psi[0])).collect();
    assert!(Confusion::new(&instance.truth, &Labels::new(2, largest)).overlap().unwrap() > 0.03);
    assert_close(instance.overlap(&outcome), 0.0, 0.015);

    let ones =
        outcome.marginals.labels(&mut seeded(1)).as_slice().iter().filter(|&&a| a == 1).count();
    assert_close(ones as f64, 25_000.0, 600.0);
}

#[test]
fn a_hub_is_exact_however_far_its_product_strays() {
    // The hub's first 1500 factors favour one group by 10^1500, and the rest take that back.
    let star = Graph::new(3002, &Vec::from_iter((1..3002).map(|leaf| [0, leaf])));
    let revealed = Revealed::new((1..3002).map(|leaf| (leaf, u16::from(leaf > 1500))));
    let model = Model::new(&BlockModel::symmetric(2, 10.0, 1.0).unwrap());
    let outcome = infer(&star, &model.with_revealed(revealed).without_field());
    assert_close(outcome.marginals.rows().next().unwrap()[1].into(), 10.0 / 11.0, 1e-4);
    assert_close(outcome.free_energy, -(1500.0 * 10f64.ln() + 5.5f64.ln()) / 3002.0, 1e-5);
}

#[test]
fn a_star_has_finite_marginals_and_free_energy() {
    let star = Graph::new(3001, &Vec::from_iter((1..3001).map(|leaf| [0, leaf])));
    for parameters in
        [planted(2, 2.0, 0.1), planted(3, 2.0, 0.0), BlockModel::coloring(5, 2.0).unwrap()]
    {
        let outcome = infer(&star, &Model::new(&parameters));
        assert!(
            outcome.free_energy.is_finite()
                && outcome.marginals.rows().flatten().all(|p| p.is_finite())
        );
    }
}

#[test]
fn a_contradiction_is_reported() {
    let path = Graph::new(3, &[[0, 1], [1, 2]]);
    let ends =
        |last| Model::new(&planted(2, 1.0, 0.0)).with_revealed(Revealed::new([(0, 0), (2, last)]));
    let torn = infer(&path, &ends(1));
    assert!(torn.contradictions > 0);
    assert!(torn.free_energy.is_finite() && torn.marginals.rows().flatten().all(|p| p.is_finite()));
    assert_eq!(infer(&path, &ends(0)).contradictions, 0);
    assert_eq!(Instance::new(&planted(2, 3.0, 0.0), 2000, 1).infer().contradictions, 0);
}

#[test]
fn a_group_of_one_is_finite() {
    let parameters = BlockModel::with_signal(&[2.0 / 3.0, 1.0 / 3.0], 4.0 / 3.0, 0.2).unwrap();
    let model = Model::new(&parameters).with_revealed(Revealed::new([(0, 0), (1, 0), (2, 1)]));
    let outcome = infer(&Graph::new(3, &[[0, 1], [1, 2]]), &model);
    assert!(outcome.converged && outcome.free_energy.is_finite());
    assert_eq!(outcome.marginals.labels(&mut seeded(1)).as_slice(), [0, 0, 1]);
}

#[test]
fn a_complete_graph_has_no_structure() {
    let parameters = planted(3, 5.0, 0.8);
    let outcome = infer(&Graph::new(6, &complete_graph(0..6)), &Model::new(&parameters));
    assert_close(outcome.marginals.confidence(parameters.sizes()), 0.0, 1e-6);
}

#[test]
fn a_small_group_is_not_left_inside_a_large_one() {
    let sizes = Vec::from_iter((2..22).map(|k| f64::from(k) / 230.0));
    assert_escapes(&BlockModel::with_signal(&sizes, 12.0, 0.85).unwrap(), 4600, 0.0, 3);
}
