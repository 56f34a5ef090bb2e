//! The graph that a job meets, and what is hidden from its method.

use std::ops::Range;
use std::sync::Arc;

use bp_core::links::Observed;
use bp_core::model::{NodeFeatures, NoisyLabels};
use bp_core::topics::Corpus;
use bp_core::{Confusion, Graph, Group, Labels, Revealed, mean_and_sem};

use crate::keys::{
    ALPHA, DEFAULT_VOCABULARY, FEATURE_STRENGTH, LABEL_NOISE, NODE_FEATURES, NODES, TOPICALITY,
    VOCABULARY, WORDS,
};
use crate::models::{Features, link_errors};
use crate::plan::Case;
use crate::spec::Source;

pub struct Sample {
    pub graph: Arc<Graph>,
    pub truth: Labels,
    /// The group of `truth` that stands for no label, if one does.
    pub unlabelled: Option<Group>,
    pub revealed: Revealed,
    /// The links that are missing from the graph, and those that are false.
    pub mistakes: Option<Observed>,
    pub corpus: Option<Arc<Corpus>>,
    /// These two are drawn only for a method that uses them.
    pub noisy_labels: Option<NoisyLabels>,
    pub node_features: Option<Arc<NodeFeatures>>,
}

impl Sample {
    pub fn draw(case: &Case, replicate: u32) -> Self {
        let (point, file) = (&case.point, case.graph.dataset());
        let mut rng = case.graphs.generator(replicate);
        let (mut graph, truth) = match &case.graph.source {
            Source::File(file) => (file.graph.clone(), file.truth.clone()),
            Source::Drawn(form) => {
                let drawn = (form.build)(point)
                    .and_then(|intact| intact.draw(point.count(&NODES), &mut rng));
                let (graph, truth) = drawn.expect("the point was checked");
                (graph.into(), truth)
            }
        };
        let unlabelled = file.map(|file| file.classes.len() as Group);
        let revealed = truth.reveal(point.number(&ALPHA), &mut rng);
        let revealed = unlabelled.into_iter().fold(revealed, Revealed::without);

        let mistakes = link_errors(point).map(|errors| {
            let (observed, mistakes) =
                errors.on_graph(&graph, &mut case.graphs.generator_of("errors", replicate));
            graph = observed.into();
            mistakes
        });
        let written = point.given(&WORDS).map(|length| {
            let vocabulary = point.given(&VOCABULARY).unwrap_or(DEFAULT_VOCABULARY) as usize;
            let rng = &mut case.graphs.generator_of("text", replicate);
            Corpus::sample(&truth, vocabulary, length as usize, point.number(&TOPICALITY), rng)
                .into()
        });
        let corpus = written.or_else(|| file?.corpus.clone());
        let noisy_labels = case.uses(Features::NOISY_LABELS).then(|| {
            let rng = &mut case.graphs.generator_of("noisy labels", replicate);
            NoisyLabels::sample(&truth, point.number(&LABEL_NOISE), rng)
        });
        let node_features = case.uses(Features::NODE_FEATURES).then(|| {
            let rng = &mut case.graphs.generator_of("features", replicate);
            NodeFeatures::sample(
                &truth,
                point.count(&NODE_FEATURES),
                point.number(&FEATURE_STRENGTH),
                rng,
            )
            .into()
        });
        Self { graph, truth, unlabelled, revealed, mistakes, corpus, noisy_labels, node_features }
    }

    /// A node's true group, if it has one.
    pub fn group(&self, node: usize) -> Option<Group> {
        Some(self.truth.as_slice()[node]).filter(|&a| Some(a) != self.unlabelled)
    }

    /// Compares `guess` with the truth, on the labelled nodes that are not `left_out`.
    pub fn compare(&self, guess: &Labels, left_out: &Revealed) -> Confusion {
        if self.unlabelled.is_none() {
            return Confusion::of_unrevealed(&self.truth, guess, left_out);
        }
        self.compare_among(0..self.graph.nodes(), guess, left_out)
    }

    /// The mean overlap of the snapshots, each under a matching of its own, if there are several.
    pub fn overlap_per_snapshot(&self, guess: &Labels, left_out: &Revealed) -> Option<f64> {
        let (n, snapshots) =
            (self.graph.individuals(), Some(self.graph.snapshots()).filter(|&t| t > 1)?);
        let overlap = |t: usize| {
            let confusion = self.compare_among(t * n..(t + 1) * n, guess, left_out);
            // Drawn groups are equal but for chance, which should not count as a blind guess's skill.
            let blind = 1.0 / self.truth.groups() as f64;
            match self.unlabelled {
                None => Some((confusion.accuracy()? - blind) / (1.0 - blind)),
                Some(_) => confusion.overlap(),
            }
        };
        Some(mean_and_sem(&Vec::from_iter((0..snapshots).filter_map(overlap)))?.0)
    }

    fn compare_among(&self, nodes: Range<usize>, guess: &Labels, left_out: &Revealed) -> Confusion {
        let counted = nodes.filter(|&node| left_out.get(node).is_none());
        let pairs = counted
            .filter_map(|node| Some((self.group(node)?.into(), guess.as_slice()[node].into())));
        Confusion::of_pairs([self.truth.groups(), guess.groups()], pairs)
    }
}
