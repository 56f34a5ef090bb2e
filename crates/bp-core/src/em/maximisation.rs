//! EM's maximisation step: the parameters that make a sweep's expected counts likeliest.
//!
//! ```text
//! rates          c_ab    = n e_ab / Σ_{i≠j} ψ^i_a ψ^j_b
//! marks          p_ab(l) = e_ab(l) / e_ab
//! persistence    η       = Σ_a s_aa η / (η + (1 − η) n_a) / Σ_ab s_ab
//! ```
//!
//! Here s_ab counts the steps through time from group a to group b. One that stays in its group may
//! have drawn it again.

use super::Problem;
use crate::bp::Counts;
use crate::model::{PSEUDOCOUNT, mark_laws};
use crate::{Affinity, BlockModel, Dynamics};

/// η stays this far from 0 and 1, which are fixed points of EM.
const PERSISTENCE_MARGIN: f64 = 1e-3;

/// The next parameters, from the `counts` that were expected under the `old` ones.
pub(super) fn maximise(problem: &Problem, counts: &Counts, old: &BlockModel) -> BlockModel {
    let (q, graph, mixing) = (old.groups(), problem.graph, &counts.mixing);
    let laws = mark_laws(&counts.by_mark, q, graph.is_directed());
    let mut model = problem.parameters(mixing).with_mark_laws(laws);
    if let Some(pairs) = &counts.pairs {
        let n = graph.individuals() as f64;
        let density = mixing.total().max(PSEUDOCOUNT) / (graph.nodes() as f64 * n);
        let most = if problem.is_degree_corrected { f64::MAX } else { n };
        model = model.with_affinity(Affinity::from_fn(q, |a, b| {
            // Rounding must not make an undirected matrix asymmetric.
            let (a, b) = if graph.is_directed() { (a, b) } else { (a.min(b), a.max(b)) };
            let arcs = mixing.arcs[a][b] + PSEUDOCOUNT;
            (n * arcs / (pairs.get(a, b) + PSEUDOCOUNT / density)).min(most)
        }));
    }
    let Some((steps, dynamics)) = counts.steps.as_ref().zip(old.dynamics()) else { return model };
    let eta = dynamics.persistence;
    let kept = |a: usize| steps.get(a, a) * eta / (eta + (1.0 - eta) * old.sizes()[a]);
    let eta = (0..q).map(kept).sum::<f64>() / steps.quadratic_form(&vec![1.0; q]);
    let persistence = match eta > PERSISTENCE_MARGIN {
        true => eta.min(1.0 - PERSISTENCE_MARGIN),
        false => PERSISTENCE_MARGIN,
    };
    model.with_dynamics(Dynamics { persistence, ..dynamics }).expect("η is a probability")
}
