//! From eigenvectors to groups.
//!
//! Each node's entries in the eigenvectors are a point. Its length mostly reflects the node's
//! degree and its direction the group, so k-means is run on the directions. The tuned Bethe
//! Hessian's vectors do not reflect the degrees, and its points are clustered where they lie.

use faer::Mat;
use rand::{Rng, RngExt, seq::index};

use super::Eigenpair;
use super::vectors::orthonormaliser;
use crate::{Group, Labels};

/// The centres are fitted to this many points for each group, and then to all of them once.
const SAMPLE_PER_GROUP: usize = 500;
const MAX_ROUNDS: usize = 50;

/// What k-means is run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Points {
    Directions,
    Positions,
}

impl Points {
    /// Positions are less evenly spread, and leave k-means more local minima.
    fn restarts(self) -> usize {
        match self {
            Self::Directions => 8,
            Self::Positions => 64,
        }
    }
}

pub(super) fn cluster(
    pairs: &[Eigenpair],
    kind: Points,
    groups: usize,
    rng: &mut impl Rng,
) -> Labels {
    let vectors = Mat::from_fn(pairs[0].vector.len(), pairs.len(), |i, k| pairs[k].vector[i]);
    // Orthonormal columns make the points the same for any basis of the eigenvectors.
    let mut columns =
        (&vectors * orthonormaliser(&(vectors.transpose() * &vectors))).transpose().to_owned();
    let mut has_direction = vec![false; columns.ncols()];
    for (node, mut point) in columns.col_iter_mut().enumerate() {
        let length = point.norm_l2();
        has_direction[node] = length > 1e-12;
        if kind == Points::Directions {
            point /= length.max(1e-12);
        }
    }
    let point = |node: usize| columns.col_as_slice(node);
    let points: Vec<&[f64]> =
        (0..columns.ncols()).filter(|&i| has_direction[i]).map(point).collect();

    let chosen = index::sample(rng, points.len(), points.len().min(SAMPLE_PER_GROUP * groups));
    let sample: Vec<&[f64]> = chosen.iter().map(|k| points[k]).collect();
    let fits = (0..kind.restarts()).map(|_| {
        let mut centres = Centres::spread_over(&sample, groups, rng);
        (centres.fit(&sample, MAX_ROUNDS), centres)
    });
    let (_, mut centres) = fits.min_by(|f, g| f.0.total_cmp(&g.0)).expect("there are restarts");
    centres.fit(&points, 1);

    let label = |node: usize| match has_direction[node] {
        true => centres.nearest(point(node)).0 as Group,
        false => rng.random_range(0..groups as Group),
    };
    Labels::new(groups, (0..has_direction.len()).map(label).collect())
}

struct Centres(Vec<Vec<f64>>);

impl Centres {
    /// Greedy k-means++: each centre is the best of a few points drawn far from the earlier ones.
    fn spread_over(points: &[&[f64]], groups: usize, rng: &mut impl Rng) -> Self {
        // No two points are further apart than this.
        let mut gaps = vec![4.0; points.len()];
        let mut centres = Vec::new();
        for _ in 0..groups {
            let total: f64 = gaps.iter().sum();
            let trials = (0..2 + groups.ilog2()).map(|_| {
                let mut left = total * rng.random::<f64>();
                let drawn = gaps.iter().position(|gap| {
                    left -= gap;
                    left < 0.0
                });
                let centre = points[drawn.unwrap_or(0)];
                let closer = points.iter().zip(&gaps).map(|(p, &gap)| distance(p, centre).min(gap));
                let gaps: Vec<f64> = closer.collect();
                (gaps.iter().sum::<f64>(), centre, gaps)
            });
            let best = trials.min_by(|s, t| s.0.total_cmp(&t.0)).expect("there are trials");
            centres.push(best.1.to_vec());
            gaps = best.2;
        }
        Self(centres)
    }

    /// Lloyd's iteration. Returns the sum of squared distances from the points to their centres.
    fn fit(&mut self, points: &[&[f64]], rounds: usize) -> f64 {
        let mut cost = f64::INFINITY;
        for _ in 0..rounds {
            let before = std::mem::take(&mut cost);
            let mut sums = vec![(0.0, vec![0.0; self.0[0].len()]); self.0.len()];
            for point in points {
                let (k, gap) = self.nearest(point);
                cost += gap;
                sums[k].0 += 1.0;
                sums[k].1.iter_mut().zip(*point).for_each(|(sum, x)| *sum += x);
            }
            for (centre, (count, sum)) in self.0.iter_mut().zip(sums).filter(|(_, sum)| sum.0 > 0.0)
            {
                *centre = sum.iter().map(|x| x / count).collect();
            }
            if cost >= before * (1.0 - 1e-4) {
                break;
            }
        }
        cost
    }

    fn nearest(&self, point: &[f64]) -> (usize, f64) {
        let gaps = self.0.iter().map(|centre| distance(point, centre)).enumerate();
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are centres")
    }
}

/// The squared distance.
fn distance(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| (x - y) * (x - y)).sum()
}
