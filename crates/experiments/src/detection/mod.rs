//! The groups of one network, numbered and named for its user, and the files that hold them.

mod account;
mod advice;
mod drawings;
mod files;
mod fit;
mod inputs;
mod lists;
mod nodes;
mod partition;
mod remarks;
mod report;

pub use files::check_nothing_is_in_the_way;
pub use inputs::{Inputs, Sources};

use bp_core::detect::{self, Candidate, Finding, Hierarchy, Method, Request};
use bp_core::{Generator, Graph, Labels, Marginals, topics};

use advice::Advice;
use partition::{Partition, Setting};

pub const METHODS: [(&str, Method); 9] = [
    ("default", Method::Default),
    ("bp", Method::Bp),
    ("modularity-bp", Method::Modularity),
    ("bethe-hessian", Method::BetheHessian),
    ("non-backtracking", Method::NonBacktracking),
    ("pseudo-likelihood", Method::PseudoLikelihood),
    ("link-em", Method::LinkEm),
    ("svi", Method::Svi),
    WITH_TEXT,
];

/// The topics are the groups, and the default method tests the links alone.
pub const WITH_TEXT: (&str, Method) = ("text-link-em", Method::Default);

/// Each thread may hold messages of its own, and there are seldom more starts than this to share.
pub const MOST_THREADS: usize = 16;

/// The most optima whose groups are written and drawn.
const MOST_OPTIMA: usize = 4;

/// What is asked, beside the groups.
pub struct Plan {
    pub method_name: &'static str,
    pub seed: u64,
    pub has_hierarchy: bool,
    pub text_weight: f64,
    /// How many links to list of each kind, and how many nodes to ask about.
    pub links: Option<usize>,
    pub questions: Option<usize>,
}

pub struct Detection<'a> {
    inputs: &'a Inputs,
    request: Request,
    plan: Plan,
    finding: Finding,
    topics: Option<topics::Outcome>,
    /// What the groups are called. With no structure there is one.
    names: Vec<String>,
    /// The answer, and then any other optima of EM.
    partitions: Vec<Partition>,
    hierarchy: Hierarchy,
    advice: Advice,
}

impl<'a> Detection<'a> {
    pub fn new(inputs: &'a Inputs, mut request: Request, plan: Plan) -> Self {
        let (loaded, classes, rng) =
            (&inputs.loaded, inputs.classes(), &mut bp_core::seeded(plan.seed));
        let (graph, subject) = (&loaded.graph, loaded.subject());
        if !classes.is_empty() {
            // The known labels may be of only some of the groups.
            let groups = request.groups.unwrap_or_else(|| count_groups(subject, &request, rng));
            (request.groups, request.revealed) =
                (Some(groups.max(classes.len())), inputs.revealed());
        }
        let finding = detect::detect(subject, &request, rng);
        let is_real = finding.significance.is_significant();
        let topics = inputs.text.as_ref().zip(request.groups).map(|((corpus, _), groups)| {
            let problem = topics::Problem { graph, corpus, groups, text_weight: plan.text_weight };
            topics::infer(
                &problem,
                &topics::Options { is_parallel: true, ..topics::Options::OF_TEXT },
                rng,
            )
        });

        let has_text =
            &|node| inputs.text.as_ref().is_some_and(|(corpus, _)| !corpus.of(node).is_empty());
        let setting =
            Setting { loaded, revealed: &request.revealed, known: classes.len(), has_text };
        // Groups that were asked for by number are given even if they could be chance.
        let shown = finding.candidate.as_ref().filter(|_| is_real || request.groups.is_some());
        let partitions = match (&topics, shown) {
            (Some(topics), _) => {
                vec![setting.partition(&topics.memberships, Some(&topics.labels), rng)]
            }
            (None, Some(found)) => {
                let listed = found.optima.iter().take(if request.method == Method::Bp {
                    MOST_OPTIMA
                } else {
                    0
                });
                let all =
                    [&found.marginals].into_iter().chain(listed.skip(1).map(|fit| &fit.marginals));
                all.map(|marginals| setting.partition(marginals, None, rng)).collect()
            }
            (None, None) => {
                let one = Marginals::near(&Labels::new(1, vec![0; subject.nodes()]), 1.0);
                vec![
                    Setting { known: 0, revealed: &Default::default(), ..setting }
                        .partition(&one, None, rng),
                ]
            }
        };
        let top = Some(&partitions[0].labels).filter(|labels| labels.groups() > 1);
        let hierarchy = match plan.has_hierarchy && is_real {
            true => detect::hierarchy(graph, top, &request, rng),
            false => Hierarchy::grow(graph, top, &|_, _| None, false, rng),
        };
        let names = names(partitions[0].labels.groups(), if top.is_some() { classes } else { &[] });
        let advice = Advice::new(
            graph,
            &partitions[0],
            shown.filter(|_| topics.is_none()),
            &request,
            &plan,
            rng,
        );
        Self { inputs, request, plan, finding, topics, names, partitions, hierarchy, advice }
    }

    /// The network over all time.
    fn graph(&self) -> &Graph {
        &self.inputs.loaded.graph
    }

    fn best(&self) -> &Partition {
        &self.partitions[0]
    }

    /// What the method found in the links, if that is what is shown.
    fn candidate(&self) -> Option<&Candidate> {
        self.finding.candidate.as_ref().filter(|_| self.names.len() > 1 && self.topics.is_none())
    }

    /// Whether the method gives each node a group and no probabilities.
    fn is_spectral(&self) -> bool {
        matches!(self.request.method, Method::BetheHessian | Method::NonBacktracking)
    }

    /// Whether it gives each node shares in several groups.
    fn is_overlapping(&self) -> bool {
        matches!(self.request.method, Method::LinkEm | Method::Svi) || self.topics.is_some()
    }

    /// The block models that the groups are those of, the best first.
    fn optima(&self) -> &[bp_core::em::Fit] {
        let is_of_a_fit = matches!(self.request.method, Method::Default | Method::Bp);
        self.candidate().filter(|_| is_of_a_fit).map_or(&[], |found| &found.optima)
    }
}

fn count_groups(graph: &Graph, request: &Request, rng: &mut Generator) -> usize {
    let Finding { candidate, significance, .. } = detect::detect(graph, request, rng);
    candidate.filter(|_| significance.is_significant()).map_or(2, |found| found.marginals.groups())
}

/// The known classes, and then the lowest numbers that are none of those.
fn names(groups: usize, classes: &[String]) -> Vec<String> {
    let numbers =
        (1usize..).map(|number| number.to_string()).filter(|name| !classes.contains(name));
    classes.iter().cloned().chain(numbers).take(groups).collect()
}
