//! Population dynamics, against closed forms and against BP on large graphs.

use bp_core::cavity::{Options, Outcome, Problem, solve};
use bp_core::model::regular_planted::RegularPlanted;
use bp_core::model::{InfiniteDegree, NoisyLabels};
use bp_core::{Affinity, BlockModel, Confusion, Ensemble, bp, seeded, theory};

use crate::support::{Instance, assert_close, planted};

fn problem(ensemble: &dyn Ensemble) -> Problem {
    Problem::new(ensemble, Some(1e5)).unwrap()
}

fn theory_of(model: &BlockModel, alpha: f64, informed: f64) -> Outcome {
    let options = Options { population: 8000, ..Options::default() };
    solve(&problem(model).revealing(alpha), informed, &options, &mut seeded(1))
}

#[test]
fn with_no_edges_between_groups_the_giant_components_are_all_that_is_known() {
    let giant = (0..100).fold(1.0, |s: f64, _| 1.0 - (-2.0 * s).exp());
    let state = theory_of(&planted(2, 2.0, 0.0), 0.0, 1.0).state;
    assert_close(state.accuracy, giant + (1.0 - giant) / 2.0, 0.004);
    assert_close(state.confidence, giant / 2.0, 0.004);
}

#[test]
fn where_only_degrees_tell_the_groups_apart_it_is_bayes_rule_on_them() {
    // c_ab = c_a c_b / c, with c_a = 1 and 5.
    let matrix = Affinity::General(vec![vec![1.0 / 3.0, 5.0 / 3.0], vec![5.0 / 3.0, 25.0 / 3.0]]);
    let model = BlockModel::new(&[0.5, 0.5], matrix).unwrap();
    let poisson = |c: f64, d: i32| (-c).exp() * (1..=d).map(|k| c / f64::from(k)).product::<f64>();
    let exact: f64 = (0..40).map(|d| 0.5 * poisson(1.0, d).max(poisson(5.0, d))).sum();
    assert_close(theory_of(&model, 0.0, 0.0).state.accuracy, exact, 1e-3);
}

#[test]
fn it_predicts_bp_on_every_kind_of_model() {
    let core = Affinity::General(vec![vec![12.0, 3.0], vec![3.0, 2.0]]);
    let cases = [
        (planted(2, 3.0, 0.1), 0.0),
        (planted(3, 6.0, 0.4), 0.2),
        (planted(7, 12.0, 0.12), 0.0),
        (BlockModel::coloring(3, 6.0).unwrap(), 0.05),
        (BlockModel::with_signal(&[0.2, 0.3, 0.5], 6.0, 0.6).unwrap(), 0.0),
        (BlockModel::new(&[0.3, 0.7], core).unwrap(), 0.3),
    ];
    for (model, alpha) in cases {
        let mut instance = Instance::new(&model, 100_000, 1).revealing(alpha);
        let (bp, theory) = (instance.infer(), theory_of(&model, alpha, 0.0));
        let guess = bp.marginals.labels(&mut instance.rng);
        let confusion = Confusion::of_unrevealed(&instance.truth, &guess, &instance.revealed);
        let uniform = theory::uniform_free_energy(&model, instance.graph.mean_degree());
        assert!(theory.converged);
        assert_close(theory.state.accuracy, confusion.accuracy().unwrap(), 0.01);
        assert_close(theory.state.confidence, bp.marginals.confidence(model.sizes()), 0.01);
        assert_close(theory.state.excess_free_energy, bp.free_energy - uniform, 0.015);
    }
}

#[test]
fn the_two_starts_tell_the_phases_of_colouring_apart() {
    let phase = |degree: f64| {
        let model = BlockModel::coloring(5, degree).unwrap();
        let [random, planted] = [0.0, 1.0].map(|informed| theory_of(&model, 0.0, informed));
        let finds = |outcome: &Outcome| outcome.state.accuracy > 0.8;
        (finds(&random), finds(&planted), planted.state.excess_free_energy < 0.0)
    };
    assert_eq!(phase(12.95), (false, true, false));
    assert_eq!(phase(15.3), (false, true, true));
    assert_eq!(phase(17.0), (true, true, true));
}

#[test]
fn a_slow_passage_beside_the_spinodal_is_not_a_fixed_point() {
    // It lingers near an accuracy of 0.82 for about a hundred sweeps.
    let outcome = solve(
        &problem(&BlockModel::coloring(5, 12.8).unwrap()),
        1.0,
        &Options::default(),
        &mut seeded(1),
    );
    assert!(outcome.history[70].accuracy > 0.75);
    assert_eq!(outcome.state.confidence, 0.0);
}

#[test]
fn extreme_models_give_finite_results() {
    let lonely = Affinity::General(vec![vec![0.0, 0.0], vec![0.0, 4.0]]);
    let models = [
        planted(2, 0.0, 0.5),
        planted(2, 3.0, 1.0),
        planted(2, 400.0, 0.0),
        planted(128, 20.0, 0.001),
        BlockModel::new(&[0.001, 0.999], lonely).unwrap(),
    ];
    let options = Options { population: 1000, max_sweeps: 5, ..Options::default() };
    for (model, alpha) in models.iter().flat_map(|model| [(model, 0.0), (model, 1.0)]) {
        let state = solve(&problem(model).revealing(alpha), 1.0, &options, &mut seeded(1)).state;
        assert!((0.0..=1.0 + 1e-9).contains(&state.accuracy), "{model:?}: {state:?}");
        assert!(state.confidence.is_finite() && state.excess_free_energy.is_finite(), "{state:?}");
    }
}

#[test]
fn it_does_not_stop_before_a_weak_difference_has_grown() {
    // The third group stands apart at once. The others are only just detectable.
    let rates = vec![vec![18.0, 7.5, 0.2], vec![7.5, 18.0, 0.2], vec![0.2, 0.2, 2.0]];
    let model = BlockModel::new(&[0.25, 0.25, 0.5], Affinity::General(rates)).unwrap();
    let options = Options { population: 6000, ..Default::default() };
    let accuracy = |informed, seed| {
        solve(&problem(&model), informed, &options, &mut seeded(seed)).state.accuracy
    };
    let planted = accuracy(1.0, 0);
    assert!(planted > 0.78, "the plateau is at 0.75, and this is {planted}");
    (1..5).for_each(|seed| assert_close(accuracy(0.0, seed), planted, 0.01));
}

#[test]
fn it_predicts_bp_with_tails_marks_directions_and_regular_degrees() {
    let unequal = || BlockModel::with_signal(&[0.3, 0.7], 3.0, 0.5).unwrap();
    let cycle = Affinity::General(vec![vec![2.0, 7.0], vec![1.0, 3.0]]);
    let ensembles: [Box<dyn Ensemble>; 7] = [
        Box::new(planted(2, 4.0, 0.3).with_tail(Some(3.5))),
        Box::new(planted(3, 4.0, 0.6).with_binomial_edge_types(1, 0.9).unwrap()),
        Box::new(unequal().with_binomial_edge_types(4, 0.62).unwrap()),
        Box::new(planted(2, 2.0, 0.2).with_directions()),
        Box::new(BlockModel::directed(&[0.4, 0.6], cycle).unwrap()),
        Box::new(RegularPlanted::new(2, 3.0, 0.1).unwrap()),
        Box::new(RegularPlanted::new(3, 6.0, 0.2).unwrap()),
    ];
    for ensemble in ensembles {
        let (model, rng) = (ensemble.parameters(), &mut seeded(1));
        let theory = solve(&problem(&*ensemble), 0.0, &Options::default(), rng).state;
        let (graph, truth) = ensemble.draw(100_000, rng).unwrap();
        let posterior = bp::Model::new(model).with_degree_correction(model.tail().is_some());
        let found = bp::infer(&graph, &posterior, bp::Start::Random, &Default::default(), rng);
        let accuracy = Confusion::new(&truth, &found.marginals.labels(rng)).accuracy().unwrap();
        assert_close(theory.accuracy, accuracy, 0.01);
        assert_close(theory.confidence, found.marginals.confidence(model.sizes()), 0.01);
        let excess = found.free_energy - posterior.uniform_free_energy_on(&graph);
        assert_close(theory.excess_free_energy, excess, 0.012);
    }
}

#[test]
fn it_predicts_bp_with_noisy_labels() {
    for model in [planted(3, 5.0, 0.35), BlockModel::with_signal(&[0.2, 0.8], 4.0, 0.4).unwrap()] {
        let (mut instance, noise) = (Instance::new(&model, 100_000, 1), 0.35);
        let labels = NoisyLabels::sample(&instance.truth, noise, &mut instance.rng);
        let posterior = instance.model().with_node_priors(labels.priors(model.sizes()));
        let rng = &mut instance.rng;
        let found =
            bp::infer(&instance.graph, &posterior, bp::Start::Random, &Default::default(), rng);
        let accuracy = Confusion::new(&instance.truth, &found.marginals.labels(rng)).accuracy();
        let theory =
            solve(&problem(&model).with_noisy_labels(noise), 0.0, &Options::default(), rng);
        assert_close(theory.state.accuracy, accuracy.unwrap(), 0.006);
    }
}

#[test]
fn infinite_degree_is_the_limit_of_a_large_one() {
    let state = |problem: Problem| solve(&problem, 1.0, &Options::default(), &mut seeded(1)).state;
    let metadata: [fn(Problem) -> Problem; 3] = [
        |plain| plain,
        |plain| plain.revealing(0.1),
        |plain| plain.with_noisy_labels(0.3).revealing(0.05),
    ];
    let sizes: [&[f64]; 3] = [&[0.25; 4], &[0.2, 0.8], &[0.2, 0.3, 0.5]];
    for (sizes, with_metadata) in sizes.into_iter().flat_map(|sizes| metadata.map(|m| (sizes, m))) {
        let large = BlockModel::with_signal(sizes, 400.0, (1.4f64 / 400.0).sqrt()).unwrap();
        let options = Options { population: 3000, ..Options::default() };
        let sampled = solve(&with_metadata(problem(&large)), 1.0, &options, &mut seeded(1)).state;
        let limit = state(with_metadata(problem(&InfiniteDegree::new(sizes, 1.4).unwrap())));
        // A degree of 400 is short of the limit by about λ = 0.06 of the signal.
        assert_close(limit.accuracy, sampled.accuracy, 0.025);
        assert_close(limit.balanced_accuracy, sampled.balanced_accuracy, 0.025);
        assert_close(limit.confidence, sampled.confidence, 0.035);
        assert_close(limit.excess_free_energy, sampled.excess_free_energy, 0.05);
    }
}

#[test]
fn state_evolution_has_the_known_overlaps() {
    let overlap = |problem: Problem| {
        2.0 * solve(&problem, 0.0, &Options::default(), &mut seeded(1)).state.accuracy - 1.0
    };
    let two = |snr: f64| InfiniteDegree::new(&[0.5, 0.5], snr).unwrap();
    for (snr, expected) in [(0.9, 0.0), (1.0, 0.0), (1.5, 0.5581), (2.0, 0.7339), (500.0, 1.0)] {
        assert_close(overlap(problem(&two(snr))), expected, 1e-4);
    }
    // With n/P = 2.5, at these values of cλ² and μ²P/n.
    for (snr, features, expected) in [(0.0, 2.0, 0.429), (0.5, 1.0, 0.398), (1.0, 1.0, 0.599)] {
        let problem = Problem::contextual(&two(snr), 0.4, f64::sqrt(features / 0.4)).unwrap();
        assert_close(overlap(problem), expected, 1e-3);
    }
}
