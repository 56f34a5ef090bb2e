//! Groups that change in time (Ghasemian, Zhang, Clauset, Moore and Peel, 2016).
//!
//! Each of T snapshots is a block model's graph of its own. From one to the next, an individual
//! keeps its group with probability η, and otherwise draws it again from the n_a.

use rand::{Rng, RngExt};

use crate::numeric::{bisect, pick};
use crate::{Affinity, Group, Labels};

/// How the groups change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dynamics {
    /// T
    pub snapshots: usize,
    /// η
    pub persistence: f64,
}

impl Dynamics {
    /// G, the largest eigenvalue of the T × T matrix η^(2|s − t|). Groups are detectable when
    /// c λ² G > 1. It tends to (1 + η²) / (1 − η²) as T grows.
    pub fn gain(self) -> f64 {
        let (r, t) = (self.persistence * self.persistence, self.snapshots as f64);
        if r > 1.0 - 1e-9 {
            return t;
        }
        // The eigenvector is a cosine about the middle snapshot, whose frequency the ends fix.
        let is_below = |k: f64| libm::cos(k * (t + 1.0) / 2.0) > r * libm::cos(k * (t - 1.0) / 2.0);
        let frequency = bisect([0.0, std::f64::consts::PI / (t + 1.0)], 60, is_below);
        (1.0 - r * r) / ((1.0 - r).powi(2) + 4.0 * r * libm::sin(frequency / 2.0).powi(2))
    }

    /// The coupling of an individual to itself a snapshot later: η δ_ab / n_a + 1 − η.
    pub(crate) fn coupling(self, sizes: &[f64]) -> Affinity {
        let eta = self.persistence;
        let entry = |a: usize, b: usize| 1.0 - eta + if a == b { eta / sizes[a] } else { 0.0 };
        Affinity::from_fn(sizes.len(), entry).simplified(sizes.len())
    }

    /// The labels of every snapshot, from those of the `first`.
    pub(crate) fn evolve(self, first: &Labels, sizes: &[f64], rng: &mut impl Rng) -> Labels {
        let mut group = first.as_slice().to_vec();
        for earlier in 0..group.len() * (self.snapshots - 1) {
            group.push(match rng.random::<f64>() < self.persistence {
                true => group[earlier],
                false => pick(sizes.iter().copied(), rng) as Group,
            });
        }
        Labels::new(first.groups(), group)
    }
}
