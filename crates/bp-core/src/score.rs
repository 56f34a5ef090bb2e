//! How much of the truth a guess has found.
//!
//! ```text
//! overlap = (accuracy − b) / (1 − b)
//! ```
//!
//! The accuracy is taken under the best matching of guessed groups to true ones, and b is the
//! fraction of nodes in the largest group. A random guess scores about n^(−1/2) on equal groups.

use pathfinding::{kuhn_munkres::kuhn_munkres, matrix::Matrix};

use crate::{Labels, Revealed};

/// How many nodes of each true group were given each guessed one.
#[derive(Clone, Debug)]
pub struct Confusion {
    counts: Matrix<i64>,
    /// How many are right under the best matching.
    matched: i64,
    largest_fraction: f64,
}

impl Confusion {
    /// Compares every node.
    pub fn new(truth: &Labels, guess: &Labels) -> Self {
        Self::of_unrevealed(truth, guess, &Revealed::default())
    }

    /// Compares the nodes whose labels were kept hidden.
    pub fn of_unrevealed(truth: &Labels, guess: &Labels, revealed: &Revealed) -> Self {
        let n = truth.as_slice().len();
        assert_eq!(n, guess.as_slice().len(), "the labels are of different graphs");
        let q = truth.groups().max(guess.groups());
        let (mut counts, mut sizes) = (Matrix::new(q, q, 0), vec![0usize; q]);
        for (node, (&a, &b)) in truth.as_slice().iter().zip(guess.as_slice()).enumerate() {
            sizes[usize::from(a)] += 1;
            counts[(a.into(), b.into())] += i64::from(revealed.get(node).is_none());
        }
        let largest = sizes.into_iter().max().unwrap_or(0);
        Self {
            matched: kuhn_munkres(&counts).0,
            counts,
            largest_fraction: largest as f64 / n as f64,
        }
    }

    /// The fraction of nodes that are right under the best matching, if any were compared.
    pub fn accuracy(&self) -> Option<f64> {
        Some(self.matched as f64 / self.total()?)
    }

    /// The overlap, if any nodes were compared and the truth has more than one group.
    pub fn overlap(&self) -> Option<f64> {
        let (accuracy, b) = (self.accuracy()?, self.largest_fraction);
        (b < 1.0).then(|| (accuracy - b) / (1.0 - b))
    }

    /// The mutual information of truth and guess over the mean of their entropies.
    pub fn nmi(&self) -> Option<f64> {
        let total = self.total()?;
        let term = |count: i64| -(count as f64 / total) * libm::log(count.max(1) as f64 / total);
        let entropy = |counts: &Matrix<i64>| counts.iter().map(|row| term(row.iter().sum())).sum();
        let (truth, guess): (f64, f64) =
            (entropy(&self.counts), entropy(&self.counts.transposed()));
        let joint: f64 = self.counts.values().map(|&count| term(count)).sum();
        let apart = truth + guess;
        // Two constant labellings are the same partition.
        Some(if apart == 0.0 { 1.0 } else { (2.0 * (apart - joint) / apart).clamp(0.0, 1.0) })
    }

    fn total(&self) -> Option<f64> {
        Some(self.counts.values().sum::<i64>() as f64).filter(|&total| total > 0.0)
    }
}
