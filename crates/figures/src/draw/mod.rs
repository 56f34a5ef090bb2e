//! Shapes, text and plot symbols, written as SVG elements.

mod canvas;
mod svg;
pub(crate) mod symbols;

pub(crate) use canvas::*;
