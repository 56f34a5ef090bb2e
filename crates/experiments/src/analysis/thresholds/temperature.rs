//! The phases of `modularity-bp` along β: where retrieval begins, and where the spin glass does.

use bp_core::modularity::{Phase, end_of_paramagnet};
use bp_core::threshold::temperature::{Run, boundary, retrieval_step, spin_glass_step};

use super::{Kind, Side, Status, Threshold};
use crate::analysis::summary::Row;
use crate::methods::modularity::BETA;
use crate::plan::partition;
use crate::record::Measure;
use crate::spec::{Column, Spec};

/// A boundary shows only with a value of β on each side, and a third to confirm the new phase.
const FEWEST_VALUES: usize = 3;

pub fn along<'a>(spec: &Spec, rows: &[Row<'a>]) -> Vec<Threshold<'a>> {
    let rows = rows.iter().filter(|row| row.case.temperature().is_some());
    let mut found = Vec::new();
    for curve in partition(rows, &spec.columns_but(&[Column::Option(&BETA)]), |row| row.case) {
        for sign in [-1.0, 1.0] {
            let mut side =
                Vec::from_iter(curve.iter().copied().filter(|row| sign * beta(row) > 0.0));
            side.sort_by(|r, s| beta(r).abs().total_cmp(&beta(s).abs()));
            found.extend(
                (side.len() >= FEWEST_VALUES)
                    .then(|| boundaries(&side, sign))
                    .into_iter()
                    .flatten(),
            );
        }
    }
    found
}

fn beta(row: &Row) -> f64 {
    row.case.options.number(&BETA)
}

/// `rows` have one `sign` of β, and are in order of |β|.
fn boundaries<'a>(rows: &[&Row<'a>], sign: f64) -> [Threshold<'a>; 2] {
    let mut graphs: Vec<Vec<Run>> = Vec::new();
    for row in rows {
        for &(replicate, run) in &row.runs {
            let [converged, is_retrieval] =
                [Measure::Converged, Measure::Retrieval].map(|flag| run.flag(flag) == Some(true));
            graphs.resize(graphs.len().max(replicate as usize + 1), Vec::new());
            graphs[replicate as usize].push(Run { beta: beta(row), converged, is_retrieval });
        }
    }
    graphs.retain(|runs| runs.len() == rows.len());
    let case = rows[0].case;
    let predicted = case.ensemble().and_then(|ensemble| end_of_paramagnet(&*ensemble, sign));
    let phases = [
        (Kind::Retrieval, Phase::Retrieval, retrieval_step as fn(&[Run]) -> _),
        (Kind::SpinGlass, Phase::SpinGlass, spin_glass_step),
    ];
    phases.map(|(kind, phase, step)| {
        let steps = Vec::from_iter(graphs.iter().filter_map(|runs| step(runs)));
        let ends = || steps.as_flattened().iter().copied();
        let span = [ends().fold(f64::MAX, f64::min), ends().fold(f64::MIN, f64::max)];
        Threshold {
            case,
            free: vec![Column::Option(&BETA)],
            axis: &BETA,
            kind,
            status: match 2 * steps.len() > graphs.len() {
                true => {
                    boundary(&steps, case.size.nodes).map_or(Status::TooCoarse(span), Status::Found)
                }
                false => Status::NotBracketed((kind == Kind::Retrieval).then(|| side(&graphs))),
            },
            rising: None,
            theory: predicted.filter(|end| end.0 == phase).map(|(_, beta)| beta),
            scaling: None,
            is_complete: rows.iter().all(|row| row.is_complete()),
            findings: Vec::new(),
        }
    })
}

/// Where a sweep lies in which most `graphs` show no start of retrieval.
fn side(graphs: &[Vec<Run>]) -> Side {
    match () {
        () if !graphs.iter().flatten().any(|run| run.is_retrieval) => Side::Undetectable,
        () if graphs.iter().all(|runs| runs[0].is_retrieval) => {
            Side::Detectable(Some(graphs[0][0].beta))
        }
        () => Side::Mixed,
    }
}
