//! Numerical tools that know nothing of graphs.

pub(crate) mod boltzmann;
pub(crate) mod buffer;
pub(crate) mod log_product;
pub(crate) mod parallel;
pub(crate) mod simd;

use rand::{Rng, RngExt};

/// The random number generator that results are reproducible with.
pub type Generator = rand_pcg::Pcg64Mcg;

/// The generator for `seed`.
pub fn seeded(seed: u64) -> Generator {
    rand::SeedableRng::seed_from_u64(seed)
}

/// An index drawn with these probabilities, which add up to 1.
pub(crate) fn pick(chances: impl IntoIterator<Item = f64>, rng: &mut impl Rng) -> usize {
    let (mut left, mut last) = (rng.random::<f64>(), 0);
    for (k, p) in chances.into_iter().enumerate().filter(|&(_, p)| p > 0.0) {
        (left, last) = (left - p, k);
        if left < 0.0 {
            break;
        }
    }
    last
}

/// The mean, which takes one value, and its standard error, which takes two.
pub fn mean_and_sem(values: &[f64]) -> Option<(f64, Option<f64>)> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|x| (x - mean) * (x - mean)).sum();
    (count > 0.0).then(|| (mean, (count > 1.0).then(|| (squares / (count * (count - 1.0))).sqrt())))
}

/// `x` to so many significant digits.
pub fn rounded(x: f64, digits: usize) -> f64 {
    format!("{x:.*e}", digits - 1).parse().expect("a number reads back")
}

/// The last value found to be inside, after so many `steps` of bisection between one that is and one that is not.
pub(crate) fn bisect(
    [mut inside, mut outside]: [f64; 2],
    steps: u32,
    is_inside: impl Fn(f64) -> bool,
) -> f64 {
    for _ in 0..steps {
        let middle = inside.midpoint(outside);
        *(if is_inside(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}
