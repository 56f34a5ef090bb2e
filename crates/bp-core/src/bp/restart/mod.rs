//! Restarts from a poor fixed point, which need no knowledge of the truth.
//!
//! Strong structure can freeze BP with two true groups under one label, which shows as mean
//! marginals n̄_a far from the n_a. And where the groups are not alike, each is as likely to begin
//! growing under a wrong name as under its own, which may not show at all. Each restart begins from
//! a changed copy of that state, and the free energy judges what comes of it.

mod group_counts;
mod merge_split;
mod realign;

pub(crate) use realign::realigned;

use std::ops::Range;

use rand::{Rng, RngExt};

use super::start::randomise;
use crate::Marginals;
use crate::bp::{Model, Start};
use crate::{Graph, Labels};
use group_counts::{GroupCounts, is_off_target};
use merge_split::merge_splits;

/// Revealed labels have settled the names when any swap costs this much log-likelihood. The counts take
/// uncertain labels as certain, so a smaller loss may be their own error.
const DECISIVE: f64 = 100.0;

/// Below this confidence BP is at the uniform point, and has nothing to rearrange.
const UNIFORM: f64 = 1e-6;

/// With up to three groups these are all the swaps of two names. They are tried whatever they seem to cost.
const FEWEST_SWAPS: usize = 3;

/// A start from labels gives each node's label this probability, beyond an even share. The rest lets BP
/// overrule a wrong label.
const TRUST: f32 = 0.9;

pub(super) enum Restart {
    /// Call group a by the name `names[a]`.
    Rename(Vec<usize>),
    /// Forget how these groups were told apart, and keep the others.
    Randomise(Vec<usize>),
    /// Begin again near these labels, under the names that suit them best.
    MergeSplit(Labels),
    /// Begin again from these marginals.
    From(Marginals),
}

impl Restart {
    /// Up to `count` restarts from `stuck`, the most promising first. Usually there are none.
    /// One is to `realigned`, if the snapshots have different names.
    pub fn plan(
        graph: &Graph,
        model: &Model,
        stuck: &Marginals,
        realigned: Option<Marginals>,
        count: usize,
        rng: &mut impl Rng,
    ) -> Vec<Self> {
        // Without the field, nothing holds the groups to their sizes.
        if model.non_edges.rates().is_none() || stuck.confidence(model.sizes()).abs() < UNIFORM {
            return Vec::new();
        }
        let in_time = [realigned, without_misfits(graph, model, stuck, rng)];
        let mut misfits = wrong_sizes(model, stuck, 0..graph.nodes());
        let mut renamings = Vec::new();
        if !model.has_alike_groups() || !model.prior.is_shared() {
            let counts = GroupCounts::new(graph, model, &stuck.labels(rng));
            renamings.extend(counts.likelier_names());
            if model.has_alike_groups() {
                renamings.extend(counts.swaps_within(DECISIVE).take(count));
            } else {
                // The counts take the labels as certain, so they can be wrong by about their entropy.
                renamings.extend(counts.swaps_within(f64::INFINITY).take(FEWEST_SWAPS));
                renamings
                    .extend(counts.swaps_within(stuck.entropy()).take(count).skip(FEWEST_SWAPS));
                (0..model.groups()).for_each(|a| misfits[a] |= counts.has_wrong_density(a));
            }
            renamings.dedup();
        }
        let merged_and_split = match misfits.contains(&true) && model.groups() > 2 {
            true => merge_splits(graph, &stuck.labels(rng), rng),
            false => Vec::new(),
        };
        // A group that swallowed two others can look sound, so later tries take in some that do.
        let mut randomise = |turn: usize| {
            let is_chosen = |&a: &usize| misfits[a] || turn > 0 && rng.random_bool(0.5);
            let groups: Vec<usize> = (0..model.groups()).filter(is_chosen).collect();
            Self::Randomise(if groups.len() > 1 { groups } else { (0..model.groups()).collect() })
        };
        let mut renamings = renamings.into_iter().map(Self::Rename);
        // Among groups that are all alike, randomising once often mends several faults at once.
        let first = (model.has_alike_groups() && misfits.contains(&true)).then(|| randomise(0));
        let in_turns = (usize::from(first.is_some())..count)
            .flat_map(|turn| [renamings.next(), misfits.contains(&true).then(|| randomise(turn))]);
        in_time
            .into_iter()
            .flatten()
            .map(Self::From)
            .chain(first)
            .chain(merged_and_split.into_iter().map(Self::MergeSplit))
            .chain(in_turns.flatten())
            .take(count)
            .collect()
    }

    /// The start that this restart makes of `stuck`.
    pub fn start(
        &self,
        graph: &Graph,
        model: &Model,
        stuck: &Marginals,
        rng: &mut impl Rng,
    ) -> Marginals {
        let mut start = stuck.clone();
        match self {
            Self::Randomise(groups) => randomise(&mut start, groups, model, rng),
            Self::MergeSplit(labels) => {
                start = Marginals::near(labels, TRUST);
                randomise(&mut start, &[], model, rng);
                if let Some(names) = GroupCounts::new(graph, model, labels).likelier_names() {
                    return Self::Rename(names).start(graph, model, &start, rng);
                }
            }
            Self::From(marginals) => start.clone_from(marginals),
            Self::Rename(names) => {
                for (node, (new, old)) in start.rows_mut().zip(stuck.rows()).enumerate() {
                    if model.prior.revealed.get(node).is_none() {
                        (0..old.len()).for_each(|a| new[names[a]] = old[a]);
                    }
                }
            }
        }
        start
    }
}

/// The same marginals, but at random in each snapshot whose groups are the wrong size, if any are.
fn without_misfits(
    graph: &Graph,
    model: &Model,
    stuck: &Marginals,
    rng: &mut impl Rng,
) -> Option<Marginals> {
    let (n, snapshots) = (graph.individuals(), model.kinds.dynamics?.snapshots);
    let is_misfit = |t: usize| wrong_sizes(model, stuck, t * n..(t + 1) * n).contains(&true);
    let misfits =
        Some(Vec::from_iter((0..snapshots).map(is_misfit))).filter(|m| m.contains(&true))?;
    let mut start = Start::Random.marginals(graph.nodes(), model, rng);
    for (node, (new, old)) in start.rows_mut().zip(stuck.rows()).enumerate() {
        if !misfits[node / n] {
            new.copy_from_slice(old);
        }
    }
    Some(start)
}

/// For each group, whether it is the wrong size among these nodes.
fn wrong_sizes(model: &Model, marginals: &Marginals, nodes: Range<usize>) -> Vec<bool> {
    let (n, means) = (nodes.len() as f64, marginals.means_of(nodes));
    means.iter().zip(model.sizes()).map(|(mean, n_a)| is_off_target(n * mean, n * n_a)).collect()
}
