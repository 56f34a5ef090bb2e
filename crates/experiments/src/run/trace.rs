//! Scoring each sweep of a method while it runs.

use std::time::{Duration, Instant};

use bp_core::{Confusion, Labels, Marginals, Revealed};

pub struct Trace<'a> {
    pub truth: &'a Labels,
    pub revealed: &'a Revealed,
    pub sizes: &'a [f64],
    /// The rows of [`crate::record::table::TRACE`].
    pub rows: Vec<[f64; 4]>,
    /// The time that scoring took, which is not the method's.
    pub time: Duration,
}

impl Trace<'_> {
    pub fn score(&mut self, marginals: &Marginals, change: Option<f64>) {
        let (clock, sweep) = (Instant::now(), self.rows.len());
        // Ties are broken without the job's generator, so that watching changes nothing.
        let guess = marginals.labels(&mut bp_core::seeded(sweep as u64));
        let overlap = Confusion::of_unrevealed(self.truth, &guess, self.revealed).overlap();
        let row = [Some(sweep as f64), overlap, Some(marginals.confidence(self.sizes)), change];
        self.rows.push(row.map(|cell| cell.unwrap_or(f64::NAN)));
        self.time += clock.elapsed();
    }
}
