//! BP written as plainly as it can be, in f64 and one node at a time: the kernel's oracle.

use bp_core::{BlockModel, Graph, Revealed};
use rand::{Rng, RngExt};

pub struct Plain {
    pub marginals: Vec<Vec<f64>>,
    pub free_energy: f64,
    pub sweeps: usize,
}

/// Scales `weights` to add up to 1, and returns what they added up to.
fn normalise(weights: &mut [f64]) -> f64 {
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|w| *w /= total);
    total
}

/// Starts from `hint` where there is one, and from noise elsewhere.
pub fn solve(
    graph: &Graph,
    model: &BlockModel,
    revealed: &Revealed,
    hint: &Revealed,
    tolerance: f64,
    rng: &mut impl Rng,
) -> Plain {
    const STEP: f64 = 0.8;
    let (n, q) = (graph.nodes(), model.groups());
    let c: Vec<f64> = (0..q * q).map(|k| model.affinity().get(k / q, k % q).max(1e-12)).collect();
    let couple = |psi: &[f64], a: usize| (0..q).map(|b| c[a * q + b] * psi[b]).sum::<f64>();
    let one_hot = |group: u16| Vec::from_iter((0..q).map(|a| f64::from(a == usize::from(group))));

    let mut marginals: Vec<Vec<f64>> = Vec::new();
    for i in 0..n {
        let noise = || model.sizes().iter().map(|n_a| n_a * rng.random_range(0.5..1.5)).collect();
        marginals.push(revealed.get(i).or(hint.get(i)).map_or_else(noise, one_hot));
        normalise(&mut marginals[i]);
    }
    // Arcs 2e and 2e + 1 run along edge e, away from its first and its second end.
    let senders = graph.edges().as_flattened();
    let mut messages: Vec<f64> =
        senders.iter().flat_map(|&i| marginals[i as usize].clone()).collect();
    let mut outgoing = vec![Vec::new(); n];
    senders.iter().enumerate().for_each(|(arc, &i)| outgoing[i as usize].push(arc));
    let mut means: Vec<f64> =
        (0..q).map(|a| marginals.iter().map(|psi| psi[a]).sum::<f64>() / n as f64).collect();

    let (mut psi, mut cavity, mut factors) = (vec![0.0; q], vec![0.0; q], Vec::new());
    let (mut z_nodes, mut sweeps, mut change) = (vec![0.0; n], 0, f64::INFINITY);
    while change >= tolerance * (n * q) as f64 {
        assert!(sweeps < 2000, "plain BP did not converge");
        (sweeps, change) = (sweeps + 1, 0.0);
        for i in 0..n {
            factors.clear();
            for &arc in &outgoing[i] {
                factors.extend((0..q).map(|a| couple(&messages[(arc ^ 1) * q..][..q], a)));
            }
            for a in 0..q {
                let prior = revealed
                    .get(i)
                    .map_or(model.sizes()[a], |group| f64::from(a == usize::from(group)));
                psi[a] = prior
                    * (-couple(&means, a)).exp()
                    * factors.iter().skip(a).step_by(q).product::<f64>();
            }
            z_nodes[i] = normalise(&mut psi);
            for (&arc, u) in outgoing[i].iter().zip(factors.chunks(q)) {
                (0..q).for_each(|a| cavity[a] = psi[a] / u[a]);
                normalise(&mut cavity);
                (0..q).for_each(|a| {
                    messages[arc * q + a] += STEP * (cavity[a] - messages[arc * q + a])
                });
            }
            for a in 0..q {
                let step = psi[a] - marginals[i][a];
                change += step.abs();
                marginals[i][a] += STEP * step;
                means[a] += STEP * step / n as f64;
            }
        }
    }

    let product = |x: &[f64], y: &[f64]| (0..q).map(|a| x[a] * couple(y, a)).sum::<f64>();
    let of_edges: f64 =
        messages.chunks(2 * q).map(|pair| product(&pair[..q], &pair[q..]).ln()).sum();
    let of_nodes: f64 = z_nodes.iter().map(|z| z.ln()).sum();
    Plain {
        marginals,
        free_energy: (of_edges - of_nodes) / n as f64 - product(&means, &means) / 2.0,
        sweeps,
    }
}
