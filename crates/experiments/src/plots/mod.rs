//! From the rows of the summary to figures.

mod defaults;
mod lines;
mod measure;
mod plane;

pub use defaults::suited_to;

use figures::{Axis, Figure, Scale, Text};

use crate::column::Column;
use crate::models::{MATRIX, NODES};
use crate::spec::Spec;
use crate::summary::Row;
use crate::thresholds::Threshold;
use crate::value::Value;
use measure::Measure;

/// Which rows a figure shows, and how.
pub struct Plot<'r> {
    pub name: String,
    rows: Vec<&'r Row<'r>>,
    measure: &'static Measure,
    x: Column,
    /// With a second axis, the measure is drawn as colour.
    y: Option<Column>,
}

impl Plot<'_> {
    pub fn figure(&self, spec: &Spec, thresholds: &[Threshold]) -> Figure {
        let columns = Column::all(spec);
        let mut figure = match self.y {
            None => lines::figure(self, spec, &columns),
            Some(y) => plane::figure(self, y, thresholds, &columns),
        };
        figure.heading.extend(spec.title.as_deref().map(Text::plain));
        figure.heading.push(self.conditions(&columns));
        figure.flag = Text::plain("not all converged");
        figure
    }

    /// The axis of a column: logarithmic for sizes, and for values that span decades unevenly.
    fn axis(&self, column: Column) -> Axis {
        let mut values: Vec<f64> =
            self.rows.iter().filter_map(|row| column.number(row.case)).collect();
        values.sort_by(f64::total_cmp);
        let (low, middle, high) =
            (values[0], values[(values.len() - 1) / 2], values[values.len() - 1]);
        let is_log = low > 0.0
            && (column == Column::Parameter(&NODES)
                || (high >= 100.0 * low && high >= 5.0 * middle));
        Axis { label: column.axis_label(), scale: if is_log { Scale::Log } else { Scale::Linear } }
    }

    /// The value of `column`, if all the rows have the same.
    fn common(&self, column: Column) -> Option<Value> {
        let first = column.of(self.rows[0].case);
        first.clone().filter(|_| self.rows.iter().all(|row| column.of(row.case) == first))
    }

    /// What all the rows have in common, such as "q = 2, c = 3".
    fn conditions(&self, columns: &[Column]) -> Text {
        let condition = |&column: &Column| {
            let value = self.common(column)?;
            let is_worth_saying = match column {
                Column::Model => value == "coloring".into(),
                Column::Label => self.y.is_some(),
                Column::Parameter(key) if key == &MATRIX => value.items().len() <= 3,
                Column::Parameter(key) => {
                    key.default_value() != Some(0.0.into()) || value != 0.0.into()
                }
                Column::Option(key) => key.default_value() != Some(value.clone()),
                _ => false,
            };
            is_worth_saying.then(|| column.caption(self.rows[0].case)).flatten()
        };
        Text::list(columns.iter().filter_map(condition))
    }
}
