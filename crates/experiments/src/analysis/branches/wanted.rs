//! More replicates of a branch until it has the `precision` asked for, and more branches across a plane where its
//! boundaries bend or end.

use bp_core::cavity::branch::{self, Branch};

use super::{Boundaries, Plane, by_direction, fit, largest_error};
use crate::analysis::summary::Row;
use crate::keys::Axis;
use crate::methods::cavity::PRECISION;
use crate::plan::{Case, Records, Span, planes};
use crate::spec::Spec;

/// No `precision` asks for more replicates than this.
const MOST_REPLICATES: u32 = 256;

/// They at most double at a time, since an error from a few is itself uncertain.
const MAX_GROWTH: f64 = 2.0;

/// How many times a step across a plane may be halved, with populations and with state evolution, which costs little.
const ROUNDS: [usize; 2] = [3, 6];

/// A step is halved if a boundary in it departs from a straight line by this share of the range. The cubic through it is
/// then off by a tenth as much, which is about the width of the line that draws it.
const BEND: f64 = 0.015;

/// The `base` branches with the replicates that they need, and then those that are added to their planes.
pub fn wanted<'a>(spec: &Spec, base: &[&Case<'a>], records: &Records) -> Vec<Case<'a>> {
    let mut cases = Vec::from_iter(base.iter().map(|&case| with_precision(case.clone(), records)));
    let planes = planes(spec, &cases, |case| case).into_iter();
    let extra = Vec::from_iter(
        planes.flat_map(|plane| refine(spec, plane.into_iter().cloned().collect(), records)),
    );
    cases.extend(extra);
    cases
}

fn with_precision<'a>(mut case: Case<'a>, records: &Records) -> Case<'a> {
    let (Some(precision), Some(Span { range, population: population @ Some(_), .. })) =
        (case.options.given(&PRECISION), case.span)
    else {
        return case;
    };
    loop {
        let row = Row::new(&case, records);
        if !row.is_complete() || case.replicates >= MOST_REPLICATES {
            return case;
        }
        // More replicates shrink the scatter, but not the allowance for the finite population.
        let [total, scatter] = [population, None]
            .map(|population| largest_error(&fit(&row, population), range).powi(2));
        let allowed = (precision * precision - (total - scatter)).max((total - scatter) / 4.0);
        if scatter <= allowed {
            return case;
        }
        let enough = f64::from(case.replicates) * (scatter / allowed).min(MAX_GROWTH);
        case.replicates = (enough.ceil() as u32).clamp(case.replicates + 1, MOST_REPLICATES);
    }
}

/// The branches to add to one `plane`, whose own are in order across it.
fn refine<'a>(spec: &Spec, mut plane: Vec<Case<'a>>, records: &Records) -> Vec<Case<'a>> {
    let (first, span) = (plane[0].clone(), plane[0].span.expect("it is a branch"));
    let across = span.across.and_then(|key| first.graph.grid.axis(key)).expect("it is on a plane");
    let place = |case: &Case| case.written.number(across.key);
    for _ in 0..ROUNDS[usize::from(span.population.is_none())] {
        let rows = Vec::from_iter(plane.iter().map(|case| Row::new(case, records)));
        if !rows.iter().all(Row::is_complete) {
            break;
        }
        let fits =
            Vec::from_iter(rows.iter().map(|row| (place(row.case), fit(row, span.population))));
        let families = by_direction(fits.iter().map(|(v, arms)| (*v, &arms[..])));
        let places = families.iter().flat_map(|family| midpoints(family, across, span.range));
        let added = places.filter_map(|v| {
            let case = first.at(spec, across.key, v)?.branch(spec, span.axis)?;
            Some(with_precision(Case { family: first.family, is_extra: true, ..case }, records))
        });
        let (added, count) = (Vec::from_iter(added), plane.len());
        plane.extend(added);
        plane.sort_by(|s, t| place(s).total_cmp(&place(t)));
        plane.dedup_by(|s, t| place(s) == place(t));
        if plane.len() == count {
            break;
        }
    }
    plane.retain(|case| case.is_extra);
    plane
}

/// The middles of the steps of a `family` that hold a critical point, or in which a boundary bends within the `range`.
fn midpoints(family: &[(f64, &Branch)], across: &Axis, [low, high]: [f64; 2]) -> Vec<f64> {
    let (plane, closing) = (Plane::new(family, across.is_log), branch::closing_steps(family));
    let middle = |step: usize| across.midpoint(family[step].0, family[step + 1].0);
    let bends = |step: usize| {
        let [first, second] = [step, step + 1].map(|k| Boundaries::of(family[k].1));
        let Some(between) = plane.at(middle(step)) else { return false };
        let is_in_range = |x: f64| low < x && x < high;
        let ends = first.places().zip(second.places()).zip(between.places());
        let is_alike = first.places().count() == second.places().count();
        ends.into_iter().any(|((x, y), cubic)| {
            let leaves_arm = first.arm.contains(&x) != second.arm.contains(&y);
            let is_bent = (cubic - x.midpoint(y)).abs() > BEND * (high - low);
            (is_in_range(x) || is_in_range(y)) && (leaves_arm || is_bent || !is_alike)
        })
    };
    (0..family.len().saturating_sub(1))
        .filter(|&step| closing.contains(&step) || bends(step))
        .map(middle)
        .collect()
}
