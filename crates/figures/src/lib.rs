//! Pictures for a journal: line plots and heat maps ([`Figure`]), networks ([`NetworkPlot`]), matrices
//! between groups ([`Blocks`]), groups within groups ([`Hierarchy`]) and groups in time
//! ([`Timeline`]). A plain description goes in; SVG, PDF and PNG come out, the same on every
//! machine, because the font is built in.
//!
//! ```
//! use figures::{Axis, Figure, Panel, Point, Scale, Series, Style, Text};
//!
//! let points = vec![Point::at(4.0, 0.0), Point::at(5.0, 0.5)];
//! let series = vec![Series { label: Text::plain("BP"), style: Style::Joined(0), points }];
//! let [x, y] = ["*c*_{in}", "overlap"].map(|name| Axis::new(Text::markup(name), Scale::Linear));
//! let figure = Figure::new(x, y, vec![Panel { series, ..Panel::default() }]);
//! assert!(figure.render()?.pdf.starts_with(b"%PDF"));
//! # Ok::<(), figures::RenderError>(())
//! ```

mod blocks;
mod canvas;
mod export;
mod extents;
mod figure;
mod frame;
mod hairlines;
mod heat_map;
mod hierarchy;
mod legend;
mod notes;
mod page;
mod palette;
mod region;
mod series;
mod shares;
mod sheet;
mod svg;
mod text;
mod ticks;
mod timeline;
mod web;

pub use blocks::Blocks;
pub use export::{RenderError, Rendered};
pub use figure::{
    Axis, COLUMN_WIDTH, Cell, Figure, Mark, Panel, Point, Region, Rule, Scale, Series, Style,
};
pub use hierarchy::{Branch, Hierarchy};
pub use text::Text;
pub use timeline::Timeline;
pub use web::{Colouring, NetworkPlot};
