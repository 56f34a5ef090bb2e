//! The parameters that a fit allows, sampled by differential evolution (ter Braak, 2006).
//!
//! Each walker steps along the difference of two others, so the steps take on the shape of the
//! valley by themselves. Unlike a curvature at the minimum, a sample stays honest when the valley
//! is long, bent or cut off.

use rand::RngExt;

/// The method needs at least twice as many walkers as parameters, and the fits have four.
const WALKERS: usize = 16;
/// The steps of burn-in, and then those that are kept. 3200 samples fix an error to two digits or so.
const SETTLING: usize = 200;
const SAMPLED: usize = 200;

pub(super) struct Posterior<const N: usize> {
    pub samples: Vec<[f64; N]>,
    /// The least χ² for each degree of freedom.
    pub misfit: f64,
}

/// Samples exp(−χ²/2) between `bounds`. Where the best fit is poor, the errors behind χ² are taken
/// to be larger by as much.
pub(super) fn sample<const N: usize>(
    bounds: [[f64; 2]; N],
    freedom: f64,
    chi_squared: impl Fn([f64; N]) -> f64,
) -> Posterior<N> {
    let mut rng = crate::seeded(0);
    let begin = |_| {
        let place = bounds.map(|[low, high]| rng.random_range(low..=high));
        (place, chi_squared(place))
    };
    let mut walkers: [([f64; N], f64); WALKERS] = std::array::from_fn(begin);
    let (mut samples, mut least) = (Vec::new(), f64::MAX);
    for round in 0..SETTLING + SAMPLED {
        for k in 0..WALKERS {
            let [from, to] = [(); 2].map(|()| walkers[rng.random_range(0..WALKERS)].0);
            let stride = rng.random::<f64>();
            let trial: [f64; N] = std::array::from_fn(|i| {
                let jitter = 1e-4 * (bounds[i][1] - bounds[i][0]) * (rng.random::<f64>() - 0.5);
                walkers[k].0[i] + stride * (to[i] - from[i]) + jitter
            });
            if (0..N).all(|i| (bounds[i][0]..=bounds[i][1]).contains(&trial[i])) {
                let cost = chi_squared(trial);
                least = least.min(cost);
                let allowance = -2.0 * (least / freedom).max(1.0) * libm::log(rng.random());
                if cost <= walkers[k].1 + allowance {
                    walkers[k] = (trial, cost);
                }
            }
        }
        if round == SETTLING / 2 {
            // Walkers that are stranded in a poor valley join those that are not.
            walkers.sort_by(|v, w| v.1.total_cmp(&w.1));
            walkers.copy_within(..WALKERS / 2, WALKERS / 2);
        } else if round >= SETTLING {
            samples.extend(walkers.map(|(place, _)| place));
        }
    }
    Posterior { samples, misfit: least / freedom }
}
