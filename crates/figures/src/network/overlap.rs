//! Overlap removal: discs are pushed apart in pairs, which a sweep line finds.

use super::vector::Vector;

/// Discs are pushed a little farther than they need be, or crowds take very long to open.
const OVERSHOOT: f64 = 1.04;

/// Keeps the discs within the box with these corners.
pub(super) fn remove(positions: &mut [Vector], radii: &[f64], [low, high]: [Vector; 2]) {
    let mut order: Vec<usize> = (0..positions.len()).collect();
    for _ in 0..(400_000 / positions.len().max(1)).clamp(100, 600) {
        for (at, &radius) in positions.iter_mut().zip(radii) {
            *at = at.clamp([low + Vector(radius, radius), high - Vector(radius, radius)]);
        }
        // From left to right, a disc can only touch those that begin before it ends.
        let lefts: Vec<f64> =
            positions.iter().zip(radii).map(|(at, radius)| at.0 - radius).collect();
        order.sort_by(|&a, &b| lefts[a].total_cmp(&lefts[b]));
        let mut is_clear = true;
        for (k, &a) in order.iter().enumerate() {
            for &b in order[k + 1..].iter().take_while(|&&b| lefts[b] < lefts[a] + 2.0 * radii[a]) {
                let (apart, least) = (positions[b] - positions[a], radii[a] + radii[b]);
                if apart.dot(apart) >= least * least {
                    continue;
                }
                is_clear = false;
                // The nudge separates discs that coincide, or that lie in a row.
                let apart =
                    apart + Vector(0.01, if (a + b) % 2 == 0 { 0.01 } else { -0.01 }) * least;
                let length = apart.length().max(1e-9);
                let push = apart * ((OVERSHOOT * least / length - 1.0) / least);
                positions[a] += push * -radii[b];
                positions[b] += push * radii[a];
            }
        }
        if is_clear {
            break;
        }
    }
}
