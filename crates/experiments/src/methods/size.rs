//! How large a job's graph is, and of what sort, as far as is known before it is drawn.

use bp_core::{BlockModel, Graph};

use crate::dataset::Dataset;
use crate::key::Parameters;
use crate::models::{self, FALSE_LINKS, MISSING, NODES, VOCABULARY, WORDS};
use crate::sample::DEFAULT_VOCABULARY;

/// In the limit, that of one node's share of a graph.
#[derive(Clone, Copy)]
pub struct Size {
    /// In all the snapshots together.
    pub nodes: f64,
    /// With those through time.
    pub edges: f64,
    pub groups: usize,
    /// In all the documents together, and how many differ.
    pub words: f64,
    pub vocabulary: f64,
    pub graphs: Graphs,
}

/// How graphs depart from the plain block model.
#[derive(Clone, Copy)]
pub struct Graphs {
    pub is_directed: bool,
    pub has_tail: bool,
    pub is_file: bool,
    pub has_marks: bool,
    pub is_dynamic: bool,
    pub has_text: bool,
    /// Whether any links are missing or false.
    pub has_mistakes: bool,
}

impl Size {
    pub fn new(model: &BlockModel, point: &Parameters, dataset: Option<&Dataset>) -> Self {
        let (file, n) =
            (dataset.map(|dataset| &*dataset.graph), point.given(&NODES).unwrap_or(1.0));
        let snapshots =
            file.map(Graph::snapshots).or(model.dynamics().map(|d| d.snapshots)).unwrap_or(1);
        let nodes = n * snapshots as f64;
        let observed = models::errors(point).map_or(1.0, |e| 1.0 - e.missing + e.spurious);
        let links =
            file.map_or(model.links_per_node() * nodes, |file| observed * file.links() as f64);
        let [words, vocabulary] = match dataset.and_then(|dataset| dataset.corpus.as_ref()) {
            Some(corpus) => [n * corpus.mean_length(), corpus.vocabulary() as f64],
            None => [
                n * point.given(&WORDS).unwrap_or(0.0),
                point.given(&VOCABULARY).unwrap_or(DEFAULT_VOCABULARY),
            ],
        };
        let graphs = Graphs {
            is_directed: model.is_directed(),
            has_tail: model.tail().is_some(),
            is_file: file.is_some(),
            has_marks: file.map_or(model.mark_laws().len(), Graph::mark_count) > 1,
            is_dynamic: snapshots > 1,
            has_text: words > 0.0,
            has_mistakes: point.has(&MISSING) || point.has(&FALSE_LINKS),
        };
        Self {
            nodes,
            edges: links + (nodes - n),
            groups: model.groups(),
            words,
            vocabulary,
            graphs,
        }
    }

    /// What one pass over the graph works on: each group of each arc and node.
    pub(super) fn entries(self) -> f64 {
        (2.0 * self.edges + self.nodes) * self.groups as f64
    }
}

impl Graphs {
    /// Whether the degrees are free of the groups.
    pub fn has_any_degrees(self) -> bool {
        self.has_tail || self.is_file
    }

    pub fn is_plain(self) -> bool {
        !(self.is_directed || self.has_tail || self.is_file || self.has_marks || self.is_dynamic)
    }
}
