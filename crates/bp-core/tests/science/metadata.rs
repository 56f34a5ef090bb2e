//! Noisy labels and Gaussian features, and the measures that the true posterior predicts of itself.

use std::sync::Arc;

use bp_core::bp::{self, InstructionSet, Model, NonEdges, Options, Outcome, Start};
use bp_core::model::{NodeFeatures, NoisyLabels};
use bp_core::{Affinity, BlockModel, Confusion, Dynamics, Labels, cavity, seeded, theory};

use crate::support::{Instance, assert_close, assert_mean, planted};

fn infer(instance: &Instance, model: &Model) -> Outcome {
    bp::infer(&instance.graph, model, Start::Random, &Options::default(), &mut seeded(1))
}

/// The measured accuracy less the predicted one, and the same for the squared error.
fn miscalibration(instance: &Instance, found: &Outcome) -> [f64; 2] {
    let Instance { truth, parameters, revealed, .. } = instance;
    let accuracy =
        Confusion::of_unrevealed(truth, &found.marginals.labels(&mut seeded(2)), revealed)
            .accuracy();
    let nodes = truth.as_slice().iter().map(|&a| usize::from(a)).enumerate();
    let predicted =
        parameters.largest_confidence() - found.marginals.confidence(parameters.sizes());
    [
        accuracy.unwrap() - found.marginals.predicted_accuracy(revealed).unwrap(),
        found.marginals.squared_error(truth.groups(), nodes).unwrap() - predicted,
    ]
}

fn information(instance: &Instance, model: &Model) -> f64 {
    let free_energy = infer(instance, model).free_energy;
    model.mutual_information(&instance.graph, &instance.truth, free_energy).unwrap()
}

/// Two equal groups of degree 5 with this c λ², and features that add this μ² P / n.
fn contextual(nodes: usize, [of_graph, of_features]: [f64; 2], seed: u64) -> (Instance, Model) {
    let parameters = BlockModel::with_difference(2, 5.0, 2.0 * (5.0 * of_graph).sqrt()).unwrap();
    let mut instance = Instance::new(&parameters, nodes, seed);
    let strength = (2.5 * of_features).sqrt();
    let features =
        NodeFeatures::sample(&instance.truth, nodes * 2 / 5, strength, &mut instance.rng);
    (instance, Model::new(&parameters).with_features(Arc::new(features)))
}

#[test]
fn noisy_labels_are_wrong_as_often_as_asked_and_bp_knows_how_often_it_is_right() {
    let unequal = BlockModel::with_signal(&[0.1, 0.3, 0.6], 6.0, 0.3).unwrap();
    for (parameters, noise) in
        [(planted(2, 3.0, 0.4), 0.3), (unequal, 0.4), (planted(12, 8.0, 0.1), 0.7)]
    {
        let each = (0..12).map(|seed| {
            let mut instance = Instance::new(&parameters, 5000, seed).revealing(0.02);
            let labels = NoisyLabels::sample(&instance.truth, noise, &mut instance.rng);
            let pairs = labels.shown.as_slice().iter().zip(instance.truth.as_slice());
            assert_close(pairs.filter(|(a, b)| a != b).count() as f64 / 5000.0, noise, 0.035);
            let model = instance.model().with_node_priors(labels.priors(parameters.sizes()));
            miscalibration(&instance, &infer(&instance, &model))
        });
        let each = Vec::from_iter(each);
        (0..2)
            .for_each(|k| assert_mean(&Vec::from_iter(each.iter().map(|gaps| gaps[k])), 0.0, 0.03));
    }
}

#[test]
fn features_and_the_graph_show_together_what_neither_does_alone() {
    // State evolution gives an overlap of 0.599 at large degree.
    let (instance, model) = contextual(4000, [1.0, 1.0], 1);
    let found = infer(&instance, &model);
    assert!(found.converged);
    assert_close(instance.overlap(&found), 0.599, 0.06);
    miscalibration(&instance, &found).into_iter().for_each(|gap| assert_close(gap, 0.0, 0.04));
    assert!(found.free_energy < model.uniform_free_energy_on(&instance.graph) - 0.005);
    let options = Options { instruction_set: InstructionSet::baseline(), ..Options::default() };
    assert_eq!(bp::infer(&instance.graph, &model, Start::Random, &options, &mut seeded(1)), found);

    let (instance, model) = contextual(4000, [0.3, 0.3], 1);
    let found = infer(&instance, &model);
    assert!(found.converged && instance.overlap(&found) < 0.05);
    assert_close(found.free_energy, model.uniform_free_energy_on(&instance.graph), 1e-5);
}

#[test]
fn the_mutual_information_is_the_whole_entropy_where_the_groups_are_plain() {
    let strong = planted(2, 30.0, 0.05);
    let cliques = BlockModel::symmetric(4, 200.0, 20.0).unwrap();
    let signed = planted(2, 30.0, 1.0).with_binomial_edge_types(1, 0.97).unwrap();
    let unequal = BlockModel::with_signal(&[0.2, 0.8], 30.0, 0.9).unwrap();
    for parameters in [
        strong.clone(),
        strong.clone().with_directions(),
        cliques,
        signed,
        unequal,
        planted(2, 150.0, 0.55),
    ] {
        let instance = Instance::new(&parameters, 200, 1);
        let entropy: f64 = parameters.sizes().iter().map(|n_a| -n_a * n_a.ln()).sum();
        assert_close(information(&instance, &instance.model()), entropy, 0.01);
    }
    let instance = Instance::new(&strong, 2000, 1).revealing(0.5);
    assert_close(
        information(&instance, &instance.model().with_non_edges(NonEdges::Sparse)),
        2f64.ln() / 2.0,
        1e-3,
    );
    // Groups that never change are learned once, for all four snapshots.
    let instance = Instance::new(
        &strong.with_dynamics(Dynamics { snapshots: 4, persistence: 1.0 }).unwrap(),
        200,
        1,
    );
    assert_close(information(&instance, &instance.model()), 2f64.ln() / 4.0, 1e-3);
    let (instance, model) = contextual(500, [0.0, 400.0], 1);
    assert_close(information(&instance, &model), 2f64.ln(), 0.01);
}

#[test]
fn the_mutual_information_and_the_balanced_overlap_meet_the_theory() {
    let core =
        BlockModel::new(&[0.2, 0.8], Affinity::General(vec![vec![9.0, 3.0], vec![3.0, 2.0]]))
            .unwrap();
    for parameters in [planted(2, 3.0, 0.5), planted(2, 3.0, 0.15), core] {
        let problem = cavity::Problem::new(&parameters, None).unwrap();
        let limit = cavity::solve(&problem, 0.0, &Default::default(), &mut seeded(1)).state;
        let instance = Instance::new(&parameters, 50_000, 1);
        let expected = problem.mutual_information(limit.excess_free_energy).unwrap();
        assert_close(information(&instance, &instance.model()), expected, 0.012);
        let guess = instance.infer().marginals.balanced().labels(&mut seeded(2));
        let balanced = Confusion::new(&instance.truth, &guess).balanced_overlap().unwrap();
        assert_close(balanced, 2.0 * limit.balanced_accuracy - 1.0, 0.025);
    }
}

#[test]
fn the_balanced_overlap_and_the_errors_of_known_guesses() {
    let truth = Labels::new(2, vec![0, 0, 1, 1, 1, 1, 1, 1, 1, 1]);
    let scores = |guess: Vec<u16>| {
        let confusion = Confusion::new(&truth, &Labels::new(2, guess));
        (confusion.errors().unwrap(), confusion.balanced_overlap().unwrap())
    };
    assert_eq!(scores(vec![0; 10]), (2, 0.0));
    assert_eq!(scores(vec![1, 1, 0, 0, 0, 0, 0, 0, 0, 0]), (0, 1.0));
    assert_eq!(scores(vec![0, 0, 0, 0, 1, 1, 1, 1, 1, 1]), (2, 0.75));
}

#[test]
fn the_divergence_of_equal_groups_is_the_squared_gap_of_the_roots() {
    let model = BlockModel::symmetric(3, 25.0, 4.0).unwrap();
    assert_close(theory::chernoff_hellinger(&model).unwrap(), 3.0, 1e-9);
    // Two of these groups differ only in how they meet the third.
    let rates =
        Affinity::General(vec![vec![5.0, 5.0, 0.0], vec![5.0, 5.0, 4.0], vec![0.0, 4.0, 90.0]]);
    let model = BlockModel::new(&[0.25, 0.25, 0.5], rates).unwrap();
    assert_close(theory::chernoff_hellinger(&model).unwrap(), 2.0, 1e-5);
}
