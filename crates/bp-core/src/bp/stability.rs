//! Whether a small random change to the messages of a fixed point grows or shrinks.
//!
//! To first order, one parallel and undamped sweep makes of the changes δψ
//!
//! ```text
//! s^{i→j}_a  = Σ_{k ∈ ∂i∖j} Σ_b c_ab δψ^{k→i}_b / u^{k→i}_a
//! δψ^{i→j}_a = ψ^{i→j}_a (s^{i→j}_a − Σ_b ψ^{i→j}_b s^{i→j}_b)
//! ```
//!
//! Each δψ takes a new random sign before every sweep, so that changes add as they would on an
//! infinite graph, with no loop to bring them into step. At the uniform point their mean square
//! is then multiplied by c λ².
//!
//! With Bernoulli factors the absent edges pass changes on too. There are (1 − p)/p of them for each
//! edge, each p/(1 − p) times as strong, so an edge's term is divided by √(1 − p) to stand for them.

use rand::RngExt;

use super::Model;
use super::engine::FLOOR;
use super::non_edges::LEAST_FACTOR;
use crate::{Graph, MAX_GROUPS};

/// The changes are left to find their fastest-growing shape for this many sweeps...
const SETTLING: usize = 8;

/// ...and then measured for this many.
const MEASURED: usize = 16;

/// The factor by which the mean square grows in a sweep. `messages` holds q probabilities for
/// i → j and then for j → i, for each edge [i, j]. `nodes` is n, if there are Bernoulli factors.
pub(super) fn growth(graph: &Graph, model: &Model, nodes: Option<f64>, messages: &[f32]) -> f64 {
    let per_node = nodes.map_or(0.0, |n| libm::pow(n, -model.beta));
    match model.groups() {
        2 => growth_with::<2>(graph, model, per_node, messages),
        3 => growth_with::<3>(graph, model, per_node, messages),
        4 => growth_with::<4>(graph, model, per_node, messages),
        5 => growth_with::<5>(graph, model, per_node, messages),
        _ => growth_with::<MAX_GROUPS>(graph, model, per_node, messages),
    }
}

/// For up to Q groups. Up to five it is exactly Q, and the loops over groups unroll.
fn growth_with<const Q: usize>(
    graph: &Graph,
    model: &Model,
    per_node: f64,
    messages: &[f32],
) -> f64 {
    // A generator of its own leaves the run that is being measured as it would have been.
    let (q, mut rng) = (if Q <= 5 { Q } else { model.groups() }, crate::seeded(0));
    let floor = f64::from(FLOOR) * model.coupling.quadratic_form(model.sizes()) + f64::MIN_POSITIVE;
    let arcs = || graph.edges().iter().flat_map(|&[i, j]| [[i, j], [j, i]]);

    // Each arc's change is kept as the term that it adds to its receiver's s.
    let mut terms: Vec<f32> = messages.iter().map(|_| rng.random::<f32>() - 0.5).collect();
    let (mut sums, mut log_growth, mut scale) = (vec![0.0; graph.nodes() * q], 0.0, 1.0);
    let [mut psi, mut change, mut u, mut du] = [[0.0; Q]; 4];
    let mut before = [[0.0; Q]; 2];
    for sweep in 0..SETTLING + MEASURED {
        sums.fill(0.0);
        for ([_, j], term) in arcs().zip(terms.chunks_exact(q)) {
            (0..q).for_each(|a| sums[j as usize * q + a] += f64::from(term[a]));
        }
        let mut square = 0.0;
        for (arc, [i, _]) in arcs().enumerate() {
            let (direction, sum) = (arc % 2, &sums[i as usize * q..][..q]);
            if direction == 0 {
                (0..2).for_each(|k| before[k][..q].copy_from_slice(&terms[(arc + k) * q..][..q]));
            }
            let s = |a: usize| sum[a] - f64::from(before[1 - direction][a]);
            (0..q).for_each(|a| psi[a] = messages[arc * q + a].into());
            let mean: f64 = (0..q).map(|a| psi[a] * s(a)).sum();
            let signed = scale * f64::from(rng.random::<i32>() | 1).signum();
            (0..q).for_each(|a| change[a] = signed * psi[a] * (s(a) - mean));
            square += change[..q].iter().map(|x| x * x).sum::<f64>();

            model.coupling.multiply(&psi[..q], &mut u);
            model.coupling.multiply(&change[..q], &mut du);
            let absent = |a: usize| (1.0 - u[a] * per_node).max(LEAST_FACTOR).sqrt();
            (0..q).for_each(|a| terms[arc * q + a] = (du[a] / u[a].max(floor) / absent(a)) as f32);
        }
        if square == 0.0 {
            return 0.0;
        }
        if sweep >= SETTLING {
            log_growth += libm::log(square);
        }
        // The next sweep starts from a square of 1.
        scale = 1.0 / square.sqrt();
    }
    libm::exp(log_growth / MEASURED as f64)
}
