//! The phases of `modularity-bp` along β: where retrieval begins, and where the spin glass does.
//!
//! Every β meets the same graphs, so each graph has boundaries of its own, which are averaged.

use bp_core::modularity::{glassy_beta, retrieval_beta};
use bp_core::threshold::Estimate;
use bp_core::{Affinity, BlockModel, theory};

use super::{Kind, Side, Status, Threshold};
use crate::column::{Column, partition};
use crate::methods::modularity::BETA;
use crate::spec::Spec;
use crate::summary::{Row, mean_and_sem};
use crate::sweep::Case;

/// A step of β above this fraction of it places no boundary.
const COARSE: f64 = 0.15;

/// One run: its β, whether it converged, and whether that was to a state of retrieval.
type Run = (f64, bool, bool);

pub fn along<'a>(spec: &Spec, rows: &[Row<'a>]) -> Vec<Threshold<'a>> {
    let column = Column::Option(&BETA);
    let rows = rows.iter().filter(|row| row.case.temperature().is_some());
    let mut found = Vec::new();
    for curve in partition(rows, &spec.columns_but(&[column]), |row| row.case) {
        for sign in [-1.0, 1.0] {
            let beta = |row: &Row| row.case.options.number(&BETA);
            let mut side =
                Vec::from_iter(curve.iter().copied().filter(|row| sign * beta(row) > 0.0));
            side.sort_by(|r, s| beta(r).abs().total_cmp(&beta(s).abs()));
            if side.len() < 3 {
                continue;
            }
            let mut graphs: Vec<Vec<Run>> = Vec::new();
            for (row, (replicate, run)) in
                side.iter().flat_map(|row| row.runs.iter().map(move |run| (row, run)))
            {
                graphs.resize(graphs.len().max(*replicate as usize + 1), Vec::new());
                let is = |name| run.get(name) == Some(1.0);
                graphs[*replicate as usize].push((beta(row), is("converged"), is("retrieval")));
            }
            graphs.retain(|runs| runs.len() == side.len());
            let (case, is_complete) = (side[0].case, side.iter().all(|row| row.is_complete()));
            let nodes = case.size.nodes;
            let predicted =
                case.ensemble_model().and_then(|model| end_of_paramagnet(case, &model, sign));
            for (kind, step) in
                [(Kind::Retrieval, retrieval as fn(&[Run]) -> _), (Kind::SpinGlass, spin_glass)]
            {
                let steps = Vec::from_iter(graphs.iter().filter_map(|runs| step(runs)));
                let status = match 2 * steps.len() > graphs.len() {
                    true => status(&steps, nodes),
                    false => {
                        Status::NotBracketed((kind == Kind::Retrieval).then(|| retrieves(&graphs)))
                    }
                };
                found.push(Threshold {
                    case,
                    free: vec![column],
                    axis: &BETA,
                    kind,
                    status,
                    rising: None,
                    theory: predicted.filter(|end| end.0 == kind).map(|(_, beta)| beta),
                    scaling: None,
                    is_complete,
                    is_settled: true,
                    findings: Vec::new(),
                });
            }
        }
    }
    found
}

/// Where a sweep lies in which most `graphs` show no start of retrieval.
fn retrieves(graphs: &[Vec<Run>]) -> Side {
    match () {
        () if !graphs.iter().flatten().any(|run| run.2) => Side::Undetectable,
        () if graphs.iter().all(|runs| runs[0].2) => Side::Detectable(Some(graphs[0][0].0)),
        () => Side::Mixed,
    }
}

/// Which phase follows the paramagnetic one in theory, and where, for equal groups and this sign of β.
pub fn end_of_paramagnet(case: &Case, model: &BlockModel, sign: f64) -> Option<(Kind, f64)> {
    let is_potts = matches!(model.affinity(), Affinity::Potts { .. }) && !model.is_directed();
    let signal = theory::signal(model)
        .filter(|_| is_potts && model.sizes().iter().all(|&n_a| n_a == model.sizes()[0]))?;
    let c = model.degree() - f64::from(case.graph.form.is_regular());
    match sign * signal * c.max(0.0).sqrt() > 1.0 {
        true => Some((Kind::Retrieval, retrieval_beta(model.groups(), c * signal)?)),
        false => Some((Kind::SpinGlass, glassy_beta(model.groups(), c.max(0.0), sign)?)),
    }
}

/// The step from the last uniform run to the first of a stretch of retrieval. Runs beside the boundary
/// may be too slow to converge, and a lone retrieval among glassy runs is chance.
fn retrieval(runs: &[Run]) -> Option<[f64; 2]> {
    let first = runs.windows(2).position(|pair| pair[0].2 && pair[1].2)?;
    let hot = runs[..first].iter().rfind(|run| run.1 && !run.2)?;
    Some([hot.0, runs[first].0])
}

/// The step after which most runs fail to converge: that which leaves the fewest on the wrong side.
fn spin_glass(runs: &[Run]) -> Option<[f64; 2]> {
    let misplaced = |k: usize| runs.iter().enumerate().filter(|&(j, run)| run.1 != (j < k)).count();
    let first = (0..=runs.len()).min_by_key(|&k| misplaced(k))?;
    Some([runs.get(first.checked_sub(1)?)?.0, runs.get(first)?.0])
}

/// The error covers the scatter of the graphs, the step of β, and the blur of a finite graph.
fn status(steps: &[[f64; 2]], nodes: f64) -> Status {
    let middles = Vec::from_iter(steps.iter().map(|[hot, cold]| hot.midpoint(*cold)));
    let (value, sem) = mean_and_sem(&middles).expect("there are steps");
    let width =
        steps.iter().map(|[hot, cold]| (cold - hot).abs()).sum::<f64>() / steps.len() as f64;
    match sem.filter(|_| width <= COARSE * value.abs()) {
        Some(sem) => Status::Found(Estimate {
            value,
            error: sem.hypot(width / 12f64.sqrt()).hypot(value / nodes.cbrt() / 2.0),
        }),
        None => {
            let ends = steps.as_flattened().iter().copied();
            Status::TooCoarse([
                ends.clone().fold(f64::MAX, f64::min),
                ends.fold(f64::MIN, f64::max),
            ])
        }
    }
}
