//! From the rows of the summary to figures.

mod axes;
mod branch;
mod collapse;
mod defaults;
mod heading;
mod learned;
mod lines;
mod measure;
mod phases;
mod picture;
mod plane;
mod predicted;
mod quantities;
mod selection;
mod spectra;
mod table;

use anyhow::Context;
use figures::{Axis, COLUMN_WIDTH, Figure, Panel, RenderError, Rendered, Scale, Text};
use rayon::prelude::*;

use crate::analysis::Analysis;
use crate::analysis::summary::{self, Row};
use crate::error::BadInput;
use crate::keys::NODES;
use crate::plan::{Case, Records, partition};
use crate::record::Measure;
use crate::report::pictures::PAGE_WIDTH;
use crate::spec::{Column, Design, Spec, View};
use axes::styled;
use quantities::Carrier;

/// A design, with the rows that it shows.
pub struct Plot<'r> {
    spec: &'r Spec,
    pub design: Design,
    rows: Vec<&'r Row<'r>>,
    /// The columns that tell lines apart, and panels.
    series: Vec<Column>,
    panels: Vec<Column>,
    carriers: Vec<Carrier<'r>>,
}

/// The spec's own figures or, if it has none, those that suit its axes.
pub fn all<'r>(spec: &'r Spec, analysis: &'r Analysis<'r>) -> Result<Vec<Plot<'r>>, BadInput> {
    match &spec.figures[..] {
        [] => Ok(defaults::suited_to(spec, &analysis.rows, &analysis.thresholds)),
        entries => entries.iter().map(|entry| Plot::chosen(spec, entry, &analysis.rows)).collect(),
    }
}

/// Those figures as files, each with its name.
pub fn render(spec: &Spec, analysis: &Analysis) -> anyhow::Result<Vec<(String, Rendered)>> {
    let render = |plot: &Plot| {
        let name = plot.design.name.clone();
        let files = plot.render(analysis).with_context(|| format!("the figure {name}"))?;
        Ok((name, files))
    };
    all(spec, analysis)?.par_iter().map(render).collect()
}

/// Tries the spec's own figures with no data, so that their faults show before any work.
pub fn check(spec: &Spec, cases: &[Case]) -> Result<(), BadInput> {
    let nothing = Records::new();
    let rows = summary::rows(if spec.figures.is_empty() { &[] } else { cases }, &nothing);
    for entry in &spec.figures {
        let plot = Plot::chosen(spec, entry, &rows)?;
        if matches!(plot.design.view, View::Picture(_)) {
            continue;
        }
        let drawn = plot.figure(&Analysis::default()).svg();
        drawn.map_err(|error| entry.origin.error(format_args!("this [[figure]]: {error}")))?;
    }
    Ok(())
}

impl Plot<'_> {
    fn render(&self, analysis: &Analysis) -> Result<Rendered, RenderError> {
        match self.design.view {
            View::Picture(picture) => picture::render(self, picture),
            _ => self.figure(analysis).render(),
        }
    }

    fn figure(&self, analysis: &Analysis) -> Figure {
        let Design { x, view, ref styles, .. } = self.design;
        let lines = lines::all(self);
        let panel = |rows: Vec<&Row>| {
            let swept = |y: Column| [x, y].map(|column| self.swept(column, rows[0].case));
            let contents = match view {
                View::Lines(measure) => lines::panel(self, measure, &lines, &rows, analysis),
                View::Race(measure) => lines::race(measure, &lines, &rows),
                View::Map(measure, y) => {
                    self.carried(plane::map(self, measure, swept(y), &rows, analysis), &rows, y)
                }
                View::Phases(y) => {
                    self.carried(plane::phases(self, swept(y), &rows, analysis), &rows, y)
                }
                View::Collapse => collapse::panel(self, &lines, &rows, &analysis.thresholds),
                View::Table(layout, y) => table::panel(self, (layout, y), &lines, &rows),
                View::Picture(_) => unreachable!("a picture has no axes"),
            };
            let caption = [captions(&self.panels, rows[0].case), contents.caption.clone()];
            Panel { caption: Text::list(caption), ..contents }
        };
        let panels: Vec<Panel> = self.rows_by_panel().into_iter().map(panel).collect();

        let [across, up] = match view {
            View::Lines(measure) => [self.axis(x), measure::axis(measure)],
            View::Race(measure) => [measure::axis(Measure::Seconds), measure::axis(measure)],
            View::Map(_, y) | View::Phases(y) => [self.axis(x), self.axis(y)],
            View::Collapse => collapse::axes(self),
            View::Table(_, Some(y)) => [self.axis(x), table::axis(self, y)],
            View::Table(_, None) | View::Picture(_) => {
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
            row.case.is_of_every_size()
                && self.design.view.y().is_none()
                && self.panels.contains(&Column::Parameter(&NODES))
        };
        let (shared, own): (Vec<&Row>, Vec<&Row>) = self.rows.iter().copied().partition(is_shared);
        let own = if own.is_empty() { shared.clone() } else { own };
        let mut panels = partition(own, &self.panels, |row| row.case);
        for rows in panels.iter_mut().filter(|rows| !is_shared(&rows[0])) {
            let first = rows[0].case;
            let belongs = |row: &&Row| {
                self.panels.iter().all(|column| column.admits(row.case, column.of(first).as_ref()))
            };
            rows.extend(shared.iter().copied().filter(belongs));
        }
        panels
    }
}

/// The least finite value of `column` among the rows, and the greatest.
fn span(rows: &[&Row], column: Column) -> [f64; 2] {
    let values = rows.iter().filter_map(|row| column.number(row.case)).filter(|x| x.is_finite());
    values.fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)])
}

fn captions(columns: &[Column], case: &Case) -> Text {
    Text::list(columns.iter().filter_map(|column| column.caption(case)))
}
