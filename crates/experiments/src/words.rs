//! Numbers and lists in sentences.

/// Such as "1 edge" or "16,715 edges". `what` takes an s, or is given as "one|several" and the rest.
pub fn count(number: usize, what: &str) -> String {
    let noun = match (what.split_once('|'), number) {
        (None, 1) => what.to_owned(),
        (None, _) => format!("{what}s"),
        (Some((one, several)), 1) => {
            format!("{one}{}", several.find(' ').map_or("", |k| &several[k..]))
        }
        (Some((_, several)), _) => several.to_owned(),
    };
    format!("{} {noun}", grouped(number))
}

/// With commas between the thousands, from five digits on.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let needs_comma = |k: usize| k > 0 && digits.len() > 4 && (digits.len() - k).is_multiple_of(3);
    digits
        .char_indices()
        .flat_map(|(k, digit)| needs_comma(k).then_some(',').into_iter().chain([digit]))
        .collect()
}

/// Such as "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// Such as " (a; b)", or nothing.
pub fn aside<'a>(phrases: impl IntoIterator<Item = &'a String>) -> String {
    match &Vec::from_iter(phrases.into_iter().map(String::as_str))[..] {
        [] => String::new(),
        phrases => format!(" ({})", phrases.join("; ")),
    }
}
