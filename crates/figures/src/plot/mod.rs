//! What a figure shows. Values that are not finite, or not positive on a log axis, are left out.

mod extents;
mod heat_map;
mod legend;
mod page_layout;
mod region;
mod series;

use crate::{Mark, Scale, Style, Text};

/// The width of one column of a journal, in mm.
pub const COLUMN_WIDTH: f64 = 86.0;

/// One or more panels, which share their axes and a legend.
#[derive(Clone, Debug)]
pub struct Figure {
    /// Lines of text above the panels.
    pub heading: Vec<Text>,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The colour bar, for heat maps.
    pub colour: Option<Axis>,
    /// The plots, in reading order.
    pub panels: Vec<Panel>,
    /// How many panels stand side by side.
    pub per_row: usize,
    /// In mm.
    pub width: f64,
    /// In mm, with the heading and legend. By default it follows from the width.
    pub height: Option<f64>,
    /// Whether a unit is as long on both axes, so that circles are round.
    pub has_equal_units: bool,
    /// What the legend says of flagged points and cells, if there are any.
    pub flag: Text,
    /// What the legend says of points that are only lower bounds, and of flagged cells with no value.
    pub bound: Text,
}

/// One plot.
#[derive(Clone, Debug, Default)]
pub struct Panel {
    /// What sets it apart from the others.
    pub caption: Text,
    /// A heat map behind the series, in any order. Each cell reaches halfway to its neighbours.
    pub cells: Vec<Cell>,
    /// Points and curves. The first is drawn on top.
    pub series: Vec<Series>,
    /// Vertical lines.
    pub rules: Vec<Rule>,
    /// Shaded areas, behind all else.
    pub regions: Vec<Region>,
}

/// One axis.
#[derive(Clone, Debug)]
pub struct Axis {
    /// Its name.
    pub label: Text,
    /// How values are spaced.
    pub scale: Scale,
    /// Its ends, the lower first. By default it fits the data.
    pub range: Option<[f64; 2]>,
    /// Whether only whole numbers are marked.
    pub is_whole: bool,
}

/// Points that belong together. Series of the same label and style share a legend entry.
#[derive(Clone, Debug)]
pub struct Series {
    /// Its entry in the legend.
    pub label: Text,
    /// How it is drawn.
    pub style: Style,
    /// Its points, in the order that they are joined.
    pub points: Vec<Point>,
}

/// A measurement.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    /// Its position across.
    pub x: f64,
    /// Its position up.
    pub y: f64,
    /// The ends of its horizontal error bar.
    pub x_bar: Option<[f64; 2]>,
    /// The ends of its vertical error bar.
    pub y_bar: Option<[f64; 2]>,
    /// How its marker is drawn.
    pub mark: Mark,
}

/// A dashed vertical line.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Where it stands.
    pub x: f64,
    /// Its entry in the legend.
    pub label: Text,
}

/// A named and shaded polygon.
#[derive(Clone, Debug)]
pub struct Region {
    /// Its name, which goes inside it or, if there is no room, in the legend. It may have none.
    pub label: Text,
    /// Picks green, amber, grey or violet.
    pub shade: usize,
    /// Its corners. An infinite coordinate stands for the edge of the panel.
    pub outline: Vec<(f64, f64)>,
}

/// One cell of a heat map.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// Its centre across.
    pub x: f64,
    /// Its centre up.
    pub y: f64,
    /// Its colour, or grey if there is no value.
    pub value: Option<f64>,
    /// Whether it is marked with a cross.
    pub flagged: bool,
}

impl Figure {
    /// A figure one column wide, with its panels one above another.
    pub fn new(x: Axis, y: Axis, panels: Vec<Panel>) -> Self {
        let (heading, colour, height, has_equal_units, flag, bound) = Default::default();
        let (per_row, width) = (1, COLUMN_WIDTH);
        Self { heading, x, y, colour, panels, per_row, width, height, has_equal_units, flag, bound }
    }
}

impl Axis {
    /// An axis that fits the data.
    pub fn new(label: Text, scale: Scale) -> Self {
        Self { label, scale, range: None, is_whole: false }
    }
}

impl Point {
    /// A point with no error bars.
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, ..Self::default() }
    }
}
