//! Heat maps and their colour bars.

use plotters::style::{BLACK, RGBColor, WHITE};

use crate::canvas::{Canvas, NORMAL, Position, SMALL};
use crate::frame::{Frame, LABEL_GAP};
use crate::ticks::{Extent, widest};
use crate::{Cell, Scale, Text};

pub(crate) const NO_VALUE: RGBColor = RGBColor(225, 225, 225);
pub(crate) const BEYOND: RGBColor = RGBColor(150, 150, 150);
const BAR_GAP: f64 = 5.0;
const BAR_WIDTH: f64 = 6.0;
const BAR_STEPS: u32 = 96;

/// Each rectangle runs this far under its later neighbours, or PDF viewers show seams.
pub(crate) const UNDERLAP: f64 = 0.6;

/// The cells' distinct centres along one axis, and the boundaries around them, both spaced.
pub(crate) fn grid(cells: &[Cell], scale: Scale, centre: fn(&Cell) -> f64) -> (Vec<f64>, Vec<f64>) {
    let spaced = cells.iter().map(|cell| scale.apply(centre(cell)));
    let mut centres: Vec<f64> = spaced.filter(|v| v.is_finite()).collect();
    centres.sort_by(f64::total_cmp);
    centres.dedup();
    let inner: Vec<f64> = centres.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    let bounds = match (&centres[..], &inner[..]) {
        ([first, .., last], [low, ..]) => {
            [&[2.0 * first - low], &inner[..], &[2.0 * last - inner[inner.len() - 1]]].concat()
        }
        _ => centres.iter().flat_map(|only| [only - 0.5, only + 0.5]).collect(),
    };
    (centres, bounds)
}

pub(crate) fn draw(canvas: &Canvas, frame: &Frame, cells: &[Cell], colours: Extent) {
    let (xs, x_bounds) = grid(cells, frame.x.scale, |cell| cell.x);
    let (ys, y_bounds) = grid(cells, frame.y.scale, |cell| cell.y);
    let index = |centres: &[f64], v: f64| centres.binary_search_by(|c| c.total_cmp(&v)).ok();
    let mut placed: Vec<([usize; 2], &Cell)> = (cells.iter())
        .filter_map(|cell| {
            let i = index(&xs, frame.x.scale.apply(cell.x))?;
            Some(([i, index(&ys, frame.y.scale.apply(cell.y))?], cell))
        })
        .collect();
    placed.sort_by_key(|(indices, _)| *indices);

    for ([i, j], cell) in placed {
        let (left, bottom) = frame.clamp(frame.place_spaced(x_bounds[i], y_bounds[j]));
        let (right, top) = frame.clamp(frame.place_spaced(x_bounds[i + 1], y_bounds[j + 1]));
        if left == right || top == bottom {
            continue;
        }
        let spaced = cell.value.map(|value| colours.scale.apply(value)).filter(|v| v.is_finite());
        let fraction = spaced.map(|v| colours.fraction(v));
        let under = frame.clamp((right + UNDERLAP, top - UNDERLAP));
        canvas.fill(
            [(left, bottom), under],
            fraction.map_or(if cell.flagged { BEYOND } else { NO_VALUE }, colour),
        );
        if cell.flagged {
            let ink = if fraction > Some(0.6) { WHITE } else { BLACK };
            // To one side, clear of any marker at the centre.
            cross(canvas, (0.8 * left + 0.2 * right, top.midpoint(bottom)), ink);
        }
    }
}

/// The room that a colour bar takes, to the right of a frame.
pub(crate) fn bar_margin(beside: &Frame, colours: Extent) -> f64 {
    let ticks = Frame { y: colours, ..*beside }.y_ticks();
    BAR_GAP + BAR_WIDTH + LABEL_GAP + SMALL * widest(&ticks) + 1.5 * NORMAL
}

/// `colour` gives the colour at each fraction of the way up the bar.
pub(crate) fn draw_bar(
    canvas: &Canvas,
    beside: &Frame,
    colours: Extent,
    label: &Text,
    colour: fn(f64) -> RGBColor,
) {
    let left = beside.right + BAR_GAP;
    let bar = Frame { y: colours, left, right: left + BAR_WIDTH, ..*beside };
    for step in 0..BAR_STEPS {
        let [low, high] = [step, step + 1].map(|k| f64::from(k) / f64::from(BAR_STEPS));
        let under = bar.clamp((bar.right, bar.up(high) - UNDERLAP));
        canvas.fill([(bar.left, bar.up(low)), under], colour(low.midpoint(high)));
    }
    canvas.outline([(bar.left, bar.top), (bar.right, bar.bottom)]);
    bar.draw_y_ticks(canvas, 1.0, true);
    canvas.text_upwards(
        label,
        (beside.right + bar_margin(beside, colours) - 0.35 * NORMAL, bar.up(0.5)),
    );
}

pub(crate) fn cross(canvas: &Canvas, (x, y): Position, ink: RGBColor) {
    for slope in [0.9, -0.9] {
        canvas.line(&[(x - 0.9, y - slope), (x + 0.9, y + slope)], ink, 0.4);
    }
}

/// From pale to dark, so that the map reads in grey too and curves show where values are low.
pub(crate) fn colour(fraction: f64) -> RGBColor {
    let colour = colorous::YELLOW_GREEN_BLUE.eval_continuous(fraction.clamp(0.0, 1.0));
    RGBColor(colour.r, colour.g, colour.b)
}
