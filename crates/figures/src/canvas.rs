//! Drawing in printer's points, from the top left corner of the page.

use plotters::coord::Shift;
use plotters::element::{DashedPathElement, Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::svg::Svg;

/// plotters works in whole units, so they must be small for curves to be smooth.
pub(crate) const UNITS_PER_POINT: f64 = 20.0;

/// The size of ticks' labels and of the legend.
pub(crate) const SMALL: f64 = 7.0;

/// The size of the axes' names and of the heading.
pub(crate) const NORMAL: f64 = 8.0;

/// The width of axes, ticks and error bars.
pub(crate) const THIN: f64 = 0.5;

pub(crate) type Position = (f64, f64);

pub(crate) struct Canvas<'a>(DrawingArea<Svg<'a>, Shift>);

impl<'a> Canvas<'a> {
    pub fn new(elements: &'a mut String, size: Position) -> Self {
        let (width, height) = units(size);
        Self(Svg { elements, size: (width as u32, height as u32) }.into_drawing_area())
    }

    pub fn line(&self, path: &[Position], colour: RGBColor, width: f64) {
        self.draw(PathElement::new(all_units(path), pen(colour, width)));
    }

    pub fn dashed(&self, path: &[Position]) {
        let (dash, gap) = units((3.0, 1.8));
        self.draw(DashedPathElement::new(all_units(path), dash, gap, pen(BLACK, 0.7)));
    }

    pub fn polygon(&self, corners: &[Position], colour: RGBColor) {
        self.draw(Polygon::new(all_units(corners), colour.filled()));
    }

    pub fn fill(&self, corners: [Position; 2], colour: RGBColor) {
        self.draw(Rectangle::new(corners.map(units), colour.filled()));
    }

    pub fn outline(&self, corners: [Position; 2]) {
        self.draw(Rectangle::new(corners.map(units), pen(BLACK, THIN)));
    }

    /// Writes `text` with its baseline through `at`.
    pub fn text(&self, text: &crate::Text, at: Position, size: f64, align: HPos) {
        self.draw(Text::new(text.0.clone(), units(at), font(size, align)));
    }

    /// Writes `text` upwards, centred on `at`.
    pub fn text_upwards(&self, text: &crate::Text, at: Position) {
        let style = font(NORMAL, HPos::Center).transform(FontTransform::Rotate270);
        self.draw(Text::new(text.0.clone(), units(at), style));
    }

    fn draw<E>(&self, element: E)
    where
        for<'e> &'e E: PointCollection<'e, (i32, i32)>,
        E: Drawable<Svg<'a>>,
    {
        self.0.draw(&element).expect("drawing to a string cannot fail");
    }
}

fn units((x, y): Position) -> (i32, i32) {
    ((x * UNITS_PER_POINT).round() as i32, (y * UNITS_PER_POINT).round() as i32)
}

fn all_units(path: &[Position]) -> Vec<(i32, i32)> {
    path.iter().copied().map(units).collect()
}

fn pen(colour: RGBColor, width: f64) -> ShapeStyle {
    colour.stroke_width((width * UNITS_PER_POINT) as u32)
}

fn font(size: f64, align: HPos) -> TextStyle<'static> {
    TextStyle::from(("DejaVu Sans", size * UNITS_PER_POINT)).pos(Pos::new(align, VPos::Bottom))
}
