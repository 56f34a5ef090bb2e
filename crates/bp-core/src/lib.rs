//! The science of blockphase: block models, the methods that look for their groups, and the
//! measurement of where those methods stop working.
//!
//! ```
//! use bp_core::{BlockModel, Confusion, bp};
//!
//! let mut rng = bp_core::seeded(1);
//! let planted = BlockModel::planted(2, 3.0, 0.1)?;
//! let (graph, truth) = planted.sample(10_000, &mut rng)?;
//!
//! let model = bp::Model::new(&planted);
//! let found = bp::infer(&graph, &model, bp::Start::Random, &bp::Options::default(), &mut rng);
//!
//! let overlap = Confusion::new(&truth, &found.marginals.labels(&mut rng)).overlap();
//! assert!(found.converged && overlap > Some(0.75));
//! # Ok::<(), bp_core::ModelError>(())
//! ```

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
mod dynamic;
mod graph;
mod labels;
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
