//! Whether groups are real: the same search is made on random graphs, and must do worse on each.
//!
//! The score is the gain in log-likelihood over one group, after the BIC penalty. That penalty
//! is right for large graphs with no hubs. But it is too high for a few dozen nodes, and too low
//! where hubs cannot be joined as often as their degrees call for. Random graphs show both.

use rand::Rng;

use crate::numeric::parallel;
use crate::{BlockModel, Generator, Graph};

/// A random graph comes first among itself and this many others once in a hundred times.
const FULL_TEST: usize = 99;

/// The full test is made on up to this many edges. Beyond, the score must be decisive. There a hundred
/// searches would take minutes, and the BIC is already reliable.
const FULL_TEST_EDGES: usize = 20_000;

/// A negative score is worth testing on up to this many edges. The BIC penalty is too high only on small
/// networks.
const SMALL_EDGES: usize = 2000;

/// There a verdict should not turn on one lucky random graph. So if one does as well, the test goes on to
/// this many, of which so many may. Both stages together pass under 2% of random graphs.
const LONG_TEST: usize = 299;
const MOST_MATCHES: usize = 3;

/// A score is decisive if it exceeds this much, which is a Bayes factor of e¹⁰, or 22,000...
const DECISIVE: f64 = 10.0;

/// ...plus this many times the best score of a few random graphs. Hubs give every random graph a score
/// above zero, and as few as two graphs may have been seen, so the margin must cover their scatter. It
/// is a rule of thumb, and gives no p-value.
const NULL_MARGIN: f64 = 3.0;

/// Random graphs are searched this many at a time.
const ROUND: usize = 2;

/// Which random graphs. Any marks and times are dealt out to their edges, a pair's history at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Null {
    /// Those with the same degrees.
    Degrees,
    /// Those with as many nodes, and about as many edges.
    Density,
}

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The score is far beyond that of a few random graphs.
    Decisive,
    /// It is beyond that of every random graph in the full test, or all but a few in the long one.
    First,
    /// Too many random graphs have as much.
    Matched,
    /// It is not decisive, and the full test is not made.
    TooWeak,
}

/// A test that has been made.
#[derive(Clone, Copy, Debug)]
pub struct Significance {
    /// How it ended.
    pub outcome: Outcome,
    /// What the groups were compared with.
    pub null: Null,
    /// How many random graphs were searched. None are if the score could not pass anyway.
    pub random_graphs: usize,
    /// How many of them had as high a score.
    pub matches: usize,
    /// The greatest score found on any of them.
    pub best_random: Option<f64>,
}

impl Significance {
    /// Whether the groups are more than chance makes.
    pub fn is_significant(&self) -> bool {
        matches!(self.outcome, Outcome::Decisive | Outcome::First)
    }
}

pub(super) struct Test {
    pub null: Null,
    /// Whether only a decisive score passes.
    pub is_strict: bool,
    pub is_parallel: bool,
}

impl Test {
    /// Tests the `score` found on `graph` against that which `search` finds on random graphs.
    pub fn run(
        self,
        graph: &Graph,
        score: Option<f64>,
        search: impl Fn(&Graph, &mut Generator) -> Option<f64> + Sync,
        rng: &mut impl Rng,
    ) -> Significance {
        let Self { null, is_strict, is_parallel } = self;
        let mut result = Significance {
            outcome: Outcome::TooWeak,
            null,
            random_graphs: 0,
            matches: 0,
            best_random: None,
        };
        let m = graph.edges().len();
        let is_full = !is_strict && m <= FULL_TEST_EDGES;
        let least = match (is_full, m <= SMALL_EDGES) {
            (true, true) => f64::NEG_INFINITY,
            (true, false) => 0.0,
            (false, _) => DECISIVE,
        };
        let Some(score) = score.filter(|&score| score > least) else { return result };
        let allowed = if is_full && m <= SMALL_EDGES { MOST_MATCHES } else { 0 };
        loop {
            let length = |matches: usize| if matches == 0 { FULL_TEST } else { LONG_TEST };
            let count = ROUND.min(length(result.matches) - result.random_graphs);
            let found = parallel::each(0..count, is_parallel, rng, |_, rng| {
                search(&null.draw(graph, rng), rng)
            });
            result.random_graphs += count;
            // A graph that is its own shuffle, such as a star, ties with it but for rounding.
            result.matches += found.iter().flatten().filter(|&&other| score < other + 0.01).count();
            result.best_random =
                found.into_iter().flatten().chain(result.best_random).reduce(f64::max);

            let best = result.best_random.unwrap_or(f64::NEG_INFINITY);
            result.outcome = match () {
                () if score > DECISIVE + NULL_MARGIN * best.max(0.0) => Outcome::Decisive,
                () if result.matches > allowed => Outcome::Matched,
                () if result.random_graphs == length(result.matches) => Outcome::First,
                () if is_full => continue,
                () => Outcome::TooWeak,
            };
            return result;
        }
    }
}

impl Null {
    fn draw(self, graph: &Graph, rng: &mut impl Rng) -> Graph {
        let skeleton = self.skeleton(&graph.over_all_time(), rng);
        graph.histories_on(skeleton, rng)
    }

    fn skeleton(self, graph: &Graph, rng: &mut impl Rng) -> Graph {
        if self == Self::Degrees {
            return graph.shuffled(rng);
        }
        let n = graph.nodes() as f64;
        let c = (n * graph.arcs().count() as f64 / (n * (n - 1.0))).min(n);
        let model = BlockModel::symmetric(2, c, c).expect("the degree is finite");
        let model = if graph.is_directed() { model.with_directions() } else { model };
        model.sample(graph.nodes(), rng).expect("a graph with a score has two nodes").0
    }
}
