//! From a spec to the jobs that it asks for: their names, their limits, and their shards.

pub mod limits;
pub mod measures;

mod assumed;
mod case;
mod columns;
mod curves;
mod identity;
mod job;
mod naming;
mod prediction;
mod shard;

pub use case::{Case, cases};
pub use columns::partition;
pub use curves::{NULL_STEPS, ORDERED_STEPS, control, curves, side_information};
pub use identity::Identity;
pub use job::{Job, JobId, Records, missing};
pub use shard::{MAX_SHARDS, Shard, Shares};
