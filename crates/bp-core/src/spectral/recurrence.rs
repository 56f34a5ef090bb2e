//! The one operator behind every spectral method: a two-step recurrence on the graph,
//!
//! ```text
//! x_{t+1} = (a K + b + b′ D) x_t + (c + c′ D) x_{t−1}
//! ```
//!
//! with D the degrees, and K the adjacency matrix A or a close relative. Its modes are x_t = μᵗ x.
//! Each method chooses the coefficients so that its bulk of eigenvalues becomes a disc of μ, and
//! its outliers become the modes that grow fastest.

use fearless_simd::{Level, dispatch, f64x4, prelude::*};

use super::vectors::{BUNDLE, Vectors};
use crate::buffer::prefetch;
use crate::graph::{Graph, by_falling_degree};

/// How many arcs ahead a neighbour's entries are asked for.
const AHEAD: usize = 96;

/// The diagonal matrix `constant + per_degree × D`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Diagonal {
    pub constant: f64,
    pub per_degree: f64,
}

/// The matrix K that joins the nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Links {
    /// A.
    Adjacency,
    /// D⁻¹A.
    Walk,
    /// (D + τ)⁻¹A.
    Regularised { tau: f64 },
    /// A − ddᵀ/2m.
    Modularity,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Recurrence {
    pub links: Links,
    pub neighbours: f64,
    pub current: Diagonal,
    pub previous: Diagonal,
}

/// A graph's adjacency lists, with the nodes renumbered by falling degree.
pub(super) struct Neighbours {
    /// The new number of each node.
    pub rank: Vec<u32>,
    pub degrees: Vec<u32>,
    /// The lists end to end, and then `AHEAD` zeros.
    lists: Vec<u32>,
}

impl Diagonal {
    pub const fn uniform(constant: f64) -> Self {
        Self { constant, per_degree: 0.0 }
    }

    #[inline(always)]
    pub fn at(self, degree: u32) -> f64 {
        self.constant + self.per_degree * f64::from(degree)
    }
}

impl Neighbours {
    pub fn new(graph: &Graph) -> Self {
        let unsorted = graph.degrees();
        let (mut rank, mut next) = (vec![0; graph.nodes()], vec![0; graph.nodes()]);
        let (mut degrees, mut arcs) = (Vec::with_capacity(graph.nodes()), 0);
        for node in by_falling_degree(&unsorted).into_iter().map(|node| node as usize) {
            (rank[node], next[node]) = (degrees.len() as u32, arcs);
            degrees.push(unsorted[node]);
            arcs += unsorted[node];
        }
        let mut lists = vec![0; arcs as usize + AHEAD];
        for &[i, j] in graph.edges() {
            for (from, to) in [(i as usize, j as usize), (j as usize, i as usize)] {
                lists[next[from] as usize] = rank[to];
                next[from] += 1;
            }
        }
        Self { rank, degrees, lists }
    }

    pub fn nodes(&self) -> usize {
        self.degrees.len()
    }
}

impl Recurrence {
    /// Overwrites `previous`, which holds x_{t−1}, with x_{t+1}.
    pub fn step(&self, graph: &Neighbours, current: &Vectors, previous: &mut Vectors) {
        let bundles = current.width / BUNDLE;
        let (x, y) = (current.entries.as_chunks().0, previous.entries.as_chunks_mut().0);
        dispatch!(Level::new(), simd => match bundles {
            // As constants, these widths unroll.
            1 => self.step_with(simd, graph, 1, x, y),
            2 => self.step_with(simd, graph, 2, x, y),
            _ => self.step_with(simd, graph, bundles, x, y),
        });
        if self.links == Links::Modularity {
            self.subtract_expected(graph, current, previous);
        }
    }

    /// Takes a d (dᵀx) / 2m from y: what the neighbours would add if edges fell at random.
    fn subtract_expected(&self, graph: &Neighbours, x: &Vectors, y: &mut Vectors) {
        let mut sums = vec![0.0; x.width];
        for (&degree, x_i) in graph.degrees.iter().zip(x.entries.chunks_exact(x.width)) {
            sums.iter_mut().zip(x_i).for_each(|(sum, x)| *sum += f64::from(degree) * x);
        }
        let per_degree = self.neighbours / (graph.lists.len() - AHEAD) as f64;
        for (&degree, y_i) in graph.degrees.iter().zip(y.entries.chunks_exact_mut(x.width)) {
            let share = per_degree * f64::from(degree);
            y_i.iter_mut().zip(&sums).for_each(|(y, sum)| *y -= share * sum);
        }
    }

    #[inline(always)]
    fn step_with<S: Simd>(
        self,
        simd: S,
        graph: &Neighbours,
        bundles: usize,
        x: &[[f64; BUNDLE]],
        y: &mut [[f64; BUNDLE]],
    ) {
        let mut first = 0;
        let rows = x.chunks_exact(bundles).zip(y.chunks_exact_mut(bundles));
        for (&degree, (x_i, y_i)) in graph.degrees.iter().zip(rows) {
            let list = &graph.lists[first..][..degree as usize];
            let later = &graph.lists[first + AHEAD..][..degree as usize];
            first += degree as usize;
            let weight = match self.links {
                Links::Walk => self.neighbours / f64::from(degree),
                Links::Regularised { tau } => self.neighbours / (f64::from(degree) + tau),
                Links::Adjacency | Links::Modularity => self.neighbours,
            };
            for k in 0..bundles {
                let mut sum = f64x4::splat(simd, 0.0);
                for (&j, &soon) in list.iter().zip(later) {
                    if k % 2 == 0 {
                        prefetch(x, soon as usize * bundles + k);
                    }
                    sum += f64x4::load_array_ref(simd, &x[j as usize * bundles + k]);
                }
                let next = sum * weight
                    + f64x4::load_array_ref(simd, &x_i[k]) * self.current.at(degree)
                    + f64x4::load_array_ref(simd, &y_i[k]) * self.previous.at(degree);
                next.store_array(&mut y_i[k]);
            }
        }
    }
}
