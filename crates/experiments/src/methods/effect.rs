//! Which of the options that a spec gives can make a difference to a job.

use bp_core::em;

use super::active::{QUESTIONS, STEP, STRATEGY};
use super::bp::{DEGREE_CORRECTED, RESTARTS};
use super::learning::STARTS;
use super::spectral::TUNED;
use super::start::{self, START_OVERLAP};
use crate::keys::{Key, LEARN, Parameters, Value};
use crate::models::Features;
use crate::record::table::LANDSCAPE;

/// The `options` without those that have no effect, or that say what their absence would.
pub fn effective(options: &Parameters, features: Features) -> Parameters {
    let matters = |(key, value): &&(&Key, Value)| {
        why_unused(key, options).is_none() && implied(key, features).as_ref() != Some(value)
    };
    Parameters(options.0.iter().filter(matters).cloned().collect())
}

/// Why `key` has no effect beside the other `options`, if it has none.
pub fn why_unused(key: &Key, options: &Parameters) -> Option<&'static str> {
    let questions = options.given(&QUESTIONS);
    match () {
        () if key == &RESTARTS && options.is_on(&LEARN) && !options.has(LANDSCAPE.flag) => {
            Some("with `learn`, which tries several `starts` instead")
        }
        () if key == &RESTARTS && start::informed(options) > 0.0 => {
            Some("on a start from the true labels, since only a random one is restarted")
        }
        () if key == &STRATEGY && questions == Some(0.0) => Some("with no `questions`"),
        () if key == &STEP && questions <= Some(1.0) => Some("with fewer than two `questions`"),
        () => None,
    }
}

/// What an option means by its absence, if it has no default to stand in the tables.
fn implied(key: &Key, features: Features) -> Option<Value> {
    match () {
        // Other methods have `starts` of their own.
        () if key.default.is_some() => None,
        () if key == &LEARN || key == &TUNED => Some(false.into()),
        () if key == &DEGREE_CORRECTED => Some(features.intersects(Features::ANY_DEGREES).into()),
        () if key == &STARTS => Some(em::Options::default().starts.into()),
        () if key == &START_OVERLAP => Some(0.0.into()),
        () => None,
    }
}
