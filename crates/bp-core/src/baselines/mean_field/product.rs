//! A distribution Π_i ψ^i in which the labels are independent.

use crate::baselines::chain::revealed_over;
use crate::baselines::moves::Move;
use crate::baselines::posterior::{Posterior, with_field};
use crate::graph::AdjacencyList;
use crate::numeric::boltzmann;
use crate::{BlockModel, Labels, MAX_GROUPS, Marginals, Revealed};

#[derive(Clone)]
pub(super) struct Product<'a> {
    adjacency: &'a AdjacencyList,
    prior: &'a [f64],
    revealed: &'a Revealed,
    psi: Vec<f64>,
}

/// How far an entry of ψ moved in a sweep, and how far it then is from the prior, on average.
pub(super) struct Movement {
    pub change: f64,
    pub spread: f64,
}

impl<'a> Product<'a> {
    pub fn new(
        adjacency: &'a AdjacencyList,
        model: &'a BlockModel,
        revealed: &'a Revealed,
        start: &Labels,
    ) -> Self {
        let (n, q) = (adjacency.nodes(), model.groups());
        let mut psi = vec![0.0; n * q];
        for (i, a) in revealed_over(start, revealed, n, q).into_iter().enumerate() {
            psi[i * q + usize::from(a)] = 1.0;
        }
        Self { adjacency, prior: model.sizes(), revealed, psi }
    }

    /// Updates each hidden node in turn, with `noise` added to each entry of its field.
    pub fn sweep(&mut self, posterior: &Posterior, mut noise: impl FnMut() -> f64) -> Movement {
        let (prior, revealed, entries) = (self.prior, self.revealed, self.psi.len().max(1) as f64);
        let (mut change, mut spread) = (0.0, 0.0);
        self.visit(
            posterior,
            #[inline(always)]
            |i, h, psi| {
                if revealed.get(i).is_some() {
                    return;
                }
                h.iter_mut().for_each(|h_a| *h_a += noise());
                let scale = 1.0 / boltzmann::exponentiate(h);
                for a in 0..psi.len() {
                    change += (scale * h[a] - psi[a]).abs();
                    psi[a] = scale * h[a];
                    spread += (psi[a] - prior[a]).abs();
                }
            },
        );
        Movement { change: change / entries, spread: spread / entries }
    }

    /// Moves whole groups, except for the nodes that are revealed.
    pub fn make(&mut self, next: Move) {
        let rows = self.psi.chunks_exact_mut(self.prior.len()).enumerate();
        for (i, psi) in rows.filter(|&(i, _)| self.revealed.get(i).is_none()) {
            match next {
                Move::Stay => return,
                Move::Swap([a, b]) => psi.swap(a, b),
                Move::Restart(labels) => {
                    psi.fill(0.0);
                    psi[usize::from(labels.as_slice()[i])] = 1.0;
                }
            }
        }
    }

    pub fn marginals(&self) -> Marginals {
        Marginals::new(self.prior.len(), self.psi.iter().map(|&p| p as f32).collect())
    }

    pub fn mean_log_weight(&mut self, posterior: &Posterior) -> f64 {
        let (revealed, mut total) = (self.revealed, 0.0);
        self.visit(posterior, |i, h, psi| {
            let share = |a| posterior.share(a, h, revealed.get(i).is_some());
            total += (0..psi.len()).map(|a| psi[a] * share(a)).sum::<f64>();
        });
        total
    }

    pub fn entropy(&self) -> f64 {
        self.psi.iter().filter(|&&p| p > 0.0).map(|&p| -p * libm::log(p)).sum()
    }

    /// Hands `act` each node in turn, with its field and its marginal, which it may change.
    fn visit(&mut self, posterior: &Posterior, mut act: impl FnMut(usize, &mut [f64], &mut [f64])) {
        with_field(
            self.prior.len(),
            #[inline(always)]
            |h| {
                let q = h.len();
                let (neighbours, others) =
                    (&mut [0.0; MAX_GROUPS][..q], &mut [0.0; MAX_GROUPS][..q]);
                self.psi.chunks_exact(q).for_each(|psi| add(others, 1.0, psi));
                for i in 0..self.adjacency.nodes() {
                    neighbours.fill(0.0);
                    for k in self.adjacency.of(i) {
                        add(neighbours, 1.0, &self.psi[k * q..][..q]);
                    }
                    let psi = &mut self.psi[i * q..][..q];
                    add(others, -1.0, psi);
                    posterior.field(neighbours, others, h);
                    act(i, h, psi);
                    add(others, 1.0, psi);
                }
            },
        );
    }
}

#[inline(always)]
fn add(totals: &mut [f64], sign: f64, psi: &[f64]) {
    totals.iter_mut().zip(psi).for_each(|(total, p)| *total += sign * p);
}
