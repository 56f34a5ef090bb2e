//! A measure against one axis, with a line for each method and each value of the other axes.

use figures::{Axis, Figure, Point, Rule, Series, Style, Text};

use super::Plot;
use crate::column::{Column, partition};
use crate::models::CONTROLS;
use crate::prediction;
use crate::spec::Spec;
use crate::summary::Row;

pub fn figure(plot: &Plot, spec: &Spec, columns: &[Column]) -> Figure {
    let y = Axis { label: Text::markup(plot.measure.label), scale: plot.measure.scale };
    let mut figure = Figure::new(plot.axis(plot.x), y);
    figure.bound = Text::plain("half or more capped");

    let tells_apart =
        |&column: &Column| column != plot.x && column.key().is_some() && varies(plot, column);
    let mut legend = vec![Column::Label];
    legend.extend(columns.iter().copied().filter(tells_apart));
    let mut lines = partition(plot.rows.iter().copied(), &legend, |row| row.case);
    lines.sort_by_key(|line| {
        spec.methods.iter().position(|method| std::ptr::eq(method, line[0].case.method))
    });

    for (index, line) in lines.iter().enumerate() {
        let point = |row: &&Row| plot.measure.point(row, plot.x.number(row.case)?);
        let mut points: Vec<Point> = line.iter().filter_map(point).collect();
        points.sort_by(|p, q| p.x.total_cmp(&q.x));
        let label = Text::list(legend.iter().filter_map(|column| column.caption(line[0].case)));
        figure.series.push(Series { label, style: Style::Joined(index), points });
        for x in predictions(plot, line) {
            if !figure.rules.iter().any(|rule| rule.x == x) {
                figure.rules.push(Rule { x, label: Text::plain("predicted threshold") });
            }
        }
    }
    figure
}

/// Whether a parameter varies among the rows, or an option among the rows of one method.
fn varies(plot: &Plot, column: Column) -> bool {
    match column {
        Column::Option(_) => {
            let count = |columns: &[Column]| partition(&plot.rows, columns, |row| row.case).len();
            count(&[Column::Label, column]) > count(&[Column::Label])
        }
        _ => plot.rows.iter().any(|row| column.of(row.case) != column.of(plot.rows[0].case)),
    }
}

/// The predicted thresholds that fall within one line.
fn predictions(plot: &Plot, line: &[&Row]) -> Vec<f64> {
    let Column::Parameter(axis) = plot.x else { return Vec::new() };
    if !CONTROLS.contains(&axis) {
        return Vec::new();
    }
    let xs = || line.iter().map(|row| row.case.point.number(axis));
    let (low, high) = (xs().fold(f64::MAX, f64::min), xs().fold(f64::MIN, f64::max));
    let all = prediction::along(line[0].case.graph.form, &line[0].case.point, axis, [low, high]);
    all.iter().map(|prediction| prediction.value).filter(|x| (low..=high).contains(x)).collect()
}
