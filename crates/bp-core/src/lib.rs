#![doc = include_str!("../README.md")]

pub mod active;
pub mod annealing;
pub mod bp;
pub mod cavity;
pub mod detect;
pub mod em;
pub mod links;
pub mod mcmc;
pub mod mean_field;
pub mod modularity;
pub mod pseudo_likelihood;
pub mod spectral;
pub mod svi;
pub mod theory;
pub mod threshold;
pub mod topics;

mod adjacency_list;
mod affinity;
mod block_model;
mod boltzmann;
mod buffer;
mod chain;
mod degrees;
mod dynamic;
mod graph;
mod labels;
mod log_product;
mod marginals;
mod mixing;
mod naming;
mod parallel;
mod posterior;
mod regular;
mod sample;
mod score;
mod simd;
mod subgraph;
mod wiring;

pub use affinity::Affinity;
pub use block_model::{BlockModel, MAX_GROUPS, ModelError};
pub use degrees::degree_law;
pub use dynamic::Dynamics;
pub use graph::{Graph, Mark, Way};
pub use labels::{Group, Labels, Revealed};
pub use marginals::Marginals;
pub use mixing::Mixing;
pub use score::Confusion;
pub use subgraph::Subgraph;

/// The random number generator that results are reproducible with.
pub type Generator = rand_pcg::Pcg64Mcg;

/// The generator for `seed`.
pub fn seeded(seed: u64) -> Generator {
    rand::SeedableRng::seed_from_u64(seed)
}
