//! Everything that is made from the journal: tables, figures, the report and the verdict.

mod checksums;
pub mod drawn;
mod earlier;
mod manifest;
pub mod page;
mod report;
mod tables;
mod verdict;

pub use earlier::check_nothing_is_in_the_way;

use anyhow::{Context, Result};
use figures::Rendered;
use rayon::prelude::*;

use crate::column::Column;
use crate::folder::{Folder, Lock};
use crate::journal::{Journal, Records};
use crate::owned::Update;
use crate::plots::{self, Plot};
use crate::provenance::Provenance;
use crate::spec::Spec;
use crate::stored::Stored;
use crate::table::{LAYOUTS, Layout};
use crate::{effort, summary, thresholds};
use checksums::Checksums;
use earlier::Earlier;
use manifest::Manifest;
use verdict::Verdict;

const FORMATS: [&str; 3] = ["svg", "pdf", "png"];

pub struct Outputs<'a> {
    pub spec: &'a Spec,
    pub stored: &'a Stored<'a>,
    pub folder: &'a Folder<'a>,
    pub with_figures: bool,
}

impl Outputs<'_> {
    /// Replaces the outputs by those of `records`. They show what the spec now asks for, and no more.
    pub fn write(&self, records: &Records, turn: Lock) -> Result<Verdict> {
        let (spec, stored, folder) = (self.spec, self.stored, self.folder.path());
        let cases = effort::wanted(spec, &stored.cases, records);
        let rows = summary::rows(&cases, records);
        let (thresholds, jobs) = (thresholds::find(spec, &rows), summary::progress(&rows));
        let mut verdict = Verdict::new(&rows, &thresholds, &spec.columns);
        verdict.remarks.extend(stored.remarks(spec, records));

        let Earlier { owned, lacks_journal } = Earlier::read(folder, &stored.cases)?;
        if lacks_journal && !jobs.is_complete() {
            verdict.remarks.push(format!(
                "The outputs in {} are of a run whose journal is not there, and stay until every job is done.",
                folder.display()
            ));
            return Ok(verdict);
        }
        let mut update = Update::new(owned, turn);
        update.write("runs.csv", |out| tables::runs(out, spec, &rows))?;
        update.write("summary.csv", |out| tables::summary(out, spec, &rows))?;
        update.write("thresholds.csv", |out| tables::thresholds(out, spec, &thresholds))?;
        for layout in wanted_tables(spec) {
            update.write(&table_file(layout.flag.name), |out| {
                tables::of_runs(out, spec, &rows, layout)
            })?;
        }

        let plots =
            if self.with_figures { plots::all(spec, &rows, &thresholds)? } else { Vec::new() };
        let render = |plot: &Plot| {
            let name = plot.design.name.clone();
            plot.render(&thresholds)
                .with_context(|| format!("the figure {name}"))
                .map(|files| (name, files))
        };
        let figures = plots.par_iter().map(render).collect::<Result<Vec<_>>>()?;
        write_figures(&mut update, &figures)?;
        let mut drawn = Vec::from_iter(figures.iter().map(|(name, _)| name.clone()));
        if !self.with_figures {
            update.keep("figures");
            drawn.extend(manifest::listed(folder).into_iter().flat_map(|listed| listed.figures));
        }

        let checksums =
            serde_json::to_string_pretty(&Checksums::new(&stored.cases, update.checksums()))?;
        update.write(checksums::FILE, |out| writeln!(out, "{checksums}"))?;

        let manifest = Manifest {
            current: Provenance::current(),
            journal_format: crate::journal::FORMAT,
            title: spec.title.as_deref(),
            seed: spec.seed,
            spec: &spec.text,
            settings: &spec.settings,
            jobs,
            partial: !jobs.is_complete(),
            verdict,
            figures: drawn,
            tables: wanted_tables(spec).map(|layout| layout.flag.name).collect(),
            computed_by: Journal::of(folder).writers()?,
            checksums: update.checksums().remove(checksums::FILE),
        };
        let page = report::page(&manifest, &figures, &update)?;
        update.write("report.html", |out| out.write_all(page.as_bytes()))?;
        update.write("manifest.json", |out| Ok(serde_json::to_writer_pretty(out, &manifest)?))?;
        update.commit()?;
        eprintln!("Wrote {}\n", folder.display());
        Ok(manifest.verdict)
    }
}

/// The runs' own tables that the spec asks for.
fn wanted_tables(spec: &Spec) -> impl Iterator<Item = &'static Layout> {
    LAYOUTS.into_iter().filter(|layout| spec.columns.contains(&Column::Option(&layout.flag)))
}

fn table_file(name: &str) -> String {
    format!("tables/{name}.csv")
}

pub fn figure_files(name: &str) -> [String; 3] {
    FORMATS.map(|format| format!("figures/{name}.{format}"))
}

pub fn write_figures(update: &mut Update, figures: &[(String, Rendered)]) -> Result<()> {
    for (name, Rendered { svg, pdf, png, .. }) in figures {
        for (file, bytes) in figure_files(name).iter().zip([svg.as_bytes(), pdf, png]) {
            update.write(file, |out| out.write_all(bytes))?;
        }
    }
    Ok(())
}

/// A table as lines of text.
pub fn aligned(table: &[Vec<String>]) -> String {
    let width = |k: usize| table.iter().map(|row| row[k].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let cells: String =
            row.iter().enumerate().map(|(k, cell)| format!("{cell:0$}  ", width(k))).collect();
        format!("{}\n", cells.trim_end())
    };
    table.iter().map(line).collect()
}

/// Such as "1.5 GB".
pub fn bytes(count: f64) -> String {
    bytesize::ByteSize(count as u64).display().si().to_string()
}
