//! BP with a message on every ordered pair, in f64: the oracle of the Bernoulli model.

use bp_core::{BlockModel, Graph, Marginals};

pub struct AllPairs {
    pub marginals: Marginals,
    pub free_energy: f64,
    /// The probability of a link between each two groups that EM would take next.
    pub next_probabilities: Vec<Vec<f64>>,
    pub converged: bool,
}

/// Iterates from the marginals `start`, with the likelihood raised to the power `beta`.
pub fn solve(
    graph: &Graph,
    model: &BlockModel,
    beta: f64,
    start: &Marginals,
    max_sweeps: usize,
) -> AllPairs {
    const STEP: f64 = 0.8;
    let (n, q) = (graph.nodes(), model.groups());
    // The state of an ordered pair is 0 with no link, and otherwise 1 more than the link's mark.
    let mut state = vec![0; n * n];
    graph.arcs().for_each(|[i, j]| state[i as usize * n + j as usize] = 1);
    for ([i, j], mark) in graph.marked_edges().filter(|_| graph.mark_count() > 1) {
        for (i, j) in [(i, j), (j, i)].into_iter().take(if graph.is_directed() { 1 } else { 2 }) {
            state[i as usize * n + j as usize] += usize::from(mark);
        }
    }
    let one_way = |state: usize, a: usize, b: usize| {
        let c = model.affinity().get(a, b);
        match state {
            0 => (1.0 - c / n as f64).max(1e-9),
            _ => c.max(1e-9) * model.mark_laws().get(state - 1).map_or(1.0, |law| law.get(a, b)),
        }
    };
    let states = graph.mark_count() + 1;
    let factors = Vec::from_iter((0..states * states * q * q).map(|k| {
        let (pair, a, b) = (k / (q * q), k / q % q, k % q);
        let back = if graph.is_directed() { one_way(pair % states, b, a) } else { 1.0 };
        (one_way(pair / states, a, b) * back).powf(beta)
    }));
    let factor = |i: usize, j: usize| {
        &factors[(state[i * n + j] * states + state[j * n + i]) * q * q..][..q * q]
    };

    // The message j → i is at (i n + j) q.
    let mut psi = Vec::from_iter(start.rows().flatten().map(|&p| f64::from(p)));
    let (mut messages, mut u) = (psi.repeat(n), vec![1.0; n * q]);
    let (mut log_z, mut converged) = (vec![0.0; n], false);
    let (mut product, mut cavity) = (vec![0.0; q], vec![0.0; q]);
    for _ in 0..max_sweeps {
        let mut change = 0.0;
        for i in 0..n {
            product.copy_from_slice(model.sizes());
            log_z[i] = 0.0;
            for j in (0..n).filter(|&j| j != i) {
                let (message, factor) = (&messages[(i * n + j) * q..][..q], factor(i, j));
                for a in 0..q {
                    u[j * q + a] = (0..q).map(|b| factor[a * q + b] * message[b]).sum();
                    product[a] *= u[j * q + a];
                }
                if j % 8 == 0 {
                    log_z[i] += normalise(&mut product).ln();
                }
            }
            log_z[i] += normalise(&mut product).ln();
            for j in (0..n).filter(|&j| j != i) {
                (0..q).for_each(|a| cavity[a] = product[a] / u[j * q + a]);
                normalise(&mut cavity);
                let message = &mut messages[(j * n + i) * q..][..q];
                (0..q).for_each(|a| message[a] += STEP * (cavity[a] - message[a]));
            }
            for a in 0..q {
                change += (product[a] - std::mem::replace(&mut psi[i * q + a], product[a])).abs();
            }
        }
        converged = change < 1e-7 * n as f64;
        if converged {
            break;
        }
    }

    let (mut total, mut links, mut pairs) =
        (log_z.iter().sum::<f64>(), vec![0.0; q * q], vec![0.0; q * q]);
    for (i, j) in (0..n).flat_map(|i| (0..n).map(move |j| (i, j))).filter(|(i, j)| i != j) {
        let (x, y) = (&messages[(j * n + i) * q..], &messages[(i * n + j) * q..]);
        let joint = |k: usize| x[k / q] * factor(i, j)[k] * y[k % q];
        let z: f64 = (0..q * q).map(joint).sum();
        total -= z.ln() / 2.0;
        for k in 0..q * q {
            pairs[k] += joint(k) / z;
            links[k] += f64::from(state[i * n + j] > 0) * joint(k) / z;
        }
    }
    let row = |a: usize| (0..q).map(|b| links[a * q + b] / pairs[a * q + b]).collect();
    AllPairs {
        marginals: Marginals::new(q, psi.iter().map(|&p| p as f32).collect()),
        free_energy: -total / n as f64,
        next_probabilities: (0..q).map(row).collect(),
        converged,
    }
}

/// Scales `weights` to add up to 1, and returns what they added up to.
fn normalise(weights: &mut [f64]) -> f64 {
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|w| *w /= total);
    total
}
