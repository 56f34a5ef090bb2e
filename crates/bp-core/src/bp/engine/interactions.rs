//! A model's factors on one graph, in the form that the kernel uses.

use super::bernoulli::{Bernoulli, Probability};
use super::coupling::Coupling;
use super::field::Field;
use crate::Affinity;
use crate::bp::Model;
use crate::bp::non_edges::NonEdgeFactor;

#[derive(Clone)]
pub(super) struct Interactions {
    /// The coupling of each kind of arc...
    pub matrices: Vec<Affinity>,
    /// ...and the same for the kernel.
    pub couplings: Vec<Coupling>,
    /// The rates that act as a mean field.
    pub poisson: Option<Affinity>,
    pub bernoulli: Option<Bernoulli>,
}

impl Interactions {
    /// With the Bernoulli factors of an `absent` edge, or else those of the sparse equations.
    pub fn new(model: &Model, absent: Option<NonEdgeFactor>, field: &Field) -> Self {
        let (q, matrices) = (model.groups(), model.couplings(absent.as_ref()));
        let couplings = Vec::from_iter(matrices.iter().map(|c| Coupling::new(c, q)));
        let Some(NonEdgeFactor { bernoulli: p, poisson }) = absent else {
            return Self {
                matrices,
                couplings,
                poisson: model.non_edges.rates().cloned(),
                bernoulli: None,
            };
        };
        let of_pair = Probability::new(&model.either_way(&p), q);
        let of_weight = |g: usize| match field.weights() {
            0 => of_pair.clone(),
            _ if field.is_of_senders(g) => Probability::new(&p.transposed(), q),
            _ => Probability::new(&p, q),
        };
        let poisson = Some(poisson).filter(|rates| rates.range().1 > 0.0);
        let bernoulli = Bernoulli {
            of_weights: (0..field.weights().max(1)).map(of_weight).collect(),
            is_like_edges: matrices.len() == 1 && model.beta == 1.0 && poisson.is_none(),
            through_time: model.kinds.dynamics.map(|_| matrices.len() as i32 - 1),
            of_pair,
        };
        Self { matrices, couplings, poisson, bernoulli: Some(bernoulli) }
    }
}
