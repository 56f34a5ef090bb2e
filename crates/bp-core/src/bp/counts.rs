//! What one sweep expects of the groups, and the parameters that make that likeliest.
//!
//! ```text
//! rates          c_ab    = n e_ab / Σ_{i≠j} ψ^i_a ψ^j_b
//! marks          p_ab(l) = e_ab(l) / e_ab
//! persistence    η       = Σ_a s_aa η / (η + (1 − η) n_a) / Σ_ab s_ab
//! ```
//!
//! Here s_ab counts the steps through time from group a to group b. One that stays in its group may
//! have drawn it again.

use super::Model;
use crate::em::Problem;
use crate::mixing::{PSEUDOCOUNT, mark_laws};
use crate::{Affinity, BlockModel, Dynamics, Mixing, Way};

/// An η of 0 or 1 could never be unlearned.
const LEAST_DOUBT: f64 = 1e-3;

pub(super) struct Counts {
    pub mixing: Mixing,
    /// The ordered pairs that could be joined, if they are not those that `mixing` implies. Groups
    /// that are seldom active together, for one, have few chances to meet whatever their sizes.
    pairs: Option<Affinity>,
    /// The e_ab of each mark.
    by_mark: Vec<Affinity>,
    /// With the next η.
    dynamics: Option<Dynamics>,
}

/// The `halves` scaled by rows and columns, so that each group has the given `ends` of edges.
///
/// At a fixed point it has them already. Until then the edges are counted a little earlier than the
/// nodes, and on a dense graph a rate that is wrong by a few percent empties its group in one sweep.
pub(super) fn with_ends(halves: &[Affinity], ends: &[f64]) -> Vec<Affinity> {
    let q = ends.len();
    let scales = [false, true].map(|is_column| {
        let entry = |e: &Affinity, a, b| if is_column { e.get(b, a) } else { e.get(a, b) };
        let counted =
            |a| halves.iter().flat_map(|e| (0..q).map(move |b| entry(e, a, b))).sum::<f64>();
        Vec::from_iter((0..q).map(|a| (ends[a] + PSEUDOCOUNT) / (2.0 * counted(a) + PSEUDOCOUNT)))
    });
    let scaled =
        |e: &Affinity| Affinity::from_fn(q, |a, b| e.get(a, b) * scales[0][a] * scales[1][b]);
    halves.iter().map(scaled).collect()
}

impl Counts {
    /// `halves` has, for each kind of arc, half of those that were seen from their end in group a.
    pub fn new(
        model: &Model,
        mut halves: Vec<Affinity>,
        nodes: Vec<f64>,
        pairs: Option<Affinity>,
    ) -> Self {
        let q = model.groups();
        let dynamics = model.dynamics.map(|Dynamics { snapshots, persistence: eta }| {
            let steps = halves.pop().expect("the last kind is through time");
            let kept = |a: usize| steps.get(a, a) * eta / (eta + (1.0 - eta) * model.prior[a]);
            let eta = (0..q).map(kept).sum::<f64>() / steps.quadratic_form(&vec![1.0; q]);
            let persistence =
                if eta > LEAST_DOUBT { eta.min(1.0 - LEAST_DOUBT) } else { LEAST_DOUBT };
            Dynamics { snapshots, persistence }
        });
        let mut arcs = vec![vec![0.0; q]; q];
        for (kind, half) in halves.iter().enumerate() {
            let points = |way: Way| model.is_directed && kind == way as usize;
            for (a, b) in (0..q).flat_map(|a| (0..q).map(move |b| (a, b))) {
                arcs[a][b] += if points(Way::In) { 0.0 } else { half.get(a, b) };
                arcs[b][a] += if points(Way::Out) { 0.0 } else { half.get(a, b) };
            }
        }
        // A group that has emptied keeps some edges by rounding alone, whose rate would run away.
        for (row, n_a) in arcs.iter_mut().zip(&nodes) {
            row.iter_mut().zip(&nodes).for_each(|(e_ab, n_b)| *e_ab = e_ab.min(n_a * n_b));
        }
        halves.truncate(model.mark_laws.len());
        Self { mixing: Mixing { nodes, arcs }, pairs, by_mark: halves, dynamics }
    }

    /// The counts on the complement of the graph.
    pub fn complement(mut self) -> Self {
        let pairs = self.pairs.as_ref().expect("the Bernoulli model counts its pairs");
        for (a, row) in self.mixing.arcs.iter_mut().enumerate() {
            row.iter_mut()
                .enumerate()
                .for_each(|(b, e_ab)| *e_ab = (pairs.get(a, b) - *e_ab).max(0.0));
        }
        self
    }

    pub fn parameters(&self, problem: &Problem) -> BlockModel {
        let (q, graph) = (self.mixing.nodes.len(), problem.graph);
        let mut model =
            problem.parameters(&self.mixing).with_mark_laws(mark_laws(&self.by_mark, q));
        if let Some(pairs) = &self.pairs {
            let n = graph.individuals() as f64;
            let density = self.mixing.total().max(PSEUDOCOUNT) / (graph.nodes() as f64 * n);
            let most = if problem.is_degree_corrected { f64::MAX } else { n };
            model = model.with_affinity(Affinity::from_fn(q, |a, b| {
                // Rounding must not make an undirected matrix asymmetric.
                let (a, b) = if graph.is_directed() { (a, b) } else { (a.min(b), a.max(b)) };
                let arcs = self.mixing.arcs[a][b] + PSEUDOCOUNT;
                (n * arcs / (pairs.get(a, b) + PSEUDOCOUNT / density)).min(most)
            }));
        }
        match self.dynamics {
            Some(dynamics) => model.with_dynamics(dynamics).expect("η is a probability"),
            None => model,
        }
    }
}
