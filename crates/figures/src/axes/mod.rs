//! From data values to positions on the page: scales, ticks, frames and colour bars.

pub(crate) mod colour_bar;
pub(crate) mod extent;
pub(crate) mod frame;
pub(crate) mod shares;
