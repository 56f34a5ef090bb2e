//! Which column of a file of documents names the nodes.

use std::cmp::Reverse;

use crate::join::{Index, Key};
use crate::table::{Profile, Row, SCAN_COLUMNS, keywords};

/// The candidate keys, among the first columns and the last.
pub fn all<'a>(rows: &[Row], indices: &'a [Index]) -> Vec<Key<'a>> {
    let width = Row::max_width(rows);
    Key::all((0..width).filter(|&k| k < SCAN_COLUMNS || k + 1 == width), indices, rows)
}

/// The column that the header calls the nodes, or else the first, or else the one that names the
/// most. Ids win a tie.
pub fn best<'a>(keys: &[Key<'a>], names: &[String], rows: &[Row]) -> Option<Key<'a>> {
    let name = |k: usize| names.get(k).map_or("", String::as_str);
    let most = keys.iter().map(|key| key.nodes).max()?;
    let is_numbering =
        !names.is_empty() && keywords::is_unnamed(name(0)) && Profile::of(rows, 0).is_row_numbers();
    let rank = |key: &&Key| {
        // In a matrix, "name" may be a word, whose counts match a few nodes by chance.
        let is_called = keywords::is_document(name(key.column))
            && (2 * key.nodes > most || names.len() <= 4 && key.nodes > 2 || key.column == 0);
        let is_first = key.column == 0 && !is_numbering && 2 * key.rows >= rows.len();
        let is_words = keywords::is_word(name(key.column));
        Reverse((is_called, !is_words, is_first, key.nodes, key.rows))
    };
    keys.iter().min_by_key(rank).copied()
}
