//! From data values to positions on the page: scales, ticks, bands, frames and colour bars.

mod bands;
pub(crate) mod colour_bar;
mod extent;
mod frame;

pub(crate) use bands::Bands;
pub use extent::Scale;
pub(crate) use extent::{Extent, widest};
pub(crate) use frame::{Frame, LABEL_GAP, TICK};
