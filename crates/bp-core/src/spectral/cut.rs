//! From one eigenvector to two groups: the sweep cut.
//!
//! The nodes are put in order of their entries, and cut in two where the modularity
//!
//! ```text
//! Q = 2 v (1 − v) n/(n − 1) − (edges cut) / m,      v = the share of the degrees that is below the cut,
//! ```
//!
//! is largest in size. The factor n/(n − 1) makes Q zero for a random cut, as no node links to itself.
//!
//! Cutting at zero would fail on a localised vector. To be orthogonal to the constants it must
//! offset its peak everywhere else, and that hides the groups under one sign.

use super::cluster::Partial;
use crate::Graph;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    /// The highest entry on the lower side.
    at: f64,
    /// |Q|.
    pub strength: f64,
}

impl Cut {
    pub fn best(graph: &Graph, x: &[f64]) -> Self {
        // As the cut passes a node, its edges to higher nodes open and those to lower ones close.
        let mut opened = vec![0i32; x.len()];
        for [i, j] in graph.edges().iter().map(|edge| edge.map(|i| i as usize)) {
            let rise = x[j].total_cmp(&x[i]) as i32;
            opened[i] += rise;
            opened[j] -= rise;
        }
        let mut order: Vec<usize> = (0..x.len()).collect();
        order.sort_unstable_by(|&i, &j| x[i].total_cmp(&x[j]));

        let (degrees, n, m) = (graph.degrees(), x.len() as f64, graph.edges().len() as f64);
        let (mut cut, mut below, mut best) = (0.0, 0.0, Self { at: 0.0, strength: 0.0 });
        for level in order.chunk_by(|&i, &j| x[i] == x[j]) {
            cut += level.iter().map(|&i| f64::from(opened[i])).sum::<f64>();
            below += level.iter().map(|&i| f64::from(degrees[i])).sum::<f64>();
            let v = below / (2.0 * m);
            let strength = (2.0 * v * (1.0 - v) * n / (n - 1.0) - cut / m).abs();
            if strength > best.strength {
                best = Self { at: x[level[0]], strength };
            }
        }
        best
    }

    /// The side of each node that the vector reaches.
    pub fn sides(self, x: &[f64]) -> Partial {
        x.iter().map(|&x_i| (x_i != 0.0).then_some(usize::from(x_i > self.at))).collect()
    }
}
