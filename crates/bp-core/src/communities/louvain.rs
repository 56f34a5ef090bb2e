//! Groups of high modularity, by the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre, 2008).
//!
//! Each node moves to the group a that gives it the greatest w_ia − γ d_i D_a / 2m, at the resolution γ. Then each group becomes a node, and so on.
//! An edge weighs 1, plus its mark in standard deviations from the mean.

use rand::Rng;
use rand::seq::SliceRandom;

use super::moves::Queue;
use super::network::{CACHED, Gathered, Links, Network, Partition};
use crate::numeric::buffer::prefetch;

/// Nodes are visited in random order within runs of this many, which stay in the processor's cache.
const RUN: usize = 4096;

/// No node is visited more often than this on one level. The groups are only a proposal.
const MOST_VISITS: usize = 4;

pub fn louvain(network: &Network, resolution: f32, rng: &mut impl Rng) -> Partition {
    let mut partition = level(network, resolution, rng);
    if partition.groups < network.nodes() {
        partition = partition.then(&louvain(&network.contracted(&partition), resolution, rng));
    }
    partition
}

fn level(network: &Network, resolution: f32, rng: &mut impl Rng) -> Partition {
    let (mean, variance) = (network.whole.mean_score as f32, network.whole.score_variance as f32);
    let per_score = if variance > 1e-9 { 1.0 / variance.sqrt() } else { 0.0 };
    let weight = |links: Links| links.count + per_score * (links.score - mean * links.count);

    let mut of_node = Partition::singletons(network.nodes()).of_node;
    let mut order = of_node.clone();
    order.chunks_mut(RUN).for_each(|run| run.shuffle(rng));
    let mut degrees = Vec::from_iter(network.totals.iter().map(|totals| totals.degree as f32));
    let (mut queue, mut gathered) =
        (Queue::new(order, MOST_VISITS), Gathered::new(network.nodes()));
    while let Some(node) = queue.next() {
        if network.nodes() > CACHED {
            // Each read needs the one before, so each is asked for a few visits earlier.
            queue.peek(8).inspect(|&soon| network.prefetch(soon));
            queue.peek(4).inspect(|&soon| network.prefetch_neighbours(soon, &of_node));
            for &(other, _) in queue.peek(1).map_or(&[][..], |soon| network.arcs_of(soon)) {
                gathered.prefetch(of_node[other as usize]);
                prefetch(&degrees, of_node[other as usize] as usize);
            }
        }
        let (own, degree) = (of_node[node], network.totals[node].degree as f32);
        gathered.clear();
        gathered.add(network.arcs_of(node), &of_node);
        degrees[own as usize] -= degree;
        let chance = resolution * degree / network.scales[node];
        let gain = |a: u32, links: Links| weight(links) - chance * degrees[a as usize];
        let mut best = (own, gain(own, gathered.to(own)));
        for (a, gain) in gathered.iter().map(|(a, links)| (a, gain(a, links))) {
            best = if gain > best.1 { (a, gain) } else { best };
        }
        degrees[best.0 as usize] += degree;
        if best.0 != own {
            of_node[node] = best.0;
            queue.add_neighbours(network, node, &of_node);
        }
    }
    Partition::new(of_node)
}
