//! What a column holds, as evidence of what it is for.

use hashbrown::HashSet;

use super::Row;
use super::keywords::is_missing;
use crate::values::number;

/// The narrowest kind that covers all of a column's cells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Empty,
    Integer,
    Real,
    Dictionary,
    Text,
}

impl Kind {
    pub fn of(cell: &str) -> Self {
        let digits = cell.strip_prefix(['-', '+']).unwrap_or(cell);
        if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            Self::Integer
        } else if is_missing(cell) {
            Self::Empty
        } else if number(cell).is_some() {
            Self::Real
        } else if cell.starts_with('{') && (cell.contains(':') || cell == "{}") {
            Self::Dictionary
        } else {
            Self::Text
        }
    }

    pub fn of_column(rows: &[Row], column: usize) -> Self {
        rows.iter().map(|row| Self::of(row.cell(column))).max().unwrap_or(Self::Empty)
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Real)
    }
}

pub struct Profile<'a> {
    pub column: usize,
    pub kind: Kind,
    pub cells: Vec<&'a str>,
    /// The distinct cells that are not empty.
    pub values: HashSet<&'a str>,
}

impl<'a> Profile<'a> {
    pub fn of(rows: &'a [Row], column: usize) -> Self {
        let cells = Vec::from_iter(rows.iter().map(|row| row.cell(column)));
        let values = cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
        Self { column, kind: Kind::of_column(rows, column), cells, values }
    }

    pub fn is_distinct(&self) -> bool {
        self.values.len() == self.cells.len()
    }

    pub fn has_gaps(&self) -> bool {
        self.cells.contains(&"")
    }

    /// Whether it runs 0, 1, 2, … or 1, 2, 3, …
    pub fn is_row_numbers(&self) -> bool {
        let from = |start: usize| (start..).zip(&self.cells).all(|(k, cell)| cell.parse() == Ok(k));
        self.cells.len() >= 2 && (from(0) || from(1))
    }

    /// The Jaccard index of two columns' values: |A ∩ B| / |A ∪ B|.
    pub fn jaccard(&self, other: &Self) -> f64 {
        let both = self.values.intersection(&other.values).count();
        both as f64 / (self.values.len() + other.values.len() - both).max(1) as f64
    }

    /// The number of rows in which two columns are the same.
    pub fn loops(&self, other: &Self) -> usize {
        self.cells.iter().zip(&other.cells).filter(|(a, b)| a == b).count()
    }

    /// The number of rows in which two columns are as in an earlier row.
    pub fn repeats(&self, other: &Self) -> usize {
        self.cells.len() - self.cells.iter().zip(&other.cells).collect::<HashSet<_>>().len()
    }

    pub fn integers(&self) -> Option<Vec<i64>> {
        self.cells.iter().map(|cell| cell.parse().ok()).collect()
    }
}
