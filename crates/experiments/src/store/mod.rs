//! What is kept on disk: a sweep's folder, its journal, and the outputs that each command owns.

pub mod journal;

mod folder;
mod owned;
mod provenance;

pub use folder::{Folder, Lock};
pub use journal::Journal;
pub use owned::{Owned, Owner, Update};
pub use provenance::Provenance;
