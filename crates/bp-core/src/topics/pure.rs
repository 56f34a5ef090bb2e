//! A local search for one topic to each document.
//!
//! A mixture can explain a short document's accidents, and EM's optimum is overfitted. With one topic
//! each, and any matrix of links between topics, the objective becomes
//!
//! ```text
//! w Σ_d (1/L_d) Σ_v C_dv log β_v,z(d)  +  (1 − w)/2 Σ_zy e_zy log (e_zy / D_z D_y)
//! ```
//!
//! where D_z is the degree of topic z. Mean-field sweeps climb it, at a falling temperature.

use super::Problem;
use crate::graph::AdjacencyList;
use crate::numeric::boltzmann::exponentiate;

/// Temperatures, with the sweeps at each. At 1 the links, or else the words, have their true weight.
pub(super) const QUENCH: &[(f64, usize)] = &[(0.0, 15)];
pub(super) const ANNEALING: &[(f64, usize)] = &[(3.0, 40), (2.0, 20), (1.0, 10), (0.0, 15)];

/// Added to every count, so that a word or a link that a topic lacks has a finite logarithm.
const PSEUDOCOUNT: f64 = 1e-3;

/// Takes `theta` through a `schedule` that ends at 0, and returns the objective there.
pub(super) fn search(
    problem: &Problem,
    neighbours: &AdjacencyList,
    theta: &mut [f64],
    schedule: &[(f64, usize)],
) -> f64 {
    let Problem { graph, corpus, groups: q, text_weight: w } = *problem;
    let unit = (1.0 - w).max(w / corpus.mean_length().max(1.0));
    let (mut h, mut near) = (vec![0.0; q], vec![0.0; q]);
    for temperature in
        schedule.iter().flat_map(|&(t, sweeps)| std::iter::repeat_n(t * unit, sweeps))
    {
        let fits = corpus.fits(&corpus.topics(theta, q, PSEUDOCOUNT), q, graph.nodes());
        let (_, rates) = blocks(problem, theta);
        let logs = Vec::from_iter(rates.iter().map(|&rate| libm::log(rate)));
        // Σ_y rate_zy D_y, less its first value, which is 1 for every topic.
        let mut field = vec![0.0; q];
        for d in 0..graph.nodes() {
            near.fill(0.0);
            neighbours.of(d).for_each(|e| (0..q).for_each(|y| near[y] += theta[e * q + y]));
            let degree = neighbours.sorted(d).len() as f64;
            for z in 0..q {
                let links =
                    (0..q).map(|y| near[y] * logs[z * q + y]).sum::<f64>() - degree * field[z];
                h[z] = (w * fits[d * q + z] + (1.0 - w) * links) / temperature.max(1e-9);
            }
            let total = exponentiate(&mut h);
            for y in 0..q {
                let moved = degree
                    * (h[y] / total - std::mem::replace(&mut theta[d * q + y], h[y] / total));
                (0..q).for_each(|z| field[z] += rates[z * q + y] * moved);
            }
        }
    }
    let fits = corpus.fits(&corpus.topics(theta, q, 1e-12), q, graph.nodes());
    let (arcs, rates) = blocks(problem, theta);
    let links: f64 = arcs.iter().zip(rates).map(|(e, rate)| e * libm::log(rate)).sum();
    w * fits.iter().zip(theta).map(|(fit, theta)| fit * *theta).sum::<f64>()
        + (1.0 - w) * links / 2.0
}

/// e_zy, and e_zy / D_z D_y.
fn blocks(problem: &Problem, theta: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let q = problem.groups;
    let mut one_way = vec![PSEUDOCOUNT; q * q];
    for edge in problem.graph.edges() {
        let [from, to] = edge.map(|node| &theta[node as usize * q..][..q]);
        for (row, x) in one_way.chunks_exact_mut(q).zip(from).filter(|(_, x)| **x > 0.0) {
            row.iter_mut().zip(to).for_each(|(e, y)| *e += x * y);
        }
    }
    let arcs = Vec::from_iter((0..q * q).map(|k| one_way[k] + one_way[k % q * q + k / q]));
    let degrees = Vec::from_iter(arcs.chunks(q).map(|row| row.iter().sum::<f64>()));
    let rates = (0..q * q).map(|k| arcs[k] / (degrees[k / q] * degrees[k % q])).collect();
    (arcs, rates)
}
