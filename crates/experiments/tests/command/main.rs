//! Tests of the whole command.

mod bad_specs;
mod figures;
mod support;
mod sweeps;
mod thresholds;
