//! Where the groups are lost, and where the accurate fixed point stops being the likelier one.

use bp_core::threshold::{self, Crossing, Point};

use super::curve::{Curve, order};
use super::{Kind, Side, Status, Threshold};
use crate::analysis::summary::Row;
use crate::keys::Parameters;
use crate::methods::start;
use crate::record::Measure;

pub fn along<'a>(curve: &Curve<'_, 'a>) -> Vec<Threshold<'a>> {
    let (mut found, [low, high]) = (Vec::new(), curve.span());
    let is_hidden = curve.noise.hides_thresholds();
    for crossing in curve.crossings().into_iter().filter(|_| !is_hidden) {
        let threshold = crossed(curve, &curve.case.written, crossing);
        let is_spinodal = threshold.kind == Kind::Spinodal && threshold.theory.is_none();
        found.push(threshold);
        if is_spinodal && curve.case.is_optimal() {
            found.extend(condensation(curve, crossing));
        }
    }
    if found.is_empty() {
        let side = Side::of(curve);
        let is_clear = curve.points.iter().all(|point| point.is_ordered(curve.noise.floor));
        let is_too_small = is_hidden && side != Side::Undetectable && !is_clear;
        let status = if is_too_small { Status::TooSmall } else { Status::NotBracketed(Some(side)) };
        found.push(compared(curve, &curve.case.written, status, low.midpoint(high), None));
    }
    found
}

/// The row for a `crossing`, with the prediction for `point`.
pub fn crossed<'a>(curve: &Curve<'_, 'a>, point: &Parameters, crossing: Crossing) -> Threshold<'a> {
    let [low, high] = crossing.between;
    compared(curve, point, Status::of(crossing), low.midpoint(high), Some(crossing.rising))
}

/// The row for `status`, with the prediction for `point` that is nearest to `x`.
pub fn compared<'a>(
    curve: &Curve<'_, 'a>,
    point: &Parameters,
    status: Status,
    x: f64,
    rising: Option<bool>,
) -> Threshold<'a> {
    // From the planted start BP keeps an accurate fixed point for as long as one exists. Only for
    // two equal groups is that known to end at the Kesten–Stigum bound.
    let case = curve.case;
    let kind = match start::informed(&case.options) {
        0.0 => Kind::Detectability,
        1.0 => Kind::Spinodal,
        _ => Kind::Jump,
    };
    let has_formula = kind == Kind::Detectability || case.has_two_equal_groups();
    let theory = has_formula.then(|| curve.prediction(point, x, rising)).flatten();
    Threshold { theory, ..curve.threshold(kind, status, rising) }
}

/// The condensation beyond a `spinodal`. A continuous transition has none of its own.
fn condensation<'a>(curve: &Curve<'_, 'a>, spinodal: Crossing) -> Option<Threshold<'a>> {
    let Crossing { rising, between: [low, high], .. } = spinodal;
    let excess = |row: &&Row| {
        let order = order(row.case);
        let accurate =
            row.runs.iter().filter(|(_, run)| order(run) > Some(2.0 * curve.noise.floor));
        let runs = accurate.filter_map(|(_, run)| run.get(Measure::ExcessFreeEnergy));
        Point { x: row.case.point.number(curve.axis), runs: runs.collect() }
    };
    let mut branch: Vec<Point> = curve.rows.iter().map(excess).collect();
    branch.retain(|point| {
        !point.runs.is_empty() && if rising { point.x > low } else { point.x < high }
    });
    if !rising {
        branch.reverse();
    }
    let status = match threshold::condensation(&branch, spinodal) {
        Some(estimate) => Status::Found(estimate),
        None if !spinodal.is_abrupt => return None,
        None => match branch.iter().find(|point| point.mean() < 0.0) {
            Some(point) => Status::TooCoarse([low.min(point.x), high.max(point.x)]),
            None if branch.is_empty() => Status::TooCoarse([low, high]),
            None => Status::NotBracketed(None),
        },
    };
    Some(curve.threshold(Kind::Condensation, status, Some(rising)))
}
