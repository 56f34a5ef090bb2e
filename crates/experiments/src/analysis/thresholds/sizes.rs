//! Thresholds at n = ∞, from curves that differ only in size.

use bp_core::threshold::{self, Crossing};
use rayon::prelude::*;

use super::curve::Curve;
use super::{Status, Threshold, onset};
use crate::keys::{NODE_FEATURES, NODES};
use crate::plan::{Case, partition};
use crate::spec::{Column, Spec};

/// Two sizes would fix the exponent, and leave nothing to check it.
pub const FEWEST_SIZES: usize = 3;

/// A size with fewer points is a spot check, and takes no part.
const FEWEST_POINTS: usize = 6;

pub fn extrapolated<'a>(spec: &Spec, curves: &[&Curve<'_, 'a>]) -> Vec<Threshold<'a>> {
    let simulated = curves
        .iter()
        .copied()
        .filter(|curve| !curve.case.is_theory() && curve.points.len() >= FEWEST_POINTS)
        .filter(|curve| is_one_model_at_every_size(curve.case));
    // Each size may be a graph of its own, with its own points and replicates.
    let families = Curve::families(spec, simulated, &[Column::Graph, Column::Parameter(&NODES)]);
    let extrapolate = |mut family: Vec<&Curve<'_, 'a>>| {
        let size = |curve: &Curve| (curve.case.size.nodes as usize, curve.points.len());
        family.sort_by_key(|curve| std::cmp::Reverse(size(curve)));
        family.dedup_by_key(|curve| size(curve).0);
        family.reverse();
        let directions = if family.len() >= FEWEST_SIZES { &[false, true][..] } else { &[] };
        Vec::from_iter(directions.iter().filter_map(|&rising| in_the_limit(&family, rising)))
    };
    families.into_par_iter().flat_map_iter(extrapolate).collect()
}

/// Otherwise there is no fixed threshold for the sizes to approach.
fn is_one_model_at_every_size(case: &Case) -> bool {
    case.graph.expressions.users(&NODES).next().is_none() && !case.point.has(&NODE_FEATURES)
}

/// `family` is in order of size.
fn in_the_limit<'a>(family: &[&Curve<'_, 'a>], rising: bool) -> Option<Threshold<'a>> {
    let crossing = |curve: &&Curve| curve.crossings().into_iter().find(|c| c.rising == rising);
    let largest = family.last().filter(|curve| !curve.noise.hides_thresholds())?;
    let infinite = largest.case.written.without(|key| key == &NODES);
    let mut threshold = onset::crossed(largest, &infinite, crossing(largest)?);
    let crossings: Vec<Crossing> = family.iter().filter_map(crossing).collect();
    let curves = Vec::from_iter(family.iter().map(|c| (c.case.size.nodes, c.points.clone())));

    threshold.scaling = threshold::extrapolate(&curves, &crossings);
    let too_coarse = Status::TooCoarse(crossings.last()?.between);
    threshold.status = threshold.scaling.map_or(too_coarse, |s| Status::Found(s.threshold));
    threshold.is_complete = family.iter().all(|curve| curve.is_complete());
    threshold.free.push(Column::Parameter(&NODES));
    if partition(family, &[Column::Graph], |curve| curve.case).len() > 1 {
        threshold.free.push(Column::Graph);
    }
    Some(threshold)
}
