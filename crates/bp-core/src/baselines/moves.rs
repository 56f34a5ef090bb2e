//! Moves of whole groups, for states that no move of one node puts right. Groups that differ can
//! form under each other's names, and among many groups two can form as one. So a move is made,
//! the state is left to settle, and it is kept if it then scores better. None of this sees the truth.

use rand::Rng;

use crate::partition::renaming::{pairs, swapped, try_swaps};
use crate::{BlockModel, Graph, Group, Labels, Revealed, spectral};

/// The sweeps in which a state settles. A move is tried only on groups that have formed, which relax
/// quickly.
pub(crate) const SETTLING: usize = 20;

/// Up to this many alike groups, a slow warm-up parts them all without help.
const FEW: usize = 4;

#[derive(Clone, Copy)]
pub(crate) enum Move<'a> {
    Stay,
    /// Two groups change names, among the nodes that are not revealed.
    Swap([usize; 2]),
    /// Those nodes take these labels.
    Restart(&'a Labels),
}

/// The moves that can help with one model on one graph.
pub(crate) struct Moves {
    /// Spectral labels.
    restart: Option<Labels>,
    /// The pairs of groups that differ in size or affinity.
    unlike: Vec<[usize; 2]>,
    /// The pairs that only revealed labels tell apart.
    alike: Vec<[usize; 2]>,
}

impl Moves {
    pub fn new(graph: &Graph, model: &BlockModel, revealed: &Revealed, rng: &mut impl Rng) -> Self {
        let q = model.groups();
        let (mut alike, unlike): (Vec<_>, Vec<_>) =
            pairs(q).partition(|&pair| are_alike(model, pair));
        alike.retain(|pair| revealed.groups().any(|a| pair.contains(&a)));
        let spectral =
            (q > FEW || !unlike.is_empty()).then(|| spectral::first_labels(graph, q, rng));
        let restart = spectral.flatten().map(|labels| named_by_size(&labels, model.sizes()));
        Self { restart, unlike, alike }
    }

    /// Tries the restart, and then swaps in turn, until each has failed since the last success or
    /// `trials` are spent. Returns how many were. `settle` makes a move and so many sweeps, and
    /// returns the new score.
    pub fn improve<State: Clone>(
        &self,
        state: &mut State,
        trials: usize,
        mut settle: impl FnMut(&mut State, Move, usize) -> f64,
    ) -> usize {
        let is_tried = trials > 1 && (self.restart.is_some() || !self.unlike.is_empty());
        if !is_tried && self.alike.is_empty() {
            return 0;
        }
        let mut best = settle(state, Move::Stay, if is_tried { SETTLING } else { 0 });
        let mut is_kept = |next: Move, sweeps: usize| {
            let mut candidate = state.clone();
            let score = settle(&mut candidate, next, sweeps);
            let is_better = score > best;
            if is_better {
                (*state, best) = (candidate, score);
            }
            is_better
        };
        let mut spent = 0;
        if is_tried {
            spent = 1 + usize::from(self.restart.is_some());
            if let Some(labels) = &self.restart {
                is_kept(Move::Restart(labels), SETTLING);
            }
            spent +=
                try_swaps(&self.unlike, trials - spent, |pair| is_kept(Move::Swap(pair), SETTLING));
        }
        // These change only the revealed nodes' terms of the score, which the noise of settling
        // would hide. The cap only keeps rounding from making them go on for ever.
        try_swaps(&self.alike, self.alike.len().pow(2), |pair| is_kept(Move::Swap(pair), 0));
        spent
    }
}

/// The same groups, with the k-th largest under the name of the k-th largest of the `sizes`.
fn named_by_size(labels: &Labels, sizes: &[f64]) -> Labels {
    let (q, found) = (sizes.len(), labels.as_slice());
    let mut names = Vec::from_iter(0..q);
    names.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    let (ranks, _) = labels.ranks(&vec![1; found.len()]);
    Labels::new(q, found.iter().map(|&a| names[ranks[usize::from(a)]] as Group).collect())
}

fn are_alike(model: &BlockModel, pair @ [a, b]: [usize; 2]) -> bool {
    let c = model.affinity();
    model.sizes()[a] == model.sizes()[b]
        && (0..model.groups()).all(|k| c.get(a, k) == c.get(b, swapped(k, pair)))
}
