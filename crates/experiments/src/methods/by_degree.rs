//! A baseline that sees only each node's degree d, which in group a is Poisson:
//!
//! ```text
//! ψ_a ∝ n_a exp(−c_a) c_a^d,      c_a = Σ_b c_ab n_b
//! ```
//!
//! Where all the c_a are equal, it can only name the largest group.

use bp_core::{Generator, Marginals};

use super::{Answer, Evidence, Method, Needs, Run};
use crate::key::Parameters;
use crate::record::Record;

pub static BY_DEGREE: Method = Method {
    name: "by-degree",
    title: "degrees alone",
    options: &[],
    columns: &["confidence", "predicted_accuracy"],
    knows_model: true,
    abilities: &[],
    is_optimal: |_| false,
    run: Run::OnGraph(run),
    needs: |size, _| {
        let bytes = size.nodes * (8 + 4 * size.groups) as f64;
        Ok(Needs { seconds: 1e-8 * size.entries(), bytes })
    },
};

fn run(evidence: &Evidence, _: &Parameters, rng: &mut Generator) -> Answer {
    let (q, n) = (evidence.groups, evidence.model().sizes());
    let c = evidence.model().affinity().times(n);
    let log_isolated = Vec::from_iter((0..q).map(|a| n[a].ln() - c[a]));
    let log_c = Vec::from_iter(c.iter().map(|c_a| c_a.max(f64::MIN_POSITIVE).ln()));
    let mut values = Vec::with_capacity(evidence.graph.nodes() * q);
    for (node, d) in evidence.graph.degrees().into_iter().enumerate() {
        let log_weight = |a: usize| match evidence.revealed.get(node) {
            Some(known) if usize::from(known) != a => f64::NEG_INFINITY,
            _ => log_isolated[a] + f64::from(d) * log_c[a],
        };
        let top = (0..q).map(log_weight).fold(f64::MIN, f64::max);
        let weights = (0..q).map(|a| (log_weight(a) - top).exp());
        let total: f64 = weights.clone().sum();
        values.extend(weights.map(|weight| (weight / total) as f32));
    }
    evidence.answer(&Marginals::new(q, values), Record::default(), rng)
}
