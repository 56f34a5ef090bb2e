//! Line plots and heat maps for a journal column. A plain [`Figure`] goes in; SVG, PDF and PNG
//! come out, the same on every machine, because the font is built in.
//!
//! ```
//! use figures::{Axis, Figure, Point, Series, Style, Text};
//!
//! let mut figure = Figure::new(Axis::linear(Text::markup("*c*_{in}")), Axis::linear(Text::plain("overlap")));
//! let points = vec![Point::at(4.0, 0.0), Point::at(5.0, 0.5)];
//! figure.series.push(Series { label: Text::plain("BP"), style: Style::Joined(0), points });
//! assert!(figure.render()?.pdf.starts_with(b"%PDF"));
//! # Ok::<(), figures::RenderError>(())
//! ```

mod canvas;
mod export;
mod figure;
mod frame;
mod heat_map;
mod legend;
mod page;
mod series;
mod svg;
mod text;
mod ticks;

pub use export::{RenderError, Rendered};
pub use figure::{Axis, Cell, Figure, HeatMap, Mark, Point, Rule, Scale, Series, Style};
pub use text::Text;
