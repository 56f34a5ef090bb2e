//! Topics from text and links together (Zhu, Yan, Getoor and Moore, 2013).
//!
//! Document d has the words C_dv, of length L_d, and mixes the topics β_z by the shares θ_d. It has
//! μ_de links to document e on average. With a weight w on the text,
//!
//! ```text
//! maximise  w Σ_d (1/L_d) Σ_v C_dv log Σ_z θ_dz β_vz  +  (1 − w)/2 Σ_de (A_de log μ_de − μ_de)
//! μ_de = S_d S_e Σ_z θ_dz θ_ez η_z
//! ```
//!
//! At w = 0 this is the model of overlapping link communities of Ball, Karrer and Newman (2011).

mod corpus;
mod mixture;
mod pure;
mod start;

pub use corpus::Corpus;

use rand::Rng;

use crate::graph::AdjacencyList;
use crate::numeric::parallel;
use crate::{Generator, Graph, Labels, Marginals};
use mixture::Mixture;

/// A weight on the text that suits short documents with a few links each.
pub const TEXT_WEIGHT: f64 = 0.9;

/// How many of a topic's words are worth reading.
const TOP_WORDS: usize = 20;

/// The objective takes logarithms, so it is worked out only after this many sweeps.
const SWEEPS_PER_CHECK: usize = 5;

/// A start from labels gives each document's other topics this share in all. EM could never raise a share
/// of 0.
const DOUBT: f64 = 0.03;

/// What is to be fitted. Directions are ignored.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// It must have a node.
    pub graph: &'a Graph,
    /// It may be empty if the text has no weight.
    pub corpus: &'a Corpus,
    /// The number of topics.
    pub groups: usize,
    /// w, from 0 to 1.
    pub text_weight: f64,
}

/// How the objective is climbed.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many starts are tried.
    pub starts: usize,
    /// EM has converged when a sweep adds less than this for each link and document, as weighted.
    pub tolerance: f64,
    /// The most sweeps of EM from one start.
    pub max_sweeps: usize,
    /// Whether each start goes on to a local search for one topic to each document.
    pub has_local_search: bool,
    /// Whether the starts share the threads of the rayon pool in use. The result is the same.
    pub is_parallel: bool,
}

impl Options {
    /// For text and links.
    pub const OF_TEXT: Self = Self {
        starts: 6,
        tolerance: 2e-5,
        max_sweeps: 500,
        has_local_search: true,
        is_parallel: false,
    };

    /// For overlapping link communities.
    pub const OF_LINKS: Self = Self { starts: 2, has_local_search: false, ..Self::OF_TEXT };
}

/// Where the start of greatest objective ended.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Each document's θ or, with no weight on the text, the share of its links in each topic.
    pub memberships: Marginals,
    /// Its one topic: that of the local search, or else its greatest share.
    pub labels: Labels,
    /// β_vz, by words.
    pub topics: Vec<f64>,
    /// That of the local search, or else EM's.
    pub objective: f64,
    /// EM's objective at its start, and after every few sweeps.
    pub climb: Vec<f64>,
    /// Whether EM met the tolerance.
    pub converged: bool,
    /// EM's sweeps.
    pub sweeps: usize,
    /// Those of every start.
    pub sweeps_total: usize,
}

/// Fits the model, and keeps the start with the greatest objective.
pub fn infer(problem: &Problem, options: &Options, rng: &mut impl Rng) -> Outcome {
    let neighbours = AdjacencyList::new(problem.graph);
    let runs = parallel::each(0..options.starts.max(1), options.is_parallel, rng, |start, rng| {
        let run = climb(problem, start::theta(problem, &neighbours, start, rng), options, rng);
        if options.has_local_search { searched(problem, &neighbours, run, rng) } else { run }
    });
    let sweeps_total = runs.iter().map(|run| run.sweeps).sum();
    let best = runs.into_iter().max_by(|r, s| r.objective.total_cmp(&s.objective));
    let best = Outcome { sweeps_total, ..best.expect("there is a start") };
    if !options.has_local_search {
        return best;
    }
    // The search may have changed what the topics are about, so the mixtures follow it.
    let theta = shares(&Marginals::near(&best.labels, 1.0));
    let Outcome { memberships, topics, .. } = climb(problem, theta, options, rng);
    Outcome { memberships, topics, ..best }
}

fn climb(problem: &Problem, mut theta: Vec<f64>, options: &Options, rng: &mut impl Rng) -> Outcome {
    let Problem { graph, groups: q, text_weight: w, .. } = *problem;
    theta.iter_mut().for_each(|x| *x += DOUBT * (1.0 / q as f64 - *x));
    let mut mixture = Mixture::new(problem, theta);
    let least =
        options.tolerance * (w * graph.nodes() as f64 + (1.0 - w) * graph.edges().len() as f64);
    let (mut climb, mut sweeps, mut converged) = (vec![mixture.objective()], 0, false);
    while !converged && sweeps < options.max_sweeps {
        let more = SWEEPS_PER_CHECK.min(options.max_sweeps - sweeps);
        (0..more).for_each(|_| mixture.sweep());
        let objective = mixture.objective();
        (sweeps, converged) =
            (sweeps + more, objective - climb[climb.len() - 1] <= least * more as f64);
        climb.push(objective);
    }
    let memberships =
        marginals(&if w > 0.0 { mixture.theta } else { mixture.shares_of_links() }, q);
    let (labels, objective) = (memberships.labels(rng), climb[climb.len() - 1]);
    let topics = mixture.beta;
    Outcome {
        memberships,
        labels,
        topics,
        objective,
        climb,
        converged,
        sweeps,
        sweeps_total: sweeps,
    }
}

/// Annealing usually gets further, but it can melt weak topics away.
fn searched(
    problem: &Problem,
    neighbours: &AdjacencyList,
    run: Outcome,
    rng: &mut Generator,
) -> Outcome {
    let ends = [pure::QUENCH, pure::ANNEALING].map(|schedule| {
        let mut theta = shares(&run.memberships);
        (pure::search(problem, neighbours, &mut theta, schedule), theta)
    });
    let (objective, theta) = &ends[usize::from(ends[1].0 > ends[0].0)];
    Outcome { labels: marginals(theta, problem.groups).labels(rng), objective: *objective, ..run }
}

fn shares(marginals: &Marginals) -> Vec<f64> {
    marginals.rows().flatten().map(|&p| p.into()).collect()
}

fn marginals(shares: &[f64], groups: usize) -> Marginals {
    Marginals::new(groups, shares.iter().map(|&x| x as f32).collect())
}

impl Outcome {
    /// The words that do most to set a `topic` apart from the mean of all, with their β.
    pub fn top_words(&self, topic: usize) -> Vec<(usize, f64)> {
        let q = self.memberships.groups();
        let merit = |beta: &[f64]| {
            beta[topic] * libm::log(beta[topic] * q as f64 / beta.iter().sum::<f64>())
        };
        let mut words = Vec::from_iter(self.topics.chunks(q).map(merit).enumerate());
        words.sort_by(|v, w| w.1.total_cmp(&v.1));
        words.into_iter().take(TOP_WORDS).map(|(v, _)| (v, self.topics[v * q + topic])).collect()
    }
}

/// About the most bytes that [`infer`] uses on one thread, beside the graph and the corpus.
pub fn memory(nodes: f64, edges: f64, vocabulary: f64, groups: usize, starts: usize) -> f64 {
    let per_group = nodes * (40 + 4 * starts) as f64 + vocabulary * (24 + 8 * starts) as f64;
    AdjacencyList::memory(nodes, edges) + 16.0 * nodes + per_group * groups as f64
}
