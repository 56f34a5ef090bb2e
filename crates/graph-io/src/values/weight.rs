//! Weights and signs, as people write them.

use super::number::{formatted_number, number};

/// A weight that is ignored, and so matters only if it is zero or negative.
#[derive(Clone, Copy)]
pub struct IgnoredWeight {
    pub value: f64,
    /// Whether the file calls it a weight. If not, a zero may be a time or a type.
    pub is_declared: bool,
}

impl Default for IgnoredWeight {
    fn default() -> Self {
        Self::declared(1.0)
    }
}

impl IgnoredWeight {
    pub fn declared(value: f64) -> Self {
        Self { value, is_declared: true }
    }

    /// The weight that an edge's field gives, if its name is that of a weight.
    pub fn of_field(name: &str, value: &str) -> Option<Self> {
        let value = match value.trim() {
            _ if !is_weight(name) => return None,
            "-" | "negative" if name.eq_ignore_ascii_case("sign") => -1.0,
            value => formatted_number(value)?,
        };
        Some(Self::declared(value))
    }

    /// Of two fields, such as a weight and a sign, the one that matters more: 0, then negative,
    /// then other than 1.
    pub fn and(self, other: Self) -> Self {
        let rank = |w: Self| (w.value == 0.0, w.value < 0.0, w.value != 1.0);
        if rank(other) > rank(self) { other } else { self }
    }

    /// The weight in a dictionary of NetworkX's, such as `{'weight': 3}`.
    pub fn of_dictionary(text: &str) -> Self {
        let weights =
            dictionary_items(text).filter_map(|(name, value)| Self::of_field(name, value));
        weights.fold(Self::default(), Self::and)
    }
}

/// The names and values in a dictionary of NetworkX's.
pub fn dictionary_items(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let fields = text.split(['{', ',', '}']).filter_map(|field| field.split_once(':'));
    fields.filter_map(|(name, value)| {
        let value = value.rsplit('(').next()?; // np.float64(3.0)
        let marks = [' ', '\'', '"', ')'];
        Some((name.trim_matches(marks), value.trim_matches(marks)))
    })
}

pub fn is_weight(name: &str) -> bool {
    let words = ["weight", "weights", "edge_weight", "w", "value", "sign"];
    words.iter().any(|word| name.eq_ignore_ascii_case(word))
}

/// A sign that is written without a number.
fn sign(text: &str) -> Option<f64> {
    let is_among = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    let positive = is_among(&["+", "pos", "positive"]).then_some(1.0);
    positive.or_else(|| is_among(&["-", "−", "–", "neg", "negative"]).then_some(-1.0))
}

/// A sign, or a finite [`formatted_number`]  whose commas are decimal or separate the thousands.
pub fn parse(text: &str) -> Option<f64> {
    let is_group = |part: &str| part.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let is_grouped = || {
        text.split(',').skip(1).all(is_group)
            && text.find('.').is_none_or(|point| !text[point..].contains(','))
    };
    let value = number(text)
        .or_else(|| sign(text))
        .or_else(|| formatted_number(text).filter(|_| is_grouped()));
    value.filter(|value| value.is_finite())
}
