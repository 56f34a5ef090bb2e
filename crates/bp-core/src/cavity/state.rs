//! What is measured of a distribution of messages.

/// Averages over the nodes of an infinite graph.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    /// The fraction of the unrevealed nodes that are labelled correctly.
    pub accuracy: f64,
    /// The same if every group weighs alike, and each node takes its greatest ψ_a / n_a.
    pub balanced_accuracy: f64,
    /// ⟨Σ_a ψ_a²⟩ − Σ_a n_a², over all the nodes.
    pub confidence: f64,
    /// The Bethe free energy per node, less that of the uniform point.
    pub excess_free_energy: f64,
    /// The order parameter, m = ⟨Σ_a (ψ_a − n_a)² / n_a⟩ / (q − 1) over the messages of unrevealed nodes.
    /// It runs from 0 to 1, and a small group counts fully in it.
    pub order: f64,
    /// ⟨log ψ_t / π_t⟩: what the graph tells an unrevealed node of its group t, beyond its own prior π.
    pub(super) information: f64,
}

impl State {
    /// Every marginal is the prior, in groups of these `sizes`.
    pub fn uniform(sizes: &[f64]) -> Self {
        Self {
            accuracy: sizes.iter().copied().fold(0.0, f64::max),
            balanced_accuracy: 1.0 / sizes.len() as f64,
            ..Self::default()
        }
    }

    pub(super) fn mean(states: &[Self]) -> Self {
        let mean = |of: fn(&Self) -> f64| states.iter().map(of).sum::<f64>() / states.len() as f64;
        Self {
            accuracy: mean(|state| state.accuracy),
            balanced_accuracy: mean(|state| state.balanced_accuracy),
            confidence: mean(|state| state.confidence),
            excess_free_energy: mean(|state| state.excess_free_energy),
            order: mean(|state| state.order),
            information: mean(|state| state.information),
        }
    }
}

/// log m / (1 − m). An order parameter changes by similar steps of this near 0, near 1 and in between.
pub(super) fn logit(order: f64) -> f64 {
    let m = order.clamp(1e-15, 1.0 - 1e-12);
    libm::log(m / (1.0 - m))
}

/// The inverse of [`logit`].
pub(super) fn logistic(y: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-y))
}
