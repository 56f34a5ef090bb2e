//! The colour bar, to the right of a frame.

use plotters::style::RGBColor;

use super::extent::{Extent, widest};
use super::frame::{Frame, LABEL_GAP};
use crate::Text;
use crate::draw::{Canvas, NORMAL, SEAM_OVERLAP, SMALL};

const GAP: f64 = 5.0;
const WIDTH: f64 = 6.0;
const STEPS: u32 = 96;

/// The room that a colour bar takes, to the right of a frame.
pub(crate) fn margin(beside: &Frame, colours: Extent) -> f64 {
    let ticks = Frame { y: colours, ..*beside }.y_ticks();
    GAP + WIDTH + LABEL_GAP + SMALL * widest(&ticks) + 1.5 * NORMAL
}

/// `colour` gives the colour at each fraction of the way up the bar.
pub(crate) fn draw(
    canvas: &Canvas,
    beside: &Frame,
    colours: Extent,
    label: &Text,
    colour: fn(f64) -> RGBColor,
) {
    let left = beside.right + GAP;
    let bar = Frame { y: colours, left, right: left + WIDTH, ..*beside };
    for step in 0..STEPS {
        let [low, high] = [step, step + 1].map(|k| f64::from(k) / f64::from(STEPS));
        let under = bar.clamp((bar.right, bar.y_at(high) - SEAM_OVERLAP));
        canvas.fill([(bar.left, bar.y_at(low)), under], colour(low.midpoint(high)));
    }
    canvas.outline(bar.corners());
    bar.draw_y_ticks(canvas, 1.0, true);
    let baseline = beside.right + margin(beside, colours) - 0.35 * NORMAL;
    canvas.vertical_text(label, (baseline, bar.y_at(0.5)));
}
