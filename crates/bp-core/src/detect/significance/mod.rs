//! Whether groups are real. Both tests are Monte Carlo tests, and so are exact however the groups were found.
//!
//! 1. Some edges are hidden from the search. Its groups must predict them better than they predict any of 399 rewirings of
//!    those edges. This needs only one search, so it serves at any size.
//! 2. On a small network too few edges can be hidden. There the groups must also fit better than any that a quick search
//!    finds on each of 199 random graphs.
//!
//! A random graph passes the first with probability 1/400, and the second with 1/200.

mod blocks;
mod chain;

pub(super) use chain::RandomGraphs;

use std::borrow::Cow;

use rand::Rng;

use super::Candidate;
use super::search::quick_partitions;
use crate::{Graph, Labels};
use blocks::Blocks;
use chain::Chain;

/// A random graph has significant groups with at most this probability, by either test.
pub const P_VALUE: f64 = 0.01;

const REWIRINGS: usize = 399;
const RANDOM_GRAPHS: usize = 199;

/// At most this share of the edges is hidden, and on a large network as little as the second...
const HIDDEN_SHARE: [f64; 2] = [0.2, 0.01];

/// ...so long as there are this many, and so many more for each unit of the mean degree. Near the threshold, one edge
/// tells about 1/c of a nat.
const ENOUGH_HIDDEN: [f64; 2] = [2000.0, 300.0];

/// Which random graphs. Any marks and times are dealt out to their edges, a pair's history at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Null {
    /// Those with the same degrees.
    Degrees,
    /// Those with the same degrees, and the same two sides.
    Sides,
    /// Those with as many nodes and edges.
    Density,
}

/// Which test decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// That on so many hidden edges.
    HeldOut(usize),
    /// That against a search of random graphs.
    RandomGraphs,
}

/// A test that has been made.
#[derive(Clone, Copy, Debug)]
pub struct Significance {
    /// Which one.
    pub test: Test,
    /// What the groups were compared with.
    pub null: Null,
    /// How many rewirings or random graphs were drawn. None are if the search found no groups.
    pub random_graphs: usize,
    /// Whether the last of those did as well as the network, which ends the test.
    pub is_matched: bool,
}

impl Significance {
    /// Whether the groups are more than chance makes.
    pub fn is_significant(&self) -> bool {
        self.random_graphs > 0 && !self.is_matched
    }
}

/// A graph with some of its edges hidden.
pub(super) struct HoldOut {
    rest: Graph,
    hidden: Chain,
    null: Null,
    /// Whether it is the absent edges that stand for the edges.
    is_complement: bool,
}

impl HoldOut {
    pub fn new(graph: &Graph, random: &RandomGraphs, rng: &mut impl Rng) -> Self {
        let (graph, is_complement) = sparser(graph, random);
        let pairs = graph.over_all_time().edges().len() as f64;
        let enough = ENOUGH_HIDDEN[0] + ENOUGH_HIDDEN[1] * graph.mean_degree();
        let count = enough.clamp(HIDDEN_SHARE[1] * pairs, HIDDEN_SHARE[0] * pairs);
        let (hidden, rest) = Chain::of_some(&graph, count as usize, random, rng);
        Self { rest, hidden, null: random.null(), is_complement }
    }

    /// What a search may see.
    pub fn training(&self) -> Cow<'_, Graph> {
        if self.is_complement {
            Cow::Owned(self.rest.complement(false))
        } else {
            Cow::Borrowed(&self.rest)
        }
    }

    /// Tests the groups `found` there.
    pub fn test(self, found: Option<&Candidate>, rng: &mut impl Rng) -> Significance {
        let (test, null) = (Test::HeldOut(self.hidden.pairs()), self.null);
        let (random_graphs, is_matched) = found.map_or((0, false), |found| {
            let surplus = Blocks::new(&self.rest, &found.labels, null).surplus();
            let guess = 1.0 / found.groups() as f32;
            let sure = found.confidence.iter().zip(self.training().degrees());
            let weights =
                sure.map(|(p, degree)| if degree > 0 { (p - guess).max(0.0) } else { 0.0 });
            let nodes = Vec::from_iter(weights.zip(found.labels.as_slice().iter().copied()));
            let of_link = |(ends, mark): ([u32; 2], _)| {
                let [(v, a), (w, b)] = ends.map(|node| nodes[node as usize]);
                f64::from(v * w * surplus([a, b], mark))
            };
            let score = |chain: &Chain| chain.links().map(of_link).sum::<f64>();
            let observed = score(&self.hidden);
            self.hidden.until(REWIRINGS, 1, rng, |chain, _| is_as_high(score(chain), observed))
        });
        Significance { test, null, random_graphs, is_matched }
    }
}

/// Tests the `labels` of a small `graph`. They are credited with no more than the quick search finds on it too, so
/// it is no advantage that they come from a longer one.
pub(super) fn against_random_graphs<R: Rng>(
    graph: &Graph,
    labels: &Labels,
    random: &RandomGraphs,
    rng: &mut R,
) -> Significance {
    let (null, (sparse, is_complement)) = (random.null(), sparser(graph, random));
    let best = |graph: &Graph, rng: &mut R| {
        let fits = quick_partitions(graph, rng)
            .into_iter()
            .map(|labels| Blocks::new(graph, &labels, null).fit());
        fits.fold(f64::NEG_INFINITY, f64::max)
    };
    let observed = Blocks::new(graph, labels, null).fit().min(best(graph, rng));
    let (chain, _) = Chain::of_some(&sparse, usize::MAX, random, rng);
    let (random_graphs, is_matched) = chain.until(RANDOM_GRAPHS, 3, rng, |chain, rng| {
        let drawn = sparse
            .with_marked_links(graph.nodes(), &Vec::from_iter(chain.links()))
            .in_snapshots(graph.snapshots());
        is_as_high(
            best(&if is_complement { drawn.complement(false) } else { drawn }, rng),
            observed,
        )
    });
    Significance { test: Test::RandomGraphs, null, random_graphs, is_matched }
}

/// The graph, or its complement if that is sparser and says the same, and whether it is that. Few edges of a dense graph can be switched.
fn sparser<'a>(graph: &'a Graph, random: &RandomGraphs) -> (Cow<'a, Graph>, bool) {
    let is_plain = !graph.is_directed()
        && graph.mark_count() == 1
        && graph.snapshots() == 1
        && random.null() != Null::Sides;
    match is_plain && graph.density() > 0.5 {
        true => (Cow::Owned(graph.complement(false)), true),
        false => (Cow::Borrowed(graph), false),
    }
}

/// A graph that is its own rewiring, such as a star, ties with it but for rounding.
fn is_as_high(score: f64, observed: f64) -> bool {
    score >= observed - 1e-6 * (1.0 + observed.abs())
}
