//! The order parameter along a curve.

use bp_core::threshold::{self, Crossing, Noise, Point};

use super::{Kind, Status, Threshold, side};
use crate::analysis::summary::Row;
use crate::keys::{Key, Parameters};
use crate::plan::{Case, partition};
use crate::record::{Measure, Record};
use crate::spec::{Column, Spec};

/// The order parameter along one axis, with all else fixed.
pub(super) struct Curve<'r, 'a> {
    /// The first of its cases.
    pub case: &'a Case<'a>,
    pub axis: &'static Key,
    pub rows: Vec<&'r Row<'a>>,
    pub points: Vec<Point>,
    pub noise: Noise,
}

/// How much each run of a case found: 0 for nothing, 1 for everything, and linear near a threshold.
pub fn order(case: &Case) -> impl Fn(&Record) -> Option<f64> + use<> {
    // Only the true posterior's confidence is warranted. The NMI goes as the squared overlap, and
    // unlike that it serves unequal groups too.
    let (measure, largest) = match case.model().filter(|_| case.is_optimal()) {
        Some(model) => (Measure::Confidence, model.largest_confidence()),
        None => (Measure::Nmi, 1.0),
    };
    move |run| Some(run.get(measure)? / largest)
}

/// The points of a curve, and the steps that hold or may hide a transition, with which way they rise.
pub fn steps_to_refine(axis: &'static Key, rows: &[&Row]) -> (Vec<Point>, Vec<(usize, bool)>) {
    let Some(curve) = Curve::new(axis, rows.to_vec()) else { return Default::default() };
    let crossings = match curve.case.has_onset() {
        true => curve.crossings(),
        false => threshold::steepest_steps(&curve.points).iter().map(|s| s.crossing).collect(),
    };
    let step = |crossing: &Crossing| {
        (curve.points.partition_point(|point| point.x < crossing.between[0]), crossing.rising)
    };
    let steps = crossings.iter().map(step).collect();
    (curve.points, steps)
}

impl<'r, 'a> Curve<'r, 'a> {
    pub fn new(axis: &'static Key, rows: Vec<&'r Row<'a>>) -> Option<Self> {
        let point = |row: &&Row| {
            let order = order(row.case);
            let runs = row.runs.iter().filter_map(|(_, run)| order(run));
            Point { x: row.case.point.number(axis), runs: runs.collect() }
        };
        let points: Vec<Point> = rows.iter().map(point).filter(|p| !p.runs.is_empty()).collect();
        let case = rows[0].case;
        let of_size = Noise::of_size(case.size.nodes as usize, case.size.groups);
        let noise = match () {
            () if case.is_theory() => Noise::IN_THE_LIMIT,
            () if case.is_optimal() => of_size,
            () => of_size.of_labels(),
        };
        // Without its α = 0, a branch along α may have one point left.
        let fewest = if case.is_on_branch() && !case.has_onset() { 1 } else { 2 };
        (points.len() >= fewest).then_some(Self { case, axis, rows, points, noise })
    }

    /// Sorts curves into those along one axis that differ only in the `free` columns.
    pub fn families<'c>(
        spec: &Spec,
        curves: impl Iterator<Item = &'c Self>,
        free: &[Column],
    ) -> Vec<Vec<&'c Self>> {
        let mut curves: Vec<&Self> = curves.collect();
        curves.sort_by_key(|curve| curve.axis.name);
        let of_one_axis = |curves: &[&'c Self]| {
            let fixed = spec.columns_but(&[free, &[Column::Parameter(curves[0].axis)]].concat());
            partition(curves.iter().copied(), &fixed, |curve| curve.case)
        };
        curves.chunk_by(|a, b| a.axis == b.axis).flat_map(of_one_axis).collect()
    }

    pub fn crossings(&self) -> Vec<Crossing> {
        threshold::crossings(&self.points, self.noise)
    }

    /// The least value of its axis, and the greatest.
    pub fn span(&self) -> [f64; 2] {
        [self.points[0].x, self.points[self.points.len() - 1].x]
    }

    /// The predicted threshold for `point` that is nearest to `x`, among those that are `rising` or not, if that is known.
    pub fn prediction(&self, point: &Parameters, x: f64, rising: Option<bool>) -> Option<f64> {
        let roots = self.case.predictions(point, self.axis, self.span()).into_iter();
        let alike = roots.filter(|root| rising.is_none_or(|rising| root.rising == rising));
        alike.map(|root| root.value).min_by(|s, t| (s - x).abs().total_cmp(&(t - x).abs()))
    }

    pub fn is_complete(&self) -> bool {
        self.rows.iter().all(|row| row.is_complete())
    }

    /// A transition of this curve alone, for which there is no formula.
    pub fn threshold(&self, kind: Kind, status: Status, rising: Option<bool>) -> Threshold<'a> {
        let (case, axis, is_complete) = (self.case, self.axis, self.is_complete());
        let free = vec![Column::Parameter(axis)];
        Threshold {
            case,
            free,
            axis,
            kind,
            status,
            rising,
            theory: None,
            scaling: None,
            is_complete,
            findings: side::findings(self),
        }
    }
}
