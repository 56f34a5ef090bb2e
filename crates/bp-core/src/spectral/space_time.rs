//! The non-backtracking matrix through space and time (Ghasemian et al., 2016), which is BP near its
//! uniform point.
//!
//! Each kind of edge has its own signal λ: that of the block model within a snapshot, and η through
//! time. With A and D the adjacency and degrees of one kind, and x the sum of U over all kinds,
//!
//! ```text
//! U ← λ (A x − V)        V ← λ (D x − U)
//! ```
//!
//! What is constant on a snapshot is projected out, as BP's field would remove it.
//!
//! Where single snapshots show the groups, the leading modes gather on whichever show them best by
//! chance. So once modes are found, each snapshot's part of them is scaled up, and turned to match
//! the earlier ones.

use faer::{Mat, Scale};
use rand::{Rng, RngExt};

use super::search::{patience, resolution};
use super::vectors::orthonormaliser;
use super::{Eigenpair, Options, Outliers, Rounding};
use crate::{BlockModel, Graph, Mark, theory};

/// The vectors are orthonormalised and tested after this many products. That costs more than a product, and
/// a few products cannot make them parallel.
const ROUND: usize = 5;

/// The rounds in which the snapshots are scaled and matched.
const JOINING_ROUNDS: usize = 6;

/// Vectors that still turn by this much in a product, when patience runs out, are part of the bulk. A real
/// outlier has stopped turning by then, and complex modes never do.
const WANDERING: f64 = 0.1;

/// The q − 1 leading modes for a `model` whose groups are all alike, unless they are lost in the bulk.
/// Their eigenvalue passes 1 where c λ² G does.
///
/// # Panics
/// If the model is not dynamic, or is not that of the graph's snapshots and marks.
pub fn space_time(
    graph: &Graph,
    model: &BlockModel,
    options: &Options,
    rng: &mut impl Rng,
) -> Outliers {
    let eta = model.dynamics().expect("the model is dynamic").persistence;
    let in_space = theory::signals_by_mark(model).expect("the groups are alike");
    let operator = Operator::new(graph, in_space.iter().map(|[_, signal]| *signal).chain([eta]));
    let size = 2 * operator.signals.len() * graph.nodes();
    let mut vectors = Mat::from_fn(size, model.groups() - 1, |_, _| rng.random::<f64>() - 0.5);

    let (patience, mut products) = (patience(graph.nodes(), resolution(graph.nodes())), 0);
    loop {
        (1..ROUND).for_each(|_| operator.apply(&mut vectors));
        let before = &vectors * orthonormaliser(&(vectors.transpose() * &vectors));
        vectors.copy_from(&before);
        operator.apply(&mut vectors);
        products += ROUND;

        let within = before.transpose() * &vectors;
        let residual = (&vectors - &before * &within).norm_l2() / vectors.norm_l2();
        let is_over = products as f64 >= patience;
        let converged = residual.is_nan() || residual < options.tolerance || is_over;
        if !converged && products < options.max_products {
            continue;
        }
        let is_found = residual <= WANDERING || !converged && residual.is_finite();
        let more = if is_found {
            JOINING_ROUNDS.min(options.max_products.saturating_sub(products) / ROUND)
        } else {
            0
        };
        for _ in 0..more {
            operator.join_snapshots(&mut vectors, eta);
            (0..ROUND).for_each(|_| operator.apply(&mut vectors));
        }
        if is_found {
            operator.join_snapshots(&mut vectors, eta);
        }
        let pair = |k: usize| {
            let x = operator.sum(vectors.col_as_slice(k), operator.signals.len());
            let length = x.iter().map(|x| x * x).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
            Eigenpair { value: within[(k, k)], vector: x.iter().map(|x| x / length).collect() }
        };
        let pairs = (0..if is_found { within.ncols() } else { 0 }).map(pair).collect();
        let rounding = Rounding::Even { trivial: 0, cut: None };
        return Outliers { rounding, ..Outliers::new(pairs, products + more * ROUND, converged) };
    }
}

struct Operator<'a> {
    graph: &'a Graph,
    /// Each link with its kind. The steps through time are the last kind, and an arc counts as an edge.
    links: Vec<([u32; 2], Mark)>,
    signals: Vec<f64>,
    /// For each kind, each node's degree.
    degrees: Vec<Vec<f64>>,
}

impl<'a> Operator<'a> {
    fn new(graph: &'a Graph, signals: impl Iterator<Item = f64>) -> Self {
        let steps = graph.steps_in_time().map(|step| (step, graph.mark_count() as Mark));
        let mut links = Vec::from_iter(graph.marked_edges().chain(steps));
        links.sort_unstable();
        let mut degrees = vec![vec![0.0; graph.nodes()]; graph.mark_count() + 1];
        for &(link, kind) in &links {
            link.iter().for_each(|&node| degrees[usize::from(kind)][node as usize] += 1.0);
        }
        Self { graph, links, signals: signals.collect(), degrees }
    }

    /// The sum of U over the first so many `kinds`. A vector holds U and then V, for each kind in turn.
    fn sum(&self, vector: &[f64], kinds: usize) -> Vec<f64> {
        let mut x = vec![0.0; self.graph.nodes()];
        for u in vector.chunks(x.len()).step_by(2).take(kinds) {
            x.iter_mut().zip(u).for_each(|(x, u)| *x += u);
        }
        x
    }

    /// Makes the vectors orthonormal on each snapshot, and as like those of the earlier ones as a
    /// rotation can. Only what comes through space is compared, since the rest is an echo.
    fn join_snapshots(&self, vectors: &mut Mat<f64>, persistence: f64) {
        let (n, k) = (self.graph.individuals(), vectors.ncols());
        let in_space = Vec::from_iter(
            (0..k).map(|k| self.sum(vectors.col_as_slice(k), self.signals.len() - 1)),
        );
        let mut memory = Mat::<f64>::zeros(n, k);
        for first in (0..self.graph.nodes()).step_by(n) {
            let own = Mat::from_fn(n, k, |i, k| in_space[k][first + i]);
            if own.norm_l2() < 1e-100 {
                continue;
            }
            let mut mix = orthonormaliser(&(own.transpose() * &own));
            if let Ok(svd) = ((&own * &mix).transpose() * &memory).svd() {
                mix = &mix * svd.U() * svd.V().transpose();
            }
            memory = Scale(persistence) * &memory + &own * &mix;
            for row in (first..vectors.nrows()).step_by(self.graph.nodes()) {
                let mixed = vectors.subrows(row, n) * &mix;
                vectors.subrows_mut(row, n).copy_from(&mixed);
            }
        }
    }

    fn apply(&self, vectors: &mut Mat<f64>) {
        let n = self.graph.nodes();
        for k in 0..vectors.ncols() {
            let vector = vectors.col_as_slice_mut(k);
            let x = self.sum(vector, self.signals.len());
            for (both, degrees) in vector.chunks_mut(2 * n).zip(&self.degrees) {
                let (u, v) = both.split_at_mut(n);
                (0..n).for_each(|i| (u[i], v[i]) = (-v[i], degrees[i] * x[i] - u[i]));
            }
            for &(edge, kind) in &self.links {
                let (u, [i, j]) = (2 * n * usize::from(kind), edge.map(|node| node as usize));
                vector[u + i] += x[j];
                vector[u + j] += x[i];
            }
            for (both, signal) in vector.chunks_mut(2 * n).zip(&self.signals) {
                for snapshot in both.chunks_mut(self.graph.individuals()) {
                    let mean = snapshot.iter().sum::<f64>() / snapshot.len() as f64;
                    snapshot.iter_mut().for_each(|entry| *entry = signal * (*entry - mean));
                }
            }
        }
    }
}
