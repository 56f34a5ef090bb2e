//! The ranges that a figure's panels share.

use super::heat_map;
use crate::axes::Extent;
use crate::{Axis, Cell, Figure, Panel, Point, Scale, Style};

/// A value along one axis, with its error bar.
type ValueWithBar = (f64, Option<[f64; 2]>);

impl Figure {
    pub(super) fn x_extent(&self) -> Extent {
        self.extent(&self.x, |cell| cell.x, |point| (point.x, point.x_bar))
    }

    pub(super) fn y_extent(&self) -> Extent {
        let extent = self.extent(&self.y, |cell| cell.y, |point| (point.y, point.y_bar));
        // The regions' names stand above the data.
        let has_names = self.y.range.is_none() && self.panels.iter().any(|p| !p.regions.is_empty());
        let headroom = if has_names { 0.1 * (extent.high - extent.low) } else { 0.0 };
        Extent { high: extent.high + headroom, ..extent }
    }

    /// On a linear scale the colours take in zero, and end at a round number.
    pub(super) fn colour_extent(&self) -> Option<Extent> {
        let axis = self.colour.as_ref()?;
        let values =
            self.panels.iter().flat_map(|panel| &panel.cells).filter_map(|cell| cell.value);
        if axis.range.is_some() || axis.scale == Scale::Log {
            return Some(fit(axis, values.map(|value| axis.scale.apply(value)), 0.0));
        }
        let extent = fit(axis, values.chain([0.0]), 0.0);
        let unit = 10f64.powf((extent.high - extent.low).log10().floor()) / 2.0;
        Some(Extent { high: (extent.high / unit).ceil() * unit, ..extent })
    }

    /// An axis fits a heat map exactly, or else the measurements with a little to spare.
    fn extent(
        &self,
        axis: &Axis,
        of_cell: fn(&Cell) -> f64,
        of_point: fn(&Point) -> ValueWithBar,
    ) -> Extent {
        if self.colour.is_some() {
            let bounds = |panel: &Panel| heat_map::grid(&panel.cells, axis.scale, of_cell).1;
            return fit(axis, self.panels.iter().flat_map(bounds), 0.0);
        }
        let series = self.panels.iter().flat_map(|panel| &panel.series);
        let points = series
            .filter(|series| !matches!(series.style, Style::Theory | Style::Boundary(_)))
            .flat_map(|series| &series.points);
        let is_in_view =
            |point: &&Point| self.x.range.is_none_or(|[low, high]| (low..=high).contains(&point.x));
        let values = points
            .filter(is_in_view)
            .map(of_point)
            .flat_map(|(value, bar)| bar.into_iter().flatten().chain([value]));
        fit(axis, values.map(|value| axis.scale.apply(value)), 0.04)
    }
}

fn fit(axis: &Axis, scaled: impl Iterator<Item = f64>, padding: f64) -> Extent {
    let scale = axis.scale;
    let extent = match axis.range {
        Some(ends) => Extent::around(scale, ends.into_iter().map(|end| scale.apply(end)), 0.0),
        None => Extent::around(scale, scaled, padding),
    };
    Extent { is_whole: axis.is_whole, ..extent }
}
