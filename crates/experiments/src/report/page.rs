//! A page that needs no other file. maud escapes all the text that goes into it.

use base64::prelude::{BASE64_STANDARD, Engine};
use figures::Rendered;
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub const GENERATOR: &str = "blockphase report";

/// Figures are shown at this many CSS pixels to the mm, a little above their printed size.
const PIXELS_PER_MM: f64 = 4.1;

pub fn page(title: &str, body: Markup) -> String {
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
                (body)
            }
        }
    };
    page.into_string()
}

pub fn figures(figures: &[(String, Rendered)]) -> Markup {
    html! {
        @if !figures.is_empty() {
            h2 { "Figures" }
            .figures { @for (name, files) in figures { (picture(name, files)) } }
        }
    }
}

fn picture(name: &str, files: &Rendered) -> Markup {
    let source = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&files.png));
    html! { figure { img src=(source) alt=(name) width=((PIXELS_PER_MM * files.width).round()); figcaption { (name) } } }
}

/// The first row is the header.
pub fn table(rows: &[Vec<String>]) -> Markup {
    html! {
        .scroll { table {
            thead { tr { @for name in &rows[0] { th { (name) } } } }
            tbody { @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } } }
        } }
    }
}
