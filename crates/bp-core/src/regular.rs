//! Random regular graphs, in O(n d) time for any degree d.
//!
//! Each node has d stubs, and the stubs are paired at random. About d²/4 of the pairs are loops or
//! repeats, and each of those is mended by a switch with a random edge:
//!
//! ```text
//! i—j, k—l  →  i—k, j—l
//! ```
//!
//! Mending leaves a bias that vanishes when n is large beside d. Further switches wear it away
//! elsewhere, since they are a Markov chain whose equilibrium is uniform over simple regular graphs.

use std::collections::HashSet;

use rand::{Rng, RngExt, seq::SliceRandom};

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
        let mut wiring =
            std::iter::repeat_with(|| Wiring::paired(nodes, sparse, rng)).flatten().next()?;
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

/// A simple graph whose edges can be both drawn and looked up in constant time.
struct Wiring {
    edges: Vec<[u32; 2]>,
    joined: HashSet<u64>,
}

impl Wiring {
    fn paired(nodes: usize, degree: usize, rng: &mut impl Rng) -> Option<Self> {
        let mut stubs: Vec<u32> = (0..nodes * degree).map(|k| (k / degree) as u32).collect();
        stubs.shuffle(rng);
        let mut joined = HashSet::with_capacity(stubs.len() / 2);
        let (edges, faulty): (Vec<_>, Vec<_>) =
            stubs.as_chunks().0.iter().partition(|&&[i, j]| i != j && joined.insert(key([i, j])));
        let mut wiring = Self { edges, joined };
        for pair in faulty {
            let second = (0..PATIENCE).find_map(|_| wiring.switch(pair, rng))?;
            wiring.edges.push(second);
        }
        Some(wiring)
    }

    fn mix(&mut self, rng: &mut impl Rng) {
        let chosen = rng.random_range(0..self.edges.len());
        let old = self.edges[chosen];
        if let Some(new) = self.switch(old, rng) {
            self.joined.remove(&key(old));
            self.edges[chosen] = new;
        }
    }

    /// Tries to switch i—j with a random edge k—l. If the graph stays simple, i—k takes that
    /// edge's place in the list, and j—l is returned to be given one.
    fn switch(&mut self, [i, j]: [u32; 2], rng: &mut impl Rng) -> Option<[u32; 2]> {
        let arcs = self.edges.as_flattened();
        let arc = rng.random_range(0..arcs.len().max(1));
        let (k, l) = (*arcs.get(arc)?, arcs[arc ^ 1]);
        (self.is_free([i, k]) && self.is_free([j, l])).then(|| {
            self.joined.remove(&key([k, l]));
            self.joined.extend([key([i, k]), key([j, l])]);
            self.edges[arc / 2] = [i, k];
            [j, l]
        })
    }

    fn is_free(&self, [i, j]: [u32; 2]) -> bool {
        i != j && !self.joined.contains(&key([i, j]))
    }
}

fn key([i, j]: [u32; 2]) -> u64 {
    u64::from(i.min(j)) << 32 | u64::from(i.max(j))
}
