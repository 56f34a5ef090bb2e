//! Links that were not observed, and links that are false: making them, and finding them again.
//!
//! A pair is rated by the posterior mean of its rate of links, where the w are the nodes' weights:
//!
//! ```text
//! absent    r_ij = w_i w_j Σ_ab ψ^i_a c_ab ψ^j_b / n
//! present   the same with the messages ψ^{i→j} and ψ^{j→i}, which do not know of the link
//! ```

mod baselines;
mod errors;
mod posterior;
mod ranking;

pub use baselines::{CommonNeighbours, DegreeProduct};
pub use errors::{Errors, Observed};
pub use posterior::Rates;

/// Says how likely a link from one node to another is. Only the order of its numbers counts.
pub trait Rating {
    /// Of a pair that is not joined.
    fn of_absent(&self, pair: [u32; 2]) -> f64;

    /// Of a link that is there, as it would be rated if it were not.
    fn of_present(&self, link: [u32; 2]) -> f64;
}

/// The chance that a random one of the `higher` ratings is above a random one of the `lower`, with
/// ties as half: the area under the ROC curve. There must be one of each.
pub fn auc(higher: &[f64], lower: &mut [f64]) -> Option<f64> {
    lower.sort_unstable_by(f64::total_cmp);
    let beaten = |x: &f64| lower.partition_point(|y| y < x) + lower.partition_point(|y| y <= x);
    let pairs = higher.len() as f64 * lower.len() as f64;
    (pairs > 0.0).then(|| higher.iter().map(beaten).sum::<usize>() as f64 / (2.0 * pairs))
}
