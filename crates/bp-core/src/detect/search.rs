//! The best groups that a method finds on one graph, whether or not they are real.

use std::borrow::Cow;

use rand::Rng;

use super::hubs::without_hubs;
use super::{Candidate, Method, Pieces, Request, Source, block_model};
use crate::communities::{self, Communities};
use crate::modularity::{self, Phase};
use crate::{
    Graph, Labels, MAX_GROUPS, Marginals, Subgraph, em, pseudo_likelihood, spectral, svi, topics,
};

/// The search for communities is repeated until that comes to this many edges, and at most so often. Small networks have the most local optima.
const START_WORK: usize = 100_000;
const MOST_STARTS: usize = 10;

/// A community with this many times the edges' ends of the next largest may be two weak ones, or only what was left when
/// smaller ones were found. Beside many groups, it must outweigh them all together.
const DOMINANT: f64 = 1.5;

/// From this many outliers, EM would be slow, and the spectrum too.
const MANY_GROUPS: usize = 12;

/// The most weak groups that are looked for within another. Any more are left to the next level.
const MOST_WITHIN: usize = 8;

/// For `modularity-bp`, more groups than two must have this much more modularity, in proportion. Beside q, each of
/// which holds less of it, the margin is q − 1 times smaller.
const MORE_MODULARITY: f64 = 0.01;

#[derive(Clone, Copy, PartialEq)]
enum Effort {
    /// One start, and no probabilities.
    Test,
    Report,
}

/// The best communities that greedy moves reach, and the groups of high modularity that they began from.
struct Greedy {
    search: communities::Search,
    best: Communities,
    proposal: Communities,
}

pub(super) struct Search<'a> {
    /// Without the pieces that are set aside.
    graph: Cow<'a, Graph>,
    pub pieces: Pieces,
    request: &'a Request,
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a Graph, request: &'a Request) -> Self {
        let pieces = Pieces::new(graph, request);
        Self { graph: pieces.searched(graph), pieces, request }
    }

    /// The pieces, or else communities by greedy moves, if those have evidence.
    pub fn communities(&self, rng: &mut impl Rng) -> Option<Candidate> {
        let found = self.pieces_as_groups().or_else(|| {
            let Greedy { search, best, .. } = self.greedy(Effort::Test, rng)?;
            Some(self.candidate(&search, &best, Source::Communities, Effort::Test))
        });
        found.filter(|found| found.penalised_log_likelihood > 0.0)
    }

    /// Groups that are to be tested, which need no probabilities if they are clear.
    pub fn for_a_test(&self, rng: &mut impl Rng) -> Option<Candidate> {
        self.run(Effort::Test, rng)
    }

    /// The same within a group that has no communities.
    pub fn within_a_group(&self, rng: &mut impl Rng) -> Option<Candidate> {
        match self.request.method {
            Method::Default => {
                let general =
                    block_model::Search::new(&self.graph, self.request, MOST_WITHIN, true, rng);
                general.fit(None, rng).filter(|found| found.penalised_log_likelihood > 0.0)
            }
            _ => self.for_a_test(rng),
        }
    }

    /// The groups that are to be reported, from any that were found `earlier` without some of the edges.
    pub fn in_full(&self, earlier: Option<&Candidate>, rng: &mut impl Rng) -> Option<Candidate> {
        let graph = &*self.graph;
        let found = match earlier {
            Some(earlier) if earlier.source == Source::Communities => {
                let adjusted = self
                    .searches()
                    .into_iter()
                    .map(|search| (search.adjusted(&earlier.labels), search));
                let (best, search) =
                    adjusted.max_by(|s, t| s.0.evidence.total_cmp(&t.0.evidence))?;
                Some(self.candidate(&search, &best, Source::Communities, Effort::Report))
            }
            Some(earlier) if earlier.source == Source::BlockModel => {
                block_model::again(graph, self.request, earlier, rng)
            }
            _ => match self.run(Effort::Report, rng) {
                Some(found)
                    if self.request.method == Method::Default
                        && found.source == Source::BlockModel =>
                {
                    block_model::again(graph, self.request, &found, rng).or(Some(found))
                }
                found => found,
            },
        };
        let Some(groups) = self.request.groups else { return found.map(Candidate::with_marginals) };
        // A method that sees nothing leaves the number that was asked for to the communities.
        let found = found.filter(|found| found.groups() == groups).or_else(|| {
            (graph.snapshots() == 1 && !graph.edges().is_empty()).then(|| {
                let search = communities::Search::new(graph, groups..=groups);
                let best = search.improved(&search.by_modularity(rng), rng);
                Candidate::of_beliefs(
                    Source::Communities,
                    &search.conditionals(&best),
                    best.evidence,
                )
            })
        })?;
        let is_free = |node| self.request.revealed.get(node).is_none();
        Some(found.with_marginals().filled(is_free, &graph.degrees()))
    }

    fn run(&self, effort: Effort, rng: &mut impl Rng) -> Option<Candidate> {
        let (graph, request) = (&*self.graph, self.request);
        match request.method {
            _ if graph.edges().is_empty() => None,
            Method::Default => self.by_default(effort, rng),
            Method::Bp => self.general(block_model::MOST_FITTED, rng).fit(None, rng),
            Method::Modularity => self.retrieve(rng),
            _ => Some(Candidate::of_marginals(Source::Method, self.by_baseline(rng)?, 0.0, rng)),
        }
    }

    /// The pieces; or else communities; or else any block model; or else groups of high modularity, which only a test can vouch for.
    fn by_default(&self, effort: Effort, rng: &mut impl Rng) -> Option<Candidate> {
        let request = self.request;
        if let Some(pieces) = self.pieces_as_groups() {
            return Some(pieces);
        }
        let Some(Greedy { search, mut best, proposal }) = self.greedy(effort, rng) else {
            return self.general(block_model::MOST_FITTED, rng).fit(None, rng);
        };
        // EM is the better way to a few weak groups, and sparse BP to many.
        let is_few = best.evidence <= 0.0 && request.groups.is_none_or(|q| q < MANY_GROUPS);
        let general = is_few.then(|| self.general(MANY_GROUPS, rng));
        let general = general.filter(|general| request.groups.is_some() || !general.is_full());
        if general.is_none() && !search.is_clear(&best) {
            best = search.grown(best, rng);
        }
        if best.evidence > 0.0 && request.revealed.is_empty() {
            return Some(self.with_the_largest_divided(
                self.candidate(&search, &best, Source::Communities, effort),
                rng,
            ));
        }
        let start =
            Some(search.labels(&best)).filter(|labels| Some(labels.groups()) == request.groups);
        let is_possible = request.groups.is_none_or(|q| q <= MAX_GROUPS);
        let general =
            general.or_else(|| is_possible.then(|| self.general(block_model::MOST_FITTED, rng)));
        general.and_then(|general| general.fit(start.as_ref(), rng)).or_else(|| {
            let (source, found) = if request.groups.is_some() {
                (Source::Communities, best)
            } else {
                (Source::Modularity, proposal)
            };
            (found.groups() > 1 && request.revealed.is_empty())
                .then(|| self.candidate(&search, &found, source, effort))
        })
    }

    fn general(&self, most: usize, rng: &mut impl Rng) -> block_model::Search<'_> {
        block_model::Search::new(&self.graph, self.request, most, false, rng)
    }

    fn pieces_as_groups(&self) -> Option<Candidate> {
        let pieces = self
            .pieces
            .as_groups()
            .filter(|_| self.request.groups.is_none() && self.graph.snapshots() == 1)?;
        let evidence =
            communities::Search::new(&self.graph, 2..=pieces.groups()).given(&pieces).evidence;
        Some(Candidate::certain(Source::Pieces, pieces, evidence, &self.graph))
    }

    fn greedy(&self, effort: Effort, rng: &mut impl Rng) -> Option<Greedy> {
        let starts = if effort == Effort::Test {
            1
        } else {
            (START_WORK / self.graph.edges().len().max(1)).clamp(1, MOST_STARTS)
        };
        let best_of = |search: communities::Search| {
            let attempts = (0..starts).map(|_| {
                let proposal = search.by_modularity(rng);
                (search.improved(&proposal, rng), proposal)
            });
            let (best, proposal) = attempts.max_by(|s, t| s.0.evidence.total_cmp(&t.0.evidence))?;
            Some(Greedy { search, best, proposal })
        };
        self.searches()
            .into_iter()
            .filter_map(best_of)
            .max_by(|s, t| s.best.evidence.total_cmp(&t.best.evidence))
    }

    fn candidate(
        &self,
        search: &communities::Search,
        found: &Communities,
        source: Source,
        effort: Effort,
    ) -> Candidate {
        let found = match effort {
            Effort::Test => {
                Candidate::new(source, search.labels(found), search.is_member(), found.evidence)
            }
            Effort::Report if found.evidence > 0.0 => {
                Candidate::of_beliefs(source, &search.beliefs(found), found.evidence)
            }
            // BP would let groups with no evidence dissolve.
            Effort::Report => {
                Candidate::of_beliefs(source, &search.conditionals(found), found.evidence)
            }
        };
        found.with_hubs_placed(&self.graph)
    }

    /// For communities on a static graph: with its hubs, and without.
    fn searches(&self) -> Vec<communities::Search> {
        let allowed = self.request.groups.map_or(2..=self.request.most_groups, |q| q..=q);
        let calm = without_hubs(&self.graph);
        let graphs = [&*self.graph]
            .into_iter()
            .chain(&calm)
            .filter(|graph| graph.snapshots() == 1 && !graph.edges().is_empty());
        graphs.map(|graph| communities::Search::new(graph, allowed.clone())).collect()
    }

    /// A community that is far larger than the others may hold weak groups, which EM looks for: see [`DOMINANT`].
    fn with_the_largest_divided(&self, found: Candidate, rng: &mut impl Rng) -> Candidate {
        let (labels, mut ends) = (found.labels.as_slice(), vec![0; found.groups()]);
        self.graph
            .edges()
            .as_flattened()
            .iter()
            .for_each(|&i| ends[usize::from(labels[i as usize])] += 1);
        let group = (0..ends.len()).max_by_key(|&a| ends[a]).expect("there are groups");
        let largest: usize = ends.swap_remove(group);
        let rival = if ends.len() < MANY_GROUPS {
            ends.into_iter().max().unwrap_or(0)
        } else {
            ends.iter().sum()
        };
        let room = (self.request.most_groups + 1).saturating_sub(found.groups()).min(MOST_WITHIN);
        if self.request.groups.is_some() || room < 2 || largest as f64 <= DOMINANT * rival as f64 {
            return found;
        }
        let (members, rest) = Subgraph::of_groups(&self.graph, 1, |node| {
            (usize::from(labels[node]) == group).then_some(0)
        })
        .remove(0);
        let general = block_model::Search::new(&rest, self.request, room, false, rng);
        match general.fit(None, rng).filter(|within| within.penalised_log_likelihood > 0.0) {
            Some(within) => found.divided(group, &members, &within),
            None => found,
        }
    }

    /// The groups of a method that cannot count them, and takes one for each outlier.
    fn by_baseline(&self, rng: &mut impl Rng) -> Option<Marginals> {
        let (graph, outliers) =
            (&*self.graph, block_model::outliers(&self.graph, self.request, rng));
        let groups =
            Some(self.request.groups.unwrap_or(outliers.pairs.len())).filter(|&q| q > 1)?;
        let labels = match self.request.method {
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
                    is_parallel: self.request.is_parallel,
                    ..topics::Options::OF_LINKS
                };
                return Some(topics::infer(&problem, &options, rng).memberships);
            }
            Method::BetheHessian => {
                spectral::tuned_bethe_hessian(graph, groups, &Default::default(), rng)
                    .labels(groups, rng)
            }
            _ => outliers.strongest(groups).labels(groups, rng),
        };
        Some(Marginals::near(&labels?, 1.0))
    }

    /// BP at β*, or at β₋ if the strongest groups are disassortative, with more groups for as long as
    /// their modularity grows and the spectrum shows as many.
    fn retrieve(&self, rng: &mut impl Rng) -> Option<Candidate> {
        let (graph, revealed) = (&*self.graph, &self.request.revealed);
        let outliers = block_model::outliers(graph, self.request, rng);
        let sign = outliers.pairs.get(1).map_or(1.0, |pair| pair.value.signum());
        let options = em::Options { starts: 2, ..block_model::options(self.request) };
        let (branching, count) = (modularity::branching(graph, &outliers), outliers.pairs.len());
        let mut best: Option<modularity::Outcome> = None;
        for groups in self.request.groups.map_or(2..=count.max(2), |q| q..=q) {
            let Some(beta) = modularity::glassy_beta(groups, branching, sign) else { break };
            let beta = beta.clamp(-modularity::COLDEST, modularity::COLDEST);
            let found = modularity::infer(
                &modularity::Problem { graph, groups, beta, revealed },
                &options,
                rng,
            );
            let to_beat = |best: &modularity::Outcome| {
                best.modularity.abs() * (1.0 + MORE_MODULARITY / (best.labels.groups() - 1) as f64)
            };
            let is_better = found.phase == Phase::Retrieval
                && sign * found.modularity > best.as_ref().map_or(0.0, to_beat);
            if is_better || (self.request.groups.is_some() && found.phase != Phase::Paramagnetic) {
                best = Some(found);
            } else if best.as_ref().is_some_and(|best| groups >= best.labels.groups() + 3) {
                // Short of the groups that there are, one step may gain nothing, or fail to settle.
                break;
            }
        }
        let best = best?;
        let evidence = best.gain - em::bic_penalty(best.labels.groups() - 1, graph.nodes());
        let found = Candidate::of_marginals(Source::Method, best.marginals.clone(), evidence, rng);
        Some(Candidate { retrieval: Some(best), ..found })
    }
}

/// Partitions that take a moment to find: communities, groups of high modularity, and those of the spectrum.
pub(super) fn quick_partitions(graph: &Graph, rng: &mut impl Rng) -> Vec<Labels> {
    let union = graph.over_all_time();
    let search = communities::Search::new(&union, 2..=super::MOST_GROUPS);
    let proposal = search.by_modularity(rng);
    let mut all = Vec::from_iter(
        [&search.improved(&proposal, rng), &proposal].map(|found| search.labels(found)),
    );
    let outliers = spectral::count_roughly(&union, MOST_WITHIN, 1.0, false, rng);
    all.extend(
        (outliers.pairs.iter().any(|pair| pair.value < 0.0))
            .then(|| outliers.labels(outliers.pairs.len().max(2), rng))
            .flatten(),
    );
    all.iter()
        .map(|labels| Labels::new(labels.groups(), labels.as_slice().repeat(graph.snapshots())))
        .collect()
}
