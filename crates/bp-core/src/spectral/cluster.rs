//! From eigenvectors to groups.
//!
//! Each node's entries in the eigenvectors are a point. Its length mostly reflects the node's
//! degree and its direction the group, so k-means is run on the directions. The tuned Bethe
//! Hessian's vectors do not reflect the degrees, and its points are clustered where they lie.
//!
//! k-means puts each boundary halfway between two centres, which is right only for equal groups.
//! So its labels start a mixture model, which replaces them if it finds other sizes.

use faer::Mat;
use rand::{Rng, seq::IndexedRandom, seq::index};

use super::cut::Cut;
use super::has_hubs;
use super::k_means::Centres;
use super::mixture::{Mixture, Point};
use super::vectors::orthonormaliser;
use crate::{Group, Labels};

/// Centres are fitted to this many points for each group, and then to all of them once. A centre is then
/// known to a twentieth of its group's width.
const SAMPLE_PER_GROUP: usize = 500;

/// The mixture needs more, so that a group of 1% of the nodes has twenty of them.
const MIXTURE_SAMPLE_PER_GROUP: usize = 1000;

/// The restarts of k-means. Positions are less evenly spread, and leave it more local minima.
const RESTARTS: usize = 8;
const POSITION_RESTARTS: usize = 64;

/// The mixture's second start is only an alternative to its first, and gets fewer.
const SECOND_RESTARTS: usize = 3;

/// A point shorter than this is zero but for rounding: the eigenvectors do not reach its node.
const SHORTEST: f64 = 1e-12;

/// A group of this share of the largest ties with it, since the sizes that are found are rough.
const TIED: f64 = 0.8;

/// How eigenvectors become groups.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rounding {
    /// By k-means on these points in all the vectors, and then the mixture.
    Mixture(Points),
    /// For groups that are known to be equal, or vectors that may be localised, whose peaks a
    /// mixture would take for groups. The eigenpairs after the `trivial` ones go to k-means, by
    /// their directions, unless there is only one, with its `cut`.
    Even { trivial: usize, cut: Option<Cut> },
}

/// What k-means is run on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Points {
    Directions,
    Positions,
}

/// The group of each node that the eigenvectors reach.
pub(super) type Partial = Vec<Option<usize>>;

pub(super) struct Embedding<'a> {
    /// One node to a column.
    positions: Mat<f64>,
    /// The nodes that the vectors reach.
    reached: Vec<usize>,
    degrees: &'a [u32],
}

impl<'a> Embedding<'a> {
    /// Only the mixture must have the `degrees`.
    pub fn new(vectors: &[&[f64]], degrees: &'a [u32]) -> Self {
        let x = Mat::from_fn(vectors[0].len(), vectors.len(), |i, k| vectors[k][i]);
        // Orthonormal vectors make the points the same for any basis of the eigenvectors.
        let positions = (&x * orthonormaliser(&(x.transpose() * &x))).transpose().to_owned();
        // On a node with no edges, an iterated vector is only nearly zero.
        let is_reached =
            |&i: &usize| degrees.get(i) != Some(&0) && length(positions.col_as_slice(i)) > SHORTEST;
        Self { reached: (0..x.nrows()).filter(is_reached).collect(), positions, degrees }
    }

    /// The groups of k-means, or of the mixture if it finds other sizes.
    pub fn groups(&self, kind: Points, groups: usize, rng: &mut impl Rng) -> Partial {
        let first = self.k_means(kind, groups, rng);
        self.mixture(&first, groups, rng).unwrap_or(first)
    }

    pub fn k_means(&self, kind: Points, groups: usize, rng: &mut impl Rng) -> Partial {
        match kind {
            Points::Directions => self.nearest(&self.divided_by(length), groups, RESTARTS, rng),
            Points::Positions => self.nearest(&self.positions, groups, POSITION_RESTARTS, rng),
        }
    }

    fn nearest(
        &self,
        all: &Mat<f64>,
        groups: usize,
        restarts: usize,
        rng: &mut impl Rng,
    ) -> Partial {
        let points = Vec::from_iter(self.reached.iter().map(|&i| all.col_as_slice(i)));
        let chosen = sample(&points, SAMPLE_PER_GROUP * groups, rng);
        let mut centres = Centres::best(&chosen, groups, restarts, rng);
        centres.fit(&points, 1);
        self.labelled(|i| centres.nearest(all.col_as_slice(i)).0)
    }

    fn mixture(&self, first: &Partial, groups: usize, rng: &mut impl Rng) -> Option<Partial> {
        // The leading vector is taken as the combination that is nearest to a constant, which is
        // positive on every component, whatever the basis.
        let mix = Vec::from_iter(self.positions.row_iter().map(|vector| vector.sum()));
        let ratios = self.divided_by(|x| x.iter().zip(&mix).map(|(x, m)| x * m).sum::<f64>().abs());
        let point = |i: usize| Point { y: ratios.col_as_slice(i), degree: self.degrees[i].into() };
        let chosen = sample(&self.reached, MIXTURE_SAMPLE_PER_GROUP * groups, rng);
        let points = Vec::from_iter(chosen.iter().map(|&i| point(i)));
        let start = |labels: &Partial| Vec::from_iter(chosen.iter().filter_map(|&i| labels[i]));

        // Directions can split a large group, and merge or overlook small ones. EM cannot undo that,
        // so it gets a second start from the positions, unless hubs stretch those.
        let are_halves = groups == 2 && largest(first, groups).len() == 2;
        let second = (!are_halves && !has_hubs(self.degrees))
            .then(|| start(&self.nearest(&self.positions, groups, SECOND_RESTARTS, rng)));
        let mixture = Mixture::with_other_sizes(&points, groups, &start(first), second.as_deref())?;
        Some(self.labelled(|i| mixture.likeliest(point(i))))
    }

    /// Each point over its own `divisor`.
    fn divided_by(&self, divisor: impl Fn(&[f64]) -> f64) -> Mat<f64> {
        let mut points = self.positions.clone();
        for &i in &self.reached {
            let divisor = divisor(points.col_as_slice(i)).max(SHORTEST);
            points.col_as_slice_mut(i).iter_mut().for_each(|x| *x /= divisor);
        }
        points
    }

    fn labelled(&self, group_of: impl Fn(usize) -> usize) -> Partial {
        let mut labels = vec![None; self.positions.ncols()];
        self.reached.iter().for_each(|&i| labels[i] = Some(group_of(i)));
        labels
    }
}

fn length(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x).sum::<f64>().sqrt()
}

/// The largest group, and those that tie with it.
fn largest(labels: &Partial, groups: usize) -> Vec<usize> {
    let mut sizes = vec![0.0; groups];
    labels.iter().flatten().for_each(|&a| sizes[a] += 1.0);
    let most = sizes.iter().copied().fold(0.0, f64::max);
    (0..groups).filter(|&a| sizes[a] >= TIED * most).collect()
}

/// Puts the nodes that have no group in the largest, with ties broken at random.
pub(super) fn completed(labels: &Partial, groups: usize, rng: &mut impl Rng) -> Labels {
    let largest = largest(labels, groups);
    let mut guess = || *largest.choose(rng).expect("some group is the largest");
    Labels::new(groups, labels.iter().map(|a| a.unwrap_or_else(&mut guess) as Group).collect())
}

fn sample<T: Copy>(all: &[T], most: usize, rng: &mut impl Rng) -> Vec<T> {
    index::sample(rng, all.len(), all.len().min(most)).iter().map(|k| all[k]).collect()
}
