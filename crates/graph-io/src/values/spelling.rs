//! Normalising names, and finding near-duplicates among them, which stay distinct but get a remark.

use std::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;
use unicode_normalization::UnicodeNormalization;

use super::number::number;
use crate::error::quoted;

/// A remark, if some of the distinct `names` differ only in case, spaces, punctuation or the way
/// that Unicode spells a letter.
pub fn near_duplicates(names: &[String], things: &str) -> Option<String> {
    let hasher = DefaultHashBuilder::default();
    let words = names.iter().filter(|name| number(name).is_none());
    let mut hashed = Vec::from_iter(words.map(|name| (hasher.hash_one(folded(name)), name)));
    hashed.sort_unstable();
    let twins = || hashed.chunk_by(|a, b| a.0 == b.0).filter(|twins| twins.len() > 1);
    let [a, b] = twins().map(|twins| [twins[0].1, twins[1].1]).min()?.map(|name| quoted(name));
    let more = match twins().count() {
        1 => String::new(),
        count => format!(" ({count} such cases)"),
    };
    Some(format!("{a} and {b} look alike but are different {things}{more}"))
}

fn folded(name: &str) -> String {
    let name = if name.is_ascii() {
        name.to_lowercase()
    } else {
        String::from_iter(name.nfkc()).to_lowercase()
    };
    name.trim_end_matches('.').replace(|c: char| c.is_whitespace() || "'’‘`\"“”".contains(c), "")
}

/// `name` with runs of spaces collapsed, and accents and apostrophes in one form.
pub fn normalised(name: &str) -> String {
    canonical(Vec::from_iter(name.split_whitespace()).join(" "))
}

/// `text` in Unicode's form NFC, with straight apostrophes.
pub fn canonical(text: String) -> String {
    if text.is_ascii() { text } else { text.replace('’', "'").nfc().collect() }
}
