//! Monotone cubic interpolation (Fritsch and Butland, 1984), which never overshoots its data.

/// The value at `x` in the `step`-th step of `xs`, unless either end of that step has none.
pub fn cubic(xs: &[f64], y: impl Fn(usize) -> Option<f64>, step: usize, x: f64) -> Option<f64> {
    let secant = |k: usize| {
        let width = xs.get(k.checked_add(1)?)? - xs[k];
        Some((width, (y(k + 1)? - y(k)?) / width))
    };
    let ((width, slope), [before, after]) =
        (secant(step)?, [step.wrapping_sub(1), step + 1].map(secant));
    let tangent = |near: Option<(f64, f64)>, far: Option<(f64, f64)>| match (near, far) {
        (Some((_, other)), _) if other * slope <= 0.0 => 0.0,
        (Some((length, other)), _) => {
            3.0 * (length + width)
                / ((2.0 * width + length) / other + (2.0 * length + width) / slope)
        }
        // At an end it follows the parabola through three points.
        (None, Some((length, other))) if slope != 0.0 => {
            slope * (1.0 + width * (1.0 - other / slope) / (width + length)).clamp(0.0, 3.0)
        }
        (None, _) => slope,
    };
    let (t, [first, last]) =
        ((x - xs[step]) / width, [tangent(before, after), tangent(after, before)]);
    Some(
        y(step)?
            + width * t * (slope + (1.0 - t) * ((first - slope) * (1.0 - t) - (last - slope) * t)),
    )
}

#[test]
fn it_follows_a_smooth_curve_and_does_not_overshoot_a_step() {
    let xs = [1.0, 2.0, 4.0, 5.0, 7.0];
    for (step, x) in [(0, 1.5), (1, 3.0), (3, 6.0)] {
        let root = cubic(&xs, |k| Some(xs[k].sqrt()), step, x).unwrap();
        assert!((root - f64::sqrt(x)).abs() < 0.006, "{root} at {x}");
    }
    assert_eq!(cubic(&xs, |k| Some(f64::from(k > 2)), 1, 3.0), Some(0.0));
    assert_eq!(cubic(&xs, |k| (k > 1).then_some(1.0), 1, 3.0), None);
}
