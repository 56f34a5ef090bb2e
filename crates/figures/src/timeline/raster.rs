//! The nodes and snapshots that are drawn, the order of the rows, and the runs of one colour.

use std::cmp::Reverse;
use std::ops::Range;

use plotters::style::RGBColor;

use super::Timeline;
use crate::palette;

/// More would be too fine to print.
const MAX_ROWS: usize = 600;
const MAX_COLUMNS: usize = 300;

/// Rows are left out until the runs are this few, which keeps the files small.
const MAX_RUNS: usize = 25_000;

/// Confidence is rounded to this many steps, so that more cells merge into runs.
const CONFIDENCE_STEPS: u8 = 5;

pub(super) type Runs<T> = Vec<(Range<usize>, T)>;

pub(super) struct Raster {
    /// From the top down.
    pub nodes: Vec<usize>,
    pub snapshots: Vec<usize>,
    /// For each of those snapshots, from the top down.
    pub columns: Vec<Runs<Option<Shade>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shade {
    group: u16,
    step: u8,
}

impl Shade {
    /// A confidence that is not a number is a guess.
    fn new((group, confidence): (u16, f32)) -> Self {
        Self {
            group,
            step: (confidence.clamp(0.0, 1.0) * f32::from(CONFIDENCE_STEPS)).round() as u8,
        }
    }

    pub fn colour(self) -> RGBColor {
        palette::faded(
            palette::group(self.group.into()),
            f64::from(self.step) / f64::from(CONFIDENCE_STEPS),
        )
    }
}

impl Raster {
    pub fn new(timeline: &Timeline) -> Self {
        let Timeline { places, usual, .. } = timeline;
        let snapshots =
            Vec::from_iter((0..places.len()).step_by(places.len().div_ceil(MAX_COLUMNS)));
        let shade = |t: usize, node: usize| places[t][node].map(Shade::new);
        let rank = |&node: &usize| usual[node].map_or(u32::MAX, u32::from);
        let mut by_group = Vec::from_iter(0..usual.len());
        by_group.sort_by_key(rank);

        let mut rows = MAX_ROWS.min(usual.len());
        loop {
            let mut nodes = Vec::from_iter(evenly_spaced(usual.len(), rows).map(|k| by_group[k]));
            nodes.sort_by_cached_key(|node| {
                let history = Vec::from_iter(snapshots.iter().map(|&t| shade(t, *node)));
                let groups = Vec::from_iter(history.iter().map(|shade| shade.map(|s| s.group)));
                (rank(node), excursion(&groups, usual[*node]), groups, history)
            });
            let column = |&t: &usize| runs(nodes.iter().map(|&node| shade(t, node)));
            let columns = Vec::from_iter(snapshots.iter().map(column));
            if columns.iter().map(Vec::len).sum::<usize>() <= MAX_RUNS {
                return Self { nodes, snapshots, columns };
            }
            rows = rows * 4 / 5;
        }
    }

    pub fn has_pale(&self) -> bool {
        self.columns
            .iter()
            .flatten()
            .any(|(_, shade)| shade.is_some_and(|s| s.step < CONFIDENCE_STEPS))
    }

    pub fn has_absent(&self) -> bool {
        self.columns.iter().flatten().any(|(_, shade)| shade.is_none())
    }
}

/// Where a node most often is when it is out of its usual group, and the median and the number of
/// the times that it is there. Nodes that move together agree in these, despite a stray cell.
fn excursion(groups: &[Option<u16>], usual: Option<u16>) -> Option<(u16, usize, usize)> {
    let away = groups.iter().zip(0..).filter(|&(&group, _)| group != usual);
    let mut away = Vec::from_iter(away.filter_map(|(&group, t)| Some((group?, t))));
    away.sort_unstable();
    let stay = away.chunk_by(|a, b| a.0 == b.0).min_by_key(|stay| Reverse(stay.len()))?;
    let (group, median) = stay[stay.len() / 2];
    Some((group, median, stay.len()))
}

/// At most `most` of the numbers below `count`, evenly spaced from the first to the last.
fn evenly_spaced(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let kept = count.min(most);
    (0..kept).map(move |k| k * (count - 1) / (kept - 1).max(1))
}

/// Run-length encoding: each range of equal items.
pub(super) fn runs<T: PartialEq>(items: impl Iterator<Item = T>) -> Runs<T> {
    let mut runs: Runs<T> = Vec::new();
    for (k, item) in items.enumerate() {
        match runs.last_mut() {
            Some((range, last)) if *last == item => range.end += 1,
            _ => runs.push((k..k + 1, item)),
        }
    }
    runs
}
