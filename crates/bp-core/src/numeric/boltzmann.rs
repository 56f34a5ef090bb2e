//! The Boltzmann weights exp(h_a − max h) of a local field h.
//!
//! Each is a tabulated exp(−k/32) times a short series in what is left over. That is good to
//! 2·10⁻¹², and has no branch for the processor to mispredict.

use std::sync::LazyLock;

const STEPS_PER_UNIT: f64 = 32.0;

/// The last entry stands for everything below exp(−40), and is 0.
const LAST: usize = 40 * STEPS_PER_UNIT as usize;

static TABLE: LazyLock<[f64; LAST + 1]> = LazyLock::new(|| {
    std::array::from_fn(|k| if k < LAST { libm::exp(-(k as f64) / STEPS_PER_UNIT) } else { 0.0 })
});

/// Replaces a field by its weights, and returns their sum, which is at least 1.
#[inline(always)]
pub(crate) fn exponentiate(field: &mut [f64]) -> f64 {
    let table = &*TABLE;
    let top = field.iter().fold(f64::MIN, |top, &h| if h > top { h } else { top });
    let mut total = 0.0;
    for h in field {
        let steps = ((top - *h) * STEPS_PER_UNIT).min(LAST as f64);
        let whole = steps as i32;
        let x = (f64::from(whole) - steps) / STEPS_PER_UNIT;
        let (x2, x4) = (x * x, x * x * (x * x));
        let series = 1.0 + x + x2 * (0.5 + x * (1.0 / 6.0)) + x4 * (1.0 / 24.0 + x * (1.0 / 120.0));
        *h = table[whole as usize] * series;
        total += *h;
    }
    total
}

#[test]
fn agrees_with_exp() {
    for h in (0..39_000).map(|k| f64::from(k) * -0.001) {
        let mut field = [h + 3.0, 3.0, -40.0, f64::NEG_INFINITY];
        exponentiate(&mut field);
        assert!((field[0] / libm::exp(h) - 1.0).abs() < 2e-12, "at {h}");
        assert_eq!(field[1..], [1.0, 0.0, 0.0]);
    }
}
