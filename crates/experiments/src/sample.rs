//! The graph that a job meets, and what is hidden from its method.

use std::sync::Arc;

use bp_core::{Confusion, Graph, Group, Labels, Revealed};

pub struct Sample {
    pub graph: Arc<Graph>,
    pub truth: Labels,
    /// The group of `truth` that stands for no label, if one does.
    pub unlabelled: Option<Group>,
    pub revealed: Revealed,
}

impl Sample {
    /// A node's true group, if it has one.
    pub fn group(&self, node: usize) -> Option<Group> {
        Some(self.truth.as_slice()[node]).filter(|&a| Some(a) != self.unlabelled)
    }

    /// Compares `guess` with the truth, on the labelled nodes that are not `left_out`.
    pub fn compare(&self, guess: &Labels, left_out: &Revealed) -> Confusion {
        if self.unlabelled.is_none() {
            return Confusion::of_unrevealed(&self.truth, guess, left_out);
        }
        let counted =
            guess.as_slice().iter().enumerate().filter(|&(node, _)| left_out.get(node).is_none());
        let pairs = counted.filter_map(|(node, &b)| Some((self.group(node)?.into(), b.into())));
        Confusion::of_pairs([self.truth.groups(), guess.groups()], pairs)
    }
}
