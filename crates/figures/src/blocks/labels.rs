//! The groups' colours and names, along the left and the top of a matrix.

use plotters::style::text_anchor::HPos;

use crate::axes::{Bands, Frame};
use crate::draw::{Canvas, LabelStyle, SMALL, TINY};
use crate::{Text, palette};

/// From the matrix to the two sides of the coloured strip, and to the names.
const STRIP: [f64; 2] = [1.5, 5.5];
const TO_NAMES: f64 = 8.0;

pub(super) struct Labels {
    names: Vec<Text>,
    size: f64,
}

impl Labels {
    /// Names for a picture that is `room` wide.
    pub fn new(names: &[Text], room: f64) -> Self {
        let longest = 0.24 * room;
        let is_roomy = 22.0 * (names.len() as f64) < room
            && names.iter().all(|name| SMALL * name.width() <= longest);
        let size = if is_roomy { SMALL } else { TINY };
        Self { names: names.iter().map(|name| name.truncated(longest / size)).collect(), size }
    }

    pub fn left_margin(&self) -> f64 {
        TO_NAMES + self.size * self.names.iter().map(Text::width).fold(0.0, f64::max)
    }

    pub fn top_margin(&self, bands: &Bands) -> f64 {
        if self.fit_horizontally(bands) { TO_NAMES + self.size } else { self.left_margin() }
    }

    fn fit_horizontally(&self, bands: &Bands) -> bool {
        let mut columns = self.names.iter().zip(bands.bounds.windows(2));
        columns.all(|(name, ends)| self.size * name.width() + 2.0 <= ends[1] - ends[0])
    }

    pub fn draw(&self, canvas: &Canvas, frame: &Frame, bands: &Bands) {
        let Frame { left, top, .. } = *frame;
        let (is_horizontal, mut last_named) = (self.fit_horizontally(bands), f64::MIN);
        for (k, name) in self.names.iter().enumerate() {
            let ([start, end], colour) = (bands.ends(k), palette::group(k));
            canvas.fill([(left - STRIP[1], top + start), (left - STRIP[0], top + end)], colour);
            canvas.fill([(left + start, top - STRIP[1]), (left + end, top - STRIP[0])], colour);

            // A name that would touch the one before is left out.
            let middle = start.midpoint(end);
            if middle - last_named < 1.05 * self.size {
                continue;
            }
            last_named = middle;
            let style = |align| LabelStyle::new(self.size, align);
            canvas.label(name, (left - TO_NAMES, top + middle), style(HPos::Right));
            let (rise, style) = match is_horizontal {
                true => (self.size / 2.0, style(HPos::Center)),
                false => (0.0, style(HPos::Left).vertical()),
            };
            canvas.label(name, (left + middle, top - TO_NAMES - rise), style);
        }
    }
}
