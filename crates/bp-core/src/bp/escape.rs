//! Ways out of a poor fixed point that need no knowledge of the truth.
//!
//! Strong structure freezes BP before the field can act. Two true groups may then share one
//! label, which shows as mean marginals n̄_a far from the n_a; or the groups may be right and
//! their names wrong. Each cure is a new start, and the free energy judges what comes of it.

use rand::Rng;

use super::naming::better_names;
use super::start::scramble;
use super::{Marginals, Model};
use crate::Graph;

/// A group is the wrong size when n̄_a misses n_a by this fraction of it...
const WRONG_SIZE: f64 = 0.2;

/// ...and by this many times the scatter √(n_a / n) of a finite graph.
const DEVIATIONS: f64 = 3.0;

/// A start that may lead somewhere better than `stuck`, if anything looks wrong with it.
pub(super) fn fresh_start(
    graph: &Graph,
    model: &Model,
    stuck: &Marginals,
    rename: bool,
    rng: &mut impl Rng,
) -> Option<Marginals> {
    // Without the field, nothing holds the groups to their sizes.
    model.field.as_ref()?;
    if rename && let Some(renamed) = better_names(graph, model, stuck, rng) {
        return Some(renamed);
    }
    let means = stuck.means();
    let is_wrong = |&a: &usize| {
        let n_a = model.prior[a];
        let scatter = (n_a / graph.nodes() as f64).sqrt();
        (means[a] - n_a).abs() > (WRONG_SIZE * n_a).max(DEVIATIONS * scatter)
    };
    let mut groups: Vec<usize> = (0..model.groups()).filter(is_wrong).collect();
    match groups.len() {
        0 => return None,
        // Its nodes came from, or went to, all the others.
        1 => groups = (0..model.groups()).collect(),
        _ => {}
    }
    // The groups of the right size stay as they are, so each round has less left to solve.
    let mut start = stuck.clone();
    scramble(&mut start, &groups, model, rng);
    Some(start)
}
