//! The threshold finder, on made-up curves whose thresholds no formula knows.

use bp_core::seeded;
use bp_core::threshold::{Crossing, Noise, Point, crossings};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::support::assert_close;

const NOISE: Noise = Noise { floor: 0.02, tail: 0.01, shift: 0.007 };

/// Ten graphs at each step from 0 to 1, each with its own small shift along the axis.
fn measure(step: f64, seed: u64, order: impl Fn(f64) -> f64) -> Vec<Crossing> {
    let mut rng = seeded(seed);
    let point = |k: u32| {
        let x = step * f64::from(k);
        let run = |_| order(x + 0.008 * rng.sample::<f64, _>(StandardNormal));
        Point { x, runs: (0..10).map(run).collect() }
    };
    crossings(&(0..=(1.0 / step).round() as u32).map(point).collect::<Vec<_>>(), NOISE)
}

fn bending(past: f64) -> f64 {
    1.0 - (-4.0 * past.max(0.0)).exp()
}

#[test]
fn errors_cover_the_truth_for_every_shape_of_fall() {
    let shapes: [fn(f64) -> f64; 3] = [
        bending,
        |past| past.max(0.0).sqrt(),
        |past| if past > 0.0 { 0.8 + 0.1 * past } else { 0.0 },
    ];
    for shape in shapes {
        let (mut covered, mut errors) = (0, 0.0);
        for seed in 0..40 {
            let truth = 0.5 + 0.003 * seed as f64;
            let [crossing] = measure(0.02, seed, |x| shape(truth - x))[..] else {
                panic!("not one crossing")
            };
            let estimate = crossing.estimate.unwrap();
            assert!(!crossing.rising);
            errors += estimate.error / 40.0;
            covered += u32::from((estimate.value - truth).abs() < 2.0 * estimate.error);
        }
        assert!(covered >= 36, "only {covered} of 40");
        assert!(errors < 0.03, "errors of {errors} would cover anything");
    }
}

#[test]
fn two_thresholds_give_two_crossings() {
    let [low, high] = measure(0.02, 1, |x| bending(0.31 - x) + bending(x - 0.62))[..] else {
        panic!("not two")
    };
    assert!(!low.rising && high.rising);
    assert_close(low.estimate.unwrap().value, 0.31, 0.015);
    assert_close(high.estimate.unwrap().value, 0.62, 0.015);
}

#[test]
fn a_sweep_on_one_side_has_no_crossing() {
    assert!(measure(0.02, 1, |_| 0.001).is_empty());
    assert!(measure(0.02, 1, |x| bending(1.05 - x)).is_empty());
}

#[test]
fn a_coarse_sweep_gives_only_a_bracket() {
    let [crossing] = measure(0.25, 1, |x| bending(0.6 - x))[..] else { panic!("not one crossing") };
    assert!(crossing.estimate.is_none());
    assert_eq!(crossing.between, [0.5, 0.75]);
}

#[test]
fn flicker_is_one_crossing_and_single_graphs_cannot_place_a_jump() {
    let ys = [0.9, 0.9, 0.9, 0.0, 0.9, 0.0, 0.0, 0.0, 0.0];
    let curve: Vec<Point> =
        ys.iter().zip(100..).map(|(&y, x)| Point { x: x.into(), runs: vec![y] }).collect();
    let [crossing] = crossings(&curve, NOISE)[..] else { panic!("not one crossing") };
    assert!(crossing.estimate.is_none());
}
