//! The subgraph that is drawn: all of a small one, and a random sample of a large one.

use std::collections::BTreeSet;

use super::graph::Graph;
use super::rng::SplitMix64;
use super::{Colouring, NetworkPlot};
use crate::page::some_of;
use crate::palette::DISTINCT;

/// The limits for one or two panels. With more panels, each holds fewer.
const MAX_NODES: usize = 6_000;
const MAX_LINKS: usize = 20_000;

/// The nodes in a sample.
const SAMPLE_NODES: usize = 2_000;

/// A node with this many springs takes no more from the links that are not drawn.
const MAX_SPRINGS: usize = 24;

pub(super) struct Subgraph {
    /// Their indices in the whole network, in ascending order.
    pub nodes: Vec<usize>,
    /// Their degrees in the whole network.
    pub degrees: Vec<usize>,
    /// The links that are drawn, in random order, as indices into `nodes`.
    pub links: Vec<[usize; 2]>,
    /// The springs of the layout: those links, and enough others to place each node.
    pub graph: Graph,
    /// For a sample, how many neighbours each node has in each group of the first colouring. The
    /// last count is of those in no group.
    pub neighbourhoods: Option<Vec<[u32; DISTINCT + 1]>>,
    /// What is left out, if anything is.
    pub note: Option<String>,
}

impl Subgraph {
    pub fn new(plot: &NetworkPlot, first: &Colouring) -> Self {
        let (all, mut rng) = (plot.names.len(), SplitMix64(1));
        let allowed = |most: usize| 2 * most / plot.panels.len().clamp(2, 40);
        let is_sample = all > allowed(MAX_NODES);
        let nodes = match is_sample {
            true => sample(plot, SAMPLE_NODES.min(allowed(MAX_NODES)), &mut rng),
            false => (0..all).collect(),
        };
        let count = nodes.len();
        let mut is_chosen = BitSet::new(all);
        nodes.iter().for_each(|&node| _ = is_chosen.insert(node));
        let index = |node: usize| match is_sample {
            true => is_chosen.contains(node).then(|| nodes.partition_point(|&other| other < node)),
            false => Some(node),
        };

        let (mut degrees, mut seen, mut links) =
            (vec![0; count], BitSet::new(count * count), Vec::new());
        let mut neighbourhoods = is_sample.then(|| vec![[0; DISTINCT + 1]; count]);
        for ends in
            plot.links.iter().filter(|[a, b]| a != b).map(|ends| ends.map(|end| end as usize))
        {
            let indices = ends.map(index);
            if let [Some(a), Some(b)] = indices {
                if !seen.insert(a.min(b) * count + a.max(b)) {
                    continue;
                }
                links.push([a as u16, b as u16]);
            }
            for (index, other) in indices.into_iter().zip([ends[1], ends[0]]) {
                let Some(index) = index else { continue };
                degrees[index] += 1;
                if let Some(counts) = &mut neighbourhoods {
                    counts[index][slot(first, other)] += 1;
                }
            }
        }

        let (total, drawn) = (links.len(), links.len().min(allowed(MAX_LINKS)));
        rng.shuffle(&mut links, drawn);
        let mut springs = vec![0; count];
        let links = links.iter().map(|ends| ends.map(usize::from));
        let needed = links.clone().enumerate().filter(|&(k, [a, b])| {
            let is_needed = k < drawn || springs[a].min(springs[b]) < MAX_SPRINGS;
            [a, b].into_iter().for_each(|end| springs[end] += usize::from(is_needed));
            is_needed
        });
        let graph = Graph::new(count, needed.map(|(_, ends)| ends));

        let note = match is_sample {
            true => Some(format!(
                "Random links and their ends: {} nodes and {} links.",
                some_of(count, all),
                some_of(drawn, plot.links.len())
            )),
            false => (drawn < total)
                .then(|| format!("A random {} links are drawn.", some_of(drawn, total))),
        };
        Self { nodes, degrees, links: links.take(drawn).collect(), graph, neighbourhoods, note }
    }
}

/// A node's index among the counts of a neighbourhood. Groups of one colour share it.
pub(super) fn slot(colouring: &Colouring, node: usize) -> usize {
    colouring.group(node).map_or(DISTINCT, |group| group % DISTINCT)
}

/// The ends of random links, since random nodes of a sparse network have no links between them.
/// If the links run out, random nodes make up the number.
fn sample(plot: &NetworkPlot, count: usize, rng: &mut SplitMix64) -> Vec<usize> {
    let mut chosen = BTreeSet::new();
    for _ in 0..if plot.links.is_empty() { 0 } else { 20 * count } {
        if chosen.len() + 2 <= count {
            chosen.extend(plot.links[rng.below(plot.links.len())].map(|end| end as usize));
        }
    }
    while chosen.len() < count {
        chosen.insert(rng.below(plot.names.len()));
    }
    chosen.into_iter().collect()
}

/// A set of small numbers, compact enough to stay in the cache.
struct BitSet(Vec<u64>);

impl BitSet {
    fn new(limit: usize) -> Self {
        Self(vec![0; limit.div_ceil(64)])
    }

    fn contains(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    /// Whether it is new.
    fn insert(&mut self, number: usize) -> bool {
        let is_new = !self.contains(number);
        self.0[number / 64] |= 1 << (number % 64);
        is_new
    }
}
