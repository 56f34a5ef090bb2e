//! From the signs or weights of links to a few marks, by quantiles.

use super::Mark;

/// Weights fall into this many bins, or one more where a bin would hold both signs. They are few
/// because each adds a parameter for every two groups.
const BINS: usize = 5;

/// Consecutive ranges of weight, each of which is one mark.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightBins {
    /// The least weight in each bin and the greatest, from the lowest bin up.
    pub ranges: Vec<[f64; 2]>,
}

impl WeightBins {
    /// Each bin takes an even share of the `weights` that the lower ones have left, so a weight that
    /// most links have does not use up the bins. Up to five distinct weights get a bin each.
    pub fn new(mut weights: Vec<f64>) -> Self {
        weights.sort_unstable_by(f64::total_cmp);
        let (mut tops, mut rest) = (weights.clone(), &weights[..]);
        tops.dedup();
        if tops.len() > BINS {
            tops.clear();
            while !rest.is_empty() {
                let top = rest[(rest.len() - 1) / (BINS - tops.len())];
                rest = &rest[rest.partition_point(|&x| x <= top)..];
                tops.push(top);
            }
            tops.extend(weights.iter().rfind(|&&x| x < 0.0));
            tops.sort_by(f64::total_cmp);
            tops.dedup();
        }
        let bottom =
            |bin: usize| weights[weights.partition_point(|&x| bin > 0 && x <= tops[bin - 1])];
        Self { ranges: (0..tops.len()).map(|bin| [bottom(bin), tops[bin]]).collect() }
    }

    /// The bin of a `weight`.
    pub fn mark(&self, weight: f64) -> Mark {
        self.ranges.partition_point(|&[_, top]| top < weight) as Mark
    }
}
