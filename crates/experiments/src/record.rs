//! What one run measured.

use crate::value::rounded;

/// Measurements keep this many significant digits, which is more than any of them has.
pub const DIGITS: usize = 9;

/// Named numbers. One that could not be measured is absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record(Vec<(&'static str, f64)>);

impl Record {
    /// Adds a number, if there is one and it is finite.
    pub fn with(mut self, name: &'static str, number: impl Into<Option<f64>>) -> Self {
        self.0.extend(number.into().filter(|x| x.is_finite()).map(|x| (name, rounded(x, DIGITS))));
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.0.iter().copied()
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.iter().find(|(n, _)| *n == name).map(|&(_, number)| number)
    }
}

impl FromIterator<(&'static str, f64)> for Record {
    fn from_iter<I: IntoIterator<Item = (&'static str, f64)>>(numbers: I) -> Self {
        Self(numbers.into_iter().collect())
    }
}
