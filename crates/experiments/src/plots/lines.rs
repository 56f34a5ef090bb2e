//! A measure against one axis, with a line for each method and each value of the other axes.

use figures::{Panel, Point, Rule, Series, Style, Text};

use super::{Plot, captions, measure, span};
use crate::column::partition;
use crate::prediction;
use crate::summary::Row;
use crate::sweep::Case;

/// The rows of each line, across all the panels, in the order of the spec's methods.
pub fn all<'r>(plot: &Plot<'r>) -> Vec<Vec<&'r Row<'r>>> {
    let mut lines = partition(plot.rows.iter().copied(), &plot.series, |row| row.case);
    lines.sort_by_key(|line| std::ptr::from_ref(line[0].case.method));
    lines
}

/// The panel that `member` belongs to. A line looks the same in every panel.
pub fn panel(plot: &Plot, lines: &[Vec<&Row>], member: &Case) -> Panel {
    let is_here =
        |row: &&Row| plot.panels.iter().all(|column| column.of(row.case) == column.of(member));
    let point =
        |row: &&Row| measure::point(plot.design.measure, row, plot.design.x.number(row.case)?);
    let mut panel = Panel::default();
    for (index, line) in lines.iter().enumerate() {
        let line: Vec<&Row> = line.iter().copied().filter(is_here).collect();
        let mut points: Vec<Point> = line.iter().filter_map(point).collect();
        if points.is_empty() {
            continue;
        }
        points.sort_by(|p, q| p.x.total_cmp(&q.x));
        panel.series.push(Series {
            label: captions(&plot.series, line[0].case),
            style: Style::Joined(index),
            points,
        });
        for x in predictions(plot, &line) {
            if !panel.rules.iter().any(|rule| rule.x == x) {
                panel.rules.push(Rule { x, label: Text::plain("predicted threshold") });
            }
        }
    }
    panel
}

/// The predicted thresholds that fall within one line.
fn predictions(plot: &Plot, line: &[&Row]) -> Vec<f64> {
    let Some(axis) = plot.design.x.control() else { return Vec::new() };
    let [low, high] = span(line, plot.design.x);
    let all = prediction::along(line[0].case.graph.form, &line[0].case.point, axis, [low, high]);
    all.iter().map(|prediction| prediction.value).filter(|x| (low..=high).contains(x)).collect()
}
