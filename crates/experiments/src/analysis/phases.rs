//! The phases along an axis. They come from theory alone: from a branch or, for two equal groups, from the theorem that
//! the Kesten–Stigum bound is tight.

use super::branches::{Boundaries, Loop};
use crate::keys::{Key, Parameters};
use crate::models::Features;
use crate::plan::Case;

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Phase {
    /// BP finds the groups as well as any method can.
    Easy,
    /// BP finds nothing, though the posterior is informative.
    Hard,
    /// No method does better than chance.
    Impossible,
    /// BP does better than chance, but not as well as the posterior.
    HybridHard,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    /// `None` where it is in doubt.
    pub phase: Option<Phase>,
    /// The lower first.
    pub ends: [f64; 2],
}

/// The phases within `range`, in order, given the boundaries on each of its arms.
pub fn of_arms(arms: &[Boundaries], range: [f64; 2]) -> Vec<Stretch> {
    let cuts = arms.iter().flat_map(|arm| arm.places().chain(arm.arm));
    stretches(cuts, range, |[from, to]| {
        let x = from.midpoint(to);
        // Interpolated arms need not meet exactly.
        let distance =
            |arm: &Boundaries| (x - x.clamp(arm.arm[0], arm.arm[1].max(arm.arm[0]))).abs();
        let nearest = arms.iter().min_by(|s, t| distance(s).total_cmp(&distance(t)))?;
        phase_on(nearest, x).filter(|_| arms.len() > 1 || distance(nearest) == 0.0)
    })
}

/// The same by the theorem, as `axis` varies from a `written` point of the graph of `case`.
pub fn by_theorem(case: &Case, written: &Parameters, axis: &Key, range: [f64; 2]) -> Vec<Stretch> {
    let is_detectable = |x: f64| {
        let (form, point) =
            (case.graph.form()?, case.graph.expressions.evaluate(&written.with(axis, x)).ok()?);
        let has_two_equal = form.observed(&point).ok()?.parameters().sizes() == [0.5, 0.5];
        let is_proved = has_two_equal
            && !case.size.features.contains(Features::SNAPSHOTS)
            && !case.is_aided_at(&point);
        Some(form.kesten_stigum(&point, true, case.is_theory()).filter(|_| is_proved)? > 1.0)
    };
    let phase = |[from, to]: [f64; 2]| {
        let [first, second] = [0.3, 0.6].map(|share| is_detectable(from + share * (to - from)));
        (first? == second?).then_some(if first? { Phase::Easy } else { Phase::Impossible })
    };
    // Most sweeps are of other models, and need no roots.
    if (0..=4).all(|k| {
        is_detectable(range[0] + (range[1] - range[0]) * (0.05 + 0.22 * f64::from(k))).is_none()
    }) {
        return Vec::new();
    }
    let roots = case.roots(
        |form, point| form.kesten_stigum(point, true, case.is_theory()),
        written,
        axis,
        range,
    );
    stretches(roots.into_iter().map(|root| root.value), range, phase)
}

fn phase_on(arm: &Boundaries, x: f64) -> Option<Phase> {
    let is_past = |place: f64| (x > place) == arm.rising;
    let is_hard = |l: &&Loop| is_past(l.places[1]) && !is_past(l.places[2]);
    let is_uniform = arm.onset.is_some_and(|onset| !is_past(onset));
    Some(match arm.loops.iter().find(is_hard) {
        Some(Loop { is_known: false, .. }) => return None,
        Some(_) if is_uniform => Phase::Hard,
        Some(_) => Phase::HybridHard,
        None if is_uniform => Phase::Impossible,
        None => Phase::Easy,
    })
}

/// The `range`, cut wherever the `phase` of a stretch between two `cuts` changes.
fn stretches(
    cuts: impl Iterator<Item = f64>,
    [low, high]: [f64; 2],
    phase: impl Fn([f64; 2]) -> Option<Phase>,
) -> Vec<Stretch> {
    let slack = 1e-6 * (high - low);
    let mut cuts =
        Vec::from_iter(cuts.filter(|&x| low + slack < x && x < high - slack).chain([low, high]));
    cuts.sort_by(f64::total_cmp);
    cuts.dedup_by(|x, earlier| *x - *earlier < slack);
    let mut all = Vec::from_iter(
        cuts.windows(2)
            .map(|ends| [ends[0], ends[1]])
            .map(|ends| Stretch { phase: phase(ends), ends }),
    );
    all.dedup_by(|next, last| {
        last.ends[1] = next.ends[usize::from(next.phase == last.phase)];
        next.phase == last.phase
    });
    all
}
