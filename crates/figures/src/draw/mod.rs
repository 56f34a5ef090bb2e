//! Shapes, text and plot symbols, written as SVG elements.

pub(crate) mod canvas;
mod svg;
pub(crate) mod symbols;
