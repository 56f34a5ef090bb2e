//! Looking for transitions along each curve of a sweep, and setting theory beside them.

use bp_core::threshold::{self, Crossing, Estimate, Noise, Point};

use crate::column::{Column, partition};
use crate::key::Key;
use crate::models::{ALPHA, CONTROLS};
use crate::prediction::{self, Prediction};
use crate::spec::{GraphEntry, Spec};
use crate::summary::Row;
use crate::sweep::Case;

/// One row of `thresholds.csv`.
pub struct Threshold<'a> {
    /// Any case on the curve. All but its `axis` is common to them.
    pub case: &'a Case<'a>,
    pub axis: &'static Key,
    pub kind: &'static str,
    pub status: Status,
    pub theory: Option<f64>,
    /// Whether the curve has all its runs.
    pub is_complete: bool,
}

#[derive(Clone, Copy)]
pub enum Status {
    Found(Estimate),
    /// The sweep stays on one side: where the method finds the groups, or where it does not.
    NotBracketed {
        detects: bool,
    },
    /// It is crossed between these values, with too few points nearby for an honest error.
    TooCoarse([f64; 2]),
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Found(_) => "found",
            Self::NotBracketed { .. } => "not-bracketed",
            Self::TooCoarse(_) => "too-coarse",
        }
    }

    pub fn estimate(self) -> Option<Estimate> {
        if let Self::Found(estimate) = self { Some(estimate) } else { None }
    }
}

/// The axis along which a graph's thresholds are looked for: its most finely swept control.
pub fn control(graph: &GraphEntry) -> Option<&'static Key> {
    let swept =
        CONTROLS.iter().filter_map(|key| graph.grid.axis(key)).filter(|axis| axis.values.len() > 1);
    swept.min_by_key(|axis| std::cmp::Reverse(axis.values.len())).map(|axis| axis.key)
}

/// The items whose cases differ only along their graph's control, each in order along it.
pub fn curves<'c, T>(
    spec: &Spec,
    items: impl IntoIterator<Item = T>,
    case: impl Fn(&T) -> &'c Case<'c>,
) -> Vec<(&'static Key, Vec<T>)> {
    let items = items
        .into_iter()
        .filter(|item| control(case(item).graph).is_some() && has_threshold(case(item)));
    let mut curves = Vec::new();
    for items in partition(items, &[Column::Graph], &case) {
        let axis = control(case(&items[0]).graph).expect("the others were left out");
        let others: Vec<Column> =
            spec.columns.iter().copied().filter(|&c| c != Column::Parameter(axis)).collect();
        curves.extend(partition(items, &others, &case).into_iter().map(|curve| (axis, curve)));
    }
    curves
}

/// With any labels to go on, a method always finds something.
fn has_threshold(case: &Case) -> bool {
    case.point.number(&ALPHA) == 0.0 || !(case.method.method.grants)(&case.options).revealed
}

pub fn find<'a>(spec: &Spec, rows: &[Row<'a>]) -> Vec<Threshold<'a>> {
    curves(spec, rows, |row| row.case)
        .into_iter()
        .flat_map(|(axis, curve)| along(axis, &curve))
        .collect()
}

/// The order parameter along a curve, and its noise.
pub fn order_curve(axis: &Key, curve: &[&Row]) -> (Vec<Point>, Noise) {
    let case = curve[0].case;
    let point = |row: &&Row| {
        let model = row.case.model();
        let runs = row.runs.iter().filter_map(|(_, run)| (case.method.method.order)(run, &model));
        Point { x: row.case.point.number(axis), runs: runs.collect() }
    };
    let points = curve.iter().map(point).filter(|point| !point.runs.is_empty()).collect();
    (points, Noise::of_size(case.size.nodes as usize, case.size.groups))
}

fn along<'a>(axis: &'static Key, curve: &[&Row<'a>]) -> Vec<Threshold<'a>> {
    let (case, (points, noise)) = (curve[0].case, order_curve(axis, curve));
    let [first, .., last] = &points[..] else { return Vec::new() };
    let is_complete = curve.iter().all(|row| row.is_complete());

    // From the planted start BP keeps an accurate fixed point for as long as one exists. Only for
    // two equal groups is that known to end at the Kesten–Stigum bound.
    let is_planted = (case.method.method.grants)(&case.options).planted;
    let kind = if is_planted { "spinodal" } else { "detectability" };
    let predictions = match is_planted && case.model().sizes() != [0.5, 0.5] {
        true => Vec::new(),
        false => prediction::along(case.graph.form, &case.point, axis, [first.x, last.x]),
    };
    let nearest = |x: f64, rising: Option<bool>| {
        let alike = predictions.iter().filter(|p| rising.is_none_or(|rising| p.rising == rising));
        let distance = |p: &Prediction| (p.value - x).abs();
        alike.min_by(|p, q| distance(p).total_cmp(&distance(q))).map(|p| p.value)
    };

    let row = |status: Status, theory: Option<f64>| Threshold {
        case,
        axis,
        kind,
        status,
        theory,
        is_complete,
    };
    let crossed = |Crossing { rising, between, estimate }| {
        let status = estimate.map_or(Status::TooCoarse(between), Status::Found);
        row(status, nearest(between[0].midpoint(between[1]), Some(rising)))
    };
    let found: Vec<Threshold> =
        threshold::crossings(&points, noise).into_iter().map(crossed).collect();
    if found.is_empty() {
        let detects = points.iter().any(|point| point.is_ordered(noise.floor));
        return vec![row(
            Status::NotBracketed { detects },
            nearest(first.x.midpoint(last.x), None),
        )];
    }
    found
}
