//! The finders of jumps, condensation and the limit of large n, on made-up data
//! whose answers are known.

use bp_core::threshold::{self, Crossing, Estimate, Noise, Point};
use bp_core::{Generator, seeded};
use rand::RngExt;
use rand_distr::StandardNormal;

/// `count` runs at each of `xs`. A run is given one standard normal number.
fn curve(
    xs: impl Iterator<Item = f64>,
    count: usize,
    rng: &mut Generator,
    run: impl Fn(f64, f64) -> f64,
) -> Vec<Point> {
    xs.map(|x| Point { x, runs: (0..count).map(|_| run(x, rng.sample(StandardNormal))).collect() })
        .collect()
}

fn steps(count: u32, step: f64) -> impl Iterator<Item = f64> {
    (0..=count).map(move |k| step * f64::from(k))
}

#[track_caller]
fn assert_covers(estimate: Estimate, truth: f64, largest_error: f64) {
    let Estimate { value, error } = estimate;
    assert!(
        (value - truth).abs() < 3.0 * error && error < largest_error,
        "{estimate:?}, not {truth}"
    );
}

/// The lowest y on the cusp x = 0.5 + 8u³ − (v − 0.43) u + 0.1 v, with u = y − 0.45.
fn cusp(x: f64, v: f64) -> f64 {
    let control = |u: f64| 0.5 + 8.0 * u.powi(3) - (v - 0.43) * u + 0.1 * v;
    steps(2000, 5e-4).find(|y| control(y - 0.45) >= x).unwrap_or(1.0)
}

#[test]
fn a_curve_jumps_only_beyond_the_critical_point_however_the_grid_falls() {
    for offset in steps(9, 0.001) {
        let step = |v: f64| {
            let points = curve(steps(100, 0.01), 4, &mut seeded(1), |x, _| cusp(x + offset, v));
            threshold::steepest_steps(&points)[0].crossing
        };
        assert!(!step(0.0).is_abrupt && !step(0.43).is_abrupt);
        // The lower branch ends where 24u² = v − 0.43.
        let fold = 0.6 + 2.0 / 3.0 * 0.57 * (0.57f64 / 24.0).sqrt();
        assert_covers(step(1.0).estimate.unwrap(), fold - offset, 0.006);
    }
}

#[test]
fn condensation_is_where_the_difference_changes_sign() {
    let find = |root: f64, is_abrupt: bool| {
        let excess = |x: f64, z: f64| (root - x) * (1.0 + x) + 0.01 * z;
        let estimate = Some(Estimate { value: -0.05, error: 0.05 });
        let spinodal = Crossing { rising: true, between: [-0.1, 0.0], estimate, is_abrupt };
        threshold::condensation(&curve(steps(10, 0.1), 4, &mut seeded(1), excess), spinodal)
    };
    assert_covers(find(0.25, true).unwrap(), 0.25, 0.01);
    assert_covers(find(0.005, true).unwrap(), 0.005, 0.02);
    assert!(find(0.0, false).is_none() && find(3.0, true).is_none());
}

#[test]
fn scaling_removes_the_shift_that_each_size_has() {
    let shapes: [fn(f64) -> f64; 3] =
        [|past| 2.0 * past, |past| past.sqrt(), |past| if past > 0.0 { 0.7 } else { 0.0 }];
    for (shape, seed) in shapes.into_iter().zip(1..) {
        let rng = &mut seeded(seed);
        // Each graph has its own threshold, and they close in on 0.4 as n^(−1/3).
        let mut of_size = |n: f64| {
            let run = |x: f64, z: f64| shape((x - 0.4 + (z + 1.0) * 0.4 / n.cbrt()).max(0.0));
            (n, curve(steps(100, 0.008), 40, rng, run))
        };
        let curves = [2e3, 8e3, 32e3, 128e3].map(&mut of_size);
        let crossings = curves
            .each_ref()
            .map(|(n, points)| threshold::crossings(points, Noise::of_size(*n as usize, 2))[0]);
        let scaling = threshold::extrapolate(&curves, &crossings).unwrap();
        assert_covers(scaling.threshold, 0.4, 0.005);
        assert_covers(scaling.exponent, 1.0 / 3.0, 0.12);
    }
}
