//! The plane of two axes: a measure as colour or else the phases, under the measured and predicted
//! transitions.

use bp_core::modularity;
use figures::{Cell, Mark, Panel, Point, Region, Series, Style, Text};

use super::phases::{self, Phases, Stretch};
use super::{Plot, measure, span};
use crate::analysis::summary::Row;
use crate::analysis::thresholds::{self, Threshold};
use crate::keys::{DEGREE, DIFFERENCE, Key, Kind};
use crate::methods::modularity::BETA;
use crate::models::Features;
use crate::plan::{control, partition, side_information};
use crate::record::Measure;
use crate::spec::Column;

/// Points along each branch of the predicted curve.
const CURVE_POINTS: u32 = 160;

/// Each kind of transition, with a marker that stands out on every colour of the map.
const MARKERS: [(thresholds::Kind, &str, usize); 6] = [
    (thresholds::Kind::Detectability, "measured threshold", 1),
    (thresholds::Kind::Condensation, "condensation", 3),
    (thresholds::Kind::Spinodal, "spinodal", 4),
    (thresholds::Kind::Jump, "jump", 8),
    (thresholds::Kind::Retrieval, "retrieval begins", 1),
    (thresholds::Kind::SpinGlass, "spin glass begins", 3),
];
const CRITICAL_POINT: Style = Style::Markers(Style::BLACK);

pub fn map(
    plot: &Plot,
    measure: Measure,
    [x, y]: [Column; 2],
    rows: &[&Row],
    thresholds: &[Threshold],
) -> Panel {
    let cell = |row: &&Row| {
        let point = measure::point(measure, row, 0.0);
        Some(Cell {
            x: x.number(row.case)?,
            y: y.number(row.case)?,
            value: point.filter(|point| point.mark != Mark::LowerBound).map(|point| point.y),
            flagged: point.is_some_and(|point| point.mark != Mark::Sound),
        })
    };
    let fixed = plot.spec.columns_but(&[x, y]);
    let is_shown = |t: &&Threshold| t.scaling.is_none() && t.is_of(rows[0].case, &fixed);
    let mut series = measured(x, y, &Vec::from_iter(thresholds.iter().filter(is_shown)));
    series.extend(predicted(rows, x, y));
    Panel { cells: rows.iter().filter_map(cell).collect(), series, ..Panel::default() }
}

pub fn phases(plot: &Plot, [x, y]: [Column; 2], rows: &[&Row], thresholds: &[Threshold]) -> Panel {
    let is_upright = control(rows[0].case.graph).map(Column::Parameter) == Some(y);
    let (along, across) = if is_upright { (y, x) } else { (x, y) };
    let (mut shown, mut slices) = (Vec::new(), Vec::new());
    for slice in partition(rows.iter().copied(), &[across], |row| row.case) {
        let Phases { transitions, stretches } = Phases::of(plot.spec, &slice, along, thresholds);
        slices.extend(across.number(slice[0].case).map(|u| (u, stretches)));
        shown.extend(transitions);
    }
    slices.sort_by(|s, t| s.0.total_cmp(&t.0));

    let mut regions = Vec::new();
    for place in 0..phases::STRETCHES {
        // Where a neighbour is in doubt, a phase stops halfway to it.
        let mut known: Vec<Option<(f64, Stretch)>> = Vec::new();
        for (k, (u, all)) in slices.iter().enumerate() {
            let halfway = |j: usize| {
                let (v, _) = slices.get(j).filter(|(_, other)| other[place].is_none())?;
                Some(u.midpoint(*v))
            };
            let places = [halfway(k.wrapping_sub(1)), Some(*u), halfway(k + 1)];
            known.extend(places.into_iter().flatten().map(|u| Some((u, all[place]?))));
        }
        for run in known.split(Option::is_none) {
            let edge =
                |k: usize| run.iter().flatten().map(move |(u, stretch)| (*u, stretch.ends[k]));
            let corners = edge(0).chain(edge(1).rev());
            let outline = corners.map(|(u, v)| if is_upright { (u, v) } else { (v, u) }).collect();
            let open = run.iter().flatten().find(|(_, stretch)| stretch.has_width());
            regions.extend(open.map(|(_, stretch)| Region { outline, ..stretch.band() }));
        }
    }
    let caption = Text::plain(if regions.is_empty() { "no phase is settled" } else { "" });
    let mut series = measured(x, y, &shown);
    series.extend(predicted(rows, x, y));
    Panel { caption, regions, series, ..Panel::default() }
}

/// The transitions that lie on the plane, with their errors.
fn measured(x: Column, y: Column, thresholds: &[&Threshold]) -> Vec<Series> {
    // Each coordinate is either measured, with an error bar, or fixed.
    let coordinate = |column: Column, rows: &[&Threshold]| match rows
        .iter()
        .find(|threshold| column.key() == Some(threshold.axis))
    {
        Some(row) => {
            row.status.estimate().map(|e| (e.value, Some([e.value - e.error, e.value + e.error])))
        }
        None => Some((rows.first()?.fixed(column)?.number()?, None)),
    };
    let point = |rows: &[&Threshold]| {
        let ((x, x_bar), (y, y_bar)) = (coordinate(x, rows)?, coordinate(y, rows)?);
        x_bar.or(y_bar).map(|_| Point { x_bar, y_bar, ..Point::at(x, y) })
    };
    let of_kind = |kind| Vec::from_iter(thresholds.iter().copied().filter(|t| t.kind == kind));
    let ends = of_kind(thresholds::Kind::CriticalPoint).chunks(2).filter_map(point).collect();
    let mut series =
        vec![Series { label: Text::plain("critical point"), style: CRITICAL_POINT, points: ends }];
    series.extend(MARKERS.map(|(kind, label, index)| Series {
        label: Text::plain(label),
        style: Style::Markers(index),
        points: of_kind(kind).chunks(1).filter_map(point).collect(),
    }));
    series.retain(|series| !series.points.is_empty());
    series
}

/// The branches of the curve c λ² = 1 − c/n that cross the plane.
fn predicted(rows: &[&Row], x: Column, y: Column) -> Vec<Series> {
    if rows[0].case.temperature().is_some() {
        return end_of_paramagnet(rows, x, y);
    }
    // A variable may have no bearing on the threshold, so both axes are tried.
    let ways = [(y, x, true), (x, y, false)].into_iter();
    let mut curves = ways.filter_map(|(along, across, is_upright)| {
        Some(solved(rows, along.control()?, across, is_upright))
    });
    curves.find(|branches| !branches.is_empty()).unwrap_or_default()
}

/// That curve, solved for `along` a control at each value of the axis `across` it.
fn solved(rows: &[&Row], along: &'static Key, across: Column, is_upright: bool) -> Vec<Series> {
    if side_information(rows[0].case.graph).map(Column::Parameter) == Some(across) {
        return Vec::new();
    }
    let (case, [low, high], range) =
        (rows[0].case, span(rows, across), span(rows, Column::Parameter(along)));
    let mut branches = [Vec::new(), Vec::new()];
    for u in positions(across.key(), low, high) {
        let point = across.key().map_or((*case.written).clone(), |key| case.written.with(key, u));
        for prediction in case.predictions(&point, along, range) {
            let (x, y) = if is_upright { (u, prediction.value) } else { (prediction.value, u) };
            branches[usize::from(prediction.rising)].push((Point::at(x, y), prediction.value));
        }
    }
    let is_sparse = rows.iter().all(|row| row.case.is_sparse());
    let has_formula = is_sparse && along == &DIFFERENCE && across == Column::Parameter(&DEGREE);
    let label = match (has_formula, case.size.groups) {
        (true, groups) if !case.uses(Features::NODE_FEATURES) => {
            Text::markup(&format!("predicted, ±{groups}√*c*"))
        }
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

/// Where theory has the paramagnetic phase of `modularity-bp` end, on a plane of β and a graph's key.
fn end_of_paramagnet(rows: &[&Row], x: Column, y: Column) -> Vec<Series> {
    let (case, is_upright) = (rows[0].case, y == Column::Option(&BETA));
    let (along, across) = if is_upright { (y, x) } else { (x, y) };
    let Column::Parameter(key) = across else { return Vec::new() };
    let ([low, high], range) = (span(rows, across), span(rows, along));
    let branch = |sign: f64| {
        let point = |u: f64| {
            let ensemble = case.graph.form()?.observed(&case.point_at(key, u)?).ok()?;
            let (_, beta) = modularity::end_of_paramagnet(&*ensemble, sign)?;
            Some(if is_upright { Point::at(u, beta) } else { Point::at(beta, u) })
        };
        let points = positions(Some(key), low, high).into_iter().filter_map(point).collect();
        Series {
            label: Text::plain("predicted end of the paramagnet"),
            style: Style::Theory,
            points,
        }
    };
    let is_seen = |sign: &f64| {
        along == Column::Option(&BETA)
            && !case.size.features.contains(Features::FILE)
            && range.iter().any(|beta| beta * sign > 0.0)
    };
    [-1.0, 1.0].into_iter().filter(is_seen).map(branch).collect()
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
