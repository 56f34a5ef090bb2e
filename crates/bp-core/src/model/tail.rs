//! The nodes' weights in a model with a tail. Those of a group lie at the quantiles of a Pareto law,
//!
//! ```text
//! w_k ∝ (k + ½)^(−1/(γ − 1))        k = 0, 1, …
//! ```
//!
//! and have the mean 1. So the largest weight, and ⟨w²⟩ with it, grows with the graph.

use crate::BlockModel;

/// Weights whose ranks are within this ratio count as one. That lowers ⟨w²⟩ by less than 2·10⁻⁴.
const RANK_RATIO: f64 = 1.05;

/// The weights of a group of `count` nodes, from the largest.
pub(super) fn power_law(count: usize, exponent: f64) -> Vec<f64> {
    let weights =
        Vec::from_iter((0..count).map(|k| libm::pow(k as f64 + 0.5, 1.0 / (1.0 - exponent))));
    let mean = weights.iter().sum::<f64>() / count as f64;
    weights.into_iter().map(|w| w / mean).collect()
}

/// Each weight, with the share of the nodes that have it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WeightLaw(pub Vec<[f64; 2]>);

impl WeightLaw {
    /// That of all the groups together, on a graph of so many `nodes`.
    pub fn of(model: &BlockModel, nodes: f64) -> Self {
        let Some(exponent) = model.tail() else { return Self(vec![[1.0, 1.0]]) };
        let mut sizes = model.sizes().to_vec();
        sizes.sort_by(f64::total_cmp);
        let of_groups = |equal: &[f64]| {
            let share = equal.iter().sum::<f64>();
            let classes = classes((equal[0] * nodes).round().max(1.0), 1.0 / (1.0 - exponent));
            classes.into_iter().map(move |[w, p]| [w, share * p])
        };
        Self(sizes.chunk_by(|a, b| a == b).flat_map(of_groups).collect())
    }

    /// ⟨w²⟩
    pub fn mean_square(&self) -> f64 {
        self.0.iter().map(|[w, share]| share * w * w).sum()
    }

    pub fn largest(&self) -> f64 {
        self.0.iter().map(|[w, _]| *w).fold(0.0, f64::max)
    }
}

/// The law of the weights (k + ½)^`power` of one group, in time that grows as log `count`.
fn classes(count: f64, power: f64) -> Vec<[f64; 2]> {
    let (mut classes, mut first) = (Vec::new(), 0.0);
    while first < count {
        let end = (first * RANK_RATIO).floor().clamp(first + 1.0, count);
        classes.push([libm::pow(first.midpoint(end), power), (end - first) / count]);
        first = end;
    }
    let mean: f64 = classes.iter().map(|[w, share]| w * share).sum();
    classes.into_iter().map(|[w, share]| [w / mean, share]).collect()
}

#[test]
fn the_classes_have_the_mean_square_of_the_weights_that_are_drawn() {
    let model = BlockModel::planted(2, 4.0, 0.5).unwrap().with_tail(Some(3.5));
    let drawn = power_law(15_000, 3.5).iter().map(|w| w * w).sum::<f64>() / 15_000.0;
    assert!((WeightLaw::of(&model, 30_000.0).mean_square() / drawn - 1.0).abs() < 2e-4);
}
