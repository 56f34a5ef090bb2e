//! Conditional pseudo-likelihood (Amini, Chen, Bickel and Levina, 2013).
//!
//! Under some labels, node i has k_ib neighbours in group b. Taken as independent, those rows are a
//! mixture of multinomials, which EM fits:
//!
//! ```text
//! maximise  Σ_i log Σ_a π_a Π_b θ_ab^k_ib        ψ^i_a ∝ π_a Π_b θ_ab^k_ib
//! ```
//!
//! Each node then takes its likeliest group, and all is repeated. The first labels are spectral.
//!
//! Where a share p of the pairs are edges, counts vary by only 1 − p of what a multinomial expects,
//! and EM would merge groups that are plain to see. So each edge counts as 1/(1 − p).

use rand::Rng;

use crate::numeric::boltzmann::exponentiate;
use crate::{Graph, Labels, Marginals, spectral};

/// EM stops when a step adds less than this to the objective for each node, or after so many steps.
const TOLERANCE: f64 = 1e-4;
const MAX_STEPS: usize = 20;

/// The rounds of relabelling that are usually enough.
pub const ROUNDS: usize = 10;

/// Where it ended.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The last ψ.
    pub marginals: Marginals,
    /// For each round, the objective before each step of EM.
    pub objectives: Vec<Vec<f64>>,
    /// Whether the last round changed no more than one label in a thousand.
    pub converged: bool,
}

/// Up to `rounds` rounds, unless the spectrum gives no labels to start from.
pub fn infer(graph: &Graph, groups: usize, rounds: usize, rng: &mut impl Rng) -> Option<Outcome> {
    let mut labels = spectral::first_labels(graph, groups, rng)?;
    let (mut marginals, mut objectives) = (Marginals::near(&labels, 1.0), Vec::new());
    let mut converged = false;
    while !converged && objectives.len() < rounds {
        objectives.push(fit_mixture(&neighbours_by_group(graph, &labels), &mut marginals));
        let old = std::mem::replace(&mut labels, marginals.labels(rng));
        let degrees = graph.degrees();
        let has_moved = |&i: &usize| degrees[i] > 0 && old.as_slice()[i] != labels.as_slice()[i];
        converged = 1000 * (0..graph.nodes()).filter(has_moved).count() <= graph.nodes();
    }
    Some(Outcome { marginals, objectives, converged })
}

/// k_ib / (1 − p), by rows.
fn neighbours_by_group(graph: &Graph, labels: &Labels) -> Vec<f32> {
    let (q, group) = (labels.groups(), labels.as_slice());
    let mut counts = vec![0.0; graph.nodes() * q];
    for [i, j] in graph.edges().iter().map(|edge| edge.map(|node| node as usize)) {
        counts[i * q + usize::from(group[j])] += 1.0;
        counts[j * q + usize::from(group[i])] += 1.0;
    }
    let dispersion = (1.0 - graph.density_as(false)).max(1.0 / graph.nodes() as f64) as f32;
    counts.iter_mut().for_each(|count| *count /= dispersion);
    counts
}

/// Runs EM from `marginals`, and returns its objectives.
fn fit_mixture(counts: &[f32], marginals: &mut Marginals) -> Vec<f64> {
    let (q, n) = (marginals.groups(), marginals.rows().len() as f64);
    let logs = |totals: &[f64]| {
        let all = totals.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        Vec::from_iter(totals.iter().map(|total| libm::log((total / all).max(1e-100))))
    };
    let (mut objectives, mut h) = (Vec::<f64>::new(), vec![0.0; q]);
    loop {
        let mut totals = vec![0.0; q * q];
        for (psi, k) in marginals.rows().zip(counts.chunks(q)) {
            for (row, &p) in totals.chunks_exact_mut(q).zip(psi) {
                row.iter_mut().zip(k).for_each(|(total, &k_b)| *total += f64::from(p * k_b));
            }
        }
        let (log_pi, log_theta) =
            (logs(&marginals.means()), Vec::from_iter(totals.chunks(q).map(logs)));

        let mut objective = 0.0;
        for (psi, k) in marginals.rows_mut().zip(counts.chunks(q)) {
            for a in 0..q {
                h[a] = log_pi[a] + (0..q).map(|b| f64::from(k[b]) * log_theta[a][b]).sum::<f64>();
            }
            let top = h.iter().copied().fold(f64::MIN, f64::max);
            let z = exponentiate(&mut h);
            (0..q).for_each(|a| psi[a] = (h[a] / z) as f32);
            objective += top + libm::log(z);
        }
        let is_level = objectives.last().is_some_and(|last| objective - last < TOLERANCE * n);
        objectives.push(objective);
        if is_level || objectives.len() == MAX_STEPS {
            return objectives;
        }
    }
}
