//! Samples that are spread evenly over their distribution, which leaves less noise than
//! independent ones. One random `offset` in [0, 1) keeps each of them unbiased.

use crate::numeric::buffer::Buffer;

/// Places in an urn are counted in whole fractions of a slot, which add up faster than floats.
const FRACTION_BITS: u32 = 32;

/// An urn is written this many slots at a time.
const CHUNK: usize = 8;

/// Each value that is among `count` samples of a `law`, and how many of them have it.
pub(super) fn tally(law: &[f64], count: usize, offset: f64) -> Vec<(usize, usize)> {
    let total: f64 = law.iter().sum();
    let (mut below, mut taken) = (0.0, 0);
    let tally = law.iter().map(|p| {
        below += p;
        let so_far = ((below / total * count as f64 + offset) as usize).min(count);
        so_far - std::mem::replace(&mut taken, so_far)
    });
    tally.enumerate().filter(|&(_, times)| times > 0).collect()
}

/// Items, each about as often as it is likely.
pub(super) struct Urn<'a> {
    slots: &'a mut [u32],
    /// The position that a probability of 1 would reach.
    scale: f64,
    position: i64,
}

impl<'a> Urn<'a> {
    /// An empty one, which will have about `size` items once their probabilities add up to 1.
    pub fn new(slots: &'a mut Buffer<u32>, size: f64, offset: f64) -> Self {
        // Probabilities in single precision may add up to a little more.
        slots.reserve((1.001 * size) as usize + 2 * CHUNK);
        let unit = (1u64 << FRACTION_BITS) as f64;
        Self { slots, scale: size * unit, position: (offset * unit) as i64 }
    }

    #[inline(always)]
    pub fn add(&mut self, item: u32, probability: f64) {
        let first = (self.position >> FRACTION_BITS) as usize;
        self.position += (self.scale * probability) as i64;
        // A fixed number of writes needs no branch. Those that are too many are written over.
        self.slots[first..first + CHUNK].fill(item);
        let end = (self.position >> FRACTION_BITS) as usize;
        if end > first + CHUNK {
            self.slots[first..end].fill(item);
        }
    }

    pub fn items(self) -> &'a [u32] {
        &self.slots[..(self.position >> FRACTION_BITS) as usize]
    }
}
