//! The two ways to iterate the messages, as the tracing of a branch needs them.

use crate::Generator;
use crate::cavity::population::Population;
use crate::cavity::problem::Edges;
use crate::cavity::{Problem, State, state_evolution};

pub(super) enum Solver {
    /// State evolution, at this order parameter.
    Exact(f64),
    Sampled {
        population: Box<Population>,
        size: usize,
        is_symmetric: bool,
    },
}

impl Solver {
    /// One that suits all these `problems`, with a population of this `size` if it needs one.
    pub fn new(problems: &[Problem], size: usize) -> Self {
        if problems.iter().all(Problem::is_deterministic) {
            return Self::Exact(1.0);
        }
        // At infinite degree the sampler needs the messages of every group.
        let is_symmetric = problems.iter().all(|p| p.is_symmetric() && !p.is_deterministic());
        let population = Population::new(&problems[0], is_symmetric, size, [1.0, 0.0]).into();
        Self::Sampled { population, size, is_symmetric }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(_))
    }

    /// About the standard deviation that one sweep adds to the logit of this `order`.
    pub fn noise(&self, order: f64) -> f64 {
        match self {
            Self::Exact(_) => 1e-10 + 1e-13 / order.min(1.0 - order),
            Self::Sampled { size, .. } => 2.0 / (*size as f64 * (1.0 - order)).sqrt(),
        }
    }

    /// Begins again, from messages that all lean towards the truth alike.
    pub fn restart(&mut self, problem: &Problem, order: f64) {
        match self {
            Self::Exact(m) => *m = order,
            Self::Sampled { population, size, is_symmetric } => {
                **population = Population::new(problem, *is_symmetric, *size, [0.0, order]);
            }
        }
    }

    pub fn order(&self) -> f64 {
        match self {
            Self::Exact(m) => *m,
            Self::Sampled { population, .. } => population.order(),
        }
    }

    pub fn set_order(&mut self, order: f64) {
        match self {
            Self::Exact(m) => *m = order,
            Self::Sampled { population, .. } => population.set_order(order),
        }
    }

    pub fn sweep(&mut self, problem: &Problem, rng: &mut Generator) -> State {
        match self {
            Self::Exact(m) => {
                let state = state_evolution::iterate(problem, *m);
                *m = state.order;
                state
            }
            Self::Sampled { population, .. } => population.sweep(problem, rng),
        }
    }

    /// The order parameter that a sweep would give.
    pub fn trial(&mut self, problem: &Problem, rng: &mut Generator) -> f64 {
        match self {
            Self::Exact(m) => state_evolution::iterate(problem, *m).order,
            Self::Sampled { population, .. } => population.trial(problem, rng).order,
        }
    }

    /// How the free energy changes between two nearby problems, if a fixed point between them has this `state`.
    pub fn change(
        &self,
        ends @ [from, to]: [&Problem; 2],
        state: &State,
        rng: &mut Generator,
    ) -> Option<f64> {
        let are_nodes_alike = match (&from.edges, &to.edges) {
            (Edges::Sparse(from), Edges::Sparse(to)) => from.weights == to.weights,
            (Edges::Gaussian { features, .. }, Edges::Gaussian { features: new, .. }) => {
                features == new
            }
            _ => false,
        };
        if !are_nodes_alike || from.sizes != to.sizes || from.label_noise != to.label_noise {
            return None;
        }
        let of_edges = match (self, &from.edges, &to.edges) {
            (Self::Sampled { population, .. }, ..) => population.change_by_edges(ends, rng),
            (Self::Exact(order), Edges::Gaussian { snr, .. }, Edges::Gaussian { snr: new, .. }) => {
                let m = from.alpha + (1.0 - from.alpha) * order;
                (snr - new) * (from.groups() - 1) as f64 * m * m / 4.0
            }
            _ => unreachable!("state evolution is for Gaussian edges"),
        };
        Some(of_edges - (to.alpha - from.alpha) * state.information)
    }
}
