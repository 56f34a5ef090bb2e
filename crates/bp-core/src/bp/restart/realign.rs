//! Over many snapshots, the groups form in several stretches of time at once, each under names of
//! its own. The domain walls between the stretches then freeze.
//!
//! The marginals hide a wall, because each leans on the next. But the messages from within a snapshot
//! are free of that, and still correlate by η with those of the next. So each snapshot takes the names
//! under which they agree best with a fading memory of the earlier ones.

use pathfinding::{kuhn_munkres::kuhn_munkres, matrix::Matrix};

use crate::Marginals;
use crate::bp::Engine;

/// The marginals `stuck` under one set of names, unless they have one already. The `engine` holds
/// the messages behind them.
pub(crate) fn realigned(engine: &mut Engine, stuck: &Marginals) -> Option<Marginals> {
    let dynamics = engine.model.kinds.dynamics.filter(|dynamics| dynamics.persistence > 0.0)?;
    let (q, n) = (stuck.groups(), stuck.rows().len() / dynamics.snapshots);
    let alone = engine.marginals_without_time();
    let (mut memory, mut all_names) = (vec![0.0; n * q], vec![Vec::from_iter(0..q)]);
    for first in (0..stuck.rows().len()).step_by(n) {
        let means = alone.means_of(first..first + n);
        let vote = |i: usize, a: usize| f64::from(alone.of(first + i)[a]) - means[a];
        let mut agreement = vec![0.0; q * q];
        for (i, before) in memory.chunks(q).enumerate() {
            (0..q * q).for_each(|k| agreement[k] += vote(i, k / q) * before[k % q]);
        }
        // A tie, as in a snapshot with no edges, keeps the names of the one before.
        let last = &all_names[all_names.len() - 1];
        let score = |(a, b)| (1e3 * agreement[a * q + b]) as i64 + i64::from(last[a] == b);
        let (_, names) = kuhn_munkres(&Matrix::from_fn(q, q, score));
        for (i, before) in memory.chunks_mut(q).enumerate() {
            (0..q).for_each(|a| {
                before[names[a]] = dynamics.persistence * before[names[a]] + vote(i, a)
            });
        }
        all_names.push(names);
    }
    let mut start = stuck.clone();
    for (node, (new, old)) in start.rows_mut().zip(stuck.rows()).enumerate() {
        (0..q).for_each(|a| new[all_names[1 + node / n][a]] = old[a]);
    }
    all_names.iter().any(|names| !names.is_sorted()).then_some(start)
}
