//! The cases that trace the theory's branches: one for each curve of the theory, whichever its start.

use std::collections::HashSet;

use bp_core::cavity::Problem;

use super::case::Span;
use super::curves::{across, curves};
use super::{Case, Identity, partition};
use crate::keys::{DEGREE, Key, Parameters};
use crate::methods::cavity::{self, POPULATION, PRECISION};
use crate::methods::{revisions, start};
use crate::models::Features;
use crate::spec::{Column, Spec};

/// The branches through these `cases`.
pub(super) fn through<'a>(spec: &Spec, cases: &[Case<'a>]) -> Vec<Case<'a>> {
    let mut seen = HashSet::new();
    let curves = curves(spec, cases.iter().filter(|case| case.is_on_branch()), |case| case);
    let mut branches = Vec::from_iter(
        (curves.into_iter().filter(|(_, curve)| curve.len() > 1 || !curve[0].has_onset()))
            .filter_map(|(axis, curve)| curve[0].branch(spec, axis))
            .filter(|branch| {
                let settings =
                    format!("{} {:?}", branch.graph.name, (&branch.method.label, &branch.options));
                seen.insert((branch.identity, settings))
            }),
    );
    for plane in planes(spec, 0..branches.len(), |&k| &branches[k]) {
        plane.iter().for_each(|&k| branches[k].family = branches[plane[0]].identity);
    }
    branches
}

/// The items whose branches differ only across a plane, each in order across it.
pub fn planes<'c, T>(
    spec: &Spec,
    items: impl IntoIterator<Item = T>,
    case: impl Fn(&T) -> &'c Case<'c>,
) -> Vec<Vec<T>> {
    let axes = |item: &T| case(item).span.and_then(|span| Some([span.axis, span.across?]));
    let mut items = Vec::from_iter(items.into_iter().filter_map(|item| Some((axes(&item)?, item))));
    items.sort_by(|(s, first), (t, second)| {
        let place =
            |axes: &[&Key; 2], item| (axes.map(|key| key.name), case(item).written.get(axes[1]));
        place(s, first).cmp(&place(t, second))
    });
    let mut planes = Vec::new();
    while let Some(&(axes, _)) = items.first() {
        let alike =
            items.drain(..items.partition_point(|(other, _)| *other == axes)).map(|(_, item)| item);
        planes.extend(partition(alike, &spec.columns_but(&axes.map(Column::Parameter)), &case));
    }
    planes
}

impl<'a> Case<'a> {
    /// Whether it is of a theory whose start leads to the lowest stable fixed point, or to the highest. Then its
    /// transitions are those of its branch.
    pub fn is_on_branch(&self) -> bool {
        let informed = start::informed(&self.options);
        self.is_theory()
            && self.version >= revisions::BRANCHES
            && (informed == 0.0 || informed == 1.0)
    }

    /// The branch through its point along all the graph's range of `axis`, if there are models between the values of that.
    pub fn branch(&self, spec: &Spec, axis: &'static Key) -> Option<Self> {
        let range @ [low, high] = self.graph.grid.axis(axis)?.range()?;
        if axis == &DEGREE && self.size.features.contains(Features::REGULAR) {
            return None;
        }
        // No other option has a bearing on it, so it is named as if they had their defaults.
        let setting = |key: &'static Key| match [&POPULATION, &PRECISION].contains(&key) {
            true => Some((key, self.options.get(key)?.clone())),
            false => Some((key, key.default_value()?)),
        };
        let options = Parameters(self.method.method.options().filter_map(setting).collect());
        let shared = Self { options: options.into(), ..self.clone() };
        let places = [low, high, low + (high - low) / std::f64::consts::E];
        let cases = Vec::from_iter(places.into_iter().filter_map(|x| shared.at(spec, axis, x)));
        let name = |of: fn(&Case) -> Identity| {
            let names = String::from_iter(cases.iter().map(|case| format!(" {}", of(case))));
            Identity::hash(&format!("branch from {low:.11e} to {high:.11e}{names}"))
        };
        let problems: Vec<Problem> =
            cases.iter().filter_map(|case| case.problem(&case.point)).collect();
        let needs = problems
            .iter()
            .filter_map(|problem| cavity::needs(problem, &shared.options, true).ok());
        let needs = needs.max_by(|s, t| s.seconds.total_cmp(&t.seconds))?;
        let is_sampled = !problems.iter().all(Problem::is_deterministic);
        let population = is_sampled.then(|| shared.options.number(&POPULATION));
        Some(Self {
            span: Some(Span { axis, range, population, across: across(self.graph, axis) }),
            // Each repeats the survey, so a few long ones serve better than many.
            replicates: if is_sampled { self.rule().min.div_ceil(2) } else { 1 },
            identity: name(|case| case.identity),
            family: name(|case| case.identity),
            seed: name(|case| case.seed),
            method_seconds: needs.seconds,
            needs,
            ..shared
        })
    }

    /// Whether it is a branch, and `other` is a case of its own method on it.
    pub fn passes_through(&self, other: &Case) -> bool {
        let Some(Span { axis, .. }) = self.span.filter(|_| other.is_on_branch()) else {
            return false;
        };
        std::ptr::eq(self.graph, other.graph)
            && std::ptr::eq(self.method, other.method)
            && [&POPULATION, &PRECISION]
                .iter()
                .all(|key| self.options.get(key) == other.options.get(key))
            && self
                .written
                .0
                .iter()
                .all(|(key, value)| *key == axis || other.written.get(key) == Some(value))
    }

    /// What the theory solves at a `point` of its graph.
    pub fn problem(&self, point: &Parameters) -> Option<Problem> {
        self.graph.form()?.problem(point)?.ok()
    }

    /// The same where `axis` is `x`, if it may be.
    pub fn problem_at(&self, axis: &Key, x: f64) -> Option<Problem> {
        self.problem(&self.point_at(axis, x).filter(|_| axis.is_within_bounds(x))?)
    }
}
