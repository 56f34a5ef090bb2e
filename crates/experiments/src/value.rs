//! The value of a parameter, or of a cell in a table.

use std::fmt;
use std::sync::Arc;

use bp_core::threshold::Estimate;

#[derive(Clone, Debug, PartialEq, PartialOrd, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    /// Always finite.
    Number(f64),
    Text(Arc<str>),
    List(Arc<[Value]>),
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The items of a list. Anything else has none.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn numbers(&self) -> Vec<f64> {
        self.items().iter().filter_map(Self::number).collect()
    }
}

// Numbers are finite, so values have a total order.
impl Eq for Value {}

#[allow(clippy::derive_ord_xor_partial_ord)]
impl Ord for Value {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.partial_cmp(other).expect("numbers are finite")
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        // Adding zero turns −0 into 0.
        Self::Number(number + 0.0)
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
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// `x` to so many significant digits.
pub fn rounded(x: f64, digits: usize) -> f64 {
    format!("{x:.*e}", digits - 1).parse().expect("a number reads back")
}

/// The value to the place of its error's second digit.
pub fn with_error(Estimate { value, error }: Estimate) -> String {
    let places = (1.0 - error.log10().floor()).clamp(0.0, 12.0) as usize;
    format!("{value:.places$} ± {error:.places$}")
}
