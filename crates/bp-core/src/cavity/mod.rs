//! The cavity method: BP on an infinite graph.
//!
//! There the messages that reach a node are independent, so BP becomes an iteration of their
//! distribution. A population of samples stands for that distribution or, at infinite degree, a Gaussian
//! does. With the true parameters the marginals are the posterior's, and so say themselves how often
//! they are right:
//!
//! ```text
//! accuracy = ⟨max_a ψ_a⟩
//! ```
//!
//! [`solve`] finds the fixed point that one start leads to. [`branch`] finds them all along an axis.

pub mod branch;

mod fixed_point;
mod population;
mod problem;
mod state;
mod state_evolution;

pub use fixed_point::{Options, Outcome, solve};
pub use problem::{Problem, Unsolvable};
pub use state::State;
