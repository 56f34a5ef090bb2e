//! The verdict on a sweep's thresholds: how each compares with its prediction.

use bp_core::rounded;
use bp_core::spectral::Matrix;

use super::Verdict;
use super::describe::describe;
use crate::analysis::thresholds::{AGREEMENT, Kind, Side, Status, Threshold};
use crate::keys::{NODES, Value};
use crate::methods::Family;
use crate::models::Features;
use crate::plan::Case;
use crate::spec::Column;
use crate::words::{count, listed, with_error};

/// An error above this fraction of the threshold would agree with almost anything.
const VAGUE: f64 = 0.2;

/// A group smaller than this makes the transition abrupt at large degree, as five equal groups do. Four are the marginal case.
const SMALL_GROUP: f64 = 0.2113;

/// Why a measured threshold is expected to lie on one side of the prediction.
#[derive(Clone, Copy, PartialEq)]
enum Shift {
    /// On a sparse graph the method's eigenvectors gather on hubs or on dangling trees, at any size.
    Localisation,
    /// An eigenvalue must stand clear of a finite graph's bulk.
    Bulk,
    /// A finite graph's fluctuations carry BP over the low barrier before an abrupt transition.
    Barrier,
}

pub fn verdict(thresholds: &[Threshold], columns: &[Column], is_sparse: bool) -> Verdict {
    let header = ["method", "graph", "threshold in", "measured", "predicted", "verdict"];
    let row = |threshold: &Threshold| {
        let [method, graph] = describe(threshold.case, columns, &threshold.free);
        let axis = match threshold.kind {
            Kind::Detectability => threshold.axis.name.to_owned(),
            kind => format!("{} ({})", threshold.axis.name, <&str>::from(kind)),
        };
        let predicted =
            threshold.theory.map_or(String::new(), |theory| rounded(theory, 5).to_string());
        let [measured, verdict] = judged(threshold);
        vec![method, graph, axis, measured, predicted, verdict]
    };
    let table =
        [header.map(String::from).to_vec()].into_iter().chain(thresholds.iter().map(row)).collect();
    let remarks = agreement(thresholds, is_sparse).into_iter().chain(shifts(thresholds)).collect();
    Verdict { headline: headline(thresholds, columns), table, remarks }
}

/// The theory's threshold, beside the best that BP measured on the same ensemble.
fn headline(thresholds: &[Threshold], columns: &[Column]) -> Option<String> {
    let is_onset = |t: &&Threshold| {
        t.kind == Kind::Detectability && t.case.is_optimal() && t.deviation().is_some()
    };
    let (theories, simulated): (Vec<_>, Vec<_>) =
        thresholds.iter().filter(is_onset).partition(|t| t.case.is_theory());
    let [theory] = theories[..] else { return None };
    let is_of_ensemble = |column: &&Column| {
        matches!(column, Column::Model | Column::Parameter(_)) && column.key() != Some(&NODES)
    };
    let ensemble = Vec::from_iter(columns.iter().filter(is_of_ensemble).copied());
    let alike = simulated.into_iter().filter(|t| {
        (t.axis, t.rising) == (theory.axis, theory.rising)
            && t.case.is_sparse()
            && t.is_of(theory.case, &ensemble)
    });
    let best = alike.max_by_key(|t| (t.scaling.is_some(), t.case.size.nodes as u64))?;
    let size =
        if best.scaling.is_some() { "∞".to_owned() } else { best.case.size.nodes.to_string() };
    let [measured, limit] = [best.status.estimate()?, theory.status.estimate()?].map(with_error);
    Some(format!(
        "The threshold in {}: measured {measured} (BP, n = {size}), theory {limit}, predicted {}.",
        theory.axis.name,
        rounded(theory.theory?, 5)
    ))
}

/// What was measured, and what that says.
fn judged(threshold: &Threshold) -> [String; 2] {
    let estimate = match threshold.status {
        Status::Found(estimate) => estimate,
        Status::TooCoarse([low, high]) => {
            return [
                "too coarse".into(),
                format!("add points or replicates around [{}, {}]", short(low), short(high)),
            ];
        }
        Status::TooSmall => return ["too small".into(), too_small(threshold)],
        Status::NotBracketed(side) => return ["not bracketed".into(), uncrossed(threshold, side)],
    };
    let verdict = match threshold.deviation() {
        None => "no formula to compare with".into(),
        Some(_) if falls_short(threshold) => "falls short, as expected".into(),
        Some(..=AGREEMENT) if !agrees(threshold) => "too uncertain to tell".into(),
        Some(..=AGREEMENT) => "agrees".into(),
        Some(errors) if is_shifted(threshold) => {
            format!("differs by {errors:.1} errors, on the side of a finite size's shift")
        }
        Some(errors) => format!("differs by {errors:.1} errors"),
    };
    [with_error(estimate), verdict]
}

/// How many agree with their predictions, of those that are expected to.
fn agreement(thresholds: &[Threshold], is_sparse: bool) -> Vec<String> {
    let compared =
        Vec::from_iter(thresholds.iter().filter(|t| t.deviation().is_some() && !falls_short(t)));
    let mut formulas = Vec::from_iter(compared.iter().map(|t| own_formula(t.case)));
    formulas.dedup();
    let formula = match &formulas[..] {
        [] => return Vec::new(),
        [Some(shared)] if is_sparse => shared,
        _ if compared.iter().any(|t| departs_from_poisson_bound(t.case)) => "theory",
        _ if is_sparse => "cλ² = 1",
        _ => "cλ² = 1 − c/n",
    };
    let agreeing = compared.iter().filter(|threshold| agrees(threshold)).count();
    let remark = format!(
        "{agreeing} of {} measured thresholds agree with {formula}, to within {AGREEMENT} errors.",
        compared.len()
    );
    let vague = compared.iter().filter(|t| !agrees(t) && t.deviation() <= Some(AGREEMENT)).count();
    let others = (vague > 0).then(|| format!("{} too uncertain to tell.", count(vague, "is|are")));
    [remark].into_iter().chain(others).collect()
}

/// A remark on each kind of shift that the sweep has.
fn shifts(thresholds: &[Threshold]) -> impl Iterator<Item = String> {
    [Shift::Localisation, Shift::Bulk, Shift::Barrier].into_iter().filter_map(|shift| {
        let has_it = |t: &&Threshold| expected_shift(t) == Some(shift) && (shift != Shift::Localisation || falls_short(t));
        let mut methods = Vec::from_iter(thresholds.iter().filter(has_it).map(|t| format!("`{}`", t.case.method.method.name)));
        methods.sort();
        methods.dedup();
        let methods = (!methods.is_empty()).then(|| listed(&methods))?;
        Some(match shift {
            Shift::Localisation => format!(
                "On sparse graphs the eigenvectors of {methods} gather on a few nodes. Falling short is expected there, and is not counted as a disagreement."
            ),
            Shift::Bulk => format!(
                "A finite size shifts the threshold of {methods} one way: the groups are lost early, by about one error."
            ),
            Shift::Barrier => format!(
                "With many groups or a small one, a finite size shifts the threshold of {methods} one way: a graph's own fluctuations \
                 find the groups too early, by about one error. Compare several sizes."
            ),
        })
    })
}

fn expected_shift(threshold: &Threshold) -> Option<Shift> {
    let case = threshold.case;
    let is_crossed = matches!(threshold.status, Status::Found(_) | Status::TooCoarse(_));
    if threshold.kind != Kind::Detectability || case.is_theory() || !is_crossed {
        return None;
    }
    let has_small_group =
        || case.model().is_some_and(|model| model.sizes().iter().any(|&n_a| n_a < SMALL_GROUP));
    match case.method.method.family {
        Family::Spectral(Matrix::NonBacktracking | Matrix::BetheHessian) => {
            threshold.scaling.is_none().then_some(Shift::Bulk)
        }
        Family::Spectral(_) => case.is_sparse().then_some(Shift::Localisation),
        _ if !case.is_optimal() || threshold.scaling.is_some() => None,
        _ => (case.size.groups >= 4 || has_small_group()).then_some(Shift::Barrier),
    }
}

/// Whether it lies from its prediction on the side on which it is expected to.
fn is_shifted(threshold: &Threshold) -> bool {
    let Some((estimate, theory)) = threshold.status.estimate().zip(threshold.theory) else {
        return false;
    };
    let needs_stronger = Some(estimate.value > theory) == threshold.rising;
    expected_shift(threshold).is_some_and(|shift| needs_stronger != (shift == Shift::Barrier))
}

fn falls_short(threshold: &Threshold) -> bool {
    expected_shift(threshold) == Some(Shift::Localisation)
        && is_shifted(threshold)
        && !agrees(threshold)
}

fn agrees(threshold: &Threshold) -> bool {
    let is_sharp = threshold
        .status
        .estimate()
        .zip(threshold.theory)
        .is_some_and(|(estimate, theory)| estimate.error <= VAGUE * theory.abs());
    is_sharp && threshold.deviation() <= Some(AGREEMENT)
}

fn short(x: f64) -> Value {
    Value::from(x).shortened()
}

/// The least and the greatest value at which the groups are found.
fn found_between(threshold: &Threshold) -> String {
    let found = || threshold.findings.iter().filter(|(_, is_found)| *is_found).map(|(x, _)| *x);
    match found().next().zip(found().next_back()) {
        Some((low, high)) if low < high => format!("between {} and {}", short(low), short(high)),
        Some((only, _)) => format!("at {}", short(only)),
        None => "on some graphs".to_owned(),
    }
}

fn too_small(threshold: &Threshold) -> String {
    let (nodes, found) = (threshold.case.size.nodes, found_between(threshold));
    format!("finds the groups {found}, but {nodes} nodes are too few to place a threshold")
}

/// What a sweep shows that does not cross `threshold`.
fn uncrossed(threshold: &Threshold, side: Option<Side>) -> String {
    // Strong features reveal the groups whatever the graph is.
    let may_have_none = threshold.theory.is_none() && threshold.case.uses(Features::NODE_FEATURES);
    let side = match side {
        Some(Side::Detectable(_)) if may_have_none => Some(Side::Detectable(None)),
        side => side,
    };
    match (side, threshold.kind) {
        (Some(Side::Undetectable), _) => "finds no groups at any point".into(),
        (Some(Side::Detectable(None)), _) => "finds the groups at every point".into(),
        (Some(Side::Detectable(Some(end))), Kind::Retrieval) => {
            format!("finds the groups from the first point; sweep nearer 0 than {}", short(end))
        }
        (Some(Side::Detectable(Some(end))), _) => {
            let way = if end == threshold.findings[0].0 { "below" } else { "above" };
            format!("finds the groups at every point; sweep {way} {}", short(end))
        }
        (Some(Side::Mixed), _) => format!(
            "finds the groups {}, with no clear end; sweep further, or add nodes",
            found_between(threshold)
        ),
        (None, Kind::Jump) if threshold.case.is_on_branch() => "no jump in this range".into(),
        (None, Kind::Jump) => "no jump at this resolution".into(),
        (None, Kind::Condensation) => "the accurate fixed point is nowhere the likelier".into(),
        (None, _) => "most graphs do not enter it".into(),
    }
}

/// How the case's model writes its threshold, if it has a way of its own and the case is of that alone.
fn own_formula(case: &Case) -> Option<String> {
    let features = case.size.features;
    let is_plain = features.is_plain() && !features.contains(Features::LINK_ERRORS);
    if is_plain && case.uses(Features::NODE_FEATURES) {
        return Some("cλ² + μ²P/n = 1".into());
    }
    let formula =
        case.graph.form()?.formula.filter(|_| is_plain && case.temperature().is_none())?;
    Some(formula(case.size.groups))
}

/// Whether its threshold is not cλ² = 1, even on a sparse graph.
fn departs_from_poisson_bound(case: &Case) -> bool {
    let other = Features::MARKS | Features::SNAPSHOTS | Features::REGULAR | Features::HEAVY_TAIL;
    case.temperature().is_some()
        || case.uses(Features::NODE_FEATURES)
        || case.size.features.intersects(other)
}
