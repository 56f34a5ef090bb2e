//! The figures that suit a sweep's axes.
//!
//! One swept number gives lines, and two give a heat map. Sizes, methods and words such as
//! `start` share a figure as separate lines. Each value of any further axis gets its own figure.

use super::Plot;
use super::measure::{Measure, OVERLAP, SWEEPS};
use crate::column::{Column, partition};
use crate::models::{CONTROLS, NODES};
use crate::summary::Row;
use crate::sweep::Case;

/// A second axis with this many values or fewer is drawn as lines too.
const FEW: usize = 4;

pub fn suited_to<'r>(rows: &'r [Row<'r>], columns: &[Column]) -> Vec<Plot<'r>> {
    let mut plots: Vec<Plot> = Vec::new();
    for entry in partition(rows, &[Column::Graph, Column::Label], |row| row.case) {
        let swept = swept(entry[0].case);
        let Some(&(x, _)) = swept.first() else { continue };
        let second = swept.get(1).filter(|(column, _)| *column != Column::Parameter(&NODES));
        let split = |shared: &[Column]| {
            let apart: Vec<Column> =
                swept.iter().map(|axis| axis.0).filter(|c| !shared.contains(c)).collect();
            partition(entry.iter().copied(), &apart, |row| row.case)
        };
        if second.is_none_or(|&(_, count)| count <= FEW) {
            let mut shared = vec![x, Column::Parameter(&NODES)];
            shared.extend(second.map(|axis| axis.0));
            for rows in split(&shared) {
                for measure in [&OVERLAP, &SWEEPS] {
                    add_lines(&mut plots, &rows, measure, &shared, columns);
                }
            }
        }
        if let Some(&(across, _)) = second {
            let apart: Vec<Column> =
                columns.iter().copied().filter(|&c| c != x && c != across).collect();
            for rows in partition(entry.iter().copied(), &apart, |row| row.case) {
                plots.push(Plot {
                    name: String::new(),
                    rows,
                    measure: &OVERLAP,
                    x: across,
                    y: Some(x),
                });
            }
        }
    }
    plots.retain(|plot| plot.rows.iter().any(|row| row.mean(plot.measure.name).is_some()));
    name(&mut plots);
    plots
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
    plots: &mut Vec<Plot<'r>>,
    rows: &[&'r Row<'r>],
    measure: &'static Measure,
    shared: &[Column],
    columns: &[Column],
) {
    let case = rows[0].case;
    if !rows.iter().any(|row| row.mean(measure.name).is_some()) {
        return;
    }
    let is_match = |plot: &&mut Plot| {
        let other = plot.rows[0].case;
        let must_agree = |column: &&Column| match column {
            Column::Model | Column::Parameter(_) => !shared.contains(column),
            Column::Option(_) => {
                !shared.contains(column) && case.method.label == other.method.label
            }
            _ => false,
        };
        plot.y.is_none()
            && (plot.x, plot.measure.name) == (shared[0], measure.name)
            && columns.iter().filter(must_agree).all(|column| column.of(case) == column.of(other))
    };
    match plots.iter_mut().find(is_match) {
        Some(plot) => plot.rows.extend(rows),
        None => plots.push(Plot {
            name: String::new(),
            rows: rows.to_vec(),
            measure,
            x: shared[0],
            y: None,
        }),
    }
}

/// Names each plot after what it shows, with a number if that is not enough.
fn name(plots: &mut [Plot]) {
    let stem = |plot: &Plot| {
        let axes = [Some(plot.x), plot.y].into_iter().flatten().filter_map(Column::key);
        [plot.measure.name]
            .into_iter()
            .chain(axes.map(|key| key.name))
            .collect::<Vec<_>>()
            .join("-")
    };
    let stems: Vec<String> = plots.iter().map(stem).collect();
    for (k, plot) in plots.iter_mut().enumerate() {
        let count = |stems: &[String], of: &String| stems.iter().filter(|stem| *stem == of).count();
        plot.name = match count(&stems, &stems[k]) {
            1 => stems[k].clone(),
            _ => format!("{}-{}", stems[k], count(&stems[..=k], &stems[k])),
        };
    }
}
