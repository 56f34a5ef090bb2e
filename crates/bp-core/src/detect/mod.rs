//! The groups in a network of which nothing is known, and whether they are real.
//!
//! ```text
//! count the eigenvalues that leave the bulk → fit that many groups → try the same on random graphs
//! ```

mod hierarchy;
mod reciprocity;
mod search;
mod significance;

pub use hierarchy::Hierarchy;
pub use reciprocity::has_excess_reciprocity;
pub use search::{Candidate, MOST_GROUPS};
pub use significance::{Null, Outcome, Significance};

use rand::Rng;

use crate::bp::NonEdges;
use crate::{Generator, Graph, Labels, Revealed};
use search::Search;

/// How the groups are looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// EM from the spectrum, for the strongest level of the structure.
    #[default]
    Default,
    /// EM from many starts, for all the groups that the likelihood supports.
    Bp,
    /// BP on the modularity, at the temperature where a random graph turns glassy.
    Modularity,
    /// The tuned Bethe Hessian.
    BetheHessian,
    /// The non-backtracking matrix.
    NonBacktracking,
    /// Conditional pseudo-likelihood.
    PseudoLikelihood,
    /// Overlapping link communities, by EM.
    LinkEm,
    /// Overlapping communities, by stochastic variational inference.
    Svi,
}

/// What is asked.
#[derive(Clone, Debug)]
pub struct Request {
    /// The method.
    pub method: Method,
    /// How many groups, from 2, if that is not to be found out.
    pub groups: Option<usize>,
    /// Whether the degrees are taken as given.
    pub is_degree_corrected: bool,
    /// Which equations stand for the absent edges.
    pub non_edges: NonEdges,
    /// The labels that are known, which must be among the `groups`.
    pub revealed: Revealed,
    /// Whether the work is shared among the threads of the rayon pool in use. The result is the same.
    pub is_parallel: bool,
}

impl Default for Request {
    fn default() -> Self {
        let (method, groups, non_edges, revealed) = Default::default();
        Self { method, groups, is_degree_corrected: true, non_edges, revealed, is_parallel: false }
    }
}

/// What was found.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The real eigenvalues of the non-backtracking matrix outside its bulk, by falling magnitude.
    pub outliers: Vec<f64>,
    /// The best groups, unless there was no sign of any.
    pub candidate: Option<Candidate>,
    /// Whether they are real.
    pub significance: Significance,
}

/// Looks for groups in `graph`, and tests them.
pub fn detect(graph: &Graph, request: &Request, rng: &mut impl Rng) -> Finding {
    examine(graph, request, false, rng)
}

/// The groups within the groups `top`, found by the same method with no number given. So many tests
/// would pass some by chance, so only a decisive score counts. Modularity is spared that rule: its
/// temperature is not fitted, which keeps its score small.
pub fn hierarchy(
    graph: &Graph,
    top: Option<&Labels>,
    request: &Request,
    rng: &mut impl Rng,
) -> Hierarchy {
    let request = Request { groups: None, revealed: Revealed::default(), ..*request };
    let divide = |part: &Graph, rng: &mut Generator| {
        let Finding { candidate, significance, .. } =
            examine(part, &request, request.method != Method::Modularity, rng);
        let labels = candidate.filter(|_| significance.is_significant())?.marginals.labels(rng);
        Some(labels.by_size(&part.degrees())).filter(|labels| labels.groups() > 1)
    };
    Hierarchy::grow(graph, top, &divide, request.is_parallel, rng)
}

fn examine(graph: &Graph, request: &Request, is_strict: bool, rng: &mut impl Rng) -> Finding {
    let graph = &*reciprocity::counted_once(graph, rng);
    let mut search = Search::new(graph, request, request.is_parallel, rng);
    let mut candidate = search.run(rng);
    let outliers = search.outliers.pairs.drain(..).map(|pair| pair.value).collect();

    let null = if request.is_degree_corrected { Null::Degrees } else { Null::Density };
    let test = significance::Test { null, is_strict, is_parallel: request.is_parallel };
    let on_random = |graph: &Graph, rng: &mut Generator| {
        Some(Search::new(graph, request, false, rng).run(rng)?.penalised_log_likelihood)
    };
    let significance =
        test.run(graph, candidate.as_ref().map(|c| c.penalised_log_likelihood), on_random, rng);
    if let Some(chance) =
        significance.best_random.filter(|&best| best > 0.0 && significance.is_significant())
    {
        // Hubs that cannot be joined as often as their degrees call for make a group even at random.
        candidate = candidate.map(|candidate| search.pruned(candidate, 2.0 * chance, rng));
    }
    Finding { outliers, candidate, significance }
}
