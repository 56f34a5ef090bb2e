//! Guards against CSV injection. A spreadsheet runs a cell that begins like a formula, and an
//! apostrophe in front keeps it text.
//!
//! Text that has apostrophes before such a beginning gains one more, so the guard can be undone.

use std::borrow::Cow;

/// `text` as it is safe to write in a cell of a CSV file.
pub fn guard(text: &str) -> Cow<'_, str> {
    if is_formula(text) && !is_negative_number(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// The text that [`guard`] was given.
pub fn unguard(text: &str) -> Cow<'_, str> {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text).into()
}

fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

fn is_negative_number(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.starts_with('-') && text.ends_with(is_digit) && text.parse::<f64>().is_ok()
}
