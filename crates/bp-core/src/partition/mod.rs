//! Nodes in groups: labels, their probabilities, and how well they match the truth.

mod labels;
mod marginals;
pub(crate) mod renaming;
mod score;

pub use labels::{Group, Labels, Revealed};
pub use marginals::Marginals;
pub use score::Confusion;
