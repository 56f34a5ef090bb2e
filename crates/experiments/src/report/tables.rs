//! The CSV files.

use std::io::{self, Write};

use bp_core::cavity::branch::{FixedPoint, Stability};
use bp_core::rounded;
use bp_core::threshold::Estimate;

use crate::analysis::branches::Traced;
use crate::analysis::summary::{Row, STATISTICS};
use crate::analysis::thresholds::Threshold;
use crate::keys::{Key, Value};
use crate::methods::cavity::{POPULATION, PRECISION};
use crate::plan::measures::further_columns;
use crate::record::table::{GROUP, Layout, NODE, REPLICATE, WORD};
use crate::record::{DIGITS, Measure};
use crate::spec::{Column, Spec};

const OF_FIXED_POINTS: [Measure; 9] = [
    Measure::Overlap,
    Measure::OverlapAll,
    Measure::BalancedOverlap,
    Measure::Accuracy,
    Measure::Confidence,
    Measure::Mmse,
    Measure::FreeEnergy,
    Measure::ExcessFreeEnergy,
    Measure::MutualInformation,
];

pub fn runs(out: &mut dyn Write, spec: &Spec, rows: &[Row]) -> io::Result<()> {
    let measures = [Measure::ALWAYS.to_vec(), further_columns(spec)].concat();
    let columns = &spec.columns;
    let mut table = Table::begin(
        out,
        columns,
        [REPLICATE.name].into_iter().chain(measures.iter().map(|measure| measure.name())),
    )?;
    for row in rows {
        let case: Vec<String> = columns.iter().map(|column| cell(column.cell(row.case))).collect();
        for &(replicate, run) in &row.runs {
            let measured = measures.iter().map(|&measure| match measure {
                Measure::Converged => cell(run.flag(measure).map(Value::from)),
                _ => cell(run.get(measure).map(Value::from)),
            });
            table.row(case.iter().cloned().chain([replicate.to_string()]).chain(measured))?;
        }
    }
    table.0.flush()
}

pub fn summary(out: &mut dyn Write, spec: &Spec, rows: &[Row]) -> io::Result<()> {
    let further = further_columns(spec);
    let averages = further.iter().flat_map(|name| [format!("{name}_mean"), format!("{name}_sem")]);
    let names = STATISTICS.iter().map(|statistic| statistic.name.to_owned()).chain(averages);
    let mut table = Table::begin(out, &spec.columns, names.chain(["complete".into()]))?;
    for row in rows {
        let case = spec.columns.iter().map(|column| column.cell(row.case));
        let averages = further.iter().flat_map(|&measure| [row.mean(measure), row.sem(measure)]);
        let numbers = STATISTICS.iter().map(|statistic| (statistic.compute)(row)).chain(averages);
        let numbers = numbers.map(|number| number.map(|x| rounded(x, DIGITS).into()));
        table.row(case.chain(numbers).map(cell).chain([row.is_complete().to_string()]))?;
    }
    table.0.flush()
}

pub fn thresholds(out: &mut dyn Write, spec: &Spec, thresholds: &[Threshold]) -> io::Result<()> {
    let columns = &spec.columns;
    let names = ["kind", "axis", "status", "measured", "error", "theory", "complete"];
    let mut table =
        Table::begin(out, columns, names.iter().chain(&["exponent", "exponent_error", "side"]))?;
    for threshold in thresholds {
        let fixed = columns.iter().map(|&column| threshold.fixed(column));
        let words = [threshold.kind.into(), threshold.axis.name, threshold.status.into()]
            .map(|word: &str| Some(word.into()));
        let number = |x: Option<f64>, digits| cell(x.map(|x| rounded(x, digits).into()));
        let with_error =
            |e: Option<Estimate>| [number(e.map(|e| e.value), 6), number(e.map(|e| e.error), 3)];
        let cells = (fixed.chain(words).map(cell))
            .chain(with_error(threshold.status.estimate()))
            .chain([number(threshold.theory, DIGITS), threshold.is_complete.to_string()])
            .chain(with_error(threshold.scaling.map(|scaling| scaling.exponent)))
            .chain([cell(threshold.status.side().map(|side| <&str>::from(side).into()))]);
        table.row(cells)?;
    }
    table.0.flush()
}

/// The rows of every run's table of one layout.
pub fn of_runs(out: &mut dyn Write, spec: &Spec, rows: &[Row], layout: &Layout) -> io::Result<()> {
    let names = [&REPLICATE].into_iter().chain(layout.columns.iter().copied()).map(|key| key.name);
    let mut table = Table::begin(out, &spec.columns, names)?;
    for row in rows {
        let case = Vec::from_iter(spec.columns.iter().map(|column| cell(column.cell(row.case))));
        for (replicate, entries) in row.tables(layout) {
            for entry in entries.rows() {
                // A file's nodes, words and true groups go by their names.
                let value = |key: &Key, x: f64| match row.case.graph.dataset() {
                    Some(file) if key == &NODE => file.name(x as usize).as_str().into(),
                    Some(file) if key == &WORD => file.vocabulary[x as usize].as_str().into(),
                    Some(file) if key == &GROUP => file.classes[x as usize].as_str().into(),
                    _ => x.into(),
                };
                let numbers = (layout.columns.iter().zip(entry))
                    .map(|(key, &x)| cell(x.is_finite().then(|| value(key, x))));
                table.row(case.iter().cloned().chain([replicate.to_string()]).chain(numbers))?;
            }
        }
    }
    table.0.flush()
}

/// The fixed points of each branch, from the lowest order parameter.
pub fn branches(out: &mut dyn Write, spec: &Spec, branches: &[Traced]) -> io::Result<()> {
    let names = ["axis", "error", "stable", "stability"]
        .into_iter()
        .chain(OF_FIXED_POINTS.map(Measure::name));
    let mut table = Table::begin(out, &spec.columns, names)?;
    for traced in branches {
        let (case, axis) = (traced.case, traced.span.axis);
        for (FixedPoint { x, stability, .. }, measures) in traced.runs().into_iter().flatten() {
            let Some(point) = case.point_at(axis, rounded(x.value, 7)) else { continue };
            let place = spec.columns.iter().map(|&column| match column {
                Column::Parameter(key) => point.get(key).cloned(),
                Column::Quantity(key) => case.quantity(key, &point),
                // A branch is that of every start.
                Column::Option(key) if key != &POPULATION && key != &PRECISION => None,
                Column::Granted => None,
                _ => column.cell(case),
            });
            let own = [
                axis.name.into(),
                rounded(x.error, 3).into(),
                (stability != Stability::Unstable).into(),
                <&str>::from(stability).into(),
            ];
            let measured =
                OF_FIXED_POINTS.map(|measure| measures.get(measure).map(|x| rounded(x, 6).into()));
            table.row(place.chain(own.map(Some)).chain(measured).map(cell))?;
        }
    }
    table.0.flush()
}

struct Table<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Table<'a> {
    fn begin(
        out: &'a mut dyn Write,
        columns: &[Column],
        more: impl IntoIterator<Item = impl ToString>,
    ) -> io::Result<Self> {
        let mut table = Self(csv::Writer::from_writer(out));
        table.row(
            columns
                .iter()
                .map(|column| column.name())
                .chain(more.into_iter().map(|name| name.to_string())),
        )?;
        Ok(table)
    }

    fn row(&mut self, cells: impl Iterator<Item = String>) -> io::Result<()> {
        Ok(self.0.write_record(cells)?)
    }
}

/// A spreadsheet would run text that begins like a formula. An apostrophe keeps it text.
fn cell(value: Option<Value>) -> String {
    match value {
        Some(Value::Text(text)) => graph_io::guard(&text).into_owned(),
        Some(value) => value.to_string(),
        None => String::new(),
    }
}
