//! What a spectral method finds, and the groups that it shows.

use rand::Rng;

use super::cluster::{Embedding, Partial, Points, Rounding, completed};
use crate::{Graph, Labels, Subgraph};

/// The mixture's time grows as q³. Up to this many groups it is small beside one run of EM.
const FEW_GROUPS: usize = 4;

/// An eigenvalue and its eigenvector.
#[derive(Clone, Debug)]
pub struct Eigenpair {
    /// The eigenvalue.
    pub value: f64,
    /// A unit vector, with one entry for each node.
    pub vector: Vec<f64>,
}

impl Eigenpair {
    /// The inverse participation ratio Σ x_i⁴, which is 1/k for a vector spread evenly on k nodes.
    pub fn localisation(&self) -> f64 {
        self.vector.iter().map(|x| (x * x) * (x * x)).sum()
    }
}

/// What was found outside the bulk. The Laplacians and the modularity matrix give the ends of their
/// spectra, whether or not those stand apart from it.
#[derive(Clone, Debug)]
pub struct Outliers {
    /// The eigenpairs, from the strongest. Even a graph with no groups usually has one.
    pub pairs: Vec<Eigenpair>,
    /// How many times the matrix was applied.
    pub products: usize,
    /// False if the search was cut off at `max_products`.
    pub converged: bool,
    /// Vectors that are clustered beside the pairs', but are not outliers: the best of the bulk,
    /// or a stand-in for the leading one.
    pub(super) others: Vec<Vec<f64>>,
    /// The nodes' degrees, which say how noisy their entries are.
    pub(super) degrees: Vec<u32>,
    pub(super) rounding: Rounding,
}

impl Outliers {
    /// Whether there are [`labels`](Self::labels). On a small or dense graph there can be with only
    /// one outlier, since the best vectors of the bulk are not noise there.
    pub fn has_labels(&self) -> bool {
        match self.rounding {
            Rounding::Even { trivial, .. } => self.pairs.len() > trivial,
            Rounding::Mixture(_) => self.vectors().len() > 1,
        }
    }

    /// The nodes in `groups` groups, or `None` if the spectrum shows no structure.
    pub fn labels(&self, groups: usize, rng: &mut impl Rng) -> Option<Labels> {
        self.has_labels().then(|| completed(&self.partition(groups, rng), groups, rng))
    }

    /// Labels for a method that goes on to fit the sizes itself. With many groups it is spared the
    /// mixture, which would take longer than that method does.
    pub(crate) fn starting_labels(&self, groups: usize, rng: &mut impl Rng) -> Option<Labels> {
        if groups <= FEW_GROUPS || !self.has_labels() {
            return self.labels(groups, rng);
        }
        let embedding = Embedding::new(&self.vectors(), &self.degrees);
        Some(completed(&embedding.k_means(Points::Directions, groups, rng), groups, rng))
    }

    fn partition(&self, groups: usize, rng: &mut impl Rng) -> Partial {
        let (vectors, degrees) = (self.vectors(), &self.degrees);
        let embed = |vectors| Embedding::new(vectors, degrees);
        match self.rounding {
            Rounding::Mixture(points) => embed(&vectors).groups(points, groups, rng),
            Rounding::Even { trivial, cut } => match (&vectors[trivial..self.pairs.len()], cut) {
                ([x], Some(cut)) if groups == 2 => cut.sides(x),
                (informative, _) => embed(informative).k_means(Points::Directions, groups, rng),
            },
        }
    }

    /// The first `count` of the vectors.
    pub(crate) fn strongest(&self, count: usize) -> Self {
        let pairs = Vec::from_iter(self.pairs.iter().take(count).cloned());
        let others = self.others.iter().take(count - pairs.len()).cloned().collect();
        Self { pairs, others, degrees: self.degrees.clone(), ..*self }
    }

    pub(super) fn new(pairs: Vec<Eigenpair>, products: usize, converged: bool) -> Self {
        let rounding = Rounding::Mixture(Points::Directions);
        Self { pairs, products, converged, others: Vec::new(), degrees: Vec::new(), rounding }
    }

    /// All that are clustered, the pairs' first.
    pub(super) fn vectors(&self) -> Vec<&[f64]> {
        self.pairs.iter().map(|pair| &pair.vector).chain(&self.others).map(Vec::as_slice).collect()
    }

    /// Notes the degrees of the graph that they belong to.
    pub(super) fn on(self, graph: &Graph) -> Self {
        Self { degrees: graph.degrees(), ..self }
    }

    /// Adds the degrees as a vector, for a matrix that lacks the leading one.
    pub(super) fn with_degrees_for_leading(mut self, graph: &Graph) -> Self {
        self.others.push(super::unit(graph.degrees().iter().map(|&d| d.into())));
        self
    }

    /// Takes vectors on a subgraph to the whole graph, with zeros elsewhere.
    pub(super) fn extended(mut self, subgraph: &Subgraph) -> Self {
        let vectors = self.pairs.iter_mut().map(|pair| &mut pair.vector).chain(&mut self.others);
        vectors.for_each(|vector| *vector = subgraph.extend(vector));
        self
    }

    pub(super) fn absorb(&mut self, more: Self) {
        self.products += more.products;
        self.converged &= more.converged;
        self.pairs.extend(more.pairs);
    }

    pub(super) fn map_values(mut self, eigenvalue: impl Fn(f64) -> f64) -> Self {
        self.pairs.iter_mut().for_each(|pair| pair.value = eigenvalue(pair.value));
        self
    }
}
