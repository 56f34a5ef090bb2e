//! Where an iterative method begins.

use super::Refusal;
use crate::key::{Key, Kind, Parameters};

pub static START: Key =
    Key::new("start", "start", "where it begins", Kind::Word(&["random", "planted"]))
        .or(|| "random".into());
pub static START_OVERLAP: Key = Key::new(
    "start_overlap",
    "initial overlap",
    "fraction of nodes that begin at their true labels",
    Kind::Real(0.0..=1.0),
);

/// The fraction of the nodes that begin at the truth.
pub fn informed(options: &Parameters) -> f64 {
    match options.get(&START) == Some(&"planted".into()) {
        true => 1.0,
        false => options.get(&START_OVERLAP).and_then(|value| value.number()).unwrap_or(0.0),
    }
}

pub(super) fn check(options: &Parameters) -> Result<(), Refusal> {
    match options.has(&START_OVERLAP) && options.get(&START) == Some(&"planted".into()) {
        true => {
            Err((&START_OVERLAP, "start = \"planted\" is an overlap of 1. Give only one".into()))
        }
        false => Ok(()),
    }
}
