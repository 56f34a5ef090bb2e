//! A graph as an imperfect survey finds it.
//!
//! Missing a share u of the links, and adding false ones at random for a share f, gives another block
//! model:
//!
//! ```text
//! c′_ab = (1 − u) c_ab + f c        c′ λ′² = c λ² (1 − u)² / (1 − u + f)
//! ```

use rand::{Rng, RngExt, seq::SliceRandom};

use super::{Rating, auc};
use crate::model::probability;
use crate::{BlockModel, Graph, ModelError};

/// Missing links are compared with this many pairs that have none. Their sampling error in the AUC is then
/// below 0.001.
const UNLINKED_PAIRS: usize = 200_000;

/// In a graph so dense that this many tries find no free pair, on average, fewer pairs are drawn.
const TRIES_PER_PAIR: usize = 20;

/// What the survey gets wrong, as shares of the true links.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Errors {
    /// u
    pub missing: f64,
    /// f
    pub spurious: f64,
}

/// What a survey got wrong, which is hidden from every method.
#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// The true links that it missed.
    pub missing: Vec<[u32; 2]>,
    /// The links that it made up, in order.
    pub spurious: Vec<[u32; 2]>,
}

impl Errors {
    /// The model of the graphs that are observed.
    pub fn on_model(self, model: BlockModel) -> Result<BlockModel, ModelError> {
        let (kept, added) = (1.0 - probability(self.missing)?, self.spurious * model.degree());
        if added < 0.0 {
            return Err(ModelError::Negative(added));
        }
        let rates = model.affinity().map(|c_ab| kept * c_ab + added);
        Ok(model.with_affinity(rates))
    }

    /// The observed graph, and its mistakes. It must have no marks or snapshots. With the same
    /// generator, a larger share misses the same links and more.
    pub fn on_graph(self, graph: &Graph, rng: &mut impl Rng) -> (Graph, Observed) {
        let mut links = Vec::from_iter(graph.each_link());
        let [missed, added] = [self.missing, self.spurious]
            .map(|share| (share * links.len() as f64).round() as usize);
        links.shuffle(rng);
        let missing = links.split_off(links.len() - missed);
        let mut is_new = rustc_hash::FxHashSet::default();
        let free = unlinked(graph, added, rng).filter(|&pair| is_new.insert(pair));
        let mut spurious = Vec::from_iter(free.take(added));
        spurious.sort_unstable();
        links.extend(&spurious);
        (graph.with_links(graph.nodes(), &links), Observed { missing, spurious })
    }
}

impl Observed {
    /// How well a `rating` of the observed `graph` tells the missing links from pairs that have none.
    pub fn auc_of_missing(
        &self,
        graph: &Graph,
        rating: &dyn Rating,
        rng: &mut impl Rng,
    ) -> Option<f64> {
        self.missing.first()?;
        let missing = graph.with_links(graph.nodes(), &self.missing);
        let pairs = unlinked(graph, UNLINKED_PAIRS, rng).filter(|&pair| !missing.has_arc(pair));
        let rate = |pair| rating.of_absent(pair);
        let mut unlinked = Vec::from_iter(pairs.take(UNLINKED_PAIRS).map(rate));
        auc(&Vec::from_iter(self.missing.iter().copied().map(rate)), &mut unlinked)
    }

    /// How well it tells the true links from the false ones.
    pub fn auc_of_spurious(&self, graph: &Graph, rating: &dyn Rating) -> Option<f64> {
        self.spurious.first()?;
        let rate = |link| rating.of_present(link);
        let true_links =
            graph.each_link().filter(|link| self.spurious.binary_search(link).is_err());
        let mut spurious = Vec::from_iter(self.spurious.iter().copied().map(rate));
        auc(&Vec::from_iter(true_links.map(rate)), &mut spurious)
    }
}

/// Random pairs that have no link, and enough tries at them for the `wanted` number.
fn unlinked(graph: &Graph, wanted: usize, rng: &mut impl Rng) -> impl Iterator<Item = [u32; 2]> {
    let pairs = (0..TRIES_PER_PAIR * wanted).map(|_| {
        let [i, j] = [(); 2].map(|()| rng.random_range(0..graph.nodes() as u32));
        if graph.is_directed() { [i, j] } else { [i.min(j), i.max(j)] }
    });
    pairs.filter(|&[i, j]| i != j && !graph.has_arc([i, j]))
}
