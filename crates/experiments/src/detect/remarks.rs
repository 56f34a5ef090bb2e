//! The lines of an account that only some detections have.

use bp_core::detect::has_excess_reciprocity;

use super::Detection;
use crate::words::{count, listed};

/// So many of a topic's words are printed, and so many entries of a list.
const WORDS: usize = 8;
const ENTRIES: usize = 3;

/// Only so many topics are printed.
const TOPICS: usize = 12;

impl Detection {
    pub(super) fn marks(&self) -> Option<String> {
        let (input, best) = (&self.input, self.best());
        let placing = if best.moves.is_empty() { &best.placing } else { &best.moves };
        let mut counts = vec![[0; 2]; input.marks.len()];
        for (edge, mark) in input.subject().marked_edges() {
            let [a, b] = edge.map(|node| placing[node as usize].map(|(a, _)| a));
            counts.get_mut(usize::from(mark))?[usize::from(a == b)] += 1;
        }
        let each =
            input.marks.iter().zip(counts).map(|(name, [between, within])| {
                format!("{within} of {} ({name})", within + between)
            });
        (self.names.len() > 1)
            .then(|| format!("Edges that stay inside a group: {}.", listed(&Vec::from_iter(each))))
    }

    pub(super) fn reciprocity(&self) -> Option<String> {
        let said = "Many arcs are returned, so the search counted each mutual pair once, as one of its arcs.";
        has_excess_reciprocity(self.input.subject()).then(|| said.into())
    }

    pub(super) fn changes(&self) -> Option<String> {
        let eta = self.optima().first()?.parameters.dynamics()?.persistence;
        Some(format!("From one snapshot to the next, the persistence is {eta:.3}."))
    }

    pub(super) fn words(&self) -> impl Iterator<Item = String> {
        let topics =
            self.names.iter().enumerate().take(if self.topics.is_some() { TOPICS } else { 0 });
        topics.map(|(a, name)| {
            let words =
                Vec::from_iter(self.top_words(a).into_iter().take(WORDS).map(|(word, _)| word));
            format!("Topic {name}: {}.", words.join(", "))
        })
    }

    pub(super) fn advised(&self) -> impl Iterator<Item = String> {
        let (advice, input) = (&self.advice, &self.input);
        let joint = if self.graph().is_directed() { "→" } else { "–" };
        let pairs = |pairs: &[([u32; 2], f64)]| {
            let name = |(pair, _): &([u32; 2], f64)| {
                pair.map(|node| input.caption(node as usize)).join(&format!(" {joint} "))
            };
            (Vec::from_iter(pairs.iter().take(ENTRIES).map(name)), pairs.len())
        };
        let nodes =
            advice.questions.iter().take(ENTRIES).map(|&(node, _)| input.caption(node).to_owned());
        let lists = [
            ("Likeliest missing links", pairs(&advice.missing), "missing"),
            ("Most doubtful links", pairs(&advice.doubtful), "doubtful"),
            ("Ask next about", (nodes.collect(), advice.questions.len()), "questions"),
        ];
        lists.into_iter().filter(|(_, (_, all), _)| *all > 0).map(|(what, (first, all), file)| {
            format!("{what}: {} ({} in {file}.csv).", first.join("; "), count(all, "row"))
        })
    }
}
