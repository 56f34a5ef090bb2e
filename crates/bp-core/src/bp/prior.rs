//! The prior π^i_a of each node. It is n_a, unless the node has one of its own or its label is revealed.

use std::sync::Arc;

use crate::model::NodeFeatures;
use crate::{Marginals, Revealed};

#[derive(Clone, Debug)]
pub(crate) struct Prior {
    /// n_a
    pub sizes: Vec<f64>,
    pub of_nodes: Option<Arc<Marginals>>,
    /// The engine multiplies the priors by what these say, which changes as it runs.
    pub features: Option<Arc<NodeFeatures>>,
    /// These nodes are certain, whatever else their prior would be.
    pub revealed: Revealed,
}

impl Prior {
    /// Every node has the prior n_a.
    pub fn new(sizes: Vec<f64>) -> Self {
        Self { sizes, of_nodes: None, features: None, revealed: Revealed::default() }
    }

    /// Whether that is so.
    pub fn is_shared(&self) -> bool {
        self.of_nodes.is_none() && self.features.is_none() && self.revealed.is_empty()
    }

    /// Whether a node has another.
    pub fn is_own(&self, node: usize) -> bool {
        self.of_nodes.is_some() || self.revealed.get(node).is_some()
    }

    /// π^i_a
    #[inline]
    pub fn of(&self, node: usize, a: usize) -> f64 {
        match (self.revealed.get(node), &self.of_nodes) {
            (Some(known), _) => f64::from(usize::from(known) == a),
            (None, Some(priors)) => priors.of(node)[a].into(),
            (None, None) => self.sizes[a],
        }
    }

    /// The greatest π^i_a / n_a, as a numerator and a denominator.
    fn scale(&self, node: usize) -> [f64; 2] {
        let each = self.sizes.iter().enumerate().map(|(a, &n_a)| [self.of(node, a), n_a]);
        each.max_by(|s, t| (s[0] * t[1]).total_cmp(&(t[0] * s[1]))).expect("there are groups")
    }

    /// Each π^i_a / n_a over the greatest of them. The engine multiplies a node's weights n_a by these.
    pub fn factors(&self, node: usize) -> impl Iterator<Item = f64> {
        let [top, bottom] = self.scale(node);
        let each = self.sizes.iter().enumerate();
        each.map(move |(a, n_a)| (self.of(node, a) * bottom) / (n_a * top))
    }

    /// What those factors leave out of log Z on so many `nodes`.
    pub fn log_scale(&self, nodes: usize) -> f64 {
        let own = (0..nodes).filter(|&i| self.is_own(i));
        own.map(|node| self.scale(node)).map(|[top, bottom]| -libm::log(bottom / top)).sum()
    }
}
