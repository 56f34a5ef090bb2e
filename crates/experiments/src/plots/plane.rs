//! A measure as colour on the plane of two axes, under the measured and predicted thresholds.

use figures::{Cell, Mark, Panel, Point, Series, Style, Text};

use super::{Plot, measure, span};
use crate::column::Column;
use crate::key::{Key, Kind};
use crate::models::{ALPHA, DEGREE, DIFFERENCE};
use crate::prediction;
use crate::summary::Row;
use crate::thresholds::Threshold;

/// Points along each branch of the predicted curve.
const CURVE_POINTS: u32 = 160;

/// Vermilion squares stand out on every colour of the map.
const MEASURED: Style = Style::Markers(1);

pub fn panel(plot: &Plot, y: Column, rows: &[&Row], thresholds: &[Threshold]) -> Panel {
    let x = plot.design.x;
    let cell = |row: &&Row| {
        let point = measure::point(plot.design.measure, row, 0.0);
        Some(Cell {
            x: x.number(row.case)?,
            y: y.number(row.case)?,
            value: point.filter(|point| point.mark != Mark::LowerBound).map(|point| point.y),
            flagged: point.is_some_and(|point| point.mark != Mark::Sound),
        })
    };
    let mut series = predicted(rows, x, y);

    let first = rows[0].case;
    let fixed = || plot.spec.columns.iter().filter(|&&column| column != x && column != y);
    let is_shown = |threshold: &&Threshold| {
        fixed().all(|column| column.of(threshold.case) == column.of(first))
    };
    let marker = |threshold: &Threshold| {
        let (estimate, axis) = (threshold.status.estimate()?, Column::Parameter(threshold.axis));
        let bar = Some([estimate.value - estimate.error, estimate.value + estimate.error]);
        if axis == y {
            Some(Point { y_bar: bar, ..Point::at(x.number(threshold.case)?, estimate.value) })
        } else {
            let point =
                Point { x_bar: bar, ..Point::at(estimate.value, y.number(threshold.case)?) };
            (axis == x).then_some(point)
        }
    };
    let points: Vec<Point> = thresholds.iter().filter(is_shown).filter_map(marker).collect();
    if !points.is_empty() {
        series.push(Series { label: Text::plain("measured threshold"), style: MEASURED, points });
    }
    Panel { cells: rows.iter().filter_map(cell).collect(), series, ..Panel::default() }
}

/// The branches of the curve c λ² = 1 that cross the plane.
fn predicted(rows: &[&Row], x: Column, y: Column) -> Vec<Series> {
    // The curve is solved for along a control, at each value of the other axis.
    let (along, across, is_upright) = match (y.control(), x.control()) {
        (Some(key), _) => (key, x, true),
        (None, Some(key)) => (key, y, false),
        _ => return Vec::new(),
    };
    if across == Column::Parameter(&ALPHA) {
        return Vec::new();
    }
    let (case, [low, high], range) =
        (rows[0].case, span(rows, across), span(rows, Column::Parameter(along)));
    let mut branches = [Vec::new(), Vec::new()];
    for u in positions(across.key(), low, high) {
        let point = across.key().map_or((*case.point).clone(), |key| case.point.with(key, u));
        for prediction in prediction::along(case.graph.form, &point, along, range) {
            let (x, y) = if is_upright { (u, prediction.value) } else { (prediction.value, u) };
            branches[usize::from(prediction.rising)].push((Point::at(x, y), prediction.value));
        }
    }
    let label =
        match (along == &DIFFERENCE && across == Column::Parameter(&DEGREE), case.size.groups) {
            (true, groups) => Text::markup(&format!("predicted, ±{groups}√*c*")),
            _ => Text::plain("predicted threshold"),
        };
    let is_visible =
        |branch: &Vec<(Point, f64)>| branch.iter().any(|(_, v)| (range[0]..=range[1]).contains(v));
    let series = |branch: Vec<(Point, f64)>| Series {
        label: label.clone(),
        style: Style::Theory,
        points: branch.into_iter().map(|(point, _)| point).collect(),
    };
    branches.into_iter().filter(is_visible).map(series).collect()
}

/// Closely spaced values of `key` from `low` to `high`, and past both to the edge of the map.
fn positions(key: Option<&Key>, low: f64, high: f64) -> Vec<f64> {
    let is_whole = key.is_some_and(|key| matches!(key.kind, Kind::Whole(_)));
    let fraction = |k: u32| 2.0 * f64::from(k) / f64::from(CURVE_POINTS) - 0.5;
    let values = (0..=CURVE_POINTS).map(|k| low + (high - low) * fraction(k));
    let mut values: Vec<f64> = values.map(|u| if is_whole { u.round() } else { u }).collect();
    values.dedup();
    values
}
