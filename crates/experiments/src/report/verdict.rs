//! What a sweep found, in a few lines.

use bp_core::rounded;
use bp_core::threshold::{Estimate, FEWEST_RUNS};

use crate::analysis::Analysis;
use crate::analysis::summary::{self, JobCount, Row};
use crate::analysis::thresholds::{AGREEMENT, Kind, Side, Status, Threshold};
use crate::keys::{NODES, Value};
use crate::models::Features;
use crate::plan::{Case, partition};
use crate::record::Measure;
use crate::spec::Column;
use crate::words::{aligned, count, with_error};

/// An error above this fraction of the threshold would agree with almost anything.
const VAGUE: f64 = 0.2;

/// The most rows that are shown. The tables have them all.
const MOST_ROWS: usize = 40;

/// What a sweep found. It prints as a table and a few sentences.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Verdict {
    /// A header, and then the rows.
    pub table: Vec<Vec<String>>,
    /// One sentence or two each.
    pub remarks: Vec<String>,
}

impl Verdict {
    pub(super) fn new(analysis: &Analysis, progress: JobCount, columns: &[Column]) -> Self {
        let (rows, thresholds) = (&analysis.rows[..], &analysis.thresholds[..]);
        let dense = Vec::from_iter(rows.iter().filter(|row| !row.case.is_sparse()));
        let mut verdict = match thresholds {
            [] => Self::of_overlaps(rows, columns),
            _ => Self::of_thresholds(thresholds, columns, dense.is_empty()),
        };
        if verdict.table.len() > MOST_ROWS + 1 {
            verdict.remarks.insert(
                0,
                format!("The tables have {} more rows.", verdict.table.len() - MOST_ROWS - 1),
            );
            verdict.table.truncate(MOST_ROWS + 1);
        }
        let lacks_runs = |t: &Threshold| {
            matches!(t.status, Status::TooCoarse(_)) && (t.case.replicates as usize) < FEWEST_RUNS
        };
        if thresholds.iter().any(lacks_runs) {
            verdict
                .remarks
                .push(format!("It takes {FEWEST_RUNS} replicates to place an abrupt transition."));
        }
        let has_theory = |row: &Row| {
            rows.iter()
                .any(|other| other.case.is_theory() && other.case.graph.name == row.case.graph.name)
        };
        if partition(dense, &[Column::Graph], |row| row.case)
            .iter()
            .any(|of_graph| has_theory(of_graph[0]))
        {
            verdict.remarks.push(
                "`cavity` is the theory of sparse graphs. Figures leave it out where the graphs are too dense for it.".into(),
            );
        }
        let runs = summary::count_jobs(rows).done;
        if let capped @ 1.. = rows.iter().map(Row::unconverged).sum::<usize>() {
            verdict.remarks.push(format!(
                "{capped} of {runs} runs did not converge, and are scored where they stopped."
            ));
        }
        let contradictions = rows.iter().flat_map(|row| row.values(Measure::Contradictions));
        if let torn @ 1.. = contradictions.filter(|&nodes| nodes > 0.0).count() {
            verdict.remarks.push(format!("{torn} of {runs} runs ended with nodes that no group fits: see `contradictions` in runs.csv."));
        }
        let misses = |row: &&Row| {
            row.is_complete()
                && row
                    .case
                    .rule()
                    .target
                    .is_some_and(|target| row.sem(Measure::Overlap) > Some(target))
        };
        if let short @ 1.. = rows.iter().filter(misses).count() {
            verdict.remarks.push(format!(
                "{short} points reached their most replicates before their `overlap_sem`."
            ));
        }
        if !progress.is_complete() {
            verdict.remarks.push(format!("PARTIAL: {progress}. Run the spec to finish it."));
        }
        verdict
    }

    fn of_thresholds(thresholds: &[Threshold], columns: &[Column], is_sparse: bool) -> Self {
        let mut table = vec![
            ["method", "graph", "threshold in", "measured", "predicted", "verdict"]
                .map(String::from)
                .to_vec(),
        ];
        for threshold in thresholds {
            let (measured, verdict) = match (threshold.status, threshold.deviation()) {
                (Status::Found(estimate), None) => {
                    (with_error(estimate), "no formula to compare with".into())
                }
                (Status::Found(estimate), Some(..=AGREEMENT)) if !agrees(threshold) => {
                    (with_error(estimate), "too uncertain to tell".into())
                }
                (Status::Found(estimate), Some(..=AGREEMENT)) => {
                    (with_error(estimate), "agrees".into())
                }
                (Status::Found(estimate), Some(errors)) => {
                    (with_error(estimate), format!("differs by {errors:.1} errors"))
                }
                (Status::TooCoarse([low, high]), _) => (
                    "too coarse".into(),
                    format!("add points or replicates around [{}, {}]", short(low), short(high)),
                ),
                (Status::TooSmall, _) => ("too small".into(), too_small(threshold)),
                (Status::NotBracketed(side), _) => {
                    ("not bracketed".into(), uncrossed(threshold, side))
                }
            };
            let [method, graph] = describe(threshold.case, columns, &threshold.free);
            let axis = match threshold.kind {
                Kind::Detectability => threshold.axis.name.to_owned(),
                kind => format!("{} ({})", threshold.axis.name, <&str>::from(kind)),
            };
            let predicted =
                threshold.theory.map_or(String::new(), |theory| rounded(theory, 5).to_string());
            table.push(vec![method, graph, axis, measured, predicted, verdict]);
        }
        let compared: Vec<&Threshold> =
            thresholds.iter().filter(|threshold| threshold.deviation().is_some()).collect();
        let agreeing = compared.iter().filter(|threshold| agrees(threshold)).count();
        let mut formulas = Vec::from_iter(compared.iter().map(|t| own_formula(t.case)));
        formulas.dedup();
        let formula = match &formulas[..] {
            [] => return Self { table, remarks: Vec::new() },
            [Some(shared)] if is_sparse => shared,
            _ if compared.iter().any(|t| departs_from_poisson_bound(t.case)) => "theory",
            _ if is_sparse => "cλ² = 1",
            _ => "cλ² = 1 − c/n",
        };
        let remark = format!(
            "{agreeing} of {} measured thresholds agree with {formula}, to within {AGREEMENT} errors.",
            compared.len()
        );
        let vague =
            compared.iter().filter(|t| !agrees(t) && t.deviation() <= Some(AGREEMENT)).count();
        let others =
            (vague > 0).then(|| format!("{} too uncertain to tell.", count(vague, "is|are")));
        Self { table, remarks: [remark].into_iter().chain(others).collect() }
    }

    /// For a sweep that has no threshold to look for.
    fn of_overlaps(rows: &[Row], columns: &[Column]) -> Self {
        let is_scored = |&measure: &Measure| {
            let is_wanted = |row: &Row| match measure {
                Measure::Nmi => row.case.size.features.contains(Features::FILE),
                Measure::BalancedOverlap => row.case.has_unequal_groups(),
                _ => true,
            };
            rows.iter().any(|row| is_wanted(row) && row.mean(measure).is_some())
        };
        let scores = Vec::from_iter(
            [
                Measure::Overlap,
                Measure::BalancedOverlap,
                Measure::Nmi,
                Measure::Auc,
                Measure::AucFalse,
            ]
            .into_iter()
            .filter(is_scored),
        );
        let line = |row: &Row| {
            let score = |&measure: &Measure| match (row.mean(measure), row.sem(measure)) {
                (Some(value), Some(error)) if error > 1e-9 => with_error(Estimate { value, error }),
                (mean, _) => mean.map_or(String::new(), |mean| format!("{mean:.4}")),
            };
            describe(row.case, columns, &[]).into_iter().chain(scores.iter().map(score)).collect()
        };
        let header = ["method", "graph"]
            .into_iter()
            .chain(scores.iter().map(|score| score.name()))
            .map(String::from)
            .collect();
        Self {
            table: [header].into_iter().chain(rows.iter().map(line)).collect(),
            remarks: Vec::new(),
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(f, "{}", aligned(&self.table))?;
        self.remarks.iter().try_for_each(|remark| writeln!(f, "{remark}"))
    }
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
    let other = Features::MARKS | Features::SNAPSHOTS | Features::REGULAR;
    case.temperature().is_some()
        || case.uses(Features::NODE_FEATURES)
        || case.size.features.intersects(other)
}

fn agrees(threshold: &Threshold) -> bool {
    let is_sharp = threshold
        .status
        .estimate()
        .zip(threshold.theory)
        .is_some_and(|(estimate, theory)| estimate.error <= VAGUE * theory.abs());
    is_sharp && threshold.deviation() <= Some(AGREEMENT)
}

/// A case's method with the options that it sweeps, and its graph, both without the `free` columns.
fn describe(case: &Case, columns: &[Column], free: &[Column]) -> [String; 2] {
    let name = if free.contains(&Column::Graph) { "" } else { &case.graph.name };
    let [mut method, mut graph] = [case.method.label.clone(), name.to_owned()];
    if case.is_of_every_size() || free.contains(&Column::Parameter(&NODES)) {
        graph = format!("{graph} nodes=∞").trim_start().to_owned();
    }
    for &column in columns.iter().filter(|column| !free.contains(column)) {
        let (text, grid) = match column {
            Column::Option(_) => (&mut method, &case.method.grid),
            _ => (&mut graph, &case.graph.grid),
        };
        let (Some(key), Some(value)) = (column.key(), column.of(case)) else { continue };
        let is_swept = grid.axis(key).is_some_and(|axis| axis.values.len() > 1);
        let is_number = value.number().is_some();
        if is_swept
            || (matches!(column, Column::Parameter(_)) && key.default.is_none() && is_number)
        {
            *text = format!("{text} {}={}", key.name, value.shortened()).trim_start().to_owned();
        }
    }
    [method, graph]
}
