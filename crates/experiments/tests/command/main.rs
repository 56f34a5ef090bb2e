//! Tests of the whole command.

mod bad_specs;
mod commands;
mod effort;
mod figures;
mod journal;
mod report;
mod shards;
mod slurm;
mod study;
mod support;
mod sweeps;
mod tables;
mod theory;
mod thresholds;
