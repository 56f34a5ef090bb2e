//! Where the rows of a file of documents begin.
//!
//! A row that names no node is an error, so one is taken as a header only if something says so.

use crate::error::Result;
use crate::join::Key;
use crate::table::{Heading, Kind, Row, SCAN_COLUMNS, SCAN_ROWS, Sample, keywords};

pub fn find(sample: &Sample, key: Key, column: Option<&str>) -> Result<Heading> {
    let (rows, cells) = (&sample.rows, sample.modal_cell_count());
    let is_data = |row: &Row| key.index.find(row.cell(key.column)).is_some();
    let top = rows.iter().take(SCAN_ROWS).take_while(|row| !is_data(row)).count();
    let below = &rows[top..];

    let is_named = |row: &Row| {
        keywords::is_document(row.cell(key.column)) || column.is_some_and(|name| row.holds(name))
    };
    let is_header = |row: &Row| {
        let is_known = |cell| keywords::is_text(cell) || keywords::is_label(cell);
        let are_numbers = |k| k != key.column && Kind::of_column(below, k).is_number();
        let is_short = |cell: &str| cell.split(' ').count() <= 3;
        let is_words = row.filled().all(|cell| Kind::of(cell) == Kind::Text && is_short(cell));
        let is_over_numbers =
            || (0..SCAN_COLUMNS).any(|k| !row.cell(k).is_empty() && are_numbers(k));
        let is_indexed = row.cell(0).is_empty() && below.iter().all(|r| !r.cell(0).is_empty());
        let is_backed = || row.filled().any(is_known) || is_over_numbers();
        if is_indexed {
            row.filled().all(|cell| !cell.contains(' ')) || is_backed()
        } else {
            is_words && row.filled().count() > 1 && is_backed()
        }
    };
    let full = || (0..top).filter(|&k| rows[k].width() > 1 && rows[k].cells.len() + 1 >= cells);
    let named = full().rfind(|&k| is_named(&rows[k]) && rows[k].width() <= cells);
    if let Some(k) = named.or_else(|| full().find(|&k| is_named(&rows[k]) || is_header(&rows[k]))) {
        return Heading::new(sample, k, Some(&rows[k]));
    }
    let is_title = |row: &&Row| row.width() < 2;
    let titles = rows[..top.min(rows.len() - 1)].iter().take_while(is_title).count();
    let commented = sample.commented_headers().find(is_named);
    Heading::new(sample, titles, commented.as_ref())
}
