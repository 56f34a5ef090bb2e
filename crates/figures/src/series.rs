//! Lines, markers and error bars.

use std::collections::HashSet;
use std::f64::consts::TAU;

use plotters::style::{RGBColor, WHITE};

use crate::canvas::{Canvas, Position, THIN};
use crate::frame::Frame;
use crate::palette::series as colour;
use crate::{Mark, Point, Series, Style};

/// Regular polygons: corners, the angle of the first in turns, and the radius. There is one fewer
/// than there are colours, so 42 series differ in one or the other.
const MARKERS: [(usize, f64, f64); 6] =
    [(20, 0.0, 1.6), (4, 0.125, 2.0), (3, 0.75, 2.2), (4, 0.0, 2.1), (3, 0.25, 2.2), (3, 0.0, 2.2)];

const LINE: f64 = 0.75;
const DOT: f64 = 0.7;
const CAP: f64 = 1.1;

pub(crate) fn draw(canvas: &Canvas, frame: &Frame, series: &Series) {
    let joint = |p: &Point| frame.place(p.x, p.y).filter(|_| p.mark != Mark::LowerBound);
    let path: Vec<Option<Position>> = series.points.iter().map(joint).collect();
    frame.clip(&path).iter().for_each(|stretch| line(canvas, stretch, series.style));
    let Some(index) = series.style.index() else { return };
    if series.style == Style::Dots(index) {
        // A dot that another hides is left out, which bounds the size of the file.
        let mut taken = HashSet::new();
        let is_new = |&(x, y): &Position| taken.insert(((x / DOT) as i32, (y / DOT) as i32));
        let places = path.into_iter().flatten().filter(|&at| frame.contains(at));
        return places.filter(is_new).for_each(|at| dot(canvas, at, index));
    }

    for point in &series.points {
        let Some(at) = frame.place(point.x, point.y).filter(|&at| frame.contains(at)) else {
            continue;
        };
        if series.style == Style::Curve(index) {
            // Small, so as not to pass for a measurement.
            if point.mark != Mark::Sound {
                canvas.polygon(&polygon(at, 12, 0.0, DOT + 0.4), colour(index));
                canvas.polygon(&polygon(at, 12, 0.0, DOT), WHITE);
            }
            continue;
        }
        let across = point.x_bar.map(|ends| (ends.map(|x| frame.place(x, point.y)), (0.0, CAP)));
        let up = point.y_bar.map(|ends| (ends.map(|y| frame.place(point.x, y)), (CAP, 0.0)));
        for (ends, (dx, dy)) in across.into_iter().chain(up) {
            for bar in frame.clip(&[ends[0], Some(at), ends[1]]) {
                canvas.line(&bar, colour(index), THIN);
            }
            for (x, y) in ends.into_iter().flatten().filter(|&end| frame.contains(end)) {
                canvas.line(&[(x - dx, y - dy), (x + dx, y + dy)], colour(index), THIN);
            }
        }
        marker(canvas, at, index, colour(index), point.mark);
    }
}

pub(crate) fn line(canvas: &Canvas, path: &[Position], style: Style) {
    match style {
        Style::Joined(index) | Style::Curve(index) => canvas.line(path, colour(index), LINE),
        Style::Theory => {
            // White under the dashes keeps them visible on a dark heat map.
            canvas.line(path, WHITE, 1.1);
            canvas.dashed(path);
        }
        Style::Markers(_) | Style::Dots(_) => {}
    }
}

pub(crate) fn dot(canvas: &Canvas, at: Position, index: usize) {
    canvas.polygon(&polygon(at, 8, 0.0, DOT), colour(index));
}

/// A regular polygon, whose first corner is at an angle of `first` turns.
fn polygon((x, y): Position, corners: usize, first: f64, radius: f64) -> Vec<Position> {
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
