//! The time axis: where the columns and the breaks are, and which labels fit.

use plotters::style::{BLACK, text_anchor::HPos};

use super::Timeline;
use crate::Text;
use crate::axes::TICK;
use crate::draw::{Canvas, NORMAL, SMALL, THIN};
use crate::page::MARGIN;

/// The height of the ticks, their labels and the axis's name.
pub(super) const HEIGHT: f64 = 23.0;

const LABEL_GAP: f64 = 7.0;

/// The width of a break, unless the breaks would take more than this share of the axis.
const BREAK_WIDTH: f64 = 4.0;
const MAX_BREAKS_SHARE: f64 = 0.25;

pub(super) struct TimeAxis {
    pub sides: [f64; 2],
    /// For each column, the breaks before it, and its label.
    breaks: Vec<usize>,
    labels: Vec<Text>,
    column_width: f64,
    break_width: f64,
}

impl TimeAxis {
    /// The axis of these snapshots, between these sides.
    pub fn new(timeline: &Timeline, snapshots: &[usize], sides: [f64; 2]) -> Self {
        let mut breaks = vec![0];
        for (k, pair) in snapshots.windows(2).enumerate() {
            let is_broken = timeline.gaps[pair[0] + 1..=pair[1]].contains(&true);
            breaks.push(breaks[k] + usize::from(is_broken));
        }
        let (length, count) = (sides[1] - sides[0], breaks[breaks.len() - 1] as f64);
        let break_width = BREAK_WIDTH.min(MAX_BREAKS_SHARE * length / count.max(1.0));
        let column_width = (length - count * break_width) / snapshots.len() as f64;
        let label = |&t: &usize| timeline.times[t].truncated(0.7 * length / SMALL);
        let labels = snapshots.iter().map(label).collect();
        Self { sides, breaks, labels, column_width, break_width }
    }

    pub fn has_breaks(&self) -> bool {
        self.breaks.last() != Some(&0)
    }

    /// The two sides of a column.
    pub fn ends(&self, column: usize) -> [f64; 2] {
        let origin = self.sides[0] + self.break_width * self.breaks[column] as f64;
        [column, column + 1].map(|k| origin + self.column_width * k as f64)
    }

    /// Where the first break after a column begins, or the axis ends.
    pub fn segment_end(&self, column: usize) -> f64 {
        self.ends(self.breaks.partition_point(|&breaks| breaks <= self.breaks[column]) - 1)[1]
    }

    /// The two sides of each segment between breaks.
    pub fn segments(&self) -> impl Iterator<Item = [f64; 2]> {
        self.segment_starts().map(|column| [self.ends(column)[0], self.segment_end(column)])
    }

    /// The first column of each segment.
    fn segment_starts(&self) -> impl Iterator<Item = usize> {
        (0..self.breaks.len()).filter(|&k| k == 0 || self.breaks[k] != self.breaks[k - 1])
    }

    /// The labelled columns, and the two sides of their labels. The first column of each segment is
    /// labelled first, and then others at even steps, unless their labels would overlap.
    fn labelled(&self) -> Vec<(usize, [f64; 2])> {
        let widths = Vec::from_iter(self.labels.iter().map(|label| SMALL * label.width()));
        let widest = widths.iter().copied().fold(0.0, f64::max);
        let step = ((widest + 1.5 * LABEL_GAP) / self.column_width).ceil() as usize;
        let stepped = self.segment_starts().flat_map(|first| {
            let columns = (first..self.breaks.len()).step_by(step);
            columns.take_while(move |&k| self.breaks[k] == self.breaks[first]).skip(1)
        });
        let mut placed: Vec<(usize, [f64; 2])> = Vec::new();
        for column in self.segment_starts().chain(stepped) {
            let (tick, width) = (self.ends(column)[0], widths[column]);
            let left = (tick - width / 2.0).min(self.sides[1] - width).max(MARGIN);
            let is_clear = |&(_, [start, end]): &(usize, [f64; 2])| {
                left >= end + LABEL_GAP || left + width + LABEL_GAP <= start
            };
            if placed.iter().all(is_clear) {
                placed.push((column, [left, left + width]));
            }
        }
        placed
    }

    /// Frames a raster that reaches from `top` to `bottom`, and labels it below.
    pub fn draw(&self, canvas: &Canvas, name: &Text, [top, bottom]: [f64; 2]) {
        let [left, right] = self.sides;
        if self.break_width < BREAK_WIDTH {
            // Frames round so many segments would hide them.
            canvas.outline([(left, top), (right, bottom)]);
        } else {
            self.segments().for_each(|[start, end]| canvas.outline([(start, top), (end, bottom)]));
        }
        for (column, [start, end]) in self.labelled() {
            let tick = self.ends(column)[0];
            canvas.line(&[(tick, bottom), (tick, bottom + TICK)], BLACK, THIN);
            let at = (start.midpoint(end), bottom + TICK + SMALL + 0.5);
            canvas.text(&self.labels[column], at, SMALL, HPos::Center);
        }
        let at = (left.midpoint(right), bottom + HEIGHT - 2.0);
        canvas.text(&name.truncated((right - left) / NORMAL), at, NORMAL, HPos::Center);
    }
}
