//! The box that data are drawn in.

use plotters::style::{BLACK, text_anchor::HPos};

use super::extent::{Extent, Tick};
use crate::draw::{Canvas, LabelStyle, Position, SMALL, THIN};

/// The length of a labelled tick.
pub(crate) const TICK: f64 = 2.5;

/// From the frame to its ticks' labels.
pub(crate) const LABEL_GAP: f64 = TICK + 1.5;

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub x: Extent,
    pub y: Extent,
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

impl Frame {
    /// Where a pair of values falls on the page, which may be outside the frame.
    pub fn place(&self, x: f64, y: f64) -> Option<Position> {
        let (x, y) = self.place_scaled(self.x.scale.apply(x), self.y.scale.apply(y));
        (x.is_finite() && y.is_finite()).then_some((x, y))
    }

    pub fn place_scaled(&self, x: f64, y: f64) -> Position {
        (self.x_at(self.x.fraction(x)), self.y_at(self.y.fraction(y)))
    }

    /// A point on the very edge is inside, whatever rounding has done to it.
    pub fn contains(&self, at: Position) -> bool {
        let (x, y) = self.clamp(at);
        (x - at.0).abs() + (y - at.1).abs() < 1e-6
    }

    pub fn corners(&self) -> [Position; 2] {
        [(self.left, self.top), (self.right, self.bottom)]
    }

    pub fn clamp(&self, (x, y): Position) -> Position {
        (x.clamp(self.left, self.right), y.clamp(self.top, self.bottom))
    }

    /// The pieces of `path` that lie inside the frame. A `None` is a gap in it.
    pub fn clip(&self, path: &[Option<Position>]) -> Vec<Vec<Position>> {
        let mut polylines: Vec<Vec<Position>> = Vec::new();
        for [from, to] in path.windows(2).filter_map(|ends| self.clip_segment(ends[0]?, ends[1]?)) {
            match polylines.last_mut() {
                Some(polyline) if polyline.last() == Some(&from) => polyline.push(to),
                _ => polylines.push(vec![from, to]),
            }
        }
        polylines
    }

    /// Liang–Barsky clipping.
    fn clip_segment(&self, from: Position, to: Position) -> Option<[Position; 2]> {
        let (mut enter, mut leave) = (0f64, 1f64);
        for (a, b, low, high) in
            [(from.0, to.0, self.left, self.right), (from.1, to.1, self.top, self.bottom)]
        {
            // A segment along this side gives infinities of the right signs.
            let (s, t) = ((low - 1e-6 - a) / (b - a), (high + 1e-6 - a) / (b - a));
            (enter, leave) = (enter.max(s.min(t)), leave.min(s.max(t)));
        }
        let at = |t: f64| (from.0 * (1.0 - t) + to.0 * t, from.1 * (1.0 - t) + to.1 * t);
        (enter < leave).then(|| [at(enter), at(leave)])
    }

    pub fn x_ticks(&self) -> Vec<Tick> {
        self.x.ticks((self.right - self.left) / SMALL)
    }

    pub fn y_ticks(&self) -> Vec<Tick> {
        self.y.ticks((self.bottom - self.top) / SMALL)
    }

    /// Draws the box, with ticks outside it so that they never hide data. `labelled` says whether
    /// those of x and of y get their numbers.
    pub fn draw(&self, canvas: &Canvas, labelled: [bool; 2]) {
        canvas.outline(self.corners());
        for tick in self.x_ticks() {
            let x = self.x_at(tick.fraction);
            canvas.line(&[(x, self.bottom), (x, self.bottom + length(&tick))], BLACK, THIN);
            if let Some(label) = tick.label.filter(|_| labelled[0]) {
                let baseline = self.bottom + LABEL_GAP + 0.85 * SMALL;
                canvas.text(&label, (x, baseline), SMALL, HPos::Center);
            }
        }
        self.draw_y_ticks(canvas, -1.0, labelled[1]);
    }

    /// Marks the y axis on the left side if `outwards` is −1, and on the right if it is 1.
    pub fn draw_y_ticks(&self, canvas: &Canvas, outwards: f64, labelled: bool) {
        let (x, align) =
            if outwards < 0.0 { (self.left, HPos::Right) } else { (self.right, HPos::Left) };
        for tick in self.y_ticks() {
            let y = self.y_at(tick.fraction);
            canvas.line(&[(x, y), (x + outwards * length(&tick), y)], BLACK, THIN);
            if let Some(label) = tick.label.filter(|_| labelled) {
                canvas.label(&label, (x + outwards * LABEL_GAP, y), LabelStyle::new(SMALL, align));
            }
        }
    }

    pub fn x_at(&self, fraction: f64) -> f64 {
        self.left + fraction * (self.right - self.left)
    }

    pub fn y_at(&self, fraction: f64) -> f64 {
        self.bottom + fraction * (self.top - self.bottom)
    }
}

fn length(tick: &Tick) -> f64 {
    if tick.label.is_some() { TICK } else { 0.55 * TICK }
}
