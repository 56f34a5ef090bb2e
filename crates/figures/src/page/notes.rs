//! Small print under a picture, which says how to read it and what it leaves out.

use plotters::style::{RGBColor, text_anchor::HPos};

use super::Sheet;
use crate::Text;
use crate::draw::canvas::{Canvas, Lettering};

const SIZE: f64 = 6.0;
const ROW: f64 = 1.35 * SIZE;
const GAP: f64 = 2.0;
const INK: RGBColor = RGBColor(70, 70, 70);

pub(crate) struct Notes {
    lines: Vec<Text>,
    middle: f64,
}

impl Notes {
    pub fn new(sentences: &[String], sheet: &Sheet) -> Self {
        let lines = Text::plain(&sentences.join(" ")).wrap(sheet.room() / SIZE);
        Self { lines, middle: sheet.width / 2.0 }
    }

    pub fn height(&self) -> f64 {
        if self.lines.is_empty() { 0.0 } else { GAP + ROW * self.lines.len() as f64 }
    }

    pub fn draw(&self, canvas: &Canvas, top: f64) {
        let lettering = Lettering { ink: INK, ..Lettering::new(SIZE, HPos::Center) };
        for (k, line) in self.lines.iter().enumerate() {
            canvas.label(line, (self.middle, top + GAP + ROW * (k as f64 + 0.5)), lettering);
        }
    }
}
