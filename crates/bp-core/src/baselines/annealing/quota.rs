//! Holding the groups to their sizes.
//!
//! Swapping two nodes would keep the sizes exact, but in the cold two good moves seldom coincide.
//! Here nodes move one at a time, and each group may be a few nodes over or under its quota. So that
//! no group sits jammed against either limit, each has a chemical potential μ_a, which falls while
//! the group is over and rises while it is under.

use rand::{Rng, seq::SliceRandom};

use crate::baselines::chain::Chain;
use crate::baselines::posterior::{Posterior, with_field};
use crate::{BlockModel, Labels, Revealed};

/// How far β μ_a moves after a sweep that leaves a group at its limit. A small step keeps μ from
/// overshooting to the other limit.
const FEEDBACK: f64 = 0.1;

/// A group may be one node off its quota, and one more for each this many in an average group...
const NODES_PER_SLACK: usize = 500;

/// ...up to this many, beyond which few moves are blocked.
const MOST_SLACK: usize = 6;

pub(super) struct Quota {
    sizes: Vec<f64>,
    slack: f64,
    potentials: Vec<f64>,
    movable: Vec<u32>,
}

impl Quota {
    /// The model's sizes for n nodes, as far as the revealed labels allow.
    pub fn new(n: usize, model: &BlockModel, revealed: &Revealed, rng: &mut impl Rng) -> Self {
        let q = model.groups();
        let mut vacancies = model.group_counts(n).unwrap_or_else(|_| {
            let (drawn, mut counts) = (Labels::random(n, model.sizes(), rng), vec![0; q]);
            drawn.as_slice().iter().for_each(|&a| counts[usize::from(a)] += 1);
            counts
        });
        let mut sizes = vec![0.0; q];
        for a in revealed.groups() {
            vacancies[a] = vacancies[a].saturating_sub(1);
            sizes[a] += 1.0;
        }
        let movable: Vec<u32> =
            (0..n as u32).filter(|&i| revealed.get(i as usize).is_none()).collect();
        // There are more vacancies than nodes only if the revealed labels overfill some group.
        shuffled(vacancies, rng).into_iter().take(movable.len()).for_each(|a| sizes[a] += 1.0);
        let slack = (1 + n / q / NODES_PER_SLACK).min(MOST_SLACK) as f64;
        Self { sizes, slack, potentials: vec![0.0; q], movable }
    }

    /// Makes the sizes exact from any state, by moving nodes at random.
    pub fn impose(&self, chain: &mut Chain, rng: &mut impl Rng) {
        let missing = (0..self.sizes.len()).map(|a| (-self.excess(chain, a)).max(0.0) as usize);
        let mut vacancies = shuffled(missing, rng);
        let mut nodes = self.movable.clone();
        nodes.shuffle(rng);
        for i in nodes.into_iter().map(|i| i as usize) {
            if self.excess(chain, chain.group(i)) > 0.0 {
                chain.relabel(i, vacancies.pop().expect("one group over means another under"));
            }
        }
    }

    /// A heat-bath sweep that leaves every group within the slack of its quota.
    pub fn sweep(&mut self, chain: &mut Chain, beta: f64, bath: &Posterior, rng: &mut impl Rng) {
        with_field(
            self.sizes.len(),
            #[inline(always)]
            |h| {
                for i in self.movable.iter().map(|&i| i as usize) {
                    let from = chain.group(i);
                    if self.excess(chain, from) <= -self.slack {
                        continue;
                    }
                    chain.field(i, bath, h);
                    for a in 0..h.len() {
                        let is_full = self.excess(chain, a) >= self.slack && a != from;
                        h[a] = if is_full {
                            f64::NEG_INFINITY
                        } else {
                            beta * (h[a] + self.potentials[a])
                        };
                    }
                    chain.redraw(i, h, rng);
                }
            },
        );
        for a in 0..self.sizes.len() {
            self.potentials[a] -= FEEDBACK * self.excess(chain, a) / self.slack / beta;
        }
    }

    /// Makes the sizes exact after a sweep, by moving the few nodes that cost least to move.
    pub fn restore(&self, chain: &mut Chain, objective: &Posterior) {
        let q = self.sizes.len();
        let mut h = vec![0.0; q];
        while let Some(from) = (0..q).find(|&a| self.excess(chain, a) > 0.0) {
            let short: Vec<usize> = (0..q).filter(|&a| self.excess(chain, a) < 0.0).collect();
            let (mut least, mut node, mut to) = (f64::INFINITY, 0, 0);
            for i in self.movable.iter().map(|&i| i as usize) {
                if chain.group(i) != from {
                    continue;
                }
                chain.field(i, objective, &mut h);
                for &a in &short {
                    if h[from] - h[a] < least {
                        (least, node, to) = (h[from] - h[a], i, a);
                    }
                }
            }
            chain.relabel(node, to);
        }
    }

    fn excess(&self, chain: &Chain, a: usize) -> f64 {
        chain.counts()[a] - self.sizes[a]
    }
}

/// Each group a, `counts[a]` times over, in random order.
fn shuffled(counts: impl IntoIterator<Item = usize>, rng: &mut impl Rng) -> Vec<usize> {
    let mut groups: Vec<usize> =
        (0..).zip(counts).flat_map(|(a, count)| std::iter::repeat_n(a, count)).collect();
    groups.shuffle(rng);
    groups
}
