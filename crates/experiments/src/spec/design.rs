//! What a figure shows, and how. What is `None` is chosen to suit the data.

use figures::{Scale, Text};

use super::Column;
use super::filter::Filter;
use crate::keys::Key;
use crate::record::Measure;
use crate::record::table::{HIERARCHY, Layout, PARTITIONS};

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    /// A column of `runs.csv`, against x.
    Lines(Measure),
    /// The same against the seconds that it took, along each method's swept options.
    Race(Measure),
    /// A measure as colour on the plane of x and a second axis.
    Map(Measure, Column),
    /// The phases, on such a plane.
    Phases(Column),
    /// The order parameter of every size, rescaled onto one curve.
    Collapse,
    /// A column of the runs' own tables against x, or else a histogram of x.
    Table(&'static Layout, Option<&'static Key>),
    /// The groups that were found. It has no axes.
    Picture(Picture),
}

#[derive(
    Clone,
    Copy,
    PartialEq,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Picture {
    Network,
    Blocks,
    Hierarchy,
    Timeline,
}

impl Picture {
    /// The table that it is drawn from.
    pub fn layout(self) -> &'static Layout {
        if self == Self::Hierarchy { &HIERARCHY } else { &PARTITIONS }
    }
}

#[derive(Clone)]
pub struct Design {
    pub name: String,
    pub title: Option<Text>,
    pub x: Column,
    pub view: View,
    pub filters: Vec<Filter>,
    pub series: Option<Vec<Column>>,
    pub panels: Option<Vec<Column>>,
    /// Whether lines stand on the shaded phases, where those are known.
    pub has_phases: bool,
    /// Of x, y and the colour.
    pub styles: [AxisStyle; 3],
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub per_row: Option<usize>,
}

#[derive(Clone, Default)]
pub struct AxisStyle {
    pub label: Option<Text>,
    pub scale: Option<Scale>,
    pub range: Option<[f64; 2]>,
}

impl View {
    pub fn measure(self) -> Option<Measure> {
        if let Self::Lines(measure) | Self::Map(measure, _) = self { Some(measure) } else { None }
    }

    /// The second axis of a plane.
    pub fn y(self) -> Option<Column> {
        if let Self::Map(_, y) | Self::Phases(y) = self { Some(y) } else { None }
    }
}

impl Design {
    /// Named after what it shows, such as `overlap-ratio`.
    pub fn new(x: Column, view: View) -> Self {
        let subject = match view {
            View::Lines(measure) | View::Map(measure, _) => vec![measure.name()],
            View::Race(measure) => vec![measure.name(), Measure::Seconds.name()],
            View::Phases(_) => vec!["phase"],
            View::Collapse => vec!["collapse"],
            View::Table(layout, y) => vec![layout.name, y.map_or("density", |key| key.name)],
            View::Picture(picture) => vec![picture.into()],
        };
        let axes = [Some(x), view.y()].into_iter().flatten().filter_map(Column::key);
        let name =
            subject.into_iter().chain(axes.map(|key| key.name)).collect::<Vec<_>>().join("-");
        let (title, filters, series, panels, styles, width, height, per_row) = Default::default();
        let has_phases = true;
        Self {
            name,
            title,
            x,
            view,
            filters,
            series,
            panels,
            has_phases,
            styles,
            width,
            height,
            per_row,
        }
    }
}
