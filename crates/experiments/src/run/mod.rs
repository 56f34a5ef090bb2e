//! Running one job, and many in parallel within the memory that there is.

pub mod memory;
pub mod runner;

mod guess;
mod job;
mod oracle;
mod sample;
mod score;
mod trace;

pub use runner::{Cancel, Progress};
pub use sample::Sample;
