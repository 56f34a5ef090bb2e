//! The join key: the column of a table that names the nodes.

use hashbrown::HashSet;

use super::{Index, Match};
use crate::error::{Result, bail, quoted};
use crate::table::Row;

/// A column, read as one kind of name.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub column: usize,
    pub index: &'a Index<'a>,
    /// How many of the sampled rows name a node, and how many distinct nodes they name.
    pub rows: usize,
    pub nodes: usize,
}

impl<'a> Key<'a> {
    /// Each pair of a column and an index that finds a node in some row.
    pub fn all(
        columns: impl Iterator<Item = usize>,
        indices: &'a [Index],
        rows: &[Row],
    ) -> Vec<Self> {
        let key = |(column, index): (usize, &'a Index<'a>)| {
            let found = Vec::from_iter(rows.iter().filter_map(|row| index.find(row.cell(column))));
            let nodes =
                HashSet::<&Match>::from_iter(found.iter().filter(|&&m| m != Match::Several));
            Self { column, index, rows: found.len(), nodes: nodes.len() }
        };
        let pairs = columns.flat_map(|column| indices.iter().map(move |index| (column, index)));
        pairs.map(key).filter(|key| key.rows > 0).collect()
    }

    /// The node that a row names, if any. `inexact` counts the names that had to be normalised.
    pub fn node(&self, row: &Row, inexact: &mut usize) -> Result<Option<usize>> {
        let name = row.cell(self.column);
        match self.index.find(name) {
            None => Ok(None),
            Some(Match::Several) => {
                bail!(row.line, "several nodes are called {}; name them by id", quoted(name))
            }
            Some(Match::Node(node)) => {
                *inexact += usize::from(self.index.exactly(name).is_none());
                Ok(Some(node))
            }
        }
    }

    pub fn remark(&self) -> Option<String> {
        self.index.attribute.map(|name| format!("joined by the attribute {}", quoted(name)))
    }
}

pub fn inexact_remark(count: usize) -> Option<String> {
    (count > 0).then(|| format!("names matched despite their spaces or accents: {count}"))
}
