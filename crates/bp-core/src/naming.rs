//! Groups that differ in size or affinity can form under each other's names, and no move of one
//! node puts that right. So two names are swapped, the state is left to settle, and the swap is
//! kept if it then scores better. None of this sees the truth.

use crate::BlockModel;

/// The sweeps in which a state settles.
pub(crate) const SETTLING: usize = 20;

/// Tries swaps in turn, until each has failed since the last success or `trials` are spent, and
/// returns how many were. `settle` makes the swap, if it is given one, and returns the new score.
pub(crate) fn improve<State: Clone>(
    state: &mut State,
    model: &BlockModel,
    trials: usize,
    mut settle: impl FnMut(&mut State, Option<[usize; 2]>) -> f64,
) -> usize {
    let pairs = (0..model.groups()).flat_map(|b| (0..b).map(move |a| [a, b]));
    let swaps: Vec<_> = pairs.filter(|&pair| !are_alike(model, pair)).collect();
    if swaps.is_empty() || trials < 2 {
        return 0;
    }
    let (mut best, mut spent, mut untried) = (settle(state, None), 1, swaps.len());
    while untried > 0 && spent < trials {
        let mut rival = state.clone();
        let score = settle(&mut rival, Some(swaps[spent % swaps.len()]));
        (spent, untried) = (spent + 1, untried - 1);
        if score > best {
            (*state, best, untried) = (rival, score, swaps.len() - 1);
        }
    }
    spent
}

/// The name of `group` once a and b are swapped.
pub(crate) fn swapped(group: usize, [a, b]: [usize; 2]) -> usize {
    if group == a || group == b { a + b - group } else { group }
}

fn are_alike(model: &BlockModel, pair @ [a, b]: [usize; 2]) -> bool {
    let c = model.affinity();
    model.sizes()[a] == model.sizes()[b]
        && (0..model.groups()).all(|k| c.get(a, k) == c.get(b, swapped(k, pair)))
}
