//! Random regular graphs, in O(n d) time for any degree d.
//!
//! Each node has d stubs, and the stubs are paired at random. About d²/4 of the pairs are loops or
//! repeats, and each of those is mended by a switch with a random edge.
//!
//! Mending leaves a bias that vanishes when n is large beside d. Further switches wear it away
//! elsewhere, since they are a Markov chain whose equilibrium is uniform over simple regular graphs.

use rand::{Rng, seq::SliceRandom};

use super::rewiring::Wiring;
use crate::Graph;

/// The switches tried for each edge, up to d⁴ edges. A larger graph has no bias worth the time.
const MIXING: usize = 10;

/// On a tiny graph there may be no switch that mends a pair. After this many tries, start again.
const PATIENCE: usize = 200;

impl Graph {
    /// A random simple graph in which every node has the same `degree`, if there is one.
    /// It is asymptotically uniform among such graphs.
    pub fn random_regular(nodes: usize, degree: usize, rng: &mut impl Rng) -> Option<Self> {
        if degree >= nodes || nodes % 2 == 1 && degree % 2 == 1 {
            return None;
        }
        // Switches need room, so a graph with most of the pairs is drawn as its complement.
        let sparse = degree.min(nodes - 1 - degree);
        let mut wiring = std::iter::repeat_with(|| paired(nodes, sparse, rng)).flatten().next()?;
        for _ in 0..MIXING * wiring.edges.len().min(sparse.saturating_pow(4)) {
            wiring.mix(rng);
        }
        if sparse < degree {
            let pairs = (0..nodes as u32).flat_map(|j| (0..j).map(move |i| [i, j]));
            wiring.edges = pairs.filter(|&pair| wiring.is_free(pair)).collect();
        }
        Some(Self::new(nodes, &wiring.edges))
    }
}

fn paired(nodes: usize, degree: usize, rng: &mut impl Rng) -> Option<Wiring> {
    let mut stubs: Vec<u32> = (0..nodes * degree).map(|k| (k / degree) as u32).collect();
    stubs.shuffle(rng);
    let mut wiring = Wiring::with_capacity(stubs.len() / 2);
    let faulty = Vec::from_iter(stubs.as_chunks().0.iter().filter(|&&pair| !wiring.join(pair)));
    for &pair in faulty {
        let second = (0..PATIENCE).find_map(|_| wiring.switch(pair, rng))?;
        wiring.edges.push(second);
    }
    Some(wiring)
}
