//! k-means: the centres that minimise the sum of squared distances from each point to its nearest.

use rand::{Rng, RngExt};

/// The most rounds of Lloyd's algorithm. Only noise, which has no clusters to settle on, takes so many.
const MAX_ROUNDS: usize = 50;

pub(super) struct Centres(Vec<Vec<f64>>);

impl Centres {
    /// The best of so many fits, to points that lie in the unit ball.
    pub fn best(points: &[&[f64]], groups: usize, restarts: usize, rng: &mut dyn Rng) -> Self {
        let fits = (0..restarts).map(|_| {
            let mut centres = Self::spread_over(points, groups, rng);
            (centres.fit(points, MAX_ROUNDS), centres)
        });
        fits.min_by(|f, g| f.0.total_cmp(&g.0)).expect("there are restarts").1
    }

    /// Greedy k-means++: each centre is the best of a few points drawn far from the earlier ones.
    fn spread_over(points: &[&[f64]], groups: usize, rng: &mut dyn Rng) -> Self {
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
    pub fn fit(&mut self, points: &[&[f64]], rounds: usize) -> f64 {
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

    /// The nearest centre, and its squared distance.
    pub fn nearest(&self, point: &[f64]) -> (usize, f64) {
        let gaps = self.0.iter().map(|centre| distance(point, centre)).enumerate();
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are centres")
    }
}

/// The squared distance. Among many dimensions it is added up in eight parts, which do not wait for each other.
#[inline]
pub(super) fn distance(x: &[f64], y: &[f64]) -> f64 {
    let ((xs, x_rest), (ys, y_rest)) = (x.as_chunks::<8>(), y.as_chunks::<8>());
    let rest: f64 = x_rest.iter().zip(y_rest).map(|(x, y)| (x - y) * (x - y)).sum();
    if xs.is_empty() {
        return rest;
    }
    let mut parts = [0.0; 8];
    for (x, y) in xs.iter().zip(ys) {
        (0..8).for_each(|k| parts[k] += (x[k] - y[k]) * (x[k] - y[k]));
    }
    let quarter = |k: usize| parts[k] + parts[k + 4];
    rest + ((quarter(0) + quarter(2)) + (quarter(1) + quarter(3)))
}
