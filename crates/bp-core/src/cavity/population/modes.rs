//! Whether a level population is on an unstable plateau.
//!
//! Groups that are told apart at once can hide others whose difference is still growing from the
//! weak start. The order parameter then looks level. So each eigenvalue of
//!
//! ```text
//! S_ab = Cov(ψ_a, ψ_b) / √(n_a n_b)
//! ```
//!
//! is followed on its own. Where all the groups are alike, so are these modes.

use faer::Side;

use super::messages::Messages;

/// The modes are measured once in so many sweeps. That costs q² for each message, which would dominate if
/// it were done in every sweep.
pub const INTERVAL: usize = 12;

/// The factors are in single precision, so a mode below this is rounding, and cannot grow again.
const LOST: f64 = 1e-11;

/// The q − 1 eigenvalues, in increasing order.
pub struct Modes(Vec<f64>);

impl Modes {
    pub fn of(messages: &Messages) -> Self {
        let all = messages.covariance().self_adjoint_eigenvalues(Side::Lower);
        // The ψ_a add up to 1, which makes the first eigenvalue zero.
        Self(all.expect("the messages are finite").split_off(1))
    }

    /// Whether any has grown by more than this fraction since the `earlier` ones.
    pub fn is_growing(&self, earlier: &Self, fraction: f64) -> bool {
        self.0.iter().zip(&earlier.0).any(|(now, then)| *now > LOST.max(then * (1.0 + fraction)))
    }

    /// Whether any has died away so far that its stability does not show.
    pub fn is_any_lost(&self) -> bool {
        self.0[0] < LOST
    }
}
