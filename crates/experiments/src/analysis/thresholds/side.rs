//! Whether a method finds the groups at a point, and so on which side of its threshold a sweep lies.

use bp_core::mean_and_sem;
use bp_core::threshold::chance_nmi;

use super::curve::{Curve, order};
use crate::analysis::summary::Row;
use crate::record::Measure;

/// An NMI below this, which is an overlap of about 0.1, lingers past any threshold on a finite graph.
const LEAST_NMI: f64 = 0.01;

/// Where a sweep lies that does not cross its threshold.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Side {
    /// The groups are found at every point. The weaker end, if the two differ.
    Detectable(Option<f64>),
    /// They are found at some points only.
    Mixed,
    /// They are found at none.
    Undetectable,
}

impl Side {
    pub(super) fn of(curve: &Curve) -> Self {
        let findings = findings(curve);
        let ends = [&curve.points[0], &curve.points[curve.points.len() - 1]];
        let [first, last] = ends.map(|point| point.mean());
        match findings.iter().filter(|(_, is_found)| *is_found).count() {
            0 => Self::Undetectable,
            count if count < findings.len() => Self::Mixed,
            _ => Self::Detectable((first != last).then(|| ends[usize::from(last < first)].x)),
        }
    }
}

/// Each swept value that has runs, and whether they find the groups.
pub(super) fn findings(curve: &Curve) -> Vec<(f64, bool)> {
    let finding = |row: &&Row| {
        let order = order(row.case);
        let (level, _) =
            mean_and_sem(&Vec::from_iter(row.runs.iter().filter_map(|(_, run)| order(run))))?;
        // The theory has no labels, and a small group can show in the marginals before it does in any.
        let is_unequal = row.case.has_unequal_groups();
        let is_found = row.mean(Measure::Nmi)
            > Some(
                LEAST_NMI + chance_nmi(row.case.size.nodes, row.case.size.groups, row.runs.len()),
            )
            || ((row.case.is_theory() || is_unequal) && level > 2.0 * curve.noise.floor);
        Some((row.case.point.number(curve.axis), is_found))
    };
    curve.rows.iter().filter_map(finding).collect()
}
