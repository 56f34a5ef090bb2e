//! Graphs whose nodes are the same individuals at several times.

use std::borrow::Cow;

use rand::{Rng, seq::SliceRandom};

use super::{Direction, Graph, Mark};

impl Graph {
    /// The individuals, joined if they are in any snapshot. A static graph is its own.
    pub fn over_all_time(&self) -> Cow<'_, Self> {
        let n = self.individuals();
        if self.snapshots() == 1 {
            return Cow::Borrowed(self);
        }
        let links = Vec::from_iter(self.each_link().map(|link| link.map(|node| node % n as u32)));
        Cow::Owned(self.with_links(n, &links))
    }

    /// The pairs of an individual and its self one snapshot later.
    pub(crate) fn steps_in_time(&self) -> impl Iterator<Item = [u32; 2]> {
        let n = self.individuals() as u32;
        (n..self.nodes() as u32).map(move |node| [node - n, node])
    }

    /// The same graph, with an edge for each of those steps.
    pub(crate) fn with_steps_in_time(&self) -> Self {
        let steps = self.steps_in_time().map(|step| (step, 0));
        let links = Vec::from_iter(self.marked_edges().chain(steps));
        self.with_marked_links(self.nodes(), &links).in_snapshots(self.snapshots())
    }

    /// The graph in which each edge of the `skeleton` has the history of a random pair of this one: its
    /// snapshots, and its marks and directions in each. So pairs meet again as often as they do here.
    pub(crate) fn histories_on(&self, skeleton: Self, rng: &mut impl Rng) -> Self {
        if self.snapshots() == 1 && self.mark_count() == 1 {
            return skeleton;
        }
        let n = self.individuals() as u32;
        let meeting = |([i, j], mark): ([u32; 2], Mark)| {
            ([i.min(j) % n, i.max(j) % n], i - i % n, mark, i > j)
        };
        let mut meetings = Vec::from_iter(self.marked_edges().map(meeting));
        meetings.sort_unstable();
        let mut histories = Vec::from_iter(meetings.chunk_by(|s, t| s.0 == t.0));
        histories.shuffle(rng);
        // A pair that is only ever joined one way gives its history to another such pair.
        let (one_way, both_ways): (Vec<_>, Vec<_>) = histories
            .into_iter()
            .partition(|all| self.is_directed() && all.iter().all(|m| m.3 == all[0].3));
        let [mut one_way, mut both_ways] = [&one_way, &both_ways].map(|list| list.iter().cycle());
        let mut links = Vec::new();
        for (&[i, j], direction) in skeleton.edges().iter().zip(skeleton.directions()) {
            let history = match direction {
                Direction::Both => both_ways.next().or_else(|| one_way.next()),
                _ => one_way.next().or_else(|| both_ways.next()),
            };
            let Some(&all) = history else { break };
            let is_turned =
                direction != Direction::Both && all[0].3 != (direction == Direction::In);
            links.extend(all.iter().map(|&(_, first, mark, is_back)| {
                (if is_back != is_turned { [j, i] } else { [i, j] }.map(|node| first + node), mark)
            }));
        }
        self.with_marked_links(self.nodes(), &links).in_snapshots(self.snapshots())
    }
}
