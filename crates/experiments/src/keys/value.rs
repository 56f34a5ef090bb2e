//! The value of a parameter, or of a cell in a table.

use std::fmt;
use std::sync::Arc;

use bp_core::rounded;

/// The value of a key of a spec.
#[derive(Clone, Debug, PartialEq, PartialOrd, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    /// Never NaN, and finite unless it is a `degree`.
    Number(f64),
    /// A switch or a flag.
    Bool(bool),
    /// A word, a path or an expression.
    Text(Arc<str>),
    /// A vector, or a matrix by rows.
    List(Arc<[Value]>),
}

impl Value {
    /// The number, if it is one.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// For reading. A number that a user cannot have typed, such as one of a log range, keeps four digits.
    pub fn shortened(&self) -> Self {
        match *self {
            Self::Number(x) if x.fract() != 0.0 && rounded(x, 10) != x => rounded(x, 4).into(),
            Self::List(ref items) => Self::List(items.iter().map(Self::shortened).collect()),
            _ => self.clone(),
        }
    }

    /// The items of a list. Anything else has none.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The numbers in a list.
    pub fn numbers(&self) -> Vec<f64> {
        self.items().iter().filter_map(Self::number).collect()
    }
}

// No number is NaN, so values have a total order.
impl Eq for Value {}

#[allow(clippy::derive_ord_xor_partial_ord)]
impl Ord for Value {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.partial_cmp(other).expect("no number is NaN")
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        // Adding zero turns −0 into 0.
        Self::Number(number + 0.0)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(x) if *x == 0.0 || (1e-4..1e16).contains(&x.abs()) => write!(f, "{x}"),
            Self::Number(x) => write!(f, "{x:e}"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
