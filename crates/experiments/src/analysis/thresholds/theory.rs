//! The theory's transitions, which come from its branches and not from the grid.

use bp_core::cavity::branch::{self, Branch};
use bp_core::threshold::Estimate;

use super::curve::Curve;
use super::{Kind, Side, Status, Threshold, onset};
use crate::analysis::branches::{Traced, by_direction};
use crate::methods::start;
use crate::plan::{Identity, planes};
use crate::spec::{Column, Spec};

/// The curves of the theory that lie on a traced branch, each with that branch.
pub struct OnBranches<'b, 'r, 'a>(Vec<(&'b Curve<'r, 'a>, &'b Traced<'a>)>);

impl<'b, 'r, 'a> OnBranches<'b, 'r, 'a> {
    pub fn new(curves: &'b [Curve<'r, 'a>], branches: &'b [Traced<'a>]) -> Self {
        let with_branch = |curve: &'b Curve<'r, 'a>| {
            let is_its = |traced: &&Traced| {
                traced.span.axis == curve.axis && traced.case.passes_through(curve.case)
            };
            Some((curve, branches.iter().find(is_its)?))
        };
        Self(curves.iter().filter(|curve| curve.case.is_theory()).filter_map(with_branch).collect())
    }

    /// The rows of a curve, if it has a branch. Each start has the transitions that it meets. It also has those of the other
    /// start, if the spec has no curve of that.
    pub fn along(&self, curve: &Curve<'_, 'a>) -> Option<Vec<Threshold<'a>>> {
        let (_, traced) = self.0.iter().find(|(own, _)| std::ptr::eq(own.case, curve.case))?;
        let has_both =
            [false, true].iter().all(|&planted| self.has_start(traced.case.identity, planted));
        let mut rows =
            Vec::from_iter(traced.arms.iter().flat_map(|arm| on_arm(curve, traced, arm, has_both)));
        let has_onset = traced.arms.iter().any(|arm| arm.onset.is_some());
        let own = match (has_onset, is_planted(curve)) {
            (false, _) => Kind::Jump,
            (true, false) => Kind::Detectability,
            (true, true) => Kind::Spinodal,
        };
        if !rows.iter().any(|row| row.kind == own) {
            let ([low, high], side) = (curve.span(), Status::NotBracketed(Some(Side::of(curve))));
            rows.insert(
                0,
                match has_onset {
                    true => {
                        onset::compared(curve, &curve.case.written, side, low.midpoint(high), None)
                    }
                    false => curve.threshold(own, Status::NotBracketed(None), None),
                },
            );
        }
        rows.iter_mut().for_each(|row| row.is_complete &= traced.is_complete);
        Some(rows)
    }

    fn has_start(&self, branch: Identity, planted: bool) -> bool {
        self.0
            .iter()
            .any(|(curve, traced)| traced.case.identity == branch && is_planted(curve) == planted)
    }
}

fn is_planted(curve: &Curve) -> bool {
    start::informed(&curve.case.options) == 1.0
}

fn on_arm<'a>(
    curve: &Curve<'_, 'a>,
    traced: &Traced,
    arm: &Branch,
    has_both: bool,
) -> Vec<Threshold<'a>> {
    let (case, is_planted, rising) = (curve.case, is_planted(curve), Some(arm.rising));
    let mut transitions: Vec<(Kind, Estimate)> = Vec::new();
    let is_continuous = !arm.loops.iter().any(|l| l.is_from_uniform);
    match (is_planted, is_continuous) {
        (true, true) => transitions.extend(arm.onset.map(|onset| (Kind::Spinodal, onset))),
        (true, false) if has_both => {}
        _ => transitions.extend(arm.onset.map(|onset| (Kind::Detectability, onset))),
    }
    for l in &arm.loops {
        // The planted start jumps at the spinodal.
        let spinodal = if is_planted && !l.is_from_uniform { Kind::Jump } else { Kind::Spinodal };
        transitions.extend((!is_planted && !l.is_from_uniform).then_some((Kind::Jump, l.jump)));
        if is_planted || !has_both {
            transitions.extend([(spinodal, l.spinodal), (Kind::Condensation, l.condensation)]);
        }
    }
    let row = |(kind, estimate): (Kind, Estimate)| {
        let is_threshold =
            kind == Kind::Detectability || (kind == Kind::Spinodal && is_continuous && is_planted);
        let theory =
            is_threshold.then(|| curve.prediction(&case.written, estimate.value, rising)).flatten();
        Threshold { theory, ..curve.threshold(kind, Status::Found(estimate), rising) }
    };
    transitions.into_iter().filter(|&(_, estimate)| traced.holds(estimate)).map(row).collect()
}

/// Two rows for each point at which a line of jumps ends, one for each coordinate.
pub fn critical_points<'a>(spec: &Spec, branches: &[Traced<'a>]) -> Vec<Threshold<'a>> {
    let (mut rows, mut seen) = (Vec::new(), Vec::new());
    for plane in planes(spec, branches, |traced| traced.case) {
        let (first, across) = (plane[0], plane[0].span.across.expect("it is on a plane"));
        // Methods that differ only in their start share their branches.
        if seen.contains(&first.case.identity) {
            continue;
        }
        seen.push(first.case.identity);
        for family in
            by_direction(plane.iter().map(|t| (t.case.written.number(across), &t.arms[..])))
        {
            let points = branch::closing_steps(&family)
                .into_iter()
                .filter_map(|k| branch::critical_point(&family, k));
            for point in points.filter(|point| first.holds(point.along)) {
                let coordinates = [(across, point.across), (first.span.axis, point.along)];
                rows.extend(coordinates.map(|(axis, estimate)| Threshold {
                    case: first.case,
                    free: coordinates.map(|(axis, _)| Column::Parameter(axis)).to_vec(),
                    axis,
                    kind: if point.is_tricritical {
                        Kind::TricriticalPoint
                    } else {
                        Kind::CriticalPoint
                    },
                    status: Status::Found(estimate),
                    rising: None,
                    theory: None,
                    scaling: None,
                    is_complete: plane.iter().all(|traced| traced.is_complete),
                    findings: Vec::new(),
                }));
            }
        }
    }
    rows
}
