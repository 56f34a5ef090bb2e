//! Setting a figure out on its page: heading, panels and legend, from the top down.

use plotters::style::text_anchor::HPos;

use super::{heat_map, legend, region, series};
use crate::axes::{Frame, LABEL_GAP, colour_bar, widest};
use crate::draw::symbols;
use crate::draw::{Canvas, NORMAL, SMALL};
use crate::page::{Footer, LINE_HEIGHT, MARGIN, POINTS_PER_MM, Page, draw_caption};
use crate::{Figure, Panel, RenderError, Rendered, Style};

/// A panel's height over its share of the figure's width, unless the figure's height is given.
const ASPECT: f64 = 0.6;

/// The least side of a panel that is still legible.
const MIN_PANEL_SIDE: f64 = 10.0 * POINTS_PER_MM;

/// From the bottom of the panels to the baseline of the x axis's name, and from there to the legend.
const TO_X_LABEL: f64 = LABEL_GAP + SMALL + LINE_HEIGHT;
const TO_LEGEND: f64 = 6.0;

struct PageLayout<'a> {
    figure: &'a Figure,
    page: Page,
    footer: Footer,
    /// The box around all the panels.
    whole: Frame,
    frames: Vec<Frame>,
}

impl Figure {
    /// The figure in all three formats.
    pub fn render(&self) -> Result<Rendered, RenderError> {
        Rendered::from_svg(self.svg()?, self.width)
    }

    /// The figure as an SVG document.
    pub fn svg(&self) -> Result<String, RenderError> {
        let mut layout = PageLayout::new(self, false)?;
        if !layout.names_every_region() {
            layout = PageLayout::new(self, true)?;
        }
        Ok(layout.page.svg(&layout.footer, |canvas| layout.draw(canvas)))
    }
}

impl<'a> PageLayout<'a> {
    fn new(figure: &'a Figure, lists_regions: bool) -> Result<Self, RenderError> {
        let page = Page::new(figure.width, &figure.heading);
        let (width, room) = (page.width, page.content_width());
        let legend = legend::of_figure(figure, lists_regions, room);
        let per_row = figure.per_row.max(1);
        let (columns, rows) = (per_row as f64, figure.panels.len().div_ceil(per_row).max(1) as f64);

        let lines = |panel: &Panel| panel.caption.wrap(0.7 * room / columns / SMALL).len();
        let caption = LINE_HEIGHT * figure.panels.iter().map(lines).max().unwrap_or(0) as f64;
        let (top, row_gap) = (page.top() + caption, caption + LINE_HEIGHT + 3.0);
        let overhead =
            top + (rows - 1.0) * row_gap + TO_X_LABEL + TO_LEGEND + legend.height() + MARGIN;
        let (x, y) = (figure.x_extent(), figure.y_extent());
        let to_scale = (0.8 * y.length() / x.length()).clamp(0.3, 1.0);
        let aspect = if figure.has_equal_units { to_scale } else { ASPECT };
        let height = figure
            .height
            .map_or(aspect * width / columns, |mm| (mm * POINTS_PER_MM - overhead) / rows);

        // The margins depend on the ticks' labels, and those on a first guess at a panel's size.
        let (right, bottom) = (0.8 * width / columns, top + height.max(MIN_PANEL_SIDE));
        let guess = Frame { x, y, left: 0.0, right, top, bottom };
        let (bottom, overhang) =
            (top + rows * (height + row_gap) - row_gap, SMALL * widest(&guess.x_ticks()) / 2.0);
        let left = MARGIN + 1.5 * NORMAL + SMALL * widest(&guess.y_ticks()) + LABEL_GAP;
        let bar = |colours| {
            colour_bar::margin(&Frame { bottom: bottom.max(guess.bottom), ..guess }, colours)
        };
        let right = width - MARGIN - figure.colour_extent().map_or(overhang, bar);

        let column_gap = 2.0 * overhang + 3.0;
        let panel_width = (right - left + column_gap) / columns - column_gap;
        if panel_width.min(height) < MIN_PANEL_SIDE {
            return Err(RenderError(
                "its panels would be too small to read. Give it more width or height".into(),
            ));
        }
        let guess = match figure.has_equal_units {
            true => Frame {
                x: x.widened(y.length() * panel_width / height),
                y: y.widened(x.length() * height / panel_width),
                ..guess
            },
            false => guess,
        };
        let frame = |k: usize| {
            let left = left + (k % per_row) as f64 * (panel_width + column_gap);
            let top = top + (k / per_row) as f64 * (height + row_gap);
            Frame { left, right: left + panel_width, top, bottom: top + height, ..guess }
        };
        let (whole, frames) =
            (Frame { left, right, bottom, ..guess }, (0..figure.panels.len()).map(frame).collect());
        let footer = Footer::new(&page, bottom + TO_X_LABEL + TO_LEGEND, vec![legend], &[]);
        Ok(Self { figure, page, footer, whole, frames })
    }

    /// Whether each kind of region has its name inside it somewhere, and so needs no legend.
    fn names_every_region(&self) -> bool {
        let panels = self.figure.panels.iter().zip(&self.frames);
        let regions =
            panels.flat_map(|(panel, frame)| panel.regions.iter().map(move |r| (frame, r)));
        let (named, unnamed): (Vec<_>, Vec<_>) =
            regions.partition(|(frame, r)| region::label_position(frame, r).is_some());
        unnamed.iter().all(|(_, r)| named.iter().any(|(_, other)| other.label == r.label))
    }

    fn draw(&self, canvas: &Canvas) {
        let Self { figure, whole, .. } = self;
        for (k, (panel, frame)) in figure.panels.iter().zip(&self.frames).enumerate() {
            self.draw_panel(canvas, frame, panel);
            frame.draw(canvas, [k + figure.per_row >= self.frames.len(), frame.left == whole.left]);
        }
        if let Some((axis, colours)) = figure.colour.as_ref().zip(figure.colour_extent()) {
            colour_bar::draw(canvas, whole, colours, &axis.label, heat_map::colour);
        }
        let under = (whole.x_at(0.5), whole.bottom + TO_X_LABEL);
        canvas.text(&figure.x.label, under, NORMAL, HPos::Center);
        canvas.vertical_text(&figure.y.label, (MARGIN + 0.85 * NORMAL, whole.y_at(0.5)));
    }

    fn draw_panel(&self, canvas: &Canvas, frame: &Frame, panel: &Panel) {
        let caption = panel.caption.wrap((frame.right - frame.left) / SMALL);
        draw_caption(canvas, &caption, (frame.x_at(0.5), frame.top - 3.0));
        region::draw(canvas, frame, &panel.regions);
        if let Some(colours) = self.figure.colour_extent() {
            heat_map::draw(canvas, frame, &panel.cells, colours);
        }
        for rule in &panel.rules {
            let x = frame.x_at(frame.x.fraction(frame.x.scale.apply(rule.x)));
            if frame.contains((x, frame.top)) {
                symbols::rule(canvas, &[(x, frame.bottom), (x, frame.top)]);
            }
        }
        // Theory lies underneath, and then the first series is the one on top.
        let (theory, measured): (Vec<_>, Vec<_>) =
            panel.series.iter().partition(|s| s.style == Style::Theory);
        for series in theory.into_iter().chain(measured.into_iter().rev()) {
            series::draw(canvas, frame, series);
        }
    }
}
