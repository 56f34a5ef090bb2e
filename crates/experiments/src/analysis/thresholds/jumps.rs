//! With revealed or noisy labels: where the overlap jumps, and where a line of such jumps ends.

use bp_core::threshold::{self, Step};

use super::curve::Curve;
use super::{Kind, Status, Threshold};
use crate::keys::{ALPHA, Key};
use crate::plan::{control, side_information};
use crate::spec::{Column, Spec};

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

/// Two rows for each line of jumps, one for each coordinate of its end.
pub fn critical_points<'a>(spec: &Spec, curves: &[&Curve<'_, 'a>]) -> Vec<Threshold<'a>> {
    let mut found = Vec::new();
    for graph in &spec.graphs {
        let curves = || curves.iter().copied().filter(|curve| curve.case.graph.name == graph.name);
        let aid = side_information(graph).unwrap_or(&ALPHA);
        let across = |curve: &Curve| if curve.axis == aid { control(graph) } else { Some(aid) };
        let Some(across) = curves().next().and_then(across) else { continue };
        for mut family in Curve::families(spec, curves(), &[Column::Parameter(across)]) {
            family.sort_by_key(|curve| curve.case.point.get(across));
            found.extend(end_of_jumps(&family, across).into_iter().flatten());
        }
    }
    found
}

fn jumps(curve: &Curve) -> Vec<Step> {
    let steps = threshold::steepest_steps(&curve.points).into_iter();
    steps.filter(|step| step.crossing.is_abrupt).collect()
}

/// `family` is in order of `across`.
fn end_of_jumps<'a>(family: &[&Curve<'_, 'a>], across: &'static Key) -> Option<[Threshold<'a>; 2]> {
    // Jumps may also leave by the edge of the sweep. Towards their end they shrink instead.
    let jumping: Vec<(usize, Step)> = (family.iter().enumerate())
        .filter_map(|(k, curve)| Some((k, *jumps(curve).first()?)))
        .collect();
    let [(first, low), .., (last, high)] = jumping[..] else { return None };
    let (end, step, next) =
        if low.height < high.height { (first, low, first) } else { (last, high, last + 1) };

    let v = |k: usize| family[k].case.point.number(across);
    let statuses = if (1..family.len()).contains(&next) {
        let curves = Vec::from_iter((0..family.len()).map(|k| (v(k), family[k].points.clone())));
        let too_coarse = [[v(next - 1), v(next)], step.crossing.between].map(Status::TooCoarse);
        threshold::critical_point(&curves, next, step.level)
            .map_or(too_coarse, |e| e.map(Status::Found))
    } else {
        [Status::NotBracketed(None); 2]
    };
    let axes = [across, family[end].axis];
    Some([0, 1].map(|k| Threshold {
        axis: axes[k],
        free: axes.map(Column::Parameter).to_vec(),
        is_complete: family.iter().all(|curve| curve.is_complete()),
        ..family[end].threshold(Kind::CriticalPoint, statuses[k], None)
    }))
}
