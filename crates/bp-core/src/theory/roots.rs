//! Where the Kesten–Stigum bound is crossed along any parameter, found by bisection.

use crate::rounded;

/// The given range is searched in this many even steps, and each side of it in as many growing ones.
const STEPS: i32 = 32;

/// Each step outside the range is this much longer than the last, so the search reaches a thousand
/// times the range's width.
const GROWTH: f64 = 1.4;

/// A value of a parameter at which c λ² = 1.
#[derive(Clone, Copy, Debug)]
pub struct Root {
    /// The value, to nine digits.
    pub value: f64,
    /// Whether the groups are detectable above it, and not below.
    pub rising: bool,
}

/// The roots of `snr(x)` = 1 within `[low, high]`, and far to either side. `snr` gives
/// [c λ²](super::kesten_stigum) wherever x describes a model that has a threshold.
pub fn roots(snr: impl Fn(f64) -> Option<f64>, [low, high]: [f64; 2]) -> Vec<Root> {
    let is_detectable = |x: f64| Some(snr(x)? > 1.0);
    let step = (high - low) / f64::from(STEPS);
    let beyond = |k: i32| step * GROWTH.powi(k);
    let mut xs: Vec<f64> = (0..=STEPS).map(|k| low + step * f64::from(k)).collect();
    // Most parameters end at zero.
    xs.extend((0..STEPS).flat_map(|k| [low - beyond(k), high + beyond(k)]).chain([0.0]));
    xs.sort_by(f64::total_cmp);

    let sides = Vec::from_iter(xs.into_iter().filter_map(|x| Some((x, is_detectable(x)?))));
    let root = |pair: &[(f64, bool)]| {
        let (mut below, (mut above, rising)) = (pair[0].0, pair[1]);
        for _ in 0..50 {
            let middle = below.midpoint(above);
            *(if is_detectable(middle)? == rising { &mut above } else { &mut below }) = middle;
        }
        Some(Root { value: rounded(above, 9), rising })
    };
    sides.windows(2).filter(|pair| pair[0].1 != pair[1].1).filter_map(root).collect()
}
