//! The methods that BP is compared with.

pub mod annealing;
pub mod mcmc;
pub mod mean_field;
pub mod pseudo_likelihood;
pub mod svi;

mod chain;
mod moves;
mod posterior;
