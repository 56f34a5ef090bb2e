//! The figures that suit a sweep's axes.
//!
//! One swept number gives lines, and two give a heat map. Sizes, methods and words such as
//! `start` share a figure as separate lines. Each value of any further axis gets its own figure.

use super::Plot;
use crate::column::{Column, partition};
use crate::models::{CONTROLS, NODES};
use crate::spec::{Design, Spec};
use crate::summary::Row;
use crate::sweep::Case;

/// A second axis with this many values or fewer is drawn as lines too.
const FEW: usize = 6;

/// More figures than this would bury the ones that matter.
const MOST: usize = 40;

type Draft<'r> = (Design, Vec<&'r Row<'r>>);

pub fn suited_to<'r>(spec: &'r Spec, rows: &'r [Row<'r>]) -> Vec<Plot<'r>> {
    let mut drafts: Vec<Draft> = Vec::new();
    for entry in partition(rows, &[Column::Graph, Column::Label], |row| row.case) {
        let swept = swept(entry[0].case);
        let Some(&(x, _)) = swept.first() else { continue };
        let second = swept.get(1).filter(|(column, _)| *column != Column::Parameter(&NODES));
        if second.is_none_or(|&(_, count)| count <= FEW) {
            let mut shared = vec![x, Column::Parameter(&NODES)];
            shared.extend(second.map(|axis| axis.0));
            let apart: Vec<Column> =
                swept.iter().map(|axis| axis.0).filter(|c| !shared.contains(c)).collect();
            for rows in
                partition(entry.iter().copied(), &apart, |row| row.case).iter().take(MOST + 1)
            {
                for measure in ["overlap", "sweeps"] {
                    add_lines(spec, &mut drafts, rows, measure, &shared);
                }
            }
        }
        if let Some(&(across, _)) = second {
            let apart: Vec<Column> =
                spec.columns.iter().copied().filter(|&c| c != x && c != across).collect();
            let planes = partition(entry.iter().copied(), &apart, |row| row.case).into_iter();
            drafts.extend(planes.map(|rows| (Design::new("overlap", across, Some(x)), rows)));
        }
    }
    if drafts.len() > MOST {
        eprintln!("note: only the first {MOST} figures are drawn. Choose others with [[figure]]");
        drafts.truncate(MOST);
    }
    number_namesakes(&mut drafts);
    let plot = |(design, rows): Draft<'r>| {
        let name = design.name.clone();
        Plot::new(spec, design, rows)
            .inspect_err(|why| eprintln!("note: {name} is not drawn: it {why}, in a [[figure]]"))
            .ok()
    };
    drafts.into_iter().filter_map(plot).collect()
}

/// A case's numeric axes with their lengths, the longest first. The size comes last.
fn swept(case: &Case) -> Vec<(Column, usize)> {
    let parameters = case.graph.grid.0.iter().map(|axis| (Column::Parameter(axis.key), axis));
    let options = case.method.grid.0.iter().map(|axis| (Column::Option(axis.key), axis));
    let mut axes: Vec<_> = parameters
        .chain(options)
        .filter(|(_, axis)| axis.key.is_numeric() && axis.values.len() > 1)
        .collect();
    axes.sort_by_key(|(_, axis)| {
        let rank = CONTROLS.iter().position(|&key| key == axis.key).unwrap_or(CONTROLS.len());
        (axis.key == &NODES, std::cmp::Reverse(axis.values.len()), rank)
    });
    axes.into_iter().map(|(column, axis)| (column, axis.values.len())).collect()
}

/// Adds the rows to an earlier figure of the same graphs, at whatever size, or else starts one.
fn add_lines<'r>(
    spec: &Spec,
    drafts: &mut Vec<Draft<'r>>,
    rows: &[&'r Row<'r>],
    measure: &'static str,
    shared: &[Column],
) {
    let case = rows[0].case;
    if measure != "overlap" && !rows.iter().any(|row| row.mean(measure).is_some()) {
        return;
    }
    let is_match = |(design, earlier): &&mut Draft| {
        let other = earlier[0].case;
        let must_agree = |column: &&Column| match column {
            Column::Model | Column::Parameter(_) => !shared.contains(column),
            Column::Option(_) => {
                !shared.contains(column) && case.method.label == other.method.label
            }
            _ => false,
        };
        (design.measure, design.x, design.y) == (measure, shared[0], None)
            && spec
                .columns
                .iter()
                .filter(must_agree)
                .all(|column| column.of(case) == column.of(other))
    };
    match drafts.iter_mut().find(is_match) {
        Some((_, earlier)) => earlier.extend(rows),
        None => drafts.push((Design::new(measure, shared[0], None), rows.to_vec())),
    }
}

fn number_namesakes(drafts: &mut [Draft]) {
    let names: Vec<String> = drafts.iter().map(|(design, _)| design.name.clone()).collect();
    for (k, (design, _)) in drafts.iter_mut().enumerate() {
        let count = |among: &[String]| among.iter().filter(|name| **name == names[k]).count();
        if count(&names) > 1 {
            design.name = format!("{}-{}", names[k], count(&names[..=k]));
        }
    }
}
