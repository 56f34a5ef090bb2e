//! Pushing discs apart until they do not overlap.

use super::vector::Vector;

/// Discs are pushed a little farther than they need be, or crowds take very long to open.
const SLACK: f64 = 1.04;

/// Keeps the discs within the box whose corners are `walls`.
pub(super) fn separate(places: &mut [Vector], radii: &[f64], walls: [Vector; 2]) {
    let mut order: Vec<usize> = (0..places.len()).collect();
    for _ in 0..(400_000 / places.len().max(1)).clamp(100, 600) {
        for (at, &radius) in places.iter_mut().zip(radii) {
            *at = at.within([walls[0] + Vector(radius, radius), walls[1] - Vector(radius, radius)]);
        }
        // From left to right, a disc can only touch those that begin before it ends.
        let lefts: Vec<f64> = places.iter().zip(radii).map(|(at, radius)| at.0 - radius).collect();
        order.sort_by(|&a, &b| lefts[a].total_cmp(&lefts[b]));
        let mut is_clear = true;
        for (k, &a) in order.iter().enumerate() {
            for &b in order[k + 1..].iter().take_while(|&&b| lefts[b] < lefts[a] + 2.0 * radii[a]) {
                let (apart, least) = (places[b] - places[a], radii[a] + radii[b]);
                if apart.dot(apart) >= least * least {
                    continue;
                }
                is_clear = false;
                // The nudge parts discs that coincide, or that lie in a row.
                let apart =
                    apart + Vector(0.01, if (a + b) % 2 == 0 { 0.01 } else { -0.01 }) * least;
                let length = apart.length().max(1e-9);
                let push = apart * ((SLACK * least / length - 1.0) / least);
                places[a] += push * -radii[b];
                places[b] += push * radii[a];
            }
        }
        if is_clear {
            break;
        }
    }
}
