//! A mixture model for the points of an embedding, in which groups may have any sizes.
//!
//! A node's entry in an eigenvector is a sum over its d_i neighbours. Divided by its entry in the
//! leading vector, it has a mean that depends only on its group, and a variance ∝ 1/d_i:
//!
//! ```text
//! P(y_i) ∝ Σ_a n_a v^(−k/2) (1 + d_i |y_i − m_a|² / νv)^(−(ν + k)/2)
//! ```
//!
//! These ratios span k dimensions, one fewer than there are vectors. The noise is Student's t,
//! since a Gaussian would spend a whole group on the few nodes with a tiny leading entry. EM fits
//! the sizes n_a, the means m_a and the scale v.

use super::k_means::distance;
use crate::numeric::log_product::LogProduct;

/// ν. On planted graphs 20 does as well, and lighter tails than that lose graphs with hubs.
const FREEDOM: f64 = 8.0;

/// EM stops when a step adds less than this to the log-likelihood of a point, or after so many steps.
const TOLERANCE: f64 = 1e-4;
const MAX_STEPS: usize = 100;

/// The noise is only roughly Student's, so free sizes gain this much for each point and dimension
/// even on equal groups. Sizes of 0.3 and 0.7 gain more, as soon as they can be found.
const MISFIT: f64 = 2e-3;

/// Wrong sizes move at once. If so many steps move them by under a quarter of the least gain, they
/// would only drift, and the rest of the fit is saved.
const TRIAL_STEPS: usize = 4;

/// The least v, for groups whose points coincide.
const LEAST_SCALE: f64 = 1e-20;

#[derive(Clone, Copy)]
pub(super) struct Point<'a> {
    pub y: &'a [f64],
    pub degree: f64,
}

#[derive(Clone)]
pub(super) struct Mixture {
    log_sizes: Vec<f64>,
    means: Vec<Vec<f64>>,
    scale: f64,
    /// The mean of log P(y_i).
    log_likelihood: f64,
}

/// Whether EM may change the n_a.
#[derive(Clone, Copy, PartialEq)]
enum Sizes {
    Held,
    Free,
}

impl Mixture {
    /// The better fit from the `first` labels and the `second`, if it clearly beats one that is
    /// held to the sizes of the first.
    pub fn with_other_sizes(
        points: &[Point],
        groups: usize,
        first: &[usize],
        second: Option<&[usize]>,
    ) -> Option<Self> {
        let start = Self::of_labels(points, groups, first)?;
        let least = start.least_gain(points);
        let mut free = start.clone();
        (0..TRIAL_STEPS).for_each(|_| free.step(points, Sizes::Free));
        let is_moving = free.divergence_from(&start) > least / 4.0;

        let second = second.and_then(|labels| Self::of_labels(points, groups, labels));
        let starts = is_moving.then_some(free).into_iter().chain(second);
        let fits = starts.map(|start| start.fit(points, Sizes::Free));
        let best = fits.max_by(|f, g| f.log_likelihood.total_cmp(&g.log_likelihood))?;
        let is_better = best.log_likelihood > start.fit(points, Sizes::Held).log_likelihood + least;
        is_better.then_some(best)
    }

    /// What free sizes must gain for each point: the misfit, which grows with the spread ⟨d²⟩/⟨d⟩²
    /// of the degrees, and at least Akaike's 1 in all for each size.
    fn least_gain(&self, points: &[Point]) -> f64 {
        let moment = |k: i32| points.iter().map(|point| point.degree.powi(k)).sum::<f64>();
        let misfit = MISFIT * self.dimensions() * moment(0) * moment(2) / moment(1).powi(2);
        misfit.max((self.means.len() - 1) as f64 / moment(0))
    }

    /// The Kullback–Leibler divergence of the sizes.
    fn divergence_from(&self, other: &Self) -> f64 {
        let logs = self.log_sizes.iter().zip(&other.log_sizes);
        logs.map(|(own, other)| libm::exp(*own) * (own - other)).sum()
    }

    pub fn likeliest(&self, point: Point) -> usize {
        let weight = |a: usize| self.log_weight(a, self.spread(a, point));
        let weights = (0..self.means.len()).map(weight).enumerate();
        weights.max_by(|v, w| v.1.total_cmp(&w.1)).expect("there are groups").0
    }

    /// The start from these labels, if there are points, in at least one dimension.
    fn of_labels(points: &[Point], groups: usize, labels: &[usize]) -> Option<Self> {
        let vectors = points.first().map(|point| point.y.len()).filter(|&count| count > 1)?;
        let mut sums = Sums::new(groups, vectors);
        points.iter().zip(labels).for_each(|(point, &a)| sums.add(a, point.y, 1.0, point.degree));
        let means = sums.means();
        // The median, unlike the mean, is deaf to the points that lie far out.
        let square = |(point, &a): (&Point, &usize)| point.degree * distance(point.y, &means[a]);
        let mut squares = Vec::from_iter(points.iter().zip(labels).map(square));
        let median = *squares.select_nth_unstable_by(points.len() / 2, f64::total_cmp).1;
        let scale = (median / (vectors - 1) as f64).max(LEAST_SCALE);
        Some(Self { log_sizes: sums.log_sizes(), means, scale, log_likelihood: f64::MIN })
    }

    fn fit(mut self, points: &[Point], sizes: Sizes) -> Self {
        let mut last = f64::MIN;
        for _ in 0..MAX_STEPS {
            self.step(points, sizes);
            if self.log_likelihood - last < TOLERANCE {
                break;
            }
            last = self.log_likelihood;
        }
        self
    }

    /// One step of EM.
    fn step(&mut self, points: &[Point], sizes: Sizes) {
        let (q, k, n) = (self.means.len(), self.dimensions(), points.len() as f64);
        let (mut sums, mut squares) = (Sums::new(q, points[0].y.len()), 0.0);
        let (mut spreads, mut inverses, mut weights) = (vec![0.0; q], vec![0.0; q], vec![0.0; q]);
        // The power is half a whole number, so the weights, taken over the nearest mean's, need no logarithm.
        let (power, [mut totals, mut nearest]) = ((FREEDOM + k) as i32, [LogProduct::ONE; 2]);
        let shares = Vec::from_iter(self.log_sizes.iter().map(|&x| libm::exp(x).max(LEAST_SCALE)));
        for &point in points {
            for a in 0..q {
                spreads[a] = self.spread(a, point);
                inverses[a] = 1.0 / (FREEDOM + spreads[a]);
            }
            let least = FREEDOM + spreads.iter().copied().fold(f64::MAX, f64::min);
            (0..q).for_each(|a| weights[a] = shares[a] * (least * inverses[a]).sqrt().powi(power));
            let total: f64 = weights.iter().sum();
            totals.times(total);
            nearest.times(least / FREEDOM);
            for a in (0..q).filter(|&a| weights[a] > f64::EPSILON * total) {
                // Student's t is a Gaussian whose precision varies, and is low for a distant point.
                let (share, precision) = (weights[a] / total, (FREEDOM + k) * inverses[a]);
                sums.add(a, point.y, share, precision * point.degree);
                squares += share * precision * spreads[a];
            }
        }
        let log_likelihood = totals.log() - (FREEDOM + k) / 2.0 * nearest.log();
        self.log_likelihood = log_likelihood / n - k / 2.0 * libm::log(self.scale);
        self.scale = (self.scale * squares / (n * k)).max(LEAST_SCALE);
        self.means = sums.means();
        if sizes == Sizes::Free {
            self.log_sizes = sums.log_sizes();
        }
    }

    /// d_i |y_i − m_a|² / v.
    fn spread(&self, a: usize, point: Point) -> f64 {
        point.degree * distance(point.y, &self.means[a]) / self.scale
    }

    fn log_weight(&self, a: usize, spread: f64) -> f64 {
        self.log_sizes[a] - (FREEDOM + self.dimensions()) / 2.0 * libm::log(1.0 + spread / FREEDOM)
    }

    fn dimensions(&self) -> f64 {
        (self.means[0].len() - 1) as f64
    }
}

/// For each group: its share of the points, their total precision, and their sum weighted by that.
struct Sums {
    counts: Vec<f64>,
    precisions: Vec<f64>,
    points: Vec<Vec<f64>>,
}

impl Sums {
    fn new(groups: usize, vectors: usize) -> Self {
        // An empty group must not divide by zero.
        let tiny = vec![f64::MIN_POSITIVE; groups];
        Self { counts: tiny.clone(), precisions: tiny, points: vec![vec![0.0; vectors]; groups] }
    }

    fn add(&mut self, a: usize, y: &[f64], share: f64, precision: f64) {
        self.counts[a] += share;
        self.precisions[a] += share * precision;
        self.points[a].iter_mut().zip(y).for_each(|(sum, y)| *sum += share * precision * y);
    }

    fn means(&self) -> Vec<Vec<f64>> {
        let mean = |(sum, total): (&Vec<f64>, &f64)| sum.iter().map(|y| y / total).collect();
        self.points.iter().zip(&self.precisions).map(mean).collect()
    }

    fn log_sizes(&self) -> Vec<f64> {
        let total: f64 = self.counts.iter().sum();
        self.counts.iter().map(|count| libm::log(count / total)).collect()
    }
}
