//! Where theory puts the threshold along any axis: the roots of c λ² = 1 − c/n.

use bp_core::theory::{kesten_stigum, kesten_stigum_on};

use crate::key::{Key, Parameters};
use crate::models::{Form, NODES};
use crate::value::rounded;

/// The swept range is searched in this many steps, and so is each side of it.
const STEPS: i32 = 32;

#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    pub value: f64,
    /// Whether the groups are detectable above it, and not below.
    pub rising: bool,
}

/// The thresholds met as `axis` varies from `point`, within `[low, high]` and far to either side.
/// A point with no `nodes` is infinite.
pub fn along(
    form: &Form,
    point: &Parameters,
    axis: &Key,
    [low, high]: [f64; 2],
) -> Vec<Prediction> {
    let is_detectable = |x: f64| {
        let model = form.build(&point.with(axis, x)).ok()?;
        let growth = match point.given(&NODES) {
            Some(n) => model.group_counts(n as usize).ok().and(kesten_stigum_on(&model, n)),
            None => kesten_stigum(&model),
        };
        Some(growth? > 1.0)
    };
    let step = (high - low) / f64::from(STEPS);
    let beyond = |k: i32| step * 1.4f64.powi(k);
    let mut xs: Vec<f64> = (0..=STEPS).map(|k| low + step * f64::from(k)).collect();
    // Most axes end at zero.
    xs.extend((0..STEPS).flat_map(|k| [low - beyond(k), high + beyond(k)]).chain([0.0]));
    xs.sort_by(f64::total_cmp);

    let sides: Vec<(f64, bool)> =
        xs.into_iter().filter_map(|x| Some((x, is_detectable(x)?))).collect();
    let root = |pair: &[(f64, bool)]| {
        let (mut below, (mut above, rising)) = (pair[0].0, pair[1]);
        for _ in 0..50 {
            let middle = below.midpoint(above);
            *(if is_detectable(middle) == Some(rising) { &mut above } else { &mut below }) = middle;
        }
        Prediction { value: rounded(above, 9), rising }
    };
    sides.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(root).collect()
}
