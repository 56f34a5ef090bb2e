//! Figures against a quantity that is not swept itself, such as c λ² in a sweep of the ratio.
//!
//! Lines and transitions still run along a swept axis, and are then carried to the quantity's scale.

use figures::{Panel, Point};

use super::Plot;
use crate::analysis::summary::Row;
use crate::keys::{Axis, Key, SNR};
use crate::plan::{Case, partition};
use crate::spec::{Column, Design, GraphEntry, View};

/// The axis of one graph that a quantity follows.
pub struct Carrier<'r> {
    graph: &'r GraphEntry,
    quantity: Column,
    axis: Column,
}

/// The `design`, with quantities in place of the keys that these `rows` do not give as numbers. Where some
/// graphs give a key, a figure is of those alone, unless that is `snr`.
pub fn resolved(mut design: Design, rows: &[&Row]) -> Design {
    let resolve = |column: &mut Column, needs_numbers: bool| {
        let Column::Parameter(key) = *column else { return };
        let lacking = rows.iter().filter(|row| column.of(row.case).is_none()).count();
        let is_implied = lacking == rows.len() || (lacking > 0 && key == &SNR);
        // Lines and panels may be told apart by the expressions in a list, as by words.
        let is_listed =
            |case: &Case| case.graph.grid.axis(key).is_some_and(|axis| axis.values.len() > 1);
        let is_expression = |case: &Case| {
            column.of(case) != column.cell(case) && (needs_numbers || !is_listed(case))
        };
        if is_implied || rows.iter().any(|row| is_expression(row.case)) {
            *column = Column::Quantity(key);
        }
    };
    resolve(&mut design.x, true);
    if let View::Map(_, y) | View::Phases(y) = &mut design.view {
        resolve(y, true);
    }
    design
        .series
        .iter_mut()
        .chain(&mut design.panels)
        .flatten()
        .for_each(|column| resolve(column, false));
    design
}

/// For each graph and each quantity on an axis of the `design`: the longest axis along which that changes,
/// among those that the figure has no other use for.
pub fn carriers<'r>(design: &Design, rows: &[&'r Row<'r>]) -> Vec<Carrier<'r>> {
    let shown = Vec::from_iter([Some(design.x), design.view.y()].into_iter().flatten());
    let mut carriers = Vec::new();
    for rows in partition(rows, &[Column::Graph], |row| row.case) {
        let graph = rows[0].case.graph;
        let mut taken = Vec::from_iter(
            design.series.iter().chain(&design.panels).flatten().chain(&shown).copied(),
        );
        for &quantity in shown.iter().filter(|column| matches!(column, Column::Quantity(_))) {
            let all = Vec::from_iter(graph.grid.0.iter().map(|axis| Column::Parameter(axis.key)));
            let moves_it = |axis: &&Axis| {
                let column = Column::Parameter(axis.key);
                let others = Vec::from_iter(all.iter().copied().filter(|&other| other != column));
                let count = |columns: &[Column]| partition(&rows, columns, |row| row.case).len();
                axis.is_swept_number()
                    && !taken.contains(&column)
                    && count(&[&others[..], &[quantity]].concat()) > count(&others)
            };
            if let Some(axis) =
                graph.grid.0.iter().filter(moves_it).max_by_key(|axis| axis.values.len())
            {
                taken.push(Column::Parameter(axis.key));
                carriers.push(Carrier { graph, quantity, axis: Column::Parameter(axis.key) });
            }
        }
    }
    carriers
}

/// The swept axes that a `column` on an axis of the figure stands for.
pub fn swept_axes(column: Column, carriers: &[Carrier]) -> Vec<Column> {
    let own = carriers.iter().filter(|carrier| carrier.quantity == column);
    match (column, Vec::from_iter(own.map(|carrier| carrier.axis))) {
        (Column::Quantity(key), axes) if axes.is_empty() => vec![Column::Parameter(key)],
        (_, axes) => axes,
    }
}

impl Plot<'_> {
    /// The swept axis behind a `column` of the figure, for the graph of `case`.
    pub(super) fn swept(&self, column: Column, case: &Case) -> Column {
        let is_it = |carrier: &&Carrier| {
            carrier.quantity == column && std::ptr::eq(carrier.graph, case.graph)
        };
        self.carriers.iter().find(is_it).map_or(column, |carrier| carrier.axis)
    }

    /// Where some `columns` stand when their swept axes have these `values`, and all else is as for `case`.
    pub(super) fn position<const N: usize>(
        &self,
        case: &Case,
        columns: [Column; N],
        values: [f64; N],
    ) -> Option<[f64; N]> {
        let (mut written, mut position) = ((*case.written).clone(), values);
        for (&column, value) in columns.iter().zip(values) {
            if let Column::Parameter(key) = self.swept(column, case) {
                written = written.with(key, value);
            }
        }
        for (column, value) in columns.iter().zip(&mut position) {
            if let Column::Quantity(key) = column {
                *value = case
                    .quantity(key, &case.graph.expressions.evaluate(&written).ok()?)?
                    .number()?;
            }
        }
        Some(position)
    }

    /// A `panel` that was made on the swept axes of `rows`, as it stands on the figure's own. What has no
    /// place there is left out.
    pub(super) fn carried(&self, mut panel: Panel, rows: &[&Row], y: Column) -> Panel {
        let (case, columns) = (rows[0].case, [self.design.x, y]);
        if self.carriers.is_empty() {
            return panel;
        }
        let place = |x: f64, y: f64| self.position(case, columns, [x, y]);
        for cell in &mut panel.cells {
            [cell.x, cell.y] = place(cell.x, cell.y).expect("each row has both columns");
        }
        let carry = |point: &Point| {
            let [x, y] = place(point.x, point.y)?;
            let x_bar = point
                .x_bar
                .and_then(|ends| Some([place(ends[0], point.y)?[0], place(ends[1], point.y)?[0]]));
            let y_bar = point
                .y_bar
                .and_then(|ends| Some([place(point.x, ends[0])?[1], place(point.x, ends[1])?[1]]));
            Some(Point { x, y, x_bar, y_bar, ..*point })
        };
        for series in &mut panel.series {
            series.points = series.points.iter().filter_map(carry).collect();
        }
        let [[left, right], [bottom, top]] =
            columns.map(|column| super::span(rows, self.swept(column, case)));
        for region in &mut panel.regions {
            let corners = region
                .outline
                .iter()
                .filter_map(|&(x, y)| place(x.clamp(left, right), y.clamp(bottom, top)));
            region.outline = corners.map(<(f64, f64)>::from).collect();
        }
        panel
    }
}

/// Why the `design` cannot have the quantities that are on its axes, if it cannot.
pub fn fault(design: &Design, carriers: &[Carrier], rows: &[&Row]) -> Option<String> {
    let count = |columns: &[Column]| partition(rows, columns, |row| row.case).len();
    let name = |column: Column| column.key().map_or("", |key: &Key| key.name);
    if let (View::Collapse, Column::Quantity(key)) = (design.view, design.x) {
        return Some(format!(
            "is a collapse, and `{}` is not swept. Give the swept key as `x`",
            key.name
        ));
    }
    let panels = design.panels.as_deref().unwrap_or_default();
    for quantity in [design.x, design.view.y()?]
        .into_iter()
        .filter(|column| matches!(column, Column::Quantity(_)))
    {
        let axes = Vec::from_iter(
            carriers
                .iter()
                .filter(|carrier| carrier.quantity == quantity)
                .map(|carrier| carrier.axis),
        );
        let is_on_grid = |axis: Column| {
            let [own, both] =
                [&[axis][..], &[axis, quantity]].map(|columns| count(&[panels, columns].concat()));
            own == both || matches!(design.view, View::Phases(_))
        };
        if axes.len() != count(&[Column::Graph])
            || !axes.iter().all(|&axis| axis == axes[0] && is_on_grid(axis))
        {
            return Some(format!(
                "is a plane, and the values of `{0}` form no grid on it. Sweep `{0}` itself, or draw lines",
                name(quantity)
            ));
        }
    }
    None
}
