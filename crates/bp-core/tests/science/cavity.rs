//! Population dynamics, against closed forms and against BP on large graphs.

use bp_core::cavity::{Options, Outcome, solve};
use bp_core::{Affinity, BlockModel, Confusion, seeded, theory};

use crate::support::{Instance, assert_close, planted};

fn theory_of(model: &BlockModel, alpha: f64, informed: f64) -> Outcome {
    let options = Options { population: 8000, ..Options::default() };
    solve(model, alpha, informed, &options, &mut seeded(1))
}

fn excess(model: &BlockModel, outcome: &Outcome) -> f64 {
    outcome.state.free_energy - theory::uniform_free_energy(model, model.degree())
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
        assert_close(excess(&model, &theory), bp.free_energy - uniform, 0.015);
    }
}

#[test]
fn the_two_starts_tell_the_phases_of_colouring_apart() {
    let phase = |degree: f64| {
        let model = BlockModel::coloring(5, degree).unwrap();
        let [random, planted] = [0.0, 1.0].map(|informed| theory_of(&model, 0.0, informed));
        let finds = |outcome: &Outcome| outcome.state.accuracy > 0.8;
        (finds(&random), finds(&planted), excess(&model, &planted) < 0.0)
    };
    assert_eq!(phase(12.95), (false, true, false));
    assert_eq!(phase(15.3), (false, true, true));
    assert_eq!(phase(17.0), (true, true, true));
}

#[test]
fn a_slow_passage_beside_the_spinodal_is_not_a_fixed_point() {
    // It lingers near an accuracy of 0.82 for about a hundred sweeps.
    let outcome = solve(
        &BlockModel::coloring(5, 12.8).unwrap(),
        0.0,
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
        let state = solve(model, alpha, 1.0, &options, &mut seeded(1)).state;
        assert!((0.0..=1.0 + 1e-9).contains(&state.accuracy), "{model:?}: {state:?}");
        assert!(state.confidence.is_finite() && state.free_energy.is_finite(), "{state:?}");
    }
}

#[test]
fn it_does_not_stop_before_a_weak_difference_has_grown() {
    // The third group stands apart at once. The others are only just detectable.
    let rates = vec![vec![18.0, 7.5, 0.2], vec![7.5, 18.0, 0.2], vec![0.2, 0.2, 2.0]];
    let model = BlockModel::new(&[0.25, 0.25, 0.5], Affinity::General(rates)).unwrap();
    let options = Options { population: 6000, ..Default::default() };
    let accuracy =
        |informed, seed| solve(&model, 0.0, informed, &options, &mut seeded(seed)).state.accuracy;
    let planted = accuracy(1.0, 0);
    assert!(planted > 0.78, "the plateau is at 0.75, and this is {planted}");
    (1..5).for_each(|seed| assert_close(accuracy(0.0, seed), planted, 0.01));
}
