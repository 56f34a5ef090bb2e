//! The times of edges: plain numbers, or dates that begin with their year.

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use super::number::number;
use crate::Syntax;
use crate::error::{Result, bail, quoted};

/// What a network's times count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    /// Whatever the file's numbers count.
    #[default]
    Numbers,
    /// Seconds since 1970 began, in UTC.
    Calendar,
}

impl Clock {
    /// A time as people write it: `12.5`, `2024-03-01`, `2024-03-01 13:00` or `2024-03-01 13:00:05`.
    pub fn show(self, time: f64) -> String {
        let instant = Timestamp::from_millisecond((time * 1e3).round() as i64).ok();
        let Some(instant) = instant.filter(|_| self == Self::Calendar && time.is_finite()) else {
            // Fifteen digits hide the rounding in a sum such as 0.1 + 0.2.
            let rounded = format!("{time:.14e}").parse().ok().filter(|_| time.fract() != 0.0);
            return (rounded.unwrap_or(time) + 0.0).to_string();
        };
        let moment = Offset::UTC.to_datetime(instant);
        let (date, hour) = (moment.date(), moment.time().to_string());
        match hour.strip_suffix(":00").unwrap_or(&hour) {
            "00:00" => date.to_string(),
            hour => format!("{date} {hour}"),
        }
    }
}

/// The time in a cell, and whether it was a number or a date.
pub fn parse_time(text: &str, syntax: Syntax, line: usize) -> Result<(f64, Clock)> {
    if let Some(time) = number(text).filter(|time| time.is_finite()) {
        return Ok((time + 0.0, Clock::Numbers));
    }
    match date_parts(text) {
        Some(([first, ..], _)) if first.len() < 4 => bail!(
            line,
            "the order of day and month in {} cannot be told; \
             write the whole year first, as in 2024-03-01",
            quoted(text)
        ),
        parts => match parts.and_then(|(date, rest)| seconds(date, rest)) {
            Some(time) => Ok((time, Clock::Calendar)),
            None => bail!(
                line,
                "{} is not a time; write a number or a date such as 2024-03-01 13:00, \
                 or choose another column with {}",
                quoted(text),
                syntax.choose_time()
            ),
        },
    }
}

/// Whether it is shaped like a date, in any order.
pub fn is_date(text: &str) -> bool {
    date_parts(text).is_some()
}

/// Whether it is shaped like a time of day, such as `9:30`.
pub fn is_time_of_day(text: &str) -> bool {
    digits(text).is_some_and(|(_, rest)| rest.strip_prefix(':').and_then(digits).is_some())
}

/// Whether it is shaped like the last word of a time of day, such as `+0100` or `PM`.
pub fn is_zone(text: &str) -> bool {
    let is_offset = |size: &str| is_time_of_day(size) || (size.len() == 4 && size.starts_with('0'));
    text.strip_prefix(['+', '-']).is_some_and(|size| is_offset(size) && !size.contains(['.', ',']))
        || ["Z", "UTC", "AM", "PM"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// The one to four digits with which `text` begins, and the rest.
fn digits(text: &str) -> Option<(&str, &str)> {
    let count = text.bytes().take_while(u8::is_ascii_digit).count();
    (1..=4).contains(&count).then(|| text.split_at(count))
}

/// A date's three numbers, and what follows them.
fn date_parts(text: &str) -> Option<([&str; 3], &str)> {
    let marks = ['-', '/', '.'];
    let (first, rest) = digits(text)?;
    let (second, rest) = digits(rest.strip_prefix(marks)?)?;
    let (third, rest) = digits(rest.strip_prefix(marks)?)?;
    (rest.is_empty() || rest.starts_with([' ', 'T', 't'])).then_some(([first, second, third], rest))
}

fn seconds([year, month, day]: [&str; 3], rest: &str) -> Option<f64> {
    let mut iso = format!("{year}-{month:0>2}-{day:0>2}");
    if let Some(hour) = rest.get(1..) {
        let hour = hour.to_ascii_uppercase().replace(' ', "").replace("UTC", "Z");
        iso += if hour.find(':') == Some(1) { "T0" } else { "T" };
        iso += &hour;
    }
    let pieces = Pieces::parse(&iso).ok().filter(|_| !iso.contains('['))?;
    let moment = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let instant = pieces.to_numeric_offset().unwrap_or(Offset::UTC).to_timestamp(moment).ok()?;
    Some(instant.as_second() as f64 + f64::from(instant.subsec_nanosecond()) / 1e9)
}
