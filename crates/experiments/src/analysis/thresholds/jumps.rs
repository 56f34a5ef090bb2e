//! With revealed or noisy labels: where the overlap jumps.

use bp_core::threshold::{self, Step};

use super::curve::Curve;
use super::{Kind, Status, Threshold};

pub fn along<'a>(curve: &Curve<'_, 'a>) -> Vec<Threshold<'a>> {
    let crossed = |Step { crossing, .. }| {
        curve.threshold(Kind::Jump, Status::of(crossing), Some(crossing.rising))
    };
    let steps = threshold::steepest_steps(&curve.points).into_iter();
    match &Vec::from_iter(steps.filter(Step::is_high))[..] {
        [] => vec![curve.threshold(Kind::Jump, Status::NotBracketed(None), None)],
        jumps => jumps.iter().copied().map(crossed).collect(),
    }
}
