//! From data values to positions on the page: scales, ticks, bands, frames and colour bars.

pub(crate) mod bands;
pub(crate) mod colour_bar;
pub(crate) mod extent;
pub(crate) mod frame;
