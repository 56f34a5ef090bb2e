//! Setting a figure out on its page: heading, plot and legend, from the top down.

use plotters::style::{WHITE, text_anchor::HPos};

use crate::canvas::{Canvas, NORMAL, SMALL, UNITS_PER_POINT};
use crate::frame::{Frame, LABEL_GAP};
use crate::legend::Legend;
use crate::ticks::{Extent, widest};
use crate::{Cell, Figure, HeatMap, Point, Scale, Style, series};

const POINTS_PER_MM: f64 = 72.0 / 25.4;

/// One column of a journal.
const WIDTH: f64 = 86.0 * POINTS_PER_MM;
const PLOT_HEIGHT: f64 = 52.0 * POINTS_PER_MM;
const MARGIN: f64 = 2.0;
const LINE_HEIGHT: f64 = 1.35 * NORMAL;

impl Figure {
    /// The figure as an SVG document.
    pub fn svg(&self) -> String {
        let room = WIDTH - 2.0 * MARGIN;
        let heading: Vec<_> =
            self.heading.iter().flat_map(|text| text.wrap(room / NORMAL)).collect();
        let frame = self.frame(MARGIN + 4.0 + LINE_HEIGHT * heading.len() as f64);
        let x_label = frame.bottom + LABEL_GAP + SMALL + LINE_HEIGHT;
        let legend = Legend::new(self, room);
        let height = x_label + 6.0 + legend.height() + MARGIN;

        let mut elements = String::new();
        let canvas = Canvas::new(&mut elements, (WIDTH, height));
        canvas.fill([(0.0, 0.0), (WIDTH, height)], WHITE);
        for (k, line) in heading.iter().enumerate() {
            canvas.text(
                line,
                (WIDTH / 2.0, MARGIN + NORMAL + LINE_HEIGHT * k as f64),
                NORMAL,
                HPos::Center,
            );
        }
        self.draw_data(&canvas, &frame);
        frame.draw(&canvas);
        canvas.text(&self.x.label, (frame.across(0.5), x_label), NORMAL, HPos::Center);
        canvas.text_upwards(&self.y.label, (MARGIN + 0.85 * NORMAL, frame.up(0.5)));
        legend.draw(&canvas, (WIDTH / 2.0, x_label + 6.0));
        drop(canvas);

        let [mm, units] =
            [1.0 / POINTS_PER_MM, UNITS_PER_POINT].map(|per| (WIDTH * per, height * per));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.2}mm\" height=\"{:.2}mm\" \
             viewBox=\"0 0 {:.0} {:.0}\" font-family=\"DejaVu Sans, Verdana, sans-serif\" \
             stroke-linejoin=\"round\" xml:space=\"preserve\">\n{elements}</svg>\n",
            mm.0, mm.1, units.0, units.1
        )
    }

    fn draw_data(&self, canvas: &Canvas, frame: &Frame) {
        if let Some(heat_map) = &self.heat_map {
            heat_map.draw(canvas, frame);
        }
        for rule in &self.rules {
            let x = frame.across(frame.x.fraction(self.x.scale.apply(rule.x)));
            if frame.contains((x, frame.top)) {
                canvas.dashed(&[(x, frame.bottom), (x, frame.top)]);
            }
        }
        // Theory lies underneath, and then the first series is the one on top.
        let (theory, measured): (Vec<_>, Vec<_>) =
            self.series.iter().partition(|s| s.style == Style::Theory);
        for series in theory.into_iter().chain(measured.into_iter().rev()) {
            series::draw(canvas, frame, series);
        }
    }

    fn frame(&self, top: f64) -> Frame {
        let x = self.extent(self.x.scale, |cell| cell.x, |point| (point.x, point.x_bar));
        let y = self.extent(self.y.scale, |cell| cell.y, |point| (point.y, point.y_bar));
        let left = MARGIN + 1.5 * NORMAL + SMALL * widest(&y.ticks()) + LABEL_GAP;
        let overhang = SMALL * widest(&x.ticks()) / 2.0;
        let right = WIDTH - MARGIN - self.heat_map.as_ref().map_or(overhang, HeatMap::margin);
        Frame { x, y, left, right, top, bottom: top + PLOT_HEIGHT }
    }

    /// An axis fits the heat map exactly, or else the measurements with a little to spare.
    fn extent(
        &self,
        scale: Scale,
        of_cell: fn(&Cell) -> f64,
        of_point: fn(&Point) -> (f64, Option<[f64; 2]>),
    ) -> Extent {
        if let Some(heat_map) = &self.heat_map {
            return Extent::around(scale, heat_map.grid(scale, of_cell).1.into_iter(), 0.0);
        }
        let measured = self.series.iter().filter(|series| series.style != Style::Theory);
        let values = (measured.flat_map(|series| &series.points).map(of_point))
            .flat_map(|(value, bar)| bar.into_iter().flatten().chain([value]));
        Extent::around(scale, values.map(|value| scale.apply(value)), 0.04)
    }
}
