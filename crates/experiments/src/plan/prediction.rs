//! Where theory puts a case's transitions, along any axis of its graph.

use bp_core::theory::{self, Root};

use super::Case;
use crate::keys::{Key, Parameters};
use crate::models::{Features, Form};

impl Case<'_> {
    /// The predicted thresholds as `axis` varies from a `written` point, within `range` and far to either side.
    pub fn predictions(&self, written: &Parameters, axis: &Key, range: [f64; 2]) -> Vec<Root> {
        let (uses_features, is_theory) = (self.uses(Features::NODE_FEATURES), self.is_theory());
        self.roots(
            |form, point| form.kesten_stigum(point, uses_features, is_theory),
            written,
            axis,
            range,
        )
    }

    /// Likewise the thresholds of exact recovery.
    pub fn predicted_recovery(&self, axis: &Key, range: [f64; 2]) -> Vec<Root> {
        self.roots(Form::exact_recovery, &self.written, axis, range)
    }

    /// Its point if `axis` were `x`, unless an expression then has no valid value.
    pub fn point_at(&self, axis: &Key, x: f64) -> Option<Parameters> {
        self.graph.expressions.evaluate(&self.written.with(axis, x)).ok()
    }

    /// Where a `criterion` passes 1.
    pub fn roots(
        &self,
        criterion: impl Fn(&Form, &Parameters) -> Option<f64>,
        written: &Parameters,
        axis: &Key,
        range: [f64; 2],
    ) -> Vec<Root> {
        let point = |x: f64| self.graph.expressions.evaluate(&written.with(axis, x)).ok();
        theory::roots(|x| criterion(self.graph.form()?, &point(x)?), range)
    }
}
