//! One set of groups, as its user sees them.

use bp_core::{Generator, Graph, Group, Labels, Marginals, Mixing, Revealed};

use crate::input::Input;
use crate::report::pictures::{self, Place};

/// The groups are in the order that the user sees: the known ones, and then from the largest down.
pub struct Partition {
    /// The place in that order of each of the method's own groups.
    pub ranks: Vec<usize>,
    /// In a network that changes, the share of each node's snapshots that it spends in each group.
    pub marginals: Marginals,
    pub labels: Labels,
    /// The same labels with their probabilities, but none where there is no evidence.
    pub placing: Vec<Place>,
    /// The same for each node of each snapshot, if there are several.
    pub moves: Vec<Place>,
    pub mixing: Mixing,
}

/// What partitions are of.
pub struct Setting<'a> {
    pub input: &'a Input,
    pub revealed: &'a Revealed,
    /// So many groups have names, and keep their places.
    pub known: usize,
    /// Whether a node has evidence other than edges.
    pub has_text: &'a dyn Fn(usize) -> bool,
}

impl Setting<'_> {
    /// The groups that a method `found` on the subject. They are its likeliest, unless it gives `labels`.
    pub fn partition(
        &self,
        found: &Marginals,
        labels: Option<&Labels>,
        rng: &mut Generator,
    ) -> Partition {
        let (graph, subject, q) = (&self.input.graph, self.input.subject(), found.groups());
        let each = labels.cloned().unwrap_or_else(|| found.labels(rng));
        let shares =
            (subject.snapshots() > 1).then(|| Marginals::near(&each, 1.0).over_all_time(subject));
        let usual = match &shares {
            Some(shares) => most_frequent(shares, &found.over_all_time(subject)),
            None => each.clone(),
        };

        let (by_size, known) = (usual.ranks(&graph.degrees()).0, self.known);
        let rank = |a: usize| match a < known {
            true => a,
            false => known + (known..q).filter(|&b| by_size[b] < by_size[a]).count(),
        };
        let ranks = Vec::from_iter((0..q).map(rank));
        let renamed = |labels: &Labels| {
            Labels::new(
                q,
                labels.as_slice().iter().map(|&a| ranks[usize::from(a)] as Group).collect(),
            )
        };
        let (labels, marginals) =
            (renamed(&usual), shares.as_ref().unwrap_or(found).renamed(&ranks));
        let has_other = |node: usize| self.revealed.get(node).is_some() || (self.has_text)(node);
        Partition {
            placing: placing(graph, &marginals, &labels, has_other),
            moves: shares.map_or_else(Vec::new, |_| {
                placing(subject, &found.renamed(&ranks), &renamed(&each), |_| false)
            }),
            mixing: Mixing::new(graph, &labels),
            ranks,
            marginals,
            labels,
        }
    }
}

impl Partition {
    /// How many nodes each group has.
    pub fn sizes(&self) -> Vec<usize> {
        pictures::sizes(&self.placing, self.labels.groups())
    }
}

/// Of two groups that have equal `shares`, that with the greater mean `probability`.
fn most_frequent(shares: &Marginals, probability: &Marginals) -> Labels {
    let best = |(share, p): (&[f32], &[f32])| {
        let order =
            |&a: &usize, &b: &usize| share[b].total_cmp(&share[a]).then(p[b].total_cmp(&p[a]));
        (0..share.len()).min_by(order).unwrap_or(0) as Group
    };
    Labels::new(shares.groups(), shares.rows().zip(probability.rows()).map(best).collect())
}

fn placing(
    graph: &Graph,
    marginals: &Marginals,
    labels: &Labels,
    has_other: impl Fn(usize) -> bool,
) -> Vec<Place> {
    let place = |(node, (degree, &a)): (usize, (u32, &Group))| {
        (degree > 0 || has_other(node)).then(|| (a, marginals.of(node)[usize::from(a)]))
    };
    graph.degrees().into_iter().zip(labels.as_slice()).enumerate().map(place).collect()
}
