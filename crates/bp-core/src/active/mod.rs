//! Which node to ask about next (Moore, Yan, Zhu, Rouquier and Lane, 2011).
//!
//! Let p_v be the law of node v's label given all the others, and E a mean over the posterior.
//!
//! ```text
//! mutual information   H(E[p_v]) − E[H(p_v)]
//! average agreement    E[the nodes on which two samples agree | they agree at v]
//! ```
//!
//! Both favour a node that is uncertain, but only because the others are. Both need samples of all
//! the labels together, which marginals do not give.

mod gibbs;

use std::cmp::Reverse;

use rand::{Rng, RngExt, seq::SliceRandom};

use crate::em::Problem;
use crate::numeric::parallel;
use crate::{Group, Marginals};
use gibbs::{Chain, Links};

/// Each chain keeps this many of its samples, to compare with those of the others. Successive samples are
/// correlated, so more would add memory and little else.
const KEPT: usize = 8;

/// Each sample is compared with those of this many other chains. Comparing with all would cost the square
/// of the number of chains.
const PARTNERS: usize = 4;

/// How a node is chosen.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Strategy {
    /// By how much its label says of the others.
    MutualInformation,
    /// By how far its label settles the others.
    AverageAgreement,
    /// By its degree.
    Degree,
    /// At random.
    Random,
}

/// How the posterior is sampled.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Independent chains, from 2.
    pub chains: usize,
    /// The sweeps of each, of which the first half are not measured.
    pub sweeps: usize,
    /// Whether the chains share the threads of the rayon pool in use. The result is the same.
    pub is_parallel: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { chains: 16, sweeps: 60, is_parallel: false }
    }
}

/// What samples of the posterior show.
pub struct Survey {
    /// `E[p_v]`
    pub marginals: Marginals,
    /// Each node's mutual information with the rest, in nats.
    pub information: Vec<f64>,
    /// Each node's average agreement, as a fraction of the nodes.
    pub agreement: Vec<f64>,
}

/// What one chain adds up.
struct Tally {
    laws: Vec<f32>,
    entropies: Vec<f32>,
    samples: Vec<Vec<Group>>,
}

impl Survey {
    /// Samples the labels of `groups` groups, with the rates integrated out. The chains take turns to
    /// begin from a draw of each of the `starts`, in which `None` is at random.
    pub fn new(
        problem: &Problem,
        groups: usize,
        starts: &[Option<&Marginals>],
        options: &Options,
        rng: &mut impl Rng,
    ) -> Self {
        let (n, links) = (problem.graph.nodes(), Links::new(problem.graph));
        let (chains, measured) = (options.chains.max(2), options.sweeps.div_ceil(2).max(1));
        let starts = starts.iter().copied().cycle().take(chains);
        let tallies = parallel::each(starts, options.is_parallel, rng, |start, rng| {
            let mut chain = Chain::new(problem, &links, groups, start, rng);
            (measured..options.sweeps).for_each(|_| chain.sweep(rng, |_, _| ()));
            let mut tally =
                Tally { laws: vec![0.0; n * groups], entropies: vec![0.0; n], samples: Vec::new() };
            for sweep in 0..measured {
                chain.sweep(rng, |node, law| {
                    (0..groups).for_each(|a| tally.laws[node * groups + a] += law[a] as f32);
                    tally.entropies[node] += entropy(law.iter().copied()) as f32;
                });
                if (measured - 1 - sweep) % measured.div_ceil(KEPT) == 0 {
                    tally.samples.push(chain.labels.clone());
                }
            }
            tally
        });

        let mean = |sum: fn(&Tally) -> &[f32], k: usize| {
            tallies.iter().map(|tally| sum(tally)[k]).sum::<f32>() / (chains * measured) as f32
        };
        let marginals =
            Marginals::new(groups, (0..n * groups).map(|k| mean(|t| &t.laws, k)).collect());
        let information = |(node, psi): (usize, &[f32])| {
            let doubt = entropy(psi.iter().map(|&p| p.into()));
            (doubt - f64::from(mean(|tally| &tally.entropies, node))).max(0.0)
        };
        let information = marginals.rows().enumerate().map(information).collect();
        Self { marginals, information, agreement: agreement(&tallies, n) }
    }

    /// Every node, from the best to ask about down. Ties are in random order.
    pub fn ranking(&self, problem: &Problem, strategy: Strategy, rng: &mut impl Rng) -> Vec<usize> {
        let merits = match strategy {
            Strategy::MutualInformation => self.information.clone(),
            Strategy::AverageAgreement => self.agreement.clone(),
            Strategy::Degree => problem.graph.degrees().into_iter().map(f64::from).collect(),
            Strategy::Random => self.information.iter().map(|_| rng.random()).collect(),
        };
        let mut order = Vec::from_iter(0..merits.len());
        order.shuffle(rng);
        // No merit is negative, so their bits are in the same order.
        order.sort_by_key(|&node| Reverse(merits[node].to_bits()));
        order
    }
}

fn entropy(law: impl Iterator<Item = f64>) -> f64 {
    law.filter(|&p| p > 0.0).map(|p| -p * libm::log(p)).sum()
}

fn agreement(tallies: &[Tally], n: usize) -> Vec<f64> {
    let (mut totals, mut pairs) = (vec![0.0; n], vec![0.0f64; n]);
    for (k, tally) in tallies.iter().enumerate() {
        let partners = (1..tallies.len().min(1 + PARTNERS)).map(|step| (k + step) % tallies.len());
        for (s, t) in partners.flat_map(|other| tally.samples.iter().zip(&tallies[other].samples)) {
            let agreeing = || (0..n).filter(|&node| s[node] == t[node]);
            let share = agreeing().count() as f64 / n as f64;
            agreeing().for_each(|node| {
                (totals[node], pairs[node]) = (totals[node] + share, pairs[node] + 1.0)
            });
        }
    }
    totals.iter().zip(pairs).map(|(total, pairs)| total / pairs.max(1.0)).collect()
}

/// About the most bytes that a survey uses, beside the graph.
pub fn memory(nodes: f64, edges: f64, groups: usize, chains: usize) -> f64 {
    16.0 * edges + nodes * (64 + chains * (4 + 4 * groups + 2 * KEPT)) as f64
}
