//! What one sweep expects of the groups, and the parameters that make that likeliest.
//!
//! ```text
//! marks          p_ab(l) = e_ab(l) / e_ab
//! persistence    η       = Σ_a s_aa η / (η + (1 − η) n_a) / Σ_ab s_ab
//! ```
//!
//! Here s_ab counts the steps through time from group a to group b. One that stays in its group may
//! have drawn it again.

use super::Model;
use super::field::Field;
use crate::em::Problem;
use crate::mixing::{PSEUDOCOUNT, mark_laws};
use crate::{Affinity, BlockModel, Dynamics, Mixing, Way};

/// An η of 0 or 1 could never be unlearned.
const LEAST_DOUBT: f64 = 1e-3;

pub(super) struct Counts {
    pub mixing: Mixing,
    /// The e_ab of each mark.
    by_mark: Vec<Affinity>,
    /// The next η, and the share of the pairs of a snapshot that are between each two groups.
    in_time: Option<(Dynamics, Affinity)>,
}

impl Counts {
    /// `halves` has, for each kind of arc, half of those that were seen from their end in group a.
    pub fn new(model: &Model, mut halves: Vec<Affinity>, field: &Field) -> Self {
        let q = model.groups();
        let in_time = model.dynamics.map(|Dynamics { snapshots, persistence: eta }| {
            let steps = halves.pop().expect("the last kind is through time");
            let kept = |a: usize| steps.get(a, a) * eta / (eta + (1.0 - eta) * model.prior[a]);
            let eta = (0..q).map(kept).sum::<f64>() / steps.quadratic_form(&vec![1.0; q]);
            let persistence =
                if eta > LEAST_DOUBT { eta.min(1.0 - LEAST_DOUBT) } else { LEAST_DOUBT };
            let exposure = Affinity::from_fn(q, |a, b| field.exposure(a.min(b), a.max(b)));
            (Dynamics { snapshots, persistence }, exposure)
        });
        let mut arcs = vec![vec![0.0; q]; q];
        for (kind, half) in halves.iter().enumerate() {
            let points = |way: Way| model.is_directed && kind == way as usize;
            for (a, b) in (0..q).flat_map(|a| (0..q).map(move |b| (a, b))) {
                arcs[a][b] += if points(Way::In) { 0.0 } else { half.get(a, b) };
                arcs[b][a] += if points(Way::Out) { 0.0 } else { half.get(a, b) };
            }
        }
        halves.truncate(model.mark_laws.len());
        Self { mixing: Mixing { nodes: field.census(), arcs }, by_mark: halves, in_time }
    }

    pub fn parameters(&self, problem: &Problem) -> BlockModel {
        let q = self.mixing.nodes.len();
        let model = problem.parameters(&self.mixing).with_mark_laws(mark_laws(&self.by_mark, q));
        let Some((dynamics, exposure)) = &self.in_time else { return model };
        // Groups that are seldom active together have few chances to meet, whatever their sizes.
        let (arcs, total) = (&self.mixing.arcs, self.mixing.total());
        let rates = Affinity::from_fn(q, |a, b| {
            let over_chance = (arcs[a.min(b)][a.max(b)] + PSEUDOCOUNT)
                / (total * exposure.get(a, b) + PSEUDOCOUNT);
            problem.graph.mean_degree() * over_chance
        });
        model.with_affinity(rates).with_dynamics(*dynamics).expect("η is a probability")
    }
}
