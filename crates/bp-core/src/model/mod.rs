//! Ensembles of random graphs with hidden groups, and their samplers.

pub mod regular_planted;

mod affinity;
mod arc_kinds;
mod block_model;
mod degrees;
mod dynamics;
mod ensemble;
mod metadata;
mod mixing;
mod sampling;
mod tail;

pub use affinity::Affinity;
pub(crate) use arc_kinds::{ArcKind, ArcKinds};
pub(crate) use block_model::probability;
pub use block_model::{BlockModel, MAX_GROUPS, ModelError};
pub use degrees::degree_law;
pub use dynamics::Dynamics;
pub use ensemble::{Degrees, Ensemble, InfiniteDegree, RandomRegular};
pub use metadata::{NodeFeatures, NoisyLabels};
pub use mixing::Mixing;
pub(crate) use mixing::{PSEUDOCOUNT, mark_laws};
pub(crate) use tail::WeightLaw;
