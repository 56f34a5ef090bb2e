//! How large a job's graph is, and of what sort, as far as is known before it is drawn.

use bp_core::BlockModel;

use crate::input::Dataset;
use crate::keys::{
    DEFAULT_VOCABULARY, GROUPS, LABEL_NOISE, NODE_FEATURES, NODES, Parameters, VOCABULARY, WORDS,
};
use crate::models::{Features, Form, link_errors};

/// In the limit, that of one node's share of a graph.
#[derive(Clone, Copy)]
pub struct Size {
    /// In all the snapshots together.
    pub nodes: f64,
    /// With those through time.
    pub edges: f64,
    pub groups: usize,
    pub snapshots: usize,
    /// In all the documents together, and how many differ.
    pub words: f64,
    pub vocabulary: f64,
    /// P, of the contextual model.
    pub node_features: f64,
    pub features: Features,
}

impl Size {
    /// Of the graphs of a `form` at a `point`, where the observed `model` describes them.
    pub fn of_model(form: &Form, model: &BlockModel, point: &Parameters) -> Self {
        let (n, mut features) = (point.given(&NODES).unwrap_or(1.0), form.features);
        let snapshots = model.dynamics().map_or(1, |dynamics| dynamics.snapshots);
        features.set(Features::DIRECTIONS, model.is_directed());
        features.set(Features::HEAVY_TAIL, model.tail().is_some());
        features.set(Features::MARKS, !model.mark_laws().is_empty());
        let nodes = n * snapshots as f64;
        Self {
            nodes,
            edges: model.links_per_node() * nodes,
            groups: model.groups(),
            snapshots,
            words: n * point.given(&WORDS).unwrap_or(0.0),
            vocabulary: point.given(&VOCABULARY).unwrap_or(DEFAULT_VOCABULARY),
            node_features: point.given(&NODE_FEATURES).unwrap_or(0.0),
            features,
        }
        .completed(point)
    }

    pub fn of_dataset(Dataset { graph, corpus, .. }: &Dataset, point: &Parameters) -> Self {
        let observed = link_errors(point).map_or(1.0, |e| 1.0 - e.missing + e.spurious);
        let mut features = Features::FILE;
        features.set(Features::DIRECTIONS, graph.is_directed());
        features.set(Features::MARKS, graph.mark_count() > 1);
        Self {
            nodes: graph.nodes() as f64,
            edges: observed * graph.links() as f64,
            groups: point.count(&GROUPS),
            snapshots: graph.snapshots(),
            words: corpus.as_ref().map_or(0.0, |text| graph.nodes() as f64 * text.mean_length()),
            vocabulary: corpus.as_ref().map_or(DEFAULT_VOCABULARY, |text| text.vocabulary() as f64),
            node_features: 0.0,
            features,
        }
        .completed(point)
    }

    /// Adds the edges through time, and the features that follow from the rest.
    fn completed(mut self, point: &Parameters) -> Self {
        self.edges += self.nodes - self.nodes / self.snapshots as f64;
        self.features.set(Features::SNAPSHOTS, self.snapshots > 1);
        self.features.set(Features::TEXT, self.words > 0.0);
        self.features.set(Features::LINK_ERRORS, link_errors(point).is_some());
        self.features.set(Features::NOISY_LABELS, point.has(&LABEL_NOISE));
        self.features.set(Features::NODE_FEATURES, point.has(&NODE_FEATURES));
        self
    }

    /// One sweep of Monte Carlo, in which an edge costs only when one of its ends moves.
    pub(super) fn heat_bath_seconds(self) -> f64 {
        1.3e-8 * self.nodes * self.groups as f64 + 5e-11 * self.entries()
    }

    /// What one pass over the graph works on: each group of each arc and node.
    pub(super) fn entries(self) -> f64 {
        (2.0 * self.edges + self.nodes) * self.groups as f64
    }
}
