//! Draws a series in its frame, with its error bars.

use std::collections::HashSet;

use plotters::style::WHITE;

use crate::axes::Frame;
use crate::draw::symbols::{DOT, dot, line, marker, polygon};
use crate::draw::{Canvas, Position, THIN};
use crate::palette::series as colour;
use crate::{Mark, Point, Series, Style};

/// Half the length of an error bar's cap.
const CAP: f64 = 1.1;

pub(super) fn draw(canvas: &Canvas, frame: &Frame, series: &Series) {
    let joint = |p: &Point| frame.place(p.x, p.y).filter(|_| p.mark != Mark::LowerBound);
    let path: Vec<Option<Position>> = series.points.iter().map(joint).collect();
    frame.clip(&path).iter().for_each(|polyline| line(canvas, polyline, series.style));
    let Some(index) = series.style.index().filter(|_| !series.style.is_bare()) else { return };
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
