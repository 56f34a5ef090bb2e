//! `report.html`: one page that needs no other file. maud escapes all the text that goes into it.

use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use figures::Rendered;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::manifest::Manifest;
use crate::provenance::Provenance;

pub const GENERATOR: &str = "blockphase report";

/// The most rows of a table that the page shows.
const MOST_ROWS: usize = 2000;

/// Figures are shown at this many CSS pixels to the mm, a little above their printed size.
const PIXELS_PER_MM: f64 = 4.1;

pub fn page(manifest: &Manifest, figures: &[(String, Rendered)], folder: &Path) -> Result<String> {
    let title = manifest.title.unwrap_or(GENERATOR);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(GENERATOR);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (title) }
                @if manifest.partial {
                    p.partial { "PARTIAL: " (manifest.jobs) "." }
                }
                h2 { "Verdict" }
                @for remark in &manifest.verdict.remarks { p { (remark) } }
                (table(&manifest.verdict.table))
                @if !figures.is_empty() {
                    h2 { "Figures" }
                    .figures { @for (name, files) in figures { (picture(name, files)) } }
                }
                h2 { "Tables" }
                @for name in ["thresholds.csv", "summary.csv"] { (csv_table(folder, name)?) }
                h2 { "Spec" }
                pre { (manifest.spec) }
                @for setting in manifest.settings { p { "Changed by " code { "--set " (setting) } } }
                h2 { "Provenance" }
                p { "Seed " (manifest.seed) "; " (manifest.jobs) "." }
                (provenance(manifest))
            }
        }
    };
    Ok(page.into_string())
}

fn picture(name: &str, files: &Rendered) -> Markup {
    let source = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&files.png));
    html! { figure { img src=(source) alt=(name) width=((PIXELS_PER_MM * files.width).round()); figcaption { (name) } } }
}

fn csv_table(folder: &Path, name: &str) -> Result<Markup> {
    let records = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(folder.join(name))?
        .into_deserialize();
    let mut rows: Vec<Vec<String>> = records.take(MOST_ROWS + 2).collect::<Result<_, _>>()?;
    let is_cut = rows.len() > MOST_ROWS + 1;
    rows.truncate(MOST_ROWS + 1);
    Ok(html! {
        details {
            summary { (name) }
            @if is_cut { p.note { "These are its first " (MOST_ROWS) " rows." } }
            (table(&rows))
        }
    })
}

fn provenance(manifest: &Manifest) -> Markup {
    let row = |wrote: &str, by: &Provenance| {
        [wrote, &by.time, &by.version, &by.command, &by.machine].map(str::to_owned).to_vec()
    };
    let mut rows =
        vec![["wrote", "time", "version", "command", "machine"].map(str::to_owned).to_vec()];
    rows.extend(manifest.computed_by.iter().map(|by| row("the journal", by)));
    rows.push(row("this report", &manifest.current));
    table(&rows)
}

/// The first row is the header.
fn table(rows: &[Vec<String>]) -> Markup {
    html! {
        .scroll { table {
            thead { tr { @for name in &rows[0] { th { (name) } } } }
            tbody { @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } } }
        } }
    }
}
