//! The best groups that a method finds on one graph, whether or not they are real.

use rand::Rng;

use super::{Method, Request};
use crate::em::{self, Fit, Growth, Problem};
use crate::modularity::{self, Phase};
use crate::spectral::{self, Outliers};
use crate::{Graph, Marginals, bp, pseudo_likelihood, svi, topics};

/// The most groups on one level, unless more are asked for. EM costs q² on each arc, so more would make a
/// search very slow.
pub const MOST_GROUPS: usize = 32;

/// An eigenvalue this many times the next one may end a level of the structure. The eigenvalues c λ of
/// one level differ only as its groups do, seldom by a factor of two. A false gap costs one more fit,
/// since the modularity then decides.
const LEVEL_GAP: f64 = 2.0;

/// Beside two groups, more must have this much more modularity, in proportion, to count as better.
/// Beside q, each of which holds less of it, the margin is q − 1 times smaller.
const MORE_MODULARITY: f64 = 0.01;

/// The sweeps that it takes to see roughly what modularity a fit will have.
const ROUGH_SWEEPS: usize = 15;

/// Random starts are tried until they come to this many edges times groups, so that a search takes
/// about the same time on any small network. Those have the most local optima...
const RANDOM_START_WORK: usize = 400_000;

/// ...but there are never fewer than EM's default, which tries each kind of structure once, nor more
/// than four times that.
const RANDOM_STARTS: [usize; 2] = [6, 24];

/// A gain in log-likelihood below this is rounding.
const NO_GAIN: f64 = 0.01;

/// Groups, and what speaks for them.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Each node's probabilities, or its shares in overlapping groups. A spectral method's are 0 or 1.
    pub marginals: Marginals,
    /// How much they raise the log-likelihood, over that of one group, after the BIC penalty.
    pub penalised_log_likelihood: f64,
    /// The block models that were fitted, the best first. A method that has none fits one to be scored.
    pub optima: Vec<Fit>,
    /// The run of BP at a temperature, if that was the method.
    pub retrieval: Option<modularity::Outcome>,
}

pub(super) struct Search<'a> {
    pub request: &'a Request,
    pub problem: Problem<'a>,
    pub outliers: Outliers,
    options: em::Options,
}

impl<'a> Search<'a> {
    pub fn new(
        graph: &'a Graph,
        request: &'a Request,
        is_parallel: bool,
        rng: &mut impl Rng,
    ) -> Self {
        let most = request.groups.unwrap_or(0).max(MOST_GROUPS);
        let outliers = spectral::count_groups(
            &graph.over_all_time(),
            most,
            &spectral::Options { is_parallel, ..Default::default() },
            rng,
        );
        let bp = bp::Options { tolerance: 1e-5, max_sweeps: 300, ..bp::Options::default() };
        let Request { is_degree_corrected, non_edges, ref revealed, .. } = *request;
        let problem = Problem { graph, is_degree_corrected, non_edges, revealed };
        let needs_random_starts = request.method == Method::Bp || !is_seen_by_spectrum(graph);
        let work =
            graph.edges().len().max(1) * request.groups.unwrap_or(outliers.pairs.len()).max(2);
        let starts = if needs_random_starts {
            (RANDOM_START_WORK / work).clamp(RANDOM_STARTS[0], RANDOM_STARTS[1])
        } else if graph.snapshots() > 1 {
            4
        } else {
            2
        };
        Self { request, problem, outliers, options: em::Options { starts, is_parallel, bp } }
    }

    pub fn run(&self, rng: &mut impl Rng) -> Option<Candidate> {
        let Self { request, problem, outliers, options } = self;
        if problem.graph.edges().is_empty() {
            return None;
        }
        let fitted = |outcome| self.candidate(outcome);
        match (request.method, request.groups) {
            (Method::Modularity, _) => self.retrieve(rng),
            (Method::Default | Method::Bp, Some(groups)) => {
                let thorough = em::Options { starts: options.starts.max(4), ..*options };
                let first = em::fit(problem, groups, outliers, &thorough, rng);
                fitted(em::rearrange(problem, first, options, rng))
            }
            (Method::Default, None) if is_seen_by_spectrum(problem.graph) => {
                fitted(self.first_level(rng))
            }
            (Method::Default | Method::Bp, None) => {
                // It takes three groups to show a flow that runs in a ring.
                let fewest = if problem.graph.is_directed() { 3 } else { 2 };
                let groups = outliers.pairs.len().max(fewest);
                let first = em::fit(problem, groups, outliers, options, rng);
                let growth = Growth { most: MOST_GROUPS, splits: 4, is_wanted: &|_, _| true };
                fitted(em::choose_groups(problem, first, &growth, options, rng))
            }
            _ => {
                let marginals = self.by_baseline(rng)?;
                let single = em::Options { starts: 1, ..*options };
                let fit = fitted(em::fit(problem, marginals.groups(), outliers, &single, rng))?;
                Some(Candidate { marginals, ..fit })
            }
        }
    }

    /// The same candidate, without any group that it was not asked for and that adds less than `slack`.
    pub fn pruned(&self, candidate: Candidate, slack: f64, rng: &mut impl Rng) -> Candidate {
        if self.request.groups.is_some()
            || !matches!(self.request.method, Method::Default | Method::Bp)
        {
            return candidate;
        }
        let outcome = em::Outcome { optima: candidate.optima.clone(), sweeps_total: 0 };
        let pruned =
            self.candidate(em::merge_groups(&self.problem, outcome, slack, &self.options, rng));
        // What is left must still be clear of chance.
        pruned.filter(|pruned| pruned.penalised_log_likelihood > slack).unwrap_or(candidate)
    }

    fn candidate(&self, em::Outcome { optima, .. }: em::Outcome) -> Option<Candidate> {
        let (marginals, penalised_log_likelihood) =
            (optima[0].marginals.clone(), self.problem.penalised_log_likelihood(&optima[0]));
        (self.problem.gain(&optima[0]) > NO_GAIN).then_some(Candidate {
            marginals,
            penalised_log_likelihood,
            optima,
            retrieval: None,
        })
    }

    /// As many groups as there are outliers, less any that the likelihood does not support. But if the
    /// strongest few eigenvalues stand apart, and their groups have as much modularity, the others
    /// only divide those further.
    fn first_level(&self, rng: &mut impl Rng) -> em::Outcome {
        let Self { problem, outliers, options, .. } = self;
        let count = outliers.pairs.len().max(2);
        let strength = |k: usize| outliers.pairs[k].value.abs();
        let modularity = |outcome: &em::Outcome| outcome.optima[0].mixing.modularity();
        let mut finest = None;
        for q in (2..count).filter(|&q| strength(q - 1) > LEVEL_GAP * strength(q)) {
            let rough = em::Options {
                starts: 1,
                bp: bp::Options { max_sweeps: ROUGH_SWEEPS, ..options.bp },
                ..*options
            };
            let finest = *finest
                .get_or_insert_with(|| modularity(&em::fit(problem, count, outliers, &rough, rng)));
            let coarse = em::fit(problem, q, outliers, options, rng);
            if finest.abs() < to_beat(modularity(&coarse), q) {
                return coarse;
            }
        }
        // The last eigenvalue may be lost in the bulk. Then the largest group is really two.
        let is_wanted = |old: &Fit, new: &Fit| {
            new.mixing.modularity().abs()
                > to_beat(old.mixing.modularity(), old.parameters.groups())
        };
        let growth = Growth { most: MOST_GROUPS, splits: 1, is_wanted: &is_wanted };
        em::choose_groups(
            problem,
            em::fit(problem, count, outliers, options, rng),
            &growth,
            options,
            rng,
        )
    }

    /// The groups of a method that cannot count them, and takes one for each outlier.
    fn by_baseline(&self, rng: &mut impl Rng) -> Option<Marginals> {
        let (graph, count) = (self.problem.graph, self.outliers.pairs.len());
        let groups = self.request.groups.unwrap_or(count);
        let labels = match self.request.method {
            _ if count < 2 => None,
            Method::PseudoLikelihood => {
                return Some(
                    pseudo_likelihood::infer(graph, groups, pseudo_likelihood::ROUNDS, rng)?
                        .marginals,
                );
            }
            Method::Svi => {
                return Some(svi::infer(graph, groups, &Default::default(), rng).memberships);
            }
            Method::LinkEm => {
                let problem = topics::Problem {
                    graph,
                    corpus: &topics::Corpus::EMPTY,
                    groups,
                    text_weight: 0.0,
                };
                let options = topics::Options {
                    is_parallel: self.options.is_parallel,
                    ..topics::Options::OF_LINKS
                };
                return Some(topics::infer(&problem, &options, rng).memberships);
            }
            Method::BetheHessian => {
                spectral::tuned_bethe_hessian(graph, groups, &Default::default(), rng)
                    .labels(groups, rng)
            }
            _ => self.outliers.strongest(groups).labels(groups, rng),
        };
        Some(Marginals::near(&labels?, 1.0))
    }

    /// BP at β*, or at β₋ if the strongest groups are disassortative, with more groups for as long as
    /// their modularity grows and the spectrum shows as many.
    fn retrieve(&self, rng: &mut impl Rng) -> Option<Candidate> {
        let Problem { graph, revealed, .. } = self.problem;
        let sign = self.outliers.pairs.get(1).map_or(1.0, |pair| pair.value.signum());
        let options = em::Options { starts: 2, ..self.options };
        let (branching, count) =
            (modularity::branching(graph, &self.outliers), self.outliers.pairs.len());
        let mut best: Option<modularity::Outcome> = None;
        for groups in self.request.groups.map_or(2..=count.max(2), |q| q..=q) {
            let Some(beta) = modularity::glassy_beta(groups, branching, sign) else { break };
            let beta = beta.clamp(-modularity::COLDEST, modularity::COLDEST);
            let found = modularity::infer(
                &modularity::Problem { graph, groups, beta, revealed },
                &options,
                rng,
            );
            let least =
                best.as_ref().map_or(0.0, |best| to_beat(best.modularity, best.labels.groups()));
            if found.phase == Phase::Retrieval && sign * found.modularity > least {
                best = Some(found);
            } else if best.as_ref().is_some_and(|best| groups >= best.labels.groups() + 3) {
                // Short of the groups that there are, one step may gain nothing, or fail to settle.
                break;
            }
        }
        best.map(|best| Candidate {
            marginals: best.marginals.clone(),
            penalised_log_likelihood: best.gain
                - em::bic_penalty(best.labels.groups() - 1, graph.nodes()),
            optima: Vec::new(),
            retrieval: Some(best),
        })
    }
}

/// Only a random start finds what the spectrum does not show, such as a flow or an alliance.
fn is_seen_by_spectrum(graph: &Graph) -> bool {
    !graph.is_directed() && graph.mark_count() == 1
}

/// The |modularity| that more groups than these must exceed.
fn to_beat(modularity: f64, groups: usize) -> f64 {
    modularity.abs() * (1.0 + MORE_MODULARITY / (groups - 1) as f64)
}
