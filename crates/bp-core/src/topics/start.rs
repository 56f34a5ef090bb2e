//! Where EM begins.
//!
//! From noise, each document would soon keep the topics that chance gave it. So the documents first
//! only choose among the topics, each by the words of its neighbourhood.

use rand::{Rng, RngExt};

use super::Problem;
use crate::graph::AdjacencyList;
use crate::numeric::boltzmann::exponentiate;
use crate::{Marginals, spectral};

/// The rounds of softened EM on the text that make a start. They need only break the symmetry of the
/// topics.
const ROUNDS: usize = 30;

/// The neighbourhood is a random walk of this many steps.
const STEPS: usize = 3;

/// The documents' fits to the topics are scaled to this standard deviation, which keeps them undecided.
const CONTRAST: f64 = 2.5;

/// The θ of start number `start`. One leans towards the links' spectral labels, in case the words tell
/// nothing: the first if there is no text, and else the second.
pub(super) fn theta(
    problem: &Problem,
    neighbours: &AdjacencyList,
    start: usize,
    rng: &mut impl Rng,
) -> Vec<f64> {
    let Problem { graph, corpus, groups: q, text_weight: w } = *problem;
    let mut theta = Vec::from_iter((0..graph.nodes() * q).map(|_| 0.1 + rng.random::<f64>()));
    let is_of_links = w < 1.0 && start == usize::from(w > 0.0);
    let labels = is_of_links.then(|| spectral::first_labels(graph, q, rng)).flatten();
    if let Some(labels) = &labels {
        theta = super::shares(&Marginals::near(labels, 0.25));
    }
    for row in theta.chunks_mut(q) {
        let total: f64 = row.iter().sum();
        row.iter_mut().for_each(|x| *x /= total);
    }
    // Text or links that have no weight must not reach the result by way of the start.
    for _ in 0..if w > 0.0 && labels.is_none() { ROUNDS } else { 0 } {
        let mut fits = corpus.fits(&corpus.topics(&theta, q, 0.01), q, graph.nodes());
        for fit in fits.chunks_mut(q) {
            let mean = fit.iter().sum::<f64>() / q as f64;
            fit.iter_mut().for_each(|x| *x -= mean);
        }
        for _ in 0..if w < 1.0 { STEPS } else { 0 } {
            fits = averaged(&fits, neighbours, q);
        }
        let spread =
            (fits.iter().map(|x| x * x).sum::<f64>() / fits.len() as f64).sqrt().max(1e-12);
        for (theta, fit) in theta.chunks_mut(q).zip(fits.chunks(q)) {
            (0..q).for_each(|z| theta[z] = CONTRAST * fit[z] / spread);
            let total = exponentiate(theta);
            theta.iter_mut().for_each(|x| *x /= total);
        }
    }
    theta
}

/// The mean of each node's row and its neighbours'.
fn averaged(rows: &[f64], neighbours: &AdjacencyList, q: usize) -> Vec<f64> {
    let mut means = rows.to_vec();
    for (d, mean) in means.chunks_mut(q).enumerate() {
        neighbours.of(d).for_each(|e| (0..q).for_each(|z| mean[z] += rows[e * q + z]));
        mean.iter_mut().for_each(|x| *x /= 1.0 + neighbours.sorted(d).len() as f64);
    }
    means
}
