//! Everything that is made from the journal: tables, figures, the report and the verdict.

pub mod drawn;
mod manifest;
pub mod page;
mod report;
mod tables;
mod verdict;

use std::path::Path;

use anyhow::{Context, Result};
use figures::Rendered;
use rayon::prelude::*;

use crate::column::Column;
use crate::error::{BadInput, Origin};
use crate::folder::{Folder, Lock};
use crate::journal::{Journal, Records};
use crate::plots::{self, Plot};
use crate::provenance::Provenance;
use crate::spec::Spec;
use crate::stored::Stored;
use crate::summary::Row;
use crate::table::LAYOUTS;
use crate::{effort, summary, thresholds};
use manifest::Manifest;
use verdict::Verdict;

pub const FORMATS: [&str; 3] = ["svg", "pdf", "png"];

pub struct Outputs<'a> {
    pub spec: &'a Spec,
    pub stored: &'a Stored<'a>,
    pub folder: &'a Folder<'a>,
    pub with_figures: bool,
}

impl Outputs<'_> {
    /// Replaces the outputs by those of `records`. They show what the spec now asks for, and no more.
    pub fn write(&self, records: &Records, _turn: Lock) -> Result<Verdict> {
        let Self { spec, folder, .. } = *self;
        let cases = effort::wanted(spec, &self.stored.cases, records);
        let rows = summary::rows(&cases, records);
        let thresholds = thresholds::find(spec, &rows);
        folder.write("runs.csv", |out| tables::runs(out, spec, &rows))?;
        folder.write("summary.csv", |out| tables::summary(out, spec, &rows))?;
        folder.write("thresholds.csv", |out| tables::thresholds(out, spec, &thresholds))?;
        let earlier = manifest::earlier(folder.path());
        let tables = self.write_tables(&rows, &earlier.tables)?;

        let plots =
            if self.with_figures { plots::all(spec, &rows, &thresholds)? } else { Vec::new() };
        let render = |plot: &Plot| {
            let name = plot.design.name.clone();
            plot.render(&thresholds)
                .with_context(|| format!("the figure {name}"))
                .map(|files| (name, files))
        };
        let figures = plots.par_iter().map(render).collect::<Result<Vec<_>>>()?;
        write_figures(folder, &figures)?;

        let jobs = summary::progress(&rows);
        let mut verdict = Verdict::new(&rows, &thresholds, &spec.columns);
        verdict.remarks.extend(self.stored.remarks(spec, records));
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
            figures: self.retire_figures(
                figures.iter().map(|(name, _)| name.clone()).collect(),
                earlier.figures,
            ),
            tables,
            computed_by: Journal::of(folder.path()).writers()?,
        };
        let page = report::page(&manifest, &figures, folder.path())?;
        folder.write("report.html", |out| out.write_all(page.as_bytes()))?;
        folder.write("manifest.json", |out| Ok(serde_json::to_writer_pretty(out, &manifest)?))?;
        eprintln!("Wrote {}\n", folder.path().display());
        Ok(manifest.verdict)
    }

    /// Writes the tables that the spec asks for, and removes those that it no longer does.
    fn write_tables(&self, rows: &[Row], earlier: &[String]) -> Result<Vec<&'static str>> {
        let mut written = Vec::new();
        for layout in LAYOUTS {
            let (name, file) = (layout.flag.name, format!("tables/{}.csv", layout.flag.name));
            if self.spec.columns.contains(&Column::Option(&layout.flag)) {
                self.folder.write(&file, |out| tables::of_runs(out, self.spec, rows, layout))?;
                written.push(name);
            } else if earlier.iter().any(|earlier| earlier == name) {
                // The user may have removed it already.
                let _ = std::fs::remove_file(self.folder.path().join(file));
            }
        }
        Ok(written)
    }

    /// Removes the figures that an earlier run drew and the spec no longer has, so that none is
    /// published stale. Returns the names of those that remain.
    fn retire_figures(&self, drawn: Vec<String>, earlier: Vec<String>) -> Vec<String> {
        if !self.with_figures {
            return earlier;
        }
        let is_stale =
            |name: &&String| !drawn.iter().any(|new| new.to_lowercase() == name.to_lowercase());
        for name in
            earlier.iter().filter(is_stale).filter(|name| !name.contains(std::path::is_separator))
        {
            remove_figure(self.folder, name);
        }
        drawn
    }
}

pub fn write_figures(folder: &Folder, figures: &[(String, Rendered)]) -> Result<()> {
    for (name, files) in figures {
        for (format, bytes) in FORMATS.iter().zip([files.svg.as_bytes(), &files.pdf, &files.png]) {
            folder.write(&format!("figures/{name}.{format}"), |out| out.write_all(bytes))?;
        }
    }
    Ok(())
}

/// Removes a figure that an earlier run drew.
pub fn remove_figure(folder: &Folder, name: &str) {
    for format in FORMATS {
        // The user may have removed it already.
        let _ = std::fs::remove_file(folder.path().join(format!("figures/{name}.{format}")));
    }
}

/// Refuses to start in a folder where outputs would replace someone else's files of the same names.
pub fn check_nothing_is_in_the_way(folder: &Path) -> Result<(), BadInput> {
    const TABLE: &str = "graph,model,";
    let marks = [
        ("runs.csv", TABLE),
        ("summary.csv", TABLE),
        ("thresholds.csv", TABLE),
        ("report.html", page::GENERATOR),
        ("manifest.json", "\"journal_format\""),
    ];
    let tables = LAYOUTS.map(|layout| (format!("tables/{}.csv", layout.flag.name), TABLE));
    let marks = marks.map(|(name, mark)| (name.to_owned(), mark)).into_iter().chain(tables);
    for (name, mark) in marks.filter(|_| !Folder::is_of_a_run(folder)) {
        let path = folder.join(name);
        if std::fs::read(&path)
            .is_ok_and(|bytes| !bytes.is_empty() && !String::from_utf8_lossy(&bytes).contains(mark))
        {
            return Err(in_the_way(&path));
        }
    }
    Ok(())
}

pub fn in_the_way(path: &Path) -> BadInput {
    Origin::new(path.display()).error("blockphase did not write this file as it stands, and would replace it. Move it, or choose another --out")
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
