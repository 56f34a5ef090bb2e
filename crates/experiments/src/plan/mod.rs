//! From a spec to the jobs that it asks for: their names, their limits, and their shards.

pub mod limits;
pub mod measures;

mod assumed;
mod branches;
mod case;
mod columns;
mod curves;
mod grid;
mod identity;
mod job;
mod naming;
mod prediction;
mod shard;

pub use branches::planes;
pub use case::{Case, Span};
pub use columns::partition;
pub use curves::{NULL_STEPS, ORDERED_STEPS, curves, is_whole, side_information};
pub use grid::cases;
pub use identity::Identity;
pub use job::{Job, JobId, Records, missing};
pub use shard::{MAX_SHARDS, Shard, Shares};
