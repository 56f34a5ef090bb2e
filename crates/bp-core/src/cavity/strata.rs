//! Samples that are spread evenly over their distribution, which leaves less noise than
//! independent ones. One random `offset` in [0, 1) keeps each of them unbiased.

/// Places in an urn are counted in whole fractions of a slot, which add up faster than floats.
const UNIT: f64 = (1u64 << 32) as f64;

/// The Poisson distribution, by its cumulative probabilities.
pub(super) struct Poisson(Vec<f64>);

impl Poisson {
    pub fn new(mean: f64) -> Self {
        let probability = |d: f64| libm::exp(log_power(mean, d) - mean - libm::lgamma(d + 1.0));
        let mut total = 0.0;
        let cumulative = (0..(mean + 8.0 * mean.sqrt() + 10.0) as u32).map(|d| {
            total += probability(d.into());
            total
        });
        Self(cumulative.collect())
    }

    /// Each value that is among `count` samples, and how many of them have it.
    pub fn tally(&self, count: usize, offset: f64) -> impl Iterator<Item = (usize, usize)> {
        let total = self.0[self.0.len() - 1];
        let mut taken = 0;
        let tally = self.0.iter().map(move |share| {
            let so_far = ((share / total * count as f64 + offset) as usize).min(count);
            so_far - std::mem::replace(&mut taken, so_far)
        });
        tally.enumerate().filter(|&(_, times)| times > 0)
    }
}

/// Fills `urn` with indices in proportion to their `weights`, which add up to 1.
pub(super) fn fill_urn(urn: &mut [u32], weights: impl Iterator<Item = f64>, offset: f64) {
    // Each index is written where its share begins, and those with no share are written over.
    urn.fill(0);
    let (size, mut position) = (urn.len() as f64 * UNIT, (offset * UNIT) as i64);
    weights.enumerate().for_each(|(index, weight)| {
        let share = (size * weight) as i64;
        if let Some(first) = urn.get_mut((position / UNIT as i64) as usize).filter(|_| share > 0) {
            *first = index as u32;
        }
        position += share;
    });
    let mut last = 0;
    for index in urn {
        last = last.max(*index);
        *index = last;
    }
}

/// log xᵈ, with 0⁰ = 1.
pub(super) fn log_power(x: f64, d: f64) -> f64 {
    if d == 0.0 { 0.0 } else { d * libm::log(x) }
}
