//! The three CSV files.

use std::io::{self, Write};

use crate::column::Column;
use crate::job;
use crate::record::DIGITS;
use crate::spec::Spec;
use crate::summary::{Row, STATISTICS};
use crate::thresholds::Threshold;
use crate::value::{Value, rounded};

pub fn runs(out: &mut dyn Write, spec: &Spec, rows: &[Row]) -> io::Result<()> {
    let mut measures = job::COLUMNS.to_vec();
    for &name in spec.methods.iter().flat_map(|entry| entry.method.columns) {
        if !measures.contains(&name) {
            measures.push(name);
        }
    }
    let columns = &spec.columns;
    let mut table = Table::begin(out, columns, ["replicate"].iter().chain(&measures))?;
    for row in rows {
        let case: Vec<String> = columns.iter().map(|column| cell(column.of(row.case))).collect();
        for &(replicate, run) in &row.runs {
            let measured = measures.iter().map(|&name| match run.get(name) {
                Some(flag) if name == "converged" => (flag == 1.0).to_string(),
                number => cell(number.map(Value::from)),
            });
            table.row(case.iter().cloned().chain([replicate.to_string()]).chain(measured))?;
        }
    }
    table.0.flush()
}

pub fn summary(out: &mut dyn Write, spec: &Spec, rows: &[Row]) -> io::Result<()> {
    let names = STATISTICS.iter().map(|statistic| &statistic.name);
    let mut table = Table::begin(out, &spec.columns, names.chain([&"complete"]))?;
    for row in rows {
        let case = spec.columns.iter().map(|column| column.of(row.case));
        let statistics = STATISTICS.iter().map(|statistic| statistic.of(row).map(Value::from));
        table.row(case.chain(statistics).map(cell).chain([row.is_complete().to_string()]))?;
    }
    table.0.flush()
}

pub fn thresholds(out: &mut dyn Write, spec: &Spec, thresholds: &[Threshold]) -> io::Result<()> {
    let columns = &spec.columns;
    let mut table = Table::begin(
        out,
        columns,
        &["kind", "axis", "status", "measured", "error", "theory", "complete"],
    )?;
    for threshold in thresholds {
        let is_fixed = |column: &Column| *column != Column::Parameter(threshold.axis);
        let fixed =
            columns.iter().map(|column| column.of(threshold.case).filter(|_| is_fixed(column)));
        let words = [threshold.kind, threshold.axis.name, threshold.status.name()]
            .map(|word| Some(word.into()));
        let estimate = threshold.status.estimate();
        let numbers = [
            (estimate.map(|e| e.value), 6),
            (estimate.map(|e| e.error), 3),
            (threshold.theory, DIGITS),
        ];
        let numbers = numbers.map(|(number, digits)| number.map(|x| rounded(x, digits).into()));
        table.row(
            fixed.chain(words).chain(numbers).map(cell).chain([threshold.is_complete.to_string()]),
        )?;
    }
    table.0.flush()
}

struct Table<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Table<'a> {
    fn begin<'n>(
        out: &'a mut dyn Write,
        columns: &[Column],
        more: impl IntoIterator<Item = &'n &'n str>,
    ) -> io::Result<Self> {
        let mut table = Self(csv::Writer::from_writer(out));
        table.row(
            columns
                .iter()
                .map(|column| column.name())
                .chain(more.into_iter().map(|&name| name.to_owned())),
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
        Some(Value::Text(text)) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{text}")
        }
        Some(value) => value.to_string(),
        None => String::new(),
    }
}
