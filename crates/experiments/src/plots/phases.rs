//! The phases along a control, as far as the measured transitions settle them.
//!
//! Past the detectability threshold the groups are *easy* to find. Between that and condensation
//! they are *hard*: the accurate fixed point is the likelier one, but BP does not reach it. Before
//! condensation they are *impossible*. A stretch that the sweep leaves in doubt has no phase.

use figures::{Region, Text};

use crate::column::Column;
use crate::models::NODES;
use crate::spec::Spec;
use crate::sweep::Case;
use crate::thresholds::{AGREEMENT, Kind, Status, Threshold};

/// Along one axis there may be easy, hard, impossible, hard and easy stretches, in that order.
pub const STRETCHES: usize = 5;

const NAMES: [&str; 3] = ["easy", "hard", "impossible"];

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

/// Each transition of `case`'s ensemble along `axis`, as the nearest thing to n = ∞ measured it.
/// One that was mostly cut short, or that contradicts theory, says more of the run than of a phase.
pub fn best_known<'t>(
    spec: &Spec,
    case: &Case,
    axis: Column,
    thresholds: &'t [Threshold],
) -> Vec<&'t Threshold<'t>> {
    let columns = ensemble_columns(spec, axis);
    let is_relevant = |t: &&Threshold| {
        [Kind::Detectability, Kind::Spinodal, Kind::Condensation].contains(&t.kind)
            && Column::Parameter(t.axis) == axis
            && t.case.is_optimal()
            && t.is_settled
            && t.deviation() <= Some(AGREEMENT)
            && t.is_of(case, &columns)
    };
    let mut best: Vec<&Threshold> = thresholds.iter().filter(is_relevant).collect();
    let merit = |t: &Threshold| {
        (
            t.status.estimate().is_some(),
            t.case.is_theory(),
            t.scaling.is_some(),
            t.case.size.nodes as u64,
        )
    };
    best.sort_by_key(|t| (t.kind.name(), t.rising, std::cmp::Reverse(merit(t))));
    best.dedup_by_key(|t| (t.kind, t.rising));
    best
}

/// The stretches that an ensemble's `transitions` bound.
pub fn stretches(transitions: &[&Threshold]) -> [Option<Stretch>; STRETCHES] {
    let [below, above] = [false, true].map(|rising| Side::of(transitions, rising));
    let stretch =
        |phase, low: Option<f64>, high: Option<f64>| Some(Stretch { phase, ends: [low?, high?] });
    let is_crossed = transitions.iter().any(|threshold| threshold.rising.is_some());
    [
        stretch(0, Some(f64::NEG_INFINITY), below.easy),
        stretch(1, below.easy, below.hard),
        stretch(2, below.impossible, above.impossible),
        stretch(1, above.hard, above.easy),
        stretch(0, above.easy, Some(f64::INFINITY)),
    ]
    .map(|stretch| stretch.filter(|_| is_crossed))
}

/// Where each phase ends on one side of the impossible one.
struct Side {
    /// The end of the easy phase that is nearer the impossible one, and likewise of the hard.
    easy: Option<f64>,
    hard: Option<f64>,
    impossible: Option<f64>,
}

impl Side {
    fn of(transitions: &[&Threshold], rising: bool) -> Self {
        let edge = if rising { f64::INFINITY } else { f64::NEG_INFINITY };
        if !transitions.iter().any(|threshold| threshold.rising == Some(rising)) {
            return Self { easy: None, hard: None, impossible: Some(edge) };
        }
        let place = |kind: Kind| {
            let found = transitions.iter().find(|t| t.kind == kind && t.rising == Some(rising));
            found.and_then(|threshold| threshold.status.estimate())
        };
        let never_detects = transitions.iter().any(|t| {
            t.kind == Kind::Detectability
                && matches!(t.status, Status::NotBracketed { detects: false })
        });
        let (onset, spinodal) = (place(Kind::Detectability), place(Kind::Spinodal));
        let easy = onset.map(|e| e.value).or(never_detects.then_some(edge));

        // Two equal groups are proved to have no hard phase. Others show it by a spinodal that
        // cannot be told from the threshold.
        let has_none = transitions[0].case.model().sizes() == [0.5, 0.5]
            || onset
                .zip(spinodal)
                .is_some_and(|(a, b)| (a.value - b.value).abs() < a.error.hypot(b.error));
        let hard = place(Kind::Condensation).map(|e| e.value).or(easy.filter(|_| has_none));
        // Scatter may put a boundary inside the easy phase, where it cannot be.
        let bounded =
            |x: f64| easy.map_or(x, |easy| if rising { x.min(easy) } else { x.max(easy) });
        let impossible = hard.or(spinodal.map(|e| e.value)).map(bounded);
        Self { easy, hard: hard.map(bounded), impossible }
    }
}
