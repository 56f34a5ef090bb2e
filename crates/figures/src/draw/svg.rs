//! A plotters backend that writes SVG elements. The stock one guesses the widths of text, and has
//! no subscripts or italics.

use std::cell::RefCell;
use std::convert::Infallible;

use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontTransform,
};

use crate::text::{SCRIPT_SIZE, Text};

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

#[derive(Clone, Copy)]
pub(super) struct Svg<'a> {
    pub elements: &'a RefCell<String>,
    pub size: (u32, u32),
}

impl Svg<'_> {
    fn shape(&mut self, geometry: &str, style: &impl BackendStyle, fill: bool) -> Drawn {
        let (colour, width) = (hex(style.color()), style.stroke_width());
        let alpha = style.color().alpha;
        *self.elements.borrow_mut() += &match fill {
            true if alpha < 1.0 => {
                format!("<{geometry} fill=\"{colour}\" fill-opacity=\"{alpha}\"/>\n")
            }
            true => format!("<{geometry} fill=\"{colour}\"/>\n"),
            false => format!(
                "<{geometry} fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n"
            ),
        };
        Ok(())
    }

    /// A disc with a rim, in one element, for which plotters has no call.
    pub fn disc(&self, (x, y): BackendCoord, radius: i32, colours: [BackendColor; 2], rim: i32) {
        let [fill, stroke] = colours.map(hex);
        let stroke = match rim {
            0 => String::new(),
            _ => format!(r#" stroke="{stroke}" stroke-width="{rim}""#),
        };
        *self.elements.borrow_mut() +=
            &format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{fill}\"{stroke}/>\n");
    }

    /// Separate translucent lines, in one element, for which plotters has no call.
    pub fn segments(&self, ends: impl Iterator<Item = [BackendCoord; 2]>, pen: &impl BackendStyle) {
        let path: String = ends.map(|[a, b]| format!("M{} {} {} {}", a.0, a.1, b.0, b.1)).collect();
        let (colour, width, alpha) = (hex(pen.color()), pen.stroke_width(), pen.color().alpha);
        *self.elements.borrow_mut() += &format!(
            "<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" \
             stroke-opacity=\"{alpha:.2}\"/>\n"
        );
    }
}

impl DrawingBackend for Svg<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, color: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &color, true)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        a: BackendCoord,
        b: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let (x, y, width, height) =
            (a.0.min(b.0), a.1.min(b.1), a.0.abs_diff(b.0), a.1.abs_diff(b.1));
        let rect = format!(r#"rect x="{x}" y="{y}" width="{width}" height="{height}""#);
        self.shape(&rect, style, fill)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        self.shape(&format!(r#"polyline points="{}""#, points(path)), style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.shape(&format!(r#"polygon points="{}""#, points(corners)), style, true)
    }

    /// Draws the markup of a [`Text`], with its baseline at `(x, y)`.
    fn draw_text<S: BackendTextStyle>(
        &mut self,
        markup: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Drawn {
        let size = style.size();
        let anchor = match style.anchor().h_pos {
            HPos::Left => "start",
            HPos::Center => "middle",
            HPos::Right => "end",
        };
        let turn =
            if matches!(style.transform(), FontTransform::Rotate270) { " rotate(-90)" } else { "" };
        let svg = &mut *self.elements.borrow_mut();
        let ink = match style.color().rgb {
            (0, 0, 0) => String::new(),
            _ => format!(r#" fill="{}""#, hex(style.color())),
        };
        *svg += &format!(
            r#"<text transform="translate({x} {y}){turn}" font-size="{size}" text-anchor="{anchor}"{ink}>"#
        );
        let mut baseline_shift = 0.0;
        for span in Text::markup(markup).spans() {
            *svg += "<tspan";
            if span.italic {
                *svg += r#" font-style="oblique""#;
            }
            if span.baseline_shift != 0.0 {
                *svg += &format!(r#" font-size="{:.0}""#, size * SCRIPT_SIZE);
            }
            // Firefox does not support baseline-shift.
            if span.baseline_shift != baseline_shift {
                *svg += &format!(r#" dy="{:.0}""#, size * (span.baseline_shift - baseline_shift));
                baseline_shift = span.baseline_shift;
            }
            let escaped = span.text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            *svg += &format!(">{escaped}</tspan>");
        }
        *svg += "</text>\n";
        Ok(())
    }
}

fn hex(colour: BackendColor) -> String {
    let (red, green, blue) = colour.rgb;
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn points(path: impl IntoIterator<Item = BackendCoord>) -> String {
    path.into_iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}
