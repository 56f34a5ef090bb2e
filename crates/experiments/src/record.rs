//! What one run measured: named numbers, and any tables that were asked for.

use crate::table::Table;
use crate::value::rounded;
use crate::version::Version;

/// Measurements keep this many significant digits, which is more than any of them has.
pub const DIGITS: usize = 9;

/// A number that could not be measured is absent.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub numbers: Vec<(&'static str, f64)>,
    pub tables: Vec<Table>,
    /// The one that computed it.
    pub version: Version,
}

impl Record {
    /// Adds a number, if there is one and it is finite.
    pub fn with(mut self, name: &'static str, number: impl Into<Option<f64>>) -> Self {
        let number = number.into().filter(|x| x.is_finite());
        self.numbers.extend(number.map(|x| (name, rounded(x, DIGITS))));
        self
    }

    pub fn with_table(mut self, table: Option<Table>) -> Self {
        self.tables.extend(table);
        self
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.numbers.iter().find(|(n, _)| *n == name).map(|&(_, number)| number)
    }

    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.layout.flag.name == name)
    }
}
