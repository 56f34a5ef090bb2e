//! The models that a `[graph]` may name. A new one is a file of [`Form`]s, and a place in [`FORMS`].

mod block;
mod features;
mod form;
mod regular;
mod regular_planted;

pub use features::Features;
pub use form::{FILE, Form, Schema, link_errors};

/// Every way to specify graphs that are drawn. The first is of the default model.
pub static FORMS: &[&Form] = &[
    &block::BY_RATIO,
    &block::BY_DIFFERENCE,
    &block::BY_RATES,
    &block::BY_SIGNAL,
    &block::BY_SNR,
    &block::COLORING,
    &block::BY_MATRIX,
    &block::BY_SIZES,
    &block::BY_SIZES_AND_SNR,
    &regular::REGULAR,
    &regular_planted::BY_RATIO,
    &block::DYNAMIC[0],
    &block::DYNAMIC[1],
    &block::DYNAMIC[2],
    &block::DYNAMIC[3],
    &block::DYNAMIC[4],
];

/// The names of the models that are drawn.
pub fn drawn_names() -> Vec<&'static str> {
    let mut names = Vec::from_iter(FORMS.iter().map(|form| form.schema.model));
    names.dedup();
    names
}

/// The same, and then that of a file.
pub fn names() -> Vec<&'static str> {
    [drawn_names(), vec![FILE.model]].concat()
}
