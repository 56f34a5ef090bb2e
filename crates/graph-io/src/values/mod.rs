//! What one cell or field holds: a number, a weight, a time or a name.

pub mod guard;
pub mod number;
pub mod spelling;
pub mod time;
pub mod weight;
