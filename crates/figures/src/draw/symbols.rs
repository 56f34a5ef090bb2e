//! The line styles and markers that stand for a series, in a plot and in its legend.

use std::f64::consts::TAU;

use plotters::style::{BLACK, RGBColor, WHITE};

use super::canvas::{Canvas, Position, THIN};
use crate::palette::{self, series as colour};

/// Regular polygons: corners, the angle of the first in turns, and the radius. There is one fewer
/// than there are colours, so 42 series differ in one or the other.
const MARKERS: [(usize, f64, f64); 6] =
    [(20, 0.0, 1.6), (4, 0.125, 2.0), (3, 0.75, 2.2), (4, 0.0, 2.1), (3, 0.25, 2.2), (3, 0.0, 2.2)];

/// The width of a series' line, and the radius of a dot.
const LINE: f64 = 0.75;
pub(crate) const DOT: f64 = 0.7;

/// The width of a metastable branch, which is thin enough to be told from a stable one in print.
const THIN_CURVE: f64 = 0.3;

/// How a series is drawn. The number picks a colour and a marker, and orders the legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Markers on a line.
    Joined(usize),
    /// Markers alone.
    Markers(usize),
    /// A line alone, with small rings where it is flagged.
    Curve(usize),
    /// A thinner line alone, for a metastable branch. The legend shows it in black.
    Thin(usize),
    /// A dashed line alone, for an unstable branch. The legend shows it in black.
    Dashed(usize),
    /// A line with a white rim, which shows on any shade. The axes do not stretch to fit it.
    Boundary(usize),
    /// Small dots, for thousands of points.
    Dots(usize),
    /// A dashed black curve. The axes do not stretch to fit it.
    Theory,
}

/// How far a measurement can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    /// A solid marker.
    #[default]
    Sound,
    /// A hollow marker.
    Flagged,
    /// An arrow pointing up, which no line joins.
    LowerBound,
}

impl Style {
    /// The number that picks black.
    pub const BLACK: usize = palette::BLACK_SERIES;

    pub(crate) fn index(self) -> Option<usize> {
        match self {
            Self::Joined(k) | Self::Markers(k) | Self::Curve(k) | Self::Dots(k) => Some(k),
            Self::Thin(k) | Self::Dashed(k) | Self::Boundary(k) => Some(k),
            Self::Theory => None,
        }
    }

    /// Whether its points only trace a line.
    pub(crate) fn is_bare(self) -> bool {
        matches!(self, Self::Thin(_) | Self::Dashed(_) | Self::Boundary(_) | Self::Theory)
    }
}

pub(crate) fn line(canvas: &Canvas, path: &[Position], style: Style) {
    match style {
        Style::Joined(index) | Style::Curve(index) => canvas.line(path, colour(index), LINE),
        Style::Thin(index) => canvas.line(path, colour(index), THIN_CURVE),
        Style::Dashed(index) => canvas.dashed(path, colour(index), (1.6, 1.2)),
        Style::Boundary(index) => {
            canvas.line(path, WHITE, LINE + 0.6);
            canvas.line(path, colour(index), LINE);
        }
        Style::Theory => {
            // White under the dashes keeps them visible on a dark heat map.
            canvas.line(path, WHITE, 1.1);
            rule(canvas, path);
        }
        Style::Markers(_) | Style::Dots(_) => {}
    }
}

/// The dashed black line of a prediction.
pub(crate) fn rule(canvas: &Canvas, path: &[Position]) {
    canvas.dashed(path, BLACK, (3.0, 1.8));
}

pub(crate) fn dot(canvas: &Canvas, at: Position, index: usize) {
    canvas.polygon(&polygon(at, 8, 0.0, DOT), colour(index));
}

/// A regular polygon, whose first corner is at an angle of `first` turns.
pub(crate) fn polygon((x, y): Position, corners: usize, first: f64, radius: f64) -> Vec<Position> {
    let angles = (0..corners).map(|k| TAU * (first + k as f64 / corners as f64));
    angles.map(|angle| (x + radius * angle.cos(), y + radius * angle.sin())).collect()
}

pub(crate) fn marker(
    canvas: &Canvas,
    (x, y): Position,
    index: usize,
    colour: RGBColor,
    mark: Mark,
) {
    if mark == Mark::LowerBound {
        canvas.line(&[(x, y + 2.5), (x, y - 1.0)], colour, LINE);
        return canvas.polygon(&[(x - 1.4, y - 0.3), (x, y - 3.0), (x + 1.4, y - 0.3)], colour);
    }
    let (corners, first, radius) = MARKERS[index % MARKERS.len()];
    let outline = |radius: f64| polygon((x, y), corners, first, radius);
    canvas.polygon(&outline(radius), colour);
    if mark == Mark::Flagged {
        canvas.polygon(&outline(radius - THIN / (TAU / 2.0 / corners as f64).cos()), WHITE);
    }
}

pub(crate) fn cross(canvas: &Canvas, (x, y): Position, ink: RGBColor) {
    for slope in [0.9, -0.9] {
        canvas.line(&[(x - 0.9, y - slope), (x + 0.9, y + slope)], ink, 0.4);
    }
}
