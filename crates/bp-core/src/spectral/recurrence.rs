//! The one operator behind every spectral method: a two-step recurrence on the graph,
//!
//! ```text
//! x_{t+1} = (a K + b + b′ D) x_t + (c + c′ D) x_{t−1}
//! ```
//!
//! with D the degrees, and K the adjacency matrix A or a close relative. Its modes are x_t = μᵗ x.
//! Each method chooses the coefficients so that its bulk of eigenvalues becomes a disc of μ, and
//! its outliers become the modes that grow fastest.

use fearless_simd::Level;
use rayon::prelude::*;

use super::neighbours::{AHEAD, Class, Neighbours};
use super::vectors::{BUNDLE, Real, Vectors};
use crate::numeric::buffer::prefetch;
use crate::numeric::simd::dispatch;

/// Vectors of more bytes than this are asked for before they are read.
const CACHED: usize = 1 << 22;

/// So many nodes add up their neighbours at once, since each sum waits for one read after another.
const TOGETHER: usize = 4;

/// Some nodes of one degree: their lists of neighbours, and their `own` rows of x, each of so many `bundles`.
#[derive(Clone, Copy)]
struct Rows<'a, T, const N: usize> {
    degree: u32,
    bundles: usize,
    lists: &'a [u32],
    own: &'a [[T; N]],
}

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

impl Diagonal {
    pub const fn uniform(constant: f64) -> Self {
        Self { constant, per_degree: 0.0 }
    }

    #[inline(always)]
    pub fn at(self, degree: u32) -> f64 {
        self.constant + self.per_degree * f64::from(degree)
    }
}

impl Recurrence {
    /// Overwrites `previous`, which holds x_{t−1}, with x_{t+1}.
    pub fn step<T: Real>(
        &self,
        graph: &Neighbours,
        current: &Vectors<T>,
        previous: &mut Vectors<T>,
    ) {
        match size_of_val(&*current.entries) > CACHED {
            true => self.step_as::<T, true>(graph, current, &mut previous.entries),
            false => self.step_as::<T, false>(graph, current, &mut previous.entries),
        }
        if self.links == Links::Modularity {
            self.subtract_expected(graph, current, previous);
        }
    }

    /// Takes a d (dᵀx) / 2m from y: what the neighbours would add if edges fell at random.
    fn subtract_expected<T: Real>(&self, graph: &Neighbours, x: &Vectors<T>, y: &mut Vectors<T>) {
        let mut sums = vec![0.0; x.width];
        for (&degree, x_i) in graph.degrees.iter().zip(x.entries.chunks_exact(x.width)) {
            sums.iter_mut().zip(x_i).for_each(|(sum, &x)| *sum += f64::from(degree) * x.into());
        }
        let per_degree = self.neighbours / graph.arcs() as f64;
        for (&degree, y_i) in graph.degrees.iter().zip(y.entries.chunks_exact_mut(x.width)) {
            let share = per_degree * f64::from(degree);
            y_i.iter_mut().zip(&sums).for_each(|(y, sum)| *y = *y + T::of(-share * sum));
        }
    }

    fn step_as<T: Real, const IS_FAR: bool>(self, graph: &Neighbours, x: &Vectors<T>, y: &mut [T]) {
        // As constants, these widths unroll.
        match x.width {
            2 => self.step_with::<T, 2, IS_FAR>(graph, 1, &x.entries, y),
            8 => self.step_with::<T, 8, IS_FAR>(graph, 1, &x.entries, y),
            width => self.step_with::<T, BUNDLE, IS_FAR>(graph, width / BUNDLE, &x.entries, y),
        }
    }

    fn step_with<T: Real, const N: usize, const IS_FAR: bool>(
        self,
        graph: &Neighbours,
        bundles: usize,
        x: &[T],
        y: &mut [T],
    ) {
        let (x, mut y) = (x.as_chunks::<N>().0, y.as_chunks_mut::<N>().0);
        let shares = graph
            .classes
            .iter()
            .filter_map(|class| Some((class, y.split_off_mut(..class.nodes.len() * bundles)?)));
        let step = |(class, y): (&Class, &mut [[T; N]])| {
            let rows = class.nodes.start * bundles..class.nodes.end * bundles;
            let (lists, own) = (&graph.lists[class.first_arc..], &x[rows]);
            dispatch!(Level::new(), _simd => {
                let rows = Rows { degree: class.degree, bundles, lists, own };
                let (done, rest) = y.split_at_mut(y.len() - y.len() % (TOGETHER * bundles));
                // At these degrees, the loop over the neighbours would cost more than its body.
                let of = |degree| Rows { degree, bundles: 1, ..rows };
                match (N, class.degree, bundles) {
                    (2, 1, _) => self.step_rows::<T, N, TOGETHER, IS_FAR>(of(1), x, done),
                    (2, 2, _) => self.step_rows::<T, N, TOGETHER, IS_FAR>(of(2), x, done),
                    (2, 3, _) => self.step_rows::<T, N, TOGETHER, IS_FAR>(of(3), x, done),
                    (2, 4, _) => self.step_rows::<T, N, TOGETHER, IS_FAR>(of(4), x, done),
                    (_, degree, 1) | (2 | 8, degree, _) => self.step_rows::<T, N, TOGETHER, IS_FAR>(of(degree), x, done),
                    _ => self.step_rows::<T, N, TOGETHER, IS_FAR>(rows, x, done),
                }
                let lists = &lists[done.len() / bundles * class.degree as usize..];
                self.step_rows::<T, N, 1, false>(Rows { lists, own: &own[done.len()..], ..rows }, x, rest);
            });
        };
        match graph.is_shared {
            true => Vec::from_iter(shares).into_par_iter().for_each(step),
            false => shares.for_each(step),
        }
    }

    /// The step for some nodes of one degree, K at a time.
    #[inline(always)]
    fn step_rows<T: Real, const N: usize, const K: usize, const IS_FAR: bool>(
        self,
        Rows { degree, bundles, lists, own }: Rows<T, N>,
        x: &[[T; N]],
        y: &mut [[T; N]],
    ) {
        let weight = match self.links {
            Links::Walk => self.neighbours / f64::from(degree),
            Links::Regularised { tau } => self.neighbours / (f64::from(degree) + tau),
            Links::Adjacency | Links::Modularity => self.neighbours,
        };
        let [a, b, c] = [weight, self.current.at(degree), self.previous.at(degree)].map(T::of);
        let d = degree as usize;
        let rows = own.chunks_exact(K * bundles).zip(y.chunks_exact_mut(K * bundles));
        for (first, (own, y)) in (0..).step_by(K).zip(rows) {
            let (now, soon) = (&lists[first * d..][..K * d], &lists[first * d + AHEAD..][..K * d]);
            let mut lists = [now; K];
            for i in 0..K {
                lists[i] = &now[i * d..][..d];
            }
            for k in 0..bundles {
                let mut sums = [[T::of(0.0); N]; K];
                for arc in 0..d {
                    for i in 0..K {
                        if IS_FAR && (k * size_of::<[T; N]>()).is_multiple_of(64) {
                            prefetch(x, soon[arc * K + i] as usize * bundles + k);
                        }
                        let x_j = &x[lists[i][arc] as usize * bundles + k];
                        for v in 0..N {
                            sums[i][v] = sums[i][v] + x_j[v];
                        }
                    }
                }
                for i in 0..K {
                    let (now, before) = (own[i * bundles + k], y[i * bundles + k]);
                    for v in 0..N {
                        sums[i][v] = sums[i][v] * a + now[v] * b + before[v] * c;
                    }
                }
                for i in 0..K {
                    y[i * bundles + k] = sums[i];
                }
            }
        }
    }
}
