//! Shaded areas and their names.

use plotters::style::{RGBColor, text_anchor::HPos};

use crate::Region;
use crate::axes::Frame;
use crate::draw::{Canvas, Position, SMALL};

/// Pale enough for data to stand out, and of different greys when printed without colour.
const SHADES: [RGBColor; 4] = [
    RGBColor(237, 248, 240),
    RGBColor(254, 228, 180),
    RGBColor(214, 214, 219),
    RGBColor(226, 190, 226),
];

pub(super) fn shade(region: &Region) -> RGBColor {
    SHADES[region.shade % SHADES.len()]
}

pub(super) fn draw(canvas: &Canvas, frame: &Frame, regions: &[Region]) {
    for region in regions {
        canvas.polygon(&outline(frame, region), shade(region));
        if let Some(at) = label_position(frame, region) {
            canvas.text(&region.label, at, SMALL, HPos::Center);
        }
    }
}

/// The middle of the highest line that has room for the region's name.
pub(super) fn label_position(frame: &Frame, region: &Region) -> Option<Position> {
    let (outline, half_width) = (outline(frame, region), SMALL * region.label.width() / 2.0 + 1.0);
    let lines = (1..).map(|k| frame.top + 1.3 * SMALL * f64::from(k));
    let room = |y: f64| {
        let ([a, b], [c, d]) = (width_at(&outline, y - SMALL)?, width_at(&outline, y + 2.0)?);
        let (left, right) = (a.max(c), b.min(d));
        (right - left > 2.0 * half_width).then(|| (left.midpoint(right), y))
    };
    lines.take_while(|&y| y < frame.bottom).find_map(room)
}

fn outline(frame: &Frame, region: &Region) -> Vec<Position> {
    let place = |&(x, y): &(f64, f64)| {
        // What a log axis cannot show lies below it.
        let [x, y] = [frame.x.scale.apply(x), frame.y.scale.apply(y)].map(|v| v.max(f64::MIN));
        frame.clamp(frame.place_scaled(x, y))
    };
    region.outline.iter().map(place).collect()
}

/// The ends of the polygon's leftmost stretch at the height `y`.
fn width_at(outline: &[Position], y: f64) -> Option<[f64; 2]> {
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let mut crossings: Vec<f64> = sides
        .filter(|(p, q)| (p.1 < y) != (q.1 < y))
        .map(|(p, q)| p.0 + (q.0 - p.0) * (y - p.1) / (q.1 - p.1))
        .collect();
    crossings.sort_by(f64::total_cmp);
    crossings.first_chunk().copied()
}
