//! Local search over the names of the groups, by swapping two at a time.

/// Each pair [a, b] of so many groups, with a < b.
pub(crate) fn pairs(groups: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..groups).flat_map(|b| (0..b).map(move |a| [a, b]))
}

/// The name of `group` once a and b are swapped.
pub(crate) fn swapped(group: usize, [a, b]: [usize; 2]) -> usize {
    if group == a || group == b { a + b - group } else { group }
}

/// Tries the swaps of these `pairs` in turn, until each has failed since the last one that
/// `is_kept`, or `most` have been tried. Returns how many were tried.
pub(crate) fn try_swaps(
    pairs: &[[usize; 2]],
    most: usize,
    mut is_kept: impl FnMut([usize; 2]) -> bool,
) -> usize {
    let (mut tried, mut untried) = (0, pairs.len());
    while untried > 0 && tried < most {
        untried = if is_kept(pairs[tried % pairs.len()]) { pairs.len() - 1 } else { untried - 1 };
        tried += 1;
    }
    tried
}
