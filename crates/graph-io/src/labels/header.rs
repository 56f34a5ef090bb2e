//! Where the rows of a file of labels begin.

use crate::error::Result;
use crate::table::{Heading, Kind, Row, SCAN_COLUMNS, SCAN_ROWS, Sample, keywords};

pub fn find(
    sample: &Sample,
    column: Option<&str>,
    is_node: impl Fn(&str) -> bool,
) -> Result<Heading> {
    let (rows, cells) = (&sample.rows, sample.modal_cell_count());
    let is_full = |row: &Row| row.cells.len() > 1 && row.cells.len().abs_diff(cells) <= 1;
    let is_data = |row: &Row| row.cells.len() > 1 && is_node(row.cell(0));
    let header_words = |row: &Row| {
        let is_known = |cell: &&str| keywords::is_key(cell) || keywords::is_class(cell);
        row.filled().filter(is_known).count()
            + 2 * usize::from(column.is_some_and(|c| row.holds(c)))
    };
    // A header's cells do not recur in their columns, except in a copy of the header.
    let is_apart = |k: usize| {
        let row = &rows[k];
        let below = || rows[k + 1..].iter().filter(|other| other.cells != row.cells);
        let comes_again = |c: usize| below().any(|other| other.cell(c) == row.cell(c));
        !(0..row.width().min(SCAN_COLUMNS)).any(|c| !row.cell(c).is_empty() && comes_again(c))
    };

    let top = rows.iter().take(SCAN_ROWS).take_while(|row| !is_data(row)).count();
    let named =
        (0..top).filter(|&k| is_full(&rows[k]) && header_words(&rows[k]) > 0 && is_apart(k));
    if let Some(k) = named.max_by_key(|&k| header_words(&rows[k])) {
        return Heading::new(sample, k, Some(&rows[k]));
    }
    let is_title =
        |row: &&Row| row.filled().count() < 2 && !row.cell(0).is_empty() || !is_full(row);
    let titles = rows[..top.min(rows.len() - 1)].iter().take_while(is_title).count();
    let first = &rows[titles];
    let is_indexed = first.cell(0).is_empty() && rows.last().is_some_and(|r| !r.cell(0).is_empty());
    let is_words = first.filled().all(|cell| Kind::of(cell) == Kind::Text && !is_node(cell));
    if is_indexed || (is_words && is_apart(titles) && titles + 1 < rows.len()) {
        return Heading::new(sample, titles, Some(first));
    }
    let is_header = |row: &Row| {
        let is_key = row.filled().any(keywords::is_key) || keywords::is_node(row.cell(0));
        column.is_some_and(|name| row.holds(name)) || is_key
    };
    let commented = sample
        .commented_headers()
        .find(|row| is_header(row) && !is_node(&format!("#{}", row.cell(0))));
    Heading::new(sample, titles, commented.as_ref())
}
