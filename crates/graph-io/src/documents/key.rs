//! Which column of a file of documents names the nodes.

use std::cmp::Reverse;

use hashbrown::HashSet;

use crate::join::{Index, Match};
use crate::table::{LEFT, Profile, Row, words};

/// A column, read as one kind of name.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub column: usize,
    pub index: &'a Index<'a>,
    /// The rows in which it names a node, and the distinct nodes.
    pub rows: usize,
    pub nodes: usize,
}

/// Every reading of the first columns, and of the last, that finds a node.
pub fn all<'a>(rows: &[Row], indices: &'a [Index]) -> Vec<Key<'a>> {
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    let mut keys = Vec::new();
    for column in (0..width).filter(|&k| k < LEFT || k + 1 == width) {
        for index in indices {
            let found = Vec::from_iter(rows.iter().filter_map(|row| index.find(row.cell(column))));
            let nodes = found.iter().filter_map(|found| match found {
                Match::Node(node) => Some(node),
                Match::Several => None,
            });
            let nodes = HashSet::<&usize>::from_iter(nodes).len();
            keys.push(Key { column, index, rows: found.len(), nodes });
        }
    }
    keys.retain(|key| key.rows > 0);
    keys
}

/// The column that the header calls the nodes, or else the first, or else the one that names the
/// most. Ids win a tie.
pub fn best<'a>(keys: &[Key<'a>], names: &[String], rows: &[Row]) -> Option<Key<'a>> {
    let name = |k: usize| names.get(k).map_or("", String::as_str);
    let most = keys.iter().map(|key| key.nodes).max()?;
    let is_numbering =
        !names.is_empty() && words::is_unnamed(name(0)) && Profile::of(rows, 0).is_counter();
    let rank = |key: &&Key| {
        // In a matrix, "name" may be a word, whose counts match a few nodes by chance.
        let is_called = words::is_document(name(key.column))
            && (2 * key.nodes > most || names.len() <= 4 && key.nodes > 2 || key.column == 0);
        let is_first = key.column == 0 && !is_numbering && 2 * key.rows >= rows.len();
        let is_words = words::is_word(name(key.column));
        Reverse((is_called, !is_words, is_first, key.nodes, key.rows))
    };
    keys.iter().min_by_key(rank).copied()
}
