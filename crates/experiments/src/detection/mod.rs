//! The groups of one network, numbered and named for its user, and the files that hold them.

mod account;
mod drawings;
mod fit;
mod inputs;
mod nodes;
mod report;

pub use inputs::Inputs;

use std::path::{Path, PathBuf};

use anyhow::Result;
use bp_core::detect::{self, Candidate, Finding, Hierarchy, Method, Request};
use bp_core::{Generator, Graph, Group, Labels, Marginals, Mixing};

use crate::error::{BadInput, Origin};
use crate::folder::Folder;
use crate::output::{self, in_the_way};
use crate::pictures::{self, Place};

pub const METHODS: [(&str, Method); 5] = [
    ("default", Method::Default),
    ("bp", Method::Bp),
    ("modularity-bp", Method::Modularity),
    ("bethe-hessian", Method::BetheHessian),
    ("non-backtracking", Method::NonBacktracking),
];

/// Each thread may hold messages of its own, and there are seldom more starts than this to share.
pub const MOST_THREADS: usize = 16;

/// The most optima whose groups are written and drawn.
const MOST_OPTIMA: usize = 4;

const FILES: [&str; 4] = ["fit.json", "nodes.csv", "groups.graphml", "report.html"];

pub struct Detection<'a> {
    inputs: &'a Inputs,
    request: Request,
    seed: u64,
    finding: Finding,
    /// What the groups are called. With no structure there is one.
    names: Vec<String>,
    /// The answer, and then any other optima of EM.
    partitions: Vec<Partition>,
    hierarchy: Hierarchy,
}

/// Groups in the order that the user sees: the known ones, and then from the largest down.
struct Partition {
    /// The place in that order of each of the method's own groups.
    ranks: Vec<usize>,
    marginals: Marginals,
    labels: Labels,
    /// The same labels with their probabilities, but none where there is no evidence.
    placing: Vec<Place>,
    mixing: Mixing,
}

impl<'a> Detection<'a> {
    pub fn new(inputs: &'a Inputs, mut request: Request, seed: u64, with_hierarchy: bool) -> Self {
        let (graph, classes, rng) =
            (&inputs.loaded.graph, inputs.classes(), &mut bp_core::seeded(seed));
        if !classes.is_empty() {
            // The known labels may be of only some of the groups.
            let found = || {
                let Finding { candidate, significance, .. } = detect::detect(graph, &request, rng);
                candidate
                    .filter(|_| significance.is_significant())
                    .map_or(2, |found| found.marginals.groups())
            };
            request.groups = Some(request.groups.unwrap_or_else(found).max(classes.len()));
            request.revealed = inputs.revealed();
        }
        let finding = detect::detect(graph, &request, rng);
        let is_real = finding.significance.is_significant();

        // Groups that were asked for by number are given even if they could be chance.
        let shown = finding.candidate.iter().filter(|_| is_real || request.groups.is_some());
        let others = |found: &'_ Candidate| {
            if request.method == Method::Bp { found.optima.len().min(MOST_OPTIMA) } else { 0 }
        };
        let all = shown.flat_map(|found| {
            [&found.marginals]
                .into_iter()
                .chain((1..others(found)).map(|k| &found.optima[k].marginals))
        });
        let mut partitions = Vec::from_iter(
            all.map(|marginals| Partition::new(graph, marginals, &request, classes.len(), rng)),
        );
        let has_groups = !partitions.is_empty();
        if !has_groups {
            let one = Marginals::near(&Labels::new(1, vec![0; graph.nodes()]), 1.0);
            partitions.push(Partition::new(graph, &one, &Request::default(), 0, rng));
        }
        let top = has_groups.then_some(&partitions[0].labels);
        let hierarchy = match with_hierarchy && is_real {
            true => detect::hierarchy(graph, top, &request, rng),
            false => Hierarchy::grow(graph, top, &|_, _| None, false, rng),
        };
        let names = names(partitions[0].labels.groups(), if has_groups { classes } else { &[] });
        Self { inputs, request, seed, finding, names, partitions, hierarchy }
    }

    /// Replaces the files of any earlier run in `folder`. `title` heads the report.
    pub fn write(&self, folder: &Folder, title: &str, with_figures: bool) -> Result<()> {
        let [fit, nodes, graphml, report] = FILES;
        folder.write(fit, |out| Ok(serde_json::to_writer_pretty(out, &self.fit())?))?;
        let columns = self.columns();
        folder.write(nodes, |out| self.write_csv(out, &columns))?;
        folder.write(graphml, |out| {
            graph_io::write_graphml(out, &self.inputs.loaded.network, &columns)
        })?;
        drop(columns);

        let figures = if with_figures { self.draw()? } else { Vec::new() };
        drawings::NAMES.iter().for_each(|name| output::remove_figure(folder, name));
        output::write_figures(folder, &figures)?;
        folder.write(report, |out| out.write_all(self.report(title, &figures).as_bytes()))
    }

    fn graph(&self) -> &Graph {
        &self.inputs.loaded.graph
    }

    fn best(&self) -> &Partition {
        &self.partitions[0]
    }

    /// What the method found, if that is what is shown.
    fn candidate(&self) -> Option<&Candidate> {
        self.finding.candidate.as_ref().filter(|_| self.names.len() > 1)
    }

    /// Whether the method gives each node a group and no probabilities.
    fn is_spectral(&self) -> bool {
        matches!(self.request.method, Method::BetheHessian | Method::NonBacktracking)
    }
}

impl Partition {
    /// The first `known` groups keep their places.
    fn new(
        graph: &Graph,
        found: &Marginals,
        request: &Request,
        known: usize,
        rng: &mut Generator,
    ) -> Self {
        let (degrees, labels, q) = (graph.degrees(), found.labels(rng), found.groups());
        let by_size = labels.ranks(&degrees).0;
        let rank = |a: usize| {
            if a < known {
                a
            } else {
                known + (known..q).filter(|&b| by_size[b] < by_size[a]).count()
            }
        };
        let ranks = Vec::from_iter((0..q).map(rank));
        let labels = Labels::new(
            q,
            labels.as_slice().iter().map(|&a| ranks[usize::from(a)] as Group).collect(),
        );
        let marginals = found.renamed(&ranks);
        let place = |(node, (psi, &a)): (usize, (&[f32], &Group))| {
            (degrees[node] > 0 || request.revealed.get(node).is_some())
                .then(|| (a, psi[usize::from(a)]))
        };
        let placing = marginals.rows().zip(labels.as_slice()).enumerate().map(place).collect();
        Self { mixing: Mixing::new(graph, &labels), ranks, marginals, labels, placing }
    }

    /// How many nodes each group has.
    fn sizes(&self) -> Vec<usize> {
        pictures::sizes(&self.placing, self.labels.groups())
    }
}

/// The known classes, and then the lowest numbers that are none of those.
fn names(groups: usize, classes: &[String]) -> Vec<String> {
    let numbers =
        (1usize..).map(|number| number.to_string()).filter(|name| !classes.contains(name));
    classes.iter().cloned().chain(numbers).take(groups).collect()
}

/// Refuses a folder in which the outputs would replace one of the `inputs`, or someone else's file.
pub fn check_nothing_is_in_the_way(folder: &Path, inputs: &[PathBuf]) -> Result<(), BadInput> {
    let is_ours = std::fs::read_to_string(folder.join(FILES[0]))
        .is_ok_and(|text| text.contains(fit::GENERATOR));
    let figures = drawings::NAMES
        .iter()
        .flat_map(|name| output::FORMATS.map(|format| format!("figures/{name}.{format}")));
    // Labels may be given as FILE:COLUMN.
    let files = inputs.iter().flat_map(|input| {
        [Some(input.clone()), input.to_str().and_then(|text| Some(text.rsplit_once(':')?.0.into()))]
    });
    let inputs = Vec::from_iter(files.flatten().filter_map(|file| file.canonicalize().ok()));
    for path in FILES.map(String::from).into_iter().chain(figures).map(|name| folder.join(name)) {
        match path.canonicalize() {
            Ok(file) if inputs.contains(&file) => {
                return Err(Origin::new(path.display()).error("this input would be replaced by an output. Copy it elsewhere, or choose another --out"));
            }
            Ok(_) if !is_ours => return Err(in_the_way(&path)),
            _ => {}
        }
    }
    Ok(())
}
