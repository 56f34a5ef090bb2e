//! From the rows of the summary to figures.

mod collapse;
mod defaults;
mod lines;
mod measure;
mod phases;
mod plane;
mod selection;
mod spectra;
mod table;

use figures::{Axis, COLUMN_WIDTH, Figure, Panel, Scale, Text};

use crate::column::{Column, partition};
use crate::error::BadInput;
use crate::journal::Records;
use crate::key::Kind;
use crate::models::{MATRIX, NODES};
use crate::spec::{AxisStyle, Design, Spec, View};
use crate::summary::{self, Row};
use crate::sweep::Case;
use crate::thresholds::Threshold;

/// Both columns of a journal, in mm.
const PAGE_WIDTH: f64 = 178.0;

/// A design, with the rows that it shows.
pub struct Plot<'r> {
    spec: &'r Spec,
    pub design: Design,
    rows: Vec<&'r Row<'r>>,
    /// The columns that tell lines apart, and panels.
    series: Vec<Column>,
    panels: Vec<Column>,
}

/// The spec's own figures or, if it has none, those that suit its axes.
pub fn all<'r>(
    spec: &'r Spec,
    rows: &'r [Row<'r>],
    thresholds: &[Threshold],
) -> Result<Vec<Plot<'r>>, BadInput> {
    match &spec.figures[..] {
        [] => Ok(defaults::suited_to(spec, rows, thresholds)),
        entries => entries.iter().map(|entry| Plot::chosen(spec, entry, rows)).collect(),
    }
}

/// Tries the spec's own figures with no data, so that their faults show before any work.
pub fn check(spec: &Spec, cases: &[Case]) -> Result<(), BadInput> {
    let nothing = Records::new();
    let rows = summary::rows(if spec.figures.is_empty() { &[] } else { cases }, &nothing);
    for entry in &spec.figures {
        let drawn = Plot::chosen(spec, entry, &rows)?.figure(&[]).svg();
        drawn.map_err(|error| entry.origin.error(format_args!("this [[figure]]: {error}")))?;
    }
    Ok(())
}

impl Plot<'_> {
    pub fn figure(&self, thresholds: &[Threshold]) -> Figure {
        let Design { x, view, ref styles, .. } = self.design;
        let lines = lines::all(self);
        let panel = |rows: Vec<&Row>| {
            let contents = match view {
                View::Lines(measure) => lines::panel(self, measure, &lines, &rows, thresholds),
                View::Map(measure, y) => plane::map(self, measure, y, &rows, thresholds),
                View::Phases(y) => plane::phases(self, y, &rows, thresholds),
                View::Collapse => collapse::panel(self, &lines, &rows, thresholds),
                View::Table(layout, y) => table::panel(self, (layout, y), &lines, &rows),
            };
            let caption = [captions(&self.panels, rows[0].case), contents.caption.clone()];
            Panel { caption: Text::list(caption), ..contents }
        };
        let panels: Vec<Panel> = self.rows_by_panel().into_iter().map(panel).collect();

        let [across, up] = match view {
            View::Lines(measure) => [self.axis(x), measure::axis(measure)],
            View::Map(_, y) | View::Phases(y) => [self.axis(x), self.axis(y)],
            View::Collapse => collapse::axes(self),
            View::Table(_, Some(y)) => [self.axis(x), table::axis(self, y)],
            View::Table(_, None) => {
                [self.axis(x), Axis::new(Text::plain("density"), Scale::Linear)]
            }
        };
        let mut figure = Figure::new(styled(across, &styles[0]), styled(up, &styles[1]), panels);
        figure.colour = view.y().and(view.measure()).map(|m| styled(measure::axis(m), &styles[2]));
        figure.has_equal_units = spectra::is_complex_plane(&self.design);
        figure.per_row = self.design.per_row.unwrap_or(match figure.panels.len() {
            4 => 2,
            count => count.min(3),
        });
        figure.width =
            self.design.width.unwrap_or(if figure.per_row > 1 { PAGE_WIDTH } else { COLUMN_WIDTH });
        figure.height = self.design.height;
        figure.heading = self.heading();
        (figure.flag, figure.bound) =
            (Text::plain("not all converged"), Text::plain("half or more capped"));
        figure
    }

    /// The rows of each panel. The theory stands in that of every size.
    fn rows_by_panel(&self) -> Vec<Vec<&Row<'_>>> {
        let is_shared = |row: &&Row| {
            row.case.is_theory()
                && self.design.view.y().is_none()
                && self.panels.contains(&Column::Parameter(&NODES))
        };
        let (shared, own): (Vec<&Row>, Vec<&Row>) = self.rows.iter().copied().partition(is_shared);
        let mut panels =
            partition(if own.is_empty() { shared.clone() } else { own }, &self.panels, |row| {
                row.case
            });
        for rows in panels.iter_mut().filter(|rows| !is_shared(&rows[0])) {
            let first = rows[0].case;
            let belongs = |row: &&Row| {
                self.panels.iter().all(|column| column.admits(row.case, column.of(first).as_ref()))
            };
            rows.extend(shared.iter().copied().filter(belongs));
        }
        panels
    }

    /// A figure's own title replaces the spec's and the conditions, but never the mark of a partial run.
    fn heading(&self) -> Vec<Text> {
        let mut heading = match &self.design.title {
            Some(title) => vec![title.clone()],
            None => self
                .spec
                .title
                .as_deref()
                .map(Text::plain)
                .into_iter()
                .chain([self.conditions()])
                .collect(),
        };
        let progress = summary::progress(self.rows.iter().copied());
        if !progress.is_complete() {
            heading.push(Text::plain(&format!("PARTIAL: {progress}")));
        }
        heading
    }

    /// The axis of a column: logarithmic for sizes, and for values that span decades unevenly.
    fn axis(&self, column: Column) -> Axis {
        if let Column::Entry(key) = column {
            return table::axis(self, key);
        }
        let mut values: Vec<f64> =
            self.rows.iter().filter_map(|row| column.number(row.case)).collect();
        values.sort_by(f64::total_cmp);
        let (low, middle, high) =
            (values[0], values[(values.len() - 1) / 2], values[values.len() - 1]);
        let is_log = low > 0.0
            && (column == Column::Parameter(&NODES)
                || (high >= 100.0 * low && high >= 5.0 * middle));
        let mut axis =
            Axis::new(column.axis_label(), if is_log { Scale::Log } else { Scale::Linear });

        if let View::Phases(_) = self.design.view {
            axis.range = (low < high).then_some([low, high]);
        }
        // The outer cells of a heat map stop where their key's values must.
        values.dedup();
        if let (View::Map(..), false, [_, second, ..], [.., last_but_one, _]) =
            (self.design.view, is_log, &values[..], &values[..])
            && let Some(Kind::Real(allowed)) = column.key().map(|key| &key.kind)
        {
            let ends = [low - (second - low) / 2.0, high + (high - last_but_one) / 2.0];
            let is_past = ends.iter().any(|end| !allowed.contains(end));
            axis.range =
                is_past.then(|| ends.map(|end| end.clamp(*allowed.start(), *allowed.end())));
        }
        axis
    }

    /// What all the rows have in common, such as "q = 2, c = 3".
    fn conditions(&self) -> Text {
        let first =
            self.rows.iter().find(|row| !row.case.is_theory()).unwrap_or(&self.rows[0]).case;
        let is_worth_saying = |column: &Column| {
            let Some(value) = column.of(first) else { return false };
            let is_notable = match *column {
                Column::Model => value == "coloring".into() || first.graph.form.is_regular(),
                Column::Parameter(key) if key == &NODES => {
                    !matches!(self.design.view, View::Phases(_))
                }
                Column::Label => true,
                Column::Parameter(key) if key == &MATRIX => value.items().len() <= 3,
                Column::Parameter(key) => {
                    key.default_value() != Some(0.0.into()) || value != 0.0.into()
                }
                Column::Option(key) if key.is_flag() => false,
                Column::Option(key) => first.options.changed().any(|(option, _)| *option == key),
                _ => false,
            };
            let is_common = || self.rows.iter().all(|row| column.admits(row.case, Some(&value)));
            is_notable
                && !self.series.contains(column)
                && !self.panels.contains(column)
                && is_common()
        };
        captions(&Vec::from_iter(self.spec.columns.iter().copied().filter(is_worth_saying)), first)
    }
}

/// The least value of `column` among the rows, and the greatest.
fn span(rows: &[&Row], column: Column) -> [f64; 2] {
    let values = rows.iter().filter_map(|row| column.number(row.case));
    values.fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)])
}

fn captions(columns: &[Column], case: &Case) -> Text {
    Text::list(columns.iter().filter_map(|column| column.caption(case)))
}

fn styled(axis: Axis, style: &AxisStyle) -> Axis {
    // A range that takes in zero rules out a log scale that was only a default.
    let scale =
        if style.range.is_some_and(|[low, _]| low <= 0.0) { Scale::Linear } else { axis.scale };
    Axis {
        label: style.label.clone().unwrap_or(axis.label),
        scale: style.scale.unwrap_or(scale),
        range: style.range.or(axis.range.filter(|_| style.scale != Some(Scale::Log))),
    }
}
