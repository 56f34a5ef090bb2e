//! The phases along a control, as far as the measured transitions settle them.
//!
//! Past the detectability threshold the groups are *easy* to find. Between that and condensation
//! they are *hard*: the accurate fixed point is the likelier one, but BP does not reach it. Before
//! condensation they are *impossible*. A stretch that the sweep leaves in doubt has no phase, and
//! neither has a point at which some method does what its phase would rule out.

use bp_core::bp::NonEdges;
use figures::{Region, Text};

use crate::analysis::summary::Row;
use crate::analysis::thresholds::{self, AGREEMENT, Kind, Threshold};
use crate::keys::NODES;
use crate::methods::non_edges;
use crate::spec::{Column, Spec};

/// Along one axis there may be easy, hard, impossible, hard and easy stretches, in that order.
pub const STRETCHES: usize = 5;

/// A phase stops this many errors short of each of its boundaries.
const DOUBT: f64 = 2.0;

const NAMES: [&str; 3] = ["easy", "hard", "impossible"];
const EASY: usize = 0;
const HARD: usize = 1;
const IMPOSSIBLE: usize = 2;

#[derive(Clone, Copy)]
pub struct Stretch {
    /// Its place in [`NAMES`].
    phase: usize,
    /// The lower first. They may be infinite.
    pub ends: [f64; 2],
}

impl Stretch {
    pub fn has_width(&self) -> bool {
        self.ends[0] < self.ends[1]
    }

    /// Its longest part without a point at which the groups are found, unless it is easy.
    /// `findings` are in order along the axis.
    fn without(self, findings: &[(f64, bool)]) -> Option<Self> {
        let [low, high] = self.ends;
        let inside = Vec::from_iter(findings.iter().filter(|(x, _)| (low..=high).contains(x)));
        if self.phase == EASY || !inside.iter().any(|(_, is_found)| *is_found) {
            return Some(self);
        }
        let part = inside.split(|(_, is_found)| *is_found).max_by_key(|part| part.len())?;
        let (first, last) = (part.first()?.0, part.last()?.0);
        let ends = [
            if first == inside[0].0 { low } else { first },
            if last == inside[inside.len() - 1].0 { high } else { last },
        ];
        Some(Self { ends, ..self })
    }

    /// As an upright band.
    pub fn band(self) -> Region {
        let ([left, right], top) = (self.ends, f64::INFINITY);
        let outline = vec![(left, -top), (left, top), (right, top), (right, -top)];
        Region { label: Text::plain(NAMES[self.phase]), shade: self.phase, outline }
    }
}

/// The columns that fix an ensemble at any size, but for `axis`.
pub fn ensemble_columns(spec: &Spec, axis: Column) -> Vec<Column> {
    let mut columns = spec.columns_but(&[axis, Column::Parameter(&NODES)]);
    columns.retain(|column| matches!(column, Column::Model | Column::Parameter(_)));
    columns
}

/// What is known of the phases along `axis`, for some `rows` of one ensemble.
pub struct Phases<'t> {
    /// Each transition, as the nearest thing to n = ∞ measured it.
    pub transitions: Vec<&'t Threshold<'t>>,
    pub stretches: [Option<Stretch>; STRETCHES],
}

impl<'t> Phases<'t> {
    pub fn of(spec: &Spec, rows: &[&Row], axis: Column, thresholds: &'t [Threshold]) -> Self {
        let (columns, size) = (ensemble_columns(spec, axis), Column::Parameter(&NODES));
        let is_along =
            |t: &&Threshold| Column::Parameter(t.axis) == axis && t.is_of(rows[0].case, &columns);
        let along = Vec::from_iter(thresholds.iter().filter(is_along));
        let mut sizes = Vec::from_iter(rows.iter().filter_map(|row| size.of(row.case)));
        sizes.sort();
        sizes.dedup();

        // Dense graphs have boundaries of their own for each size.
        let is_sparse = rows.iter().all(|row| row.case.is_sparse());
        let applies = |t: &&Threshold| match is_sparse {
            true => t.case.is_sparse(),
            false => {
                t.fixed(size).as_slice() == sizes && non_edges(&t.case.options) == NonEdges::Exact
            }
        };
        let transitions = best_known(along.iter().copied().filter(applies));

        let is_unaided = |t: &&&Threshold| {
            t.kind == Kind::Detectability && t.fixed(size).is_some_and(|n| sizes.contains(&n))
        };
        let findings = along.iter().filter(is_unaided).flat_map(|t| &t.findings);
        let mut findings = Vec::from_iter(findings.copied());
        findings.sort_by(|s, t| s.0.total_cmp(&t.0).then(t.1.cmp(&s.1)));
        findings.dedup_by_key(|(x, _)| *x);
        let stretches = stretches(&transitions).map(|stretch| stretch?.without(&findings));
        Self { transitions, stretches }
    }
}

/// The best measurement of each transition. One that was mostly cut short, or that contradicts theory,
/// says more of the run than of a phase.
fn best_known<'t>(thresholds: impl Iterator<Item = &'t Threshold<'t>>) -> Vec<&'t Threshold<'t>> {
    let is_relevant = |t: &&Threshold| {
        [Kind::Detectability, Kind::Spinodal, Kind::Condensation].contains(&t.kind)
            && t.case.is_optimal()
            && t.is_settled
            && t.deviation() <= Some(AGREEMENT)
    };
    let mut best: Vec<&Threshold> = thresholds.filter(is_relevant).collect();
    let merit = |t: &Threshold| {
        (
            t.status.estimate().is_some(),
            t.case.is_theory(),
            t.scaling.is_some(),
            t.case.size.nodes as u64,
        )
    };
    best.sort_by_key(|t| (<&str>::from(t.kind), t.rising, std::cmp::Reverse(merit(t))));
    best.dedup_by_key(|t| (t.kind, t.rising));
    best
}

/// The stretches that an ensemble's `transitions` bound.
fn stretches(transitions: &[&Threshold]) -> [Option<Stretch>; STRETCHES] {
    let [below, above] = [false, true].map(|rising| Side::of(transitions, rising));
    let stretch = |phase, low: Option<f64>, high: Option<f64>| {
        Some(Stretch { phase, ends: [low?, high?.max(low?)] })
    };
    let is_crossed = transitions.iter().any(|threshold| threshold.rising.is_some());
    [
        stretch(EASY, Some(f64::NEG_INFINITY), below.easy),
        stretch(HARD, below.hard[0], below.hard[1]),
        stretch(IMPOSSIBLE, below.impossible, above.impossible),
        stretch(HARD, above.hard[1], above.hard[0]),
        stretch(EASY, above.easy, Some(f64::INFINITY)),
    ]
    .map(|stretch| stretch.filter(|_| is_crossed))
}

/// Where each phase surely ends, on one side of the impossible one.
struct Side {
    easy: Option<f64>,
    /// Its end beside the easy phase, and its other end.
    hard: [Option<f64>; 2],
    impossible: Option<f64>,
}

impl Side {
    fn of(transitions: &[&Threshold], rising: bool) -> Self {
        // The way along the axis in which the groups grow stronger.
        let stronger = if rising { 1.0 } else { -1.0 };
        let edge = stronger * f64::INFINITY;
        if !transitions.iter().any(|threshold| threshold.rising == Some(rising)) {
            return Self { easy: None, hard: [None; 2], impossible: Some(edge) };
        }
        // The weakest place that a transition may have, and the strongest.
        let place = |kind: Kind| {
            let found = transitions.iter().find(|t| t.kind == kind && t.rising == Some(rising));
            let estimate = found.and_then(|threshold| threshold.status.estimate());
            [-stronger, stronger].map(|way| estimate.map(|e| e.value + way * DOUBT * e.error))
        };
        let never_detects = transitions.iter().any(|t| {
            t.kind == Kind::Detectability && t.status.side() == Some(thresholds::Side::Undetectable)
        });
        let [onset, spinodal, condensation] =
            [Kind::Detectability, Kind::Spinodal, Kind::Condensation].map(place);

        // Two equal groups are proved to have no hard phase. Others are impossible at least until the spinodal.
        let has_none = transitions[0].case.has_two_equal_groups();
        let impossible = onset[0].filter(|_| has_none).or(condensation[0]).or(spinodal[0]);
        // Scatter may put a boundary beyond the threshold, where it cannot be.
        let bounded =
            |x: f64| onset[0].map_or(x, |end| if rising { x.min(end) } else { x.max(end) });
        Self {
            easy: onset[1],
            hard: [onset[0].or(never_detects.then_some(edge)), condensation[1].map(bounded)],
            impossible: impossible.map(bounded),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phase_gives_way_to_points_at_which_the_groups_are_found() {
        let findings =
            [(1.0, true), (2.0, true), (3.0, false), (4.0, false), (5.0, true), (6.0, false)];
        let ends = |phase, ends| Some(Stretch { phase, ends }.without(&findings)?.ends);
        assert_eq!(ends(IMPOSSIBLE, [1.5, 4.5]), Some([3.0, 4.5]));
        assert_eq!(ends(HARD, [2.5, 9.0]), Some([2.5, 4.0]));
        assert_eq!(ends(IMPOSSIBLE, [0.0, 2.5]), None);
        assert_eq!(ends(EASY, [0.0, 2.5]), Some([0.0, 2.5]));
    }
}
