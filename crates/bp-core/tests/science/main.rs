//! Tests of the science, from exact results down to seeded statistical ones.

mod bp_exact;
mod bp_study;
mod bp_theory;
mod bp_traps;
mod bp_variants;
mod cavity;
mod detection;
mod dynamics;
mod enumeration;
mod large;
mod learning;
mod links;
mod monte_carlo_exact;
mod monte_carlo_planted;
mod plain;
mod regular;
mod rivals;
mod sampling;
mod scores;
mod spectra;
mod spectra_crossings;
mod spectra_ends;
mod spectra_whole;
mod support;
mod thresholds;
mod transitions;
