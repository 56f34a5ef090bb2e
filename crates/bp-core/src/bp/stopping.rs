//! When BP has converged.
//!
//! A small change is not enough. Near the uniform point the noise of the start dies away first,
//! and the signal, n^(−1/2) times smaller, may still be growing underneath it.

/// The change must be this small beside the distance from the uniform point...
const RELATIVE: f64 = 1e-3;

/// ...unless it is this small outright, and that distance is not growing.
const VANISHED: f64 = 1e-6;

/// What one sweep did, as means over the nodes and groups.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Movement {
    /// |the undamped change in ψ^i_a|
    pub change: f64,
    /// |ψ^i_a − n_a|
    pub spread: f64,
}

impl Movement {
    pub fn has_settled(self, before: Self, tolerance: f64) -> bool {
        let at_rest = self.change <= RELATIVE * self.spread;
        let dying_away = self.change < VANISHED && self.spread <= before.spread;
        self.change < tolerance && (at_rest || dying_away)
    }
}
