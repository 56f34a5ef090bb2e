//! The SplitMix64 generator, so that no library's update can move a picture's dots.

use super::vector::Vector;

pub(super) struct SplitMix64(pub u64);

impl SplitMix64 {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next()) * count as u128) >> 64) as usize
    }

    /// A point of the unit disc.
    pub fn in_disc(&mut self) -> Vector {
        loop {
            let mut side = || (self.next() >> 11) as f64 / (1u64 << 52) as f64 - 1.0;
            let at = Vector(side(), side());
            if at.dot(at) < 1.0 {
                return at;
            }
        }
    }

    /// A partial Fisher–Yates shuffle: brings a random choice of `count` items to the front.
    pub fn shuffle<T>(&mut self, items: &mut [T], count: usize) {
        for k in 0..count.min(items.len()) {
            items.swap(k, k + self.below(items.len() - k));
        }
    }
}
