//! A measure against one axis, with a line for each method and each value of the other axes.

use std::collections::HashSet;

use bp_core::modularity::end_of_paramagnet;
use figures::{Panel, Point, Region, Rule, Series, Style, Text};

use super::phases::{self, Phases, Stretch};
use super::{Plot, captions, measure, span};
use crate::analysis::summary::Row;
use crate::analysis::thresholds::Threshold;
use crate::keys::NODES;
use crate::methods::modularity::BETA;
use crate::methods::start;
use crate::models::Features;
use crate::plan::{Case, partition};
use crate::record::Measure;
use crate::spec::Column;

/// Thresholds that are nearer than this share of the axis, as those of two large sizes are, get one rule.
const SAME_RULE: f64 = 0.005;

/// The rows of one line, across all the panels. It looks the same in each.
pub struct Line<'r> {
    rows: Vec<&'r Row<'r>>,
    pub label: Text,
    /// Picks its colour and marker.
    pub index: usize,
}

impl<'r> Line<'r> {
    fn case(&self) -> &Case<'r> {
        self.rows[0].case
    }
}

/// The lines, in the order of the spec's methods. A theory takes the colour of the simulation that
/// it is of, or black if it is the only one.
pub fn all<'r>(plot: &Plot<'r>) -> Vec<Line<'r>> {
    let mut parts = partition(plot.rows.iter().copied(), &plot.series, |row| row.case);
    parts.sort_by_key(|rows| (rows[0].case.is_theory(), std::ptr::from_ref(rows[0].case.method)));
    let theories = parts.iter().filter(|rows| rows[0].case.is_theory()).count();
    let is_black_free = theories == 1 && (2..=Style::BLACK + 1).contains(&parts.len());
    let mut lines: Vec<Line> = Vec::new();
    for rows in parts {
        let case = rows[0].case;
        let partner = lines.iter().find(|line| is_theory_of(plot, case, line.case()));
        let index = match partner {
            _ if case.is_theory() && is_black_free => Style::BLACK,
            Some(line) => line.index,
            None => lines.iter().map(|line| line.index + 1).max().unwrap_or(0),
        };
        lines.push(Line { label: captions(&plot.series, case), rows, index });
    }
    lines
}

/// Each line, with those of its rows that are in one panel.
pub fn within<'l, 'r>(
    lines: &'l [Line<'r>],
    panel: &[&Row],
) -> Vec<(&'l Line<'r>, Vec<&'r Row<'r>>)> {
    let here: HashSet<_> = panel.iter().map(|&row| std::ptr::from_ref(row)).collect();
    let is_here = |&row: &&Row| here.contains(&std::ptr::from_ref(row));
    lines.iter().map(|line| (line, line.rows.iter().copied().filter(is_here).collect())).collect()
}

pub fn panel(
    plot: &Plot,
    measure: Measure,
    lines: &[Line],
    rows: &[&Row],
    thresholds: &[Threshold],
) -> Panel {
    let x = plot.design.x;
    let point = |row: &&Row| measure::point(measure, row, x.number(row.case)?);
    let parts = within(lines, rows);
    let simulated = parts.iter().filter(|(line, _)| !line.case().is_theory());
    let longest =
        simulated.map(|(_, rows)| rows.iter().filter(|row| !row.case.is_extra).count()).max();
    let mut panel = Panel::default();
    let (limits, [low, high]) = (sparse_limits(plot, rows), span(rows, x));
    for (line, rows) in parts {
        let rows = Vec::from_iter(rows.into_iter().filter(|row| applies(plot, row.case, &limits)));
        let mut points: Vec<Point> = rows.iter().filter_map(point).collect();
        if points.is_empty() {
            continue;
        }
        points.sort_by(|p, q| p.x.total_cmp(&q.x));
        // Where the theory draws the line, the simulation needs none.
        let has_theory = lines.iter().any(|other| is_theory_of(plot, other.case(), line.case()))
            && rows.iter().all(|row| row.case.is_sparse());
        let style = match has_theory {
            true => Style::Markers(line.index),
            // Nor does a spot check, whose line would cut across what the others resolve.
            false if points.len() <= 3 && longest > Some(4 * points.len()) => {
                Style::Markers(line.index)
            }
            false if line.case().is_theory() && points.len() > 1 => Style::Curve(line.index),
            false => Style::Joined(line.index),
        };
        panel.series.push(Series { label: line.label.clone(), style, points });
        for rule in rules(plot, measure, &rows) {
            if !panel.rules.iter().any(|other| (other.x - rule.x).abs() <= SAME_RULE * (high - low))
            {
                panel.rules.push(rule);
            }
        }
    }
    if plot.design.has_phases {
        panel.regions = bands(plot, rows, thresholds);
    }
    panel
}

/// For each ensemble and place along the axis, whether any graph that is simulated there is sparse.
fn sparse_limits<'r>(plot: &Plot, rows: &[&Row<'r>]) -> Vec<(&'r Case<'r>, bool)> {
    let mut columns = phases::ensemble_columns(plot.spec, plot.design.x);
    columns.push(plot.design.x);
    let simulated = rows.iter().map(|row| row.case).filter(|case| !case.is_theory());
    let places = partition(simulated, &columns, |case| case).into_iter();
    places.map(|cases| (cases[0], cases.iter().any(|case| case.is_sparse()))).collect()
}

/// Whether `case` may be drawn. The theory is not, where the graphs nearest to it are all too dense for it.
fn applies(plot: &Plot, case: &Case, limits: &[(&Case, bool)]) -> bool {
    if !case.is_theory() || limits.iter().all(|(_, is_sparse)| *is_sparse) {
        return true;
    }
    let x = plot.design.x;
    let columns = phases::ensemble_columns(plot.spec, plot.swept(x, case));
    let alike =
        limits.iter().filter(|(other, _)| columns.iter().all(|c| c.of(other) == c.of(case)));
    let distance =
        |other: &Case| x.number(other).zip(x.number(case)).map_or(0.0, |(u, v)| (u - v).abs());
    let nearest = alike.min_by(|s, t| distance(s.0).total_cmp(&distance(t.0)));
    nearest.is_none_or(|(_, is_sparse)| *is_sparse)
}

/// A measure against the seconds that it took.
pub fn race(measure: Measure, lines: &[Line], rows: &[&Row]) -> Panel {
    let series = |(line, rows): (&Line, Vec<&Row>)| {
        let point = |row: &&Row| measure::point(measure, row, row.mean(Measure::Seconds)?);
        let mut points = Vec::from_iter(rows.iter().filter_map(point));
        points.sort_by(|p, q| p.x.total_cmp(&q.x));
        let style =
            if points.len() > 1 { Style::Joined(line.index) } else { Style::Markers(line.index) };
        (!points.is_empty()).then(|| Series { label: line.label.clone(), style, points })
    };
    Panel {
        series: within(lines, rows).into_iter().filter_map(series).collect(),
        ..Panel::default()
    }
}

/// Whether one line is the limit of another as n grows.
fn is_theory_of(plot: &Plot, theory: &Case, simulation: &Case) -> bool {
    let is_of_graph = |column: &&Column| matches!(column, Column::Model | Column::Parameter(_) | Column::Quantity(_) if column.key() != Some(&NODES));
    (theory.is_theory() && !simulation.is_theory() && simulation.is_optimal())
        && start::informed(&theory.options) == start::informed(&simulation.options)
        && plot.series.iter().filter(is_of_graph).all(|c| c.of(theory) == c.of(simulation))
}

/// The predicted boundaries of `modularity-bp` that fall within one line along β.
fn temperatures(plot: &Plot, line: &[&Row]) -> Vec<f64> {
    let (case, [low, high]) = (line[0].case, span(line, plot.design.x));
    let is_along_beta = case.temperature().is_some() && plot.design.x == Column::Option(&BETA);
    let Some(ensemble) = case.ensemble().filter(|_| is_along_beta) else { return Vec::new() };
    let ends = [-1.0, 1.0].into_iter().filter_map(|sign| end_of_paramagnet(&*ensemble, sign));
    ends.map(|(_, beta)| beta).filter(|beta| (low..=high).contains(beta)).collect()
}

/// The predicted transitions that fall within one line. Revealed or noisy labels leave none.
pub fn rules(plot: &Plot, measure: Measure, line: &[&Row]) -> Vec<Rule> {
    let (case, axis) = (line[0].case, plot.swept(plot.design.x, line[0].case));
    let ([low, high], is_exact) =
        (span(line, axis), [Measure::Errors, Measure::ExactRecovery].contains(&measure));
    let roots = match axis.control().filter(|_| case.has_onset()) {
        Some(axis) if is_exact && !case.uses(Features::NODE_FEATURES) => {
            case.predicted_recovery(axis, [low, high])
        }
        Some(axis) if !is_exact => case.predictions(&case.written, axis, [low, high]),
        _ => Vec::new(),
    };
    let within = roots.iter().map(|root| root.value).filter(|x| (low..=high).contains(x));
    let places = within.filter_map(|x| Some(plot.position(case, [plot.design.x], [x])?[0]));
    let label =
        Text::plain(if is_exact { "predicted exact recovery" } else { "predicted threshold" });
    places.chain(temperatures(plot, line)).map(|x| Rule { x, label: label.clone() }).collect()
}

/// The phases behind the lines, if all `rows` are of one ensemble.
fn bands(plot: &Plot, rows: &[&Row], thresholds: &[Threshold]) -> Vec<Region> {
    let (case, x) = (rows[0].case, plot.design.x);
    let axis = plot.swept(x, case);
    if partition(rows, &phases::ensemble_columns(plot.spec, axis), |row| row.case).len() > 1 {
        return Vec::new();
    }
    let [low, high] = span(rows, axis);
    let carried = |mut stretch: Stretch| {
        if axis != x {
            let [from, to] =
                stretch.ends.map(|end| plot.position(case, [x], [end.clamp(low, high)]));
            stretch.ends = [from?[0].min(to?[0]), from?[0].max(to?[0])];
        }
        Some(stretch.band())
    };
    let is_seen = |s: &Stretch| s.has_width() && s.ends[0] < high && s.ends[1] > low;
    let stretches = Phases::of(plot.spec, rows, axis, thresholds).stretches;
    stretches.into_iter().flatten().filter(is_seen).filter_map(carried).collect()
}
