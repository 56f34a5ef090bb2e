//! BP as its equations are written: in f64, one node at a time, on an undirected sparse graph.
//!
//! ```text
//! h_a       = (1/n) Σ_k Σ_b c_ab ψ^k_b
//! u^{k→i}_a = Σ_b c_ab ψ^{k→i}_b
//! ψ^i_a     = π^i_a exp(−h_a) Π_{k ∈ ∂i} u^{k→i}_a / Z_i
//! ψ^{i→j}_a ∝ ψ^i_a / u^{j→i}_a
//! f         = −(1/n) Σ_i log Z_i + (1/n) Σ_edges log Z_ij − ½ Σ_ab c_ab n̄_a n̄_b
//! ```
//!
//! Read or copy this to try an idea. [`infer`](super::infer) is far faster, and with
//! [`NonEdges::Sparse`](super::NonEdges) the tests hold it to the same fixed points.

use super::{Options, Outcome};
use crate::{BlockModel, Graph, Marginals};

/// Iterates from the marginals `start`, with the `prior` π^i_a of node i in group a. It uses the
/// damping, the tolerance and the most sweeps of `options`, and never restarts.
///
/// # Panics
/// If the model has directions, a tail, marks or snapshots.
pub fn infer(
    graph: &Graph,
    model: &BlockModel,
    prior: impl Fn(usize, usize) -> f64,
    start: &Marginals,
    options: &Options,
) -> Outcome {
    assert!(model.is_plain(), "these are the equations of the plain block model");
    let (n, q, step) = (graph.nodes(), model.groups(), 1.0 - options.damping);
    // No c_ab is quite zero, so that a factor u can be divided out again.
    let c = Vec::from_iter((0..q * q).map(|k| model.affinity().get(k / q, k % q).max(1e-12)));
    let c_times = |psi: &[f64], a: usize| (0..q).map(|b| c[a * q + b] * psi[b]).sum::<f64>();

    // Arcs 2e and 2e + 1 run along edge e in opposite directions, so arc ^ 1 is the reverse of arc.
    let (mut outgoing, mut messages) = (vec![Vec::new(); n], Vec::new());
    for (arc, &i) in graph.edges().as_flattened().iter().enumerate() {
        outgoing[i as usize].push(arc);
        messages.extend(start.of(i as usize).iter().map(|&p| f64::from(p)));
    }
    let mut marginals = Vec::from_iter(start.rows().flatten().map(|&p| f64::from(p)));
    let (mut means, mut log_z) = (start.means(), vec![0.0; n]);
    let [mut h, mut u, mut psi, mut cavity] = [(); 4].map(|()| vec![0.0; q]);

    let (mut sweeps, mut converged) = (0, false);
    while !converged && sweeps < options.max_sweeps {
        let mut change = 0.0;
        for i in 0..n {
            u.clear();
            for &arc in &outgoing[i] {
                u.extend((0..q).map(|a| c_times(&messages[(arc ^ 1) * q..][..q], a)));
            }
            // Z_i is gathered in pieces, since it would overflow at a hub.
            (0..q).for_each(|a| h[a] = c_times(&means, a));
            log_z[i] = -h[0];
            (0..q).for_each(|a| psi[a] = prior(i, a) * (h[0] - h[a]).exp());
            for (k, u_k) in u.chunks(q).enumerate() {
                (0..q).for_each(|a| psi[a] *= u_k[a]);
                if k % 16 == 15 {
                    log_z[i] += normalise(&mut psi).ln();
                }
            }
            log_z[i] += normalise(&mut psi).ln();

            for (&arc, u_j) in outgoing[i].iter().zip(u.chunks(q)) {
                (0..q).for_each(|a| cavity[a] = psi[a] / u_j[a]);
                normalise(&mut cavity);
                let message = &mut messages[arc * q..][..q];
                (0..q).for_each(|a| message[a] += step * (cavity[a] - message[a]));
            }
            for a in 0..q {
                let shift = psi[a] - marginals[i * q + a];
                change += shift.abs();
                marginals[i * q + a] += step * shift;
                means[a] += step * shift / n as f64;
            }
        }
        (sweeps, converged) = (sweeps + 1, change < options.tolerance * (n * q) as f64);
    }

    let z_pair = |x: &[f64], y: &[f64]| (0..q).map(|a| x[a] * c_times(y, a)).sum::<f64>();
    let of_edges: f64 =
        messages.chunks(2 * q).map(|both| z_pair(&both[..q], &both[q..]).ln()).sum();
    let of_nodes: f64 = log_z.iter().sum();
    Outcome {
        marginals: Marginals::new(q, marginals.iter().map(|&p| p as f32).collect()),
        free_energy: (of_edges - of_nodes) / n as f64 - z_pair(&means, &means) / 2.0,
        converged,
        sweeps,
        sweeps_total: sweeps,
        contradictions: 0,
        stability: None,
    }
}

/// Scales `weights` to add up to 1, and returns what they added up to.
fn normalise(weights: &mut [f64]) -> f64 {
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|w| *w /= total);
    total
}
