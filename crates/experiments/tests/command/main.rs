//! Tests of the whole command.

mod bad_specs;
mod commands;
mod defaults;
mod detect;
mod effort;
mod figures;
mod files;
mod journal;
mod networks;
mod pins;
mod real_data;
mod report;
mod richer;
mod shards;
mod slurm;
mod study;
mod support;
mod sweeps;
mod tables;
mod theory;
mod thresholds;
mod versions;
