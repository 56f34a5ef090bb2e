//! The curves of every size, rescaled by what finite-size scaling found so that they become one.

use bp_core::threshold::Scaling;
use figures::{Axis, Panel, Point, Scale, Series, Style, Text};

use super::Plot;
use super::lines::Line;
use crate::column::Column;
use crate::summary::{self, Row};
use crate::thresholds::{self, Threshold};
use crate::value::with_error;

pub fn axes(plot: &Plot) -> [Axis; 2] {
    let symbol = plot.design.x.key().map_or("", |key| key.symbol);
    let order = if plot.rows[0].case.is_optimal() { "relative confidence" } else { "NMI" };
    [format!("({symbol} − threshold) *n*^{{*b*}}"), format!("{order} × *n*^{{*βb*}}")]
        .map(|label| Axis::new(Text::markup(&label), Scale::Linear))
}

pub fn panel(plot: &Plot, lines: &[Line], rows: &[&Row], thresholds: &[Threshold]) -> Panel {
    let x = plot.design.x;
    let is_fitted = |row: &Row, Scaling { window: [low, high], .. }| {
        x.number(row.case).is_some_and(|x| (low..=high).contains(&x))
    };
    let scaling = thresholds.iter().find_map(|threshold| {
        let scaling = threshold.scaling.filter(|_| Column::Parameter(threshold.axis) == x)?;
        let has =
            |row: &&Row| threshold.is_of(row.case, &plot.spec.columns) && is_fitted(row, scaling);
        rows.iter().any(has).then_some(scaling)
    });
    let Some(scaling @ Scaling { threshold, exponent, growth, .. }) = scaling else {
        return Panel { caption: Text::plain("no collapse was found"), ..Panel::default() };
    };

    let point = |row: &&Row| {
        let stretch = row.case.size.nodes.powf(exponent.value);
        let order = thresholds::order(row.case);
        let ys = row.runs.iter().filter_map(|(_, run)| Some(order(run)? * stretch.powf(growth)));
        let (y, sem) = summary::mean_and_sem(&Vec::from_iter(ys))?;
        let point = Point::at((x.number(row.case)? - threshold.value) * stretch, y);
        is_fitted(row, scaling)
            .then_some(Point { y_bar: sem.map(|sem| [y - sem, y + sem]), ..point })
    };
    let series = |line: &Line| Series {
        label: line.label.clone(),
        style: Style::Markers(line.index),
        points: line.within(rows).iter().filter_map(point).collect(),
    };
    let [threshold, exponent] =
        [threshold, exponent].map(|e| with_error(e).replace(' ', "\u{a0}").replace('-', "−"));
    Panel {
        caption: Text::markup(&format!(
            "threshold\u{a0}{threshold}, *b*\u{a0}=\u{a0}{exponent}, *β*\u{a0}=\u{a0}{growth}"
        )),
        series: lines.iter().map(series).filter(|series| !series.points.is_empty()).collect(),
        ..Panel::default()
    }
}
