//! How many groups there are. A group is kept if it adds to the evidence: if it raises the
//! likelihood by more than the price of its parameters.

use rand::Rng;

use super::guess::Guess;
use super::{Fit, Options, Outcome, Problem, race};

/// Which further groups are looked for.
pub struct Growth<'a> {
    /// The most groups in all.
    pub most: usize,
    /// How many of the largest groups each step tries to split.
    pub splits: usize,
    /// Whether the second fit, with a group more and more evidence, is to replace the first.
    pub is_wanted: &'a dyn Fn(&Fit, &Fit) -> bool,
}

/// From the fit `best`, merges groups for as long as that adds to the evidence, down to two. If no
/// merger does, it splits them likewise.
pub fn choose_groups(
    problem: &Problem,
    mut best: Outcome,
    growth: &Growth,
    options: &Options,
    rng: &mut impl Rng,
) -> Outcome {
    let first = best.groups();
    best = merge_groups(problem, best, 0.0, options, rng);
    while (first..growth.most).contains(&best.groups()) && problem.evidence(&best.optima[0]) > 0.0 {
        let (old, q) = (&best.optima[0], best.groups());
        let mut largest = Vec::from_iter(0..q);
        largest.sort_by(|&a, &b| old.mixing.nodes[b].total_cmp(&old.mixing.nodes[a]));
        let splits = largest
            .iter()
            .take(growth.splits)
            .flat_map(|&a| [1.0, -1.0].map(|sign| Guess::Split(old, a, sign)));
        let more = race(problem, q + 1, splits, options, rng);
        let new = &more.optima[0];
        if problem.evidence(new) <= problem.evidence(old) || !(growth.is_wanted)(old, new) {
            break;
        }
        best = more;
    }
    best
}

/// Merges the two likest groups for as long as that costs less evidence than `slack`, down to two.
pub fn merge_groups(
    problem: &Problem,
    mut best: Outcome,
    slack: f64,
    options: &Options,
    rng: &mut impl Rng,
) -> Outcome {
    while best.groups() > 2 {
        let old = &best.optima[0];
        let merged = Guess::Merged(old, old.mixing.likest_pair(problem.is_degree_corrected));
        let fewer = race(problem, best.groups() - 1, std::iter::once(merged), options, rng);
        if problem.evidence(&fewer.optima[0]) + slack <= problem.evidence(old) {
            break;
        }
        best = fewer;
    }
    best
}
