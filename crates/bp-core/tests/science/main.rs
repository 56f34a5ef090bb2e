//! Tests of the science, from exact results down to seeded statistical ones.

mod bp_exact;
mod bp_theory;
mod bp_traps;
mod plain;
mod regular;
mod sampling;
mod scores;
mod spectra;
mod spectra_ends;
mod spectra_whole;
mod support;
mod thresholds;
