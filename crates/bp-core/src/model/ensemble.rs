//! What the rest of the library needs to know of a family of random graphs.

use crate::{BlockModel, Generator, Graph, Labels, ModelError};

/// A law of graphs with hidden labels. BP and the other methods see only its [parameters](Self::parameters).
pub trait Ensemble {
    /// The n_a and c_ab of its posterior.
    fn parameters(&self) -> &BlockModel;

    /// The law of its degrees, but for any [tail](BlockModel::tail).
    fn degrees(&self) -> Degrees {
        Degrees::Poisson
    }

    /// The mean number of further neighbours at the end of an edge, over the mean degree. It multiplies
    /// c λ² in the Kesten–Stigum bound.
    fn relative_excess_degree(&self) -> f64 {
        match self.degrees() {
            Degrees::Regular => (1.0 - 1.0 / self.parameters().degree()).max(0.0),
            Degrees::Poisson | Degrees::Infinite => 1.0,
        }
    }

    /// Says why it has no graph of so many `nodes`, if it has none.
    fn check(&self, nodes: usize) -> Result<(), ModelError> {
        self.parameters().group_counts(nodes).map(drop)
    }

    /// A graph of so many `nodes`, and its hidden labels.
    fn draw(&self, nodes: usize, rng: &mut Generator) -> Result<(Graph, Labels), ModelError>;

    /// About the most bytes that drawing a graph takes. By default its edges are held twice.
    fn memory(&self, nodes: f64, edges: f64) -> f64 {
        16.0 * nodes + 16.0 * edges
    }
}

/// How the nodes' degrees scatter about their mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Degrees {
    /// Each pair of nodes is joined independently.
    Poisson,
    /// Every node has the same degree.
    Regular,
    /// The limit c → ∞ at a fixed c λ².
    Infinite,
}

impl Ensemble for BlockModel {
    fn parameters(&self) -> &BlockModel {
        self
    }

    fn draw(&self, nodes: usize, rng: &mut Generator) -> Result<(Graph, Labels), ModelError> {
        self.sample(nodes, rng)
    }
}

/// Random regular graphs, with labels that have no bearing on their edges.
#[derive(Clone, Debug)]
pub struct RandomRegular {
    degree: f64,
    parameters: BlockModel,
}

impl RandomRegular {
    /// Every node has this `degree`, and the labels are of equal groups.
    pub fn new(groups: usize, degree: f64) -> Result<Self, ModelError> {
        Ok(Self { degree, parameters: BlockModel::planted(groups, degree, 1.0)? })
    }
}

impl Ensemble for RandomRegular {
    fn parameters(&self) -> &BlockModel {
        &self.parameters
    }

    fn degrees(&self) -> Degrees {
        Degrees::Regular
    }

    fn check(&self, nodes: usize) -> Result<(), ModelError> {
        let (n, degree) = (nodes as f64, self.degree);
        match degree.fract() == 0.0 && degree < n && (n * degree) % 2.0 == 0.0 {
            true => self.parameters.check(nodes),
            false => Err(ModelError::Degree { nodes, degree }),
        }
    }

    fn draw(&self, nodes: usize, rng: &mut Generator) -> Result<(Graph, Labels), ModelError> {
        self.check(nodes)?;
        let graph = Graph::random_regular(nodes, self.degree as usize, rng);
        Ok((graph.expect("the degree was checked"), self.parameters.deal(nodes, rng)?))
    }

    /// It also holds the edges' stubs, and a hash table of them.
    fn memory(&self, nodes: f64, edges: f64) -> f64 {
        16.0 * nodes + 48.0 * edges
    }
}

/// The limit of large degree, in which only the groups' sizes and c λ² matter. It has a theory, and no graphs.
#[derive(Clone, Debug)]
pub struct InfiniteDegree(BlockModel);

impl InfiniteDegree {
    /// Groups of these `sizes` and of equal mean degrees. The sign of `snr` makes no difference.
    pub fn new(sizes: &[f64], snr: f64) -> Result<Self, ModelError> {
        Ok(Self(BlockModel::with_signal(sizes, 4.0 * snr.abs(), 0.5)?))
    }
}

impl Ensemble for InfiniteDegree {
    /// A model of finite degree with the same sizes and c λ².
    fn parameters(&self) -> &BlockModel {
        &self.0
    }

    fn degrees(&self) -> Degrees {
        Degrees::Infinite
    }

    fn check(&self, _: usize) -> Result<(), ModelError> {
        Ok(())
    }

    fn draw(&self, nodes: usize, _: &mut Generator) -> Result<(Graph, Labels), ModelError> {
        Err(ModelError::Degree { nodes, degree: f64::INFINITY })
    }
}
