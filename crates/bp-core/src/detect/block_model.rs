//! The general block model, fitted by EM. It finds groups down to the detectability threshold, whichever way they mix.
//!
//! It begins with one group for each real eigenvalue of the non-backtracking matrix outside the bulk. Then groups are merged
//! and split for as long as the likelihood outweighs the BIC penalty.

use std::borrow::Cow;

use rand::Rng;

use super::hubs::without_hubs;
use super::{Candidate, Method, Request, Source, reciprocity};
use crate::em::{self, Problem};
use crate::spectral::{self, Outliers};
use crate::{Graph, Labels, bp};

/// EM costs q² on each arc, so it looks for no more groups than this unless they are asked for.
pub(super) const MOST_FITTED: usize = 32;

/// `bp` tries random starts until they come to this many edges times groups, so that a search takes about the same time on
/// any small network. Those have the most local optima...
const RANDOM_START_WORK: usize = 400_000;

/// ...but there are never fewer than EM's default, which tries each kind of structure once, nor more
/// than four times that.
const RANDOM_STARTS: [usize; 2] = [6, 24];

/// The default method's starts share this many updates of an edge, but each has the sweeps that groups take to grow from
/// noise, which is this many for each factor of e in the nodes. Only the best goes on from there.
const SWEEP_WORK: f64 = 1.5e6;
const SWEEPS_TO_GROW: f64 = 4.0;

/// On this many nodes, the spectrum counts the groups reliably, and one start from its eigenvectors is enough.
const MANY_NODES: usize = 10_000;

/// There an eigenvalue is not waited for if it is this much nearer to the bulk than the others. The hierarchy may find its groups.
const HASTE: f64 = 0.25;

/// Below this density, the bulk of the spectrum has the radius of a sparse graph's.
const SPARSE: f64 = 0.05;

/// A gain in log-likelihood below this is rounding.
const NO_GAIN: f64 = 0.01;

/// A graph's spectrum, from which the fits start.
pub(super) struct Search<'a> {
    request: &'a Request,
    graph: Cow<'a, Graph>,
    /// The same without its hubs, if it has any. The groups are chosen on this.
    calm: Option<Graph>,
    outliers: Outliers,
    most: usize,
    /// Whether the spectrum sees all that the model does. Only a random start finds a flow or an alliance.
    is_spectral: bool,
    /// Whether it can be trusted to count the groups too. On a small or dense graph, EM finds some that are lost in the bulk.
    is_counted: bool,
}

impl<'a> Search<'a> {
    /// For at `most` so many groups, unless their number is given. A search that `is_brief` trusts the spectrum at any size.
    pub fn new(
        graph: &'a Graph,
        request: &'a Request,
        most: usize,
        is_brief: bool,
        rng: &mut impl Rng,
    ) -> Self {
        let graph = reciprocity::counted_once(graph, rng);
        let calm = without_hubs(&graph).filter(|_| request.is_degree_corrected);
        let is_plain = !graph.is_directed() && graph.mark_count() == 1 && graph.snapshots() == 1;
        let is_spectral = is_plain && request.method == Method::Default;
        let is_counted = is_spectral
            && request.groups.is_none()
            && (is_brief || graph.nodes() >= MANY_NODES)
            && graph.density() < SPARSE;
        let (most, haste) = (
            request.groups.unwrap_or(most.min(request.most_groups)),
            if is_counted { HASTE } else { 0.0 },
        );
        let union = calm.as_ref().unwrap_or(&graph).over_all_time();
        let mut outliers = spectral::count_roughly(&union, most, haste, request.is_parallel, rng);
        if !outliers.has_labels() && graph.density() >= SPARSE {
            // On a dense graph, the best vectors of the bulk are not noise.
            outliers = spectral::bethe_hessian(
                &union,
                request.groups.unwrap_or(2),
                &Default::default(),
                rng,
            );
        }
        Self { request, graph, calm, outliers, most, is_spectral, is_counted }
    }

    /// Whether the spectrum may show more groups than are looked for.
    pub fn is_full(&self) -> bool {
        self.outliers.pairs.len() >= self.most
    }

    /// The best fit, which may also start from some `labels`.
    pub fn fit(&self, labels: Option<&Labels>, rng: &mut impl Rng) -> Option<Candidate> {
        let Self { request, graph, calm, outliers, .. } = self;
        let (problem, count) =
            (problem(calm.as_ref().unwrap_or(graph), request), outliers.pairs.len());
        if problem.graph.edges().is_empty() || (self.is_counted && count < 2) {
            return None;
        }
        // It takes three groups to show a flow that runs in a ring.
        let groups = request.groups.unwrap_or(count.max(if graph.is_directed() { 3 } else { 2 }));
        let options = self.options(groups);
        let first = em::fit_with(&problem, groups, outliers, labels, &options, rng);
        let splits = if request.method == Method::Bp { 4 } else { 1 };
        let best = match request.groups {
            Some(_) => em::rearrange(&problem, first, &options, rng),
            None if self.is_counted => first,
            None => em::choose_groups(&problem, first, self.most, splits, &options, rng),
        };
        let found = candidate(&problem, best, rng)?;
        match calm {
            None => Some(found),
            Some(_) => Some(Candidate {
                penalised_log_likelihood: found.penalised_log_likelihood,
                ..resumed(graph, request, &found.optima[0], rng)?
            }),
        }
    }

    fn options(&self, groups: usize) -> em::Options {
        let (m, is_default, mut options) = (
            self.graph.edges().len(),
            self.request.method == Method::Default,
            options(self.request),
        );
        options.starts = match () {
            () if self.is_counted => 1,
            () if self.is_spectral && self.request.groups.is_none() => 2,
            () if is_default => RANDOM_STARTS[0],
            () => (RANDOM_START_WORK / (m * groups)).clamp(RANDOM_STARTS[0], RANDOM_STARTS[1]),
        };
        if is_default && self.request.groups.is_none() {
            let enough = (SWEEP_WORK / (m * options.starts) as f64)
                .max(SWEEPS_TO_GROW * libm::log(self.graph.nodes() as f64));
            options.bp.max_sweeps = options.bp.max_sweeps.min(enough as usize);
            options.bp.tolerance = if self.is_counted { 1e-3 } else { 1e-4 };
        }
        options
    }
}

/// Goes on from the fit of an `earlier` candidate, on a `graph` that may have more edges.
pub(super) fn again(
    graph: &Graph,
    request: &Request,
    earlier: &Candidate,
    rng: &mut impl Rng,
) -> Option<Candidate> {
    resumed(&reciprocity::counted_once(graph, rng), request, &earlier.optima[0], rng)
}

fn resumed(
    graph: &Graph,
    request: &Request,
    fit: &em::Fit,
    rng: &mut impl Rng,
) -> Option<Candidate> {
    let problem = problem(graph, request);
    let mut options = options(request);
    // A large graph's marginals are then more precise than it can fix its parameters.
    options.bp.tolerance =
        options.bp.tolerance.max(if graph.nodes() >= MANY_NODES { 1e-4 } else { 0.0 });
    candidate(&problem, em::resume(&problem, fit, &options, rng), rng)
}

/// The real eigenvalues of the non-backtracking matrix outside its bulk, over all time.
pub(super) fn outliers(graph: &Graph, request: &Request, rng: &mut impl Rng) -> Outliers {
    let options = spectral::Options { is_parallel: request.is_parallel, ..Default::default() };
    let most = request.groups.unwrap_or(0).max(request.most_groups.min(MOST_FITTED));
    spectral::count_groups(&graph.over_all_time(), most, &options, rng)
}

pub(super) fn options(request: &Request) -> em::Options {
    let is_parallel = request.is_parallel;
    let bp =
        bp::Options { tolerance: 1e-5, max_sweeps: 300, is_parallel, ..bp::Options::default() };
    em::Options { starts: 1, is_parallel, bp }
}

fn problem<'a>(graph: &'a Graph, request: &'a Request) -> Problem<'a> {
    let Request { is_degree_corrected, non_edges, ref revealed, .. } = *request;
    Problem { graph, is_degree_corrected, non_edges, revealed }
}

fn candidate(
    problem: &Problem,
    em::Outcome { optima, .. }: em::Outcome,
    rng: &mut impl Rng,
) -> Option<Candidate> {
    (problem.gain(&optima[0]) > NO_GAIN).then_some(())?;
    let (marginals, evidence) =
        (optima[0].marginals.clone(), problem.penalised_log_likelihood(&optima[0]));
    Some(Candidate {
        optima,
        ..Candidate::of_marginals(Source::BlockModel, marginals, evidence, rng)
    })
}
