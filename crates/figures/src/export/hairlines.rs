//! A rasteriser for hairlines: translucent lines about a pixel wide. resvg takes about a second
//! over thousands of them.

use resvg::tiny_skia::Pixmap;

use crate::draw::Strokes;

/// Greys are rounded to steps of this size, which the eye misses and which halves the file.
const GREY_STEP: u8 = 6;

/// The RGB pixels of `overlay` over the lines, on white, at `scale` pixels to the point.
pub(super) fn composite(lines: &[Strokes], overlay: &Pixmap, scale: f64) -> Vec<u8> {
    let size = [overlay.width(), overlay.height()].map(|side| side as usize);
    // How much of the white background shows through at each pixel.
    let mut transmittance = vec![1f32; size[0] * size[1]];
    for strokes in lines {
        let ink = strokes.opacity * strokes.width * scale;
        for ends in &strokes.ends {
            let ends = ends.map(|(x, y)| [x * scale - 0.5, y * scale - 0.5]);
            draw_wu_line(&mut transmittance, size, ends, ink);
        }
    }
    let steps = f32::from((255 - Strokes::INK) / GREY_STEP);
    let mut rgb = vec![0; 3 * transmittance.len()];
    for ((out, over), transmittance) in
        rgb.chunks_exact_mut(3).zip(overlay.data().chunks_exact(4)).zip(transmittance)
    {
        let grey = 255 - GREY_STEP * ((1.0 - transmittance) * steps + 0.5) as u8;
        // The overlay's colours are premultiplied.
        let below = (u16::from(grey) * u16::from(255 - over[3]) / 255) as u8;
        (out[0], out[1], out[2]) = (over[0] + below, over[1] + below, over[2] + below);
    }
    rgb
}

/// Wu's antialiasing: each step along the line's major axis splits its ink between two pixels.
fn draw_wu_line(transmittance: &mut [f32], size: [usize; 2], [a, b]: [[f64; 2]; 2], ink: f64) {
    let along = usize::from((a[1] - b[1]).abs() > (a[0] - b[0]).abs());
    let (across, strides) = (1 - along, [1, size[0]]);
    let (from, to) = if a[along] < b[along] { (a, b) } else { (b, a) };
    let slope = (to[across] - from[across]) / (to[along] - from[along]).max(1e-9);
    let ink = (ink * (1.0 + slope * slope).sqrt()).min(1.0) as f32;
    for step in from[along].ceil() as usize..(to[along].ceil() as usize).min(size[along]) {
        let at = (from[across] + slope * (step as f64 - from[along])).max(0.0) as f32;
        let (near, share) = (at as u32 as usize, at - at as u32 as f32);
        if near + 1 < size[across] {
            let pixel = step * strides[along] + near * strides[across];
            transmittance[pixel] *= 1.0 - ink * (1.0 - share);
            transmittance[pixel + strides[across]] *= 1.0 - ink * share;
        }
    }
}
