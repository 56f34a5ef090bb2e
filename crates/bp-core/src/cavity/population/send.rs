//! The BP update of many nodes of one group, a. Each has a degree d, draws d factors u^k, and sends
//!
//! ```text
//! ψ_b = π_b P_b(d) Π_k u^k_b / Z_i
//! ```
//!
//! One more factor gives a sample of Z_ij = Σ_b ψ_b u_b c_b / c. If no Z_ij is near 0, then 1 − 1/Z_ij has the mean 0, and
//! cancels the noise of log Z_ij to first order. At large degree that noise would swamp the free energy.

use rand::{Rng, RngExt};

use super::messages::PADDING;
use super::strata::tally;
use crate::numeric::buffer::prefetch;
use crate::numeric::log_product::LogProduct;
use crate::numeric::pick;
use crate::numeric::simd::dispatch;
use crate::{Generator, MAX_GROUPS};

/// Groups are multiplied in eights, which fill a SIMD register.
const LANES: usize = PADDING;
type Bundle = [f64; LANES];

/// A product of this many factors stays within the range of a float.
const FACTORS_PER_RESCALING: usize = 24;

/// Nodes are updated in batches of at most so many, and with about so many draws, whose factors fit in the fastest cache.
const BATCH: usize = 64;
const DRAWS_PER_BATCH: usize = 256;

pub(super) struct Senders<'a> {
    pub group: usize,
    pub count: usize,
    pub sizes: &'a [f64],
    /// c_b / c
    pub degrees: &'a [f64],
    /// P_b(d)
    pub laws: &'a [Vec<f64>],
    /// π_b / n_b for each label that a node may show, with the probability that it does. Empty if none is shown.
    pub labels: &'a [(Vec<f64>, f64)],
    pub factors: &'a [f32],
    pub urn: &'a [u32],
    /// Whether no Z_ij is near 0.
    pub has_weak_edges: bool,
}

/// Means over the senders, each as if unrevealed and as if revealed.
#[derive(Clone, Copy)]
pub(super) struct Logs {
    /// log Z_i / P_a(d)
    pub node: [f64; 2],
    /// log Z_ij
    pub edge: [f64; 2],
}

impl Senders<'_> {
    /// Writes q numbers for each to `messages`, which has padding after them.
    pub fn send(&self, messages: &mut [f64], rng: &mut Generator) -> Logs {
        dispatch!(fearless_simd::Level::new(), _simd => match self.sizes.len().div_ceil(LANES) {
            1 => self.send_with::<1>(1, messages, rng),
            2 => self.send_with::<2>(2, messages, rng),
            bundles => self.send_with::<{ MAX_GROUPS / LANES }>(bundles, messages, rng),
        })
    }

    /// For up to B `bundles` of groups. Lanes beyond the last group have the prior 0.
    #[inline(always)]
    fn send_with<const B: usize>(
        &self,
        bundles: usize,
        messages: &mut [f64],
        rng: &mut Generator,
    ) -> Logs {
        let Self { group: a, sizes, laws, urn, .. } = *self;
        let q = sizes.len();
        let degrees = bundled::<B>(self.degrees.iter().copied());
        let labels = Vec::from_iter(
            self.labels.iter().map(|(label, _)| bundled::<B>(label.iter().copied())),
        );
        let [mut scale, mut node, mut node_revealed, mut edge, mut edge_revealed] =
            [LogProduct::ONE; 5];
        let mut controls = [0.0; 2];
        let (mut written, mut places, mut products) =
            (0, Vec::new(), vec![[[0.0; LANES]; B]; BATCH]);

        for (degree, count) in tally(&laws[a], self.count, rng.random()) {
            let prior = bundled::<B>((0..q).map(|b| sizes[b] * laws[b][degree] / laws[a][degree]));
            let batch = (DRAWS_PER_BATCH / (degree + 1)).clamp(1, BATCH);
            for done in (0..count).step_by(batch) {
                let products = &mut products[..batch.min(count - done)];
                self.draw(&mut places, products.len() * (degree + 1), rng);
                let each = || places.chunks_exact(degree + 1);
                for (product, places) in products.iter_mut().zip(each()) {
                    product[..bundles].copy_from_slice(&prior[..bundles]);
                    for (done, places) in places[1..].chunks(FACTORS_PER_RESCALING).enumerate() {
                        // No factor rules out the true group.
                        let per_own = if done > 0 { 1.0 / product.as_flattened()[a] } else { 1.0 };
                        for k in 0..bundles {
                            let mut bundle = times(product[k], [per_own; LANES]);
                            // A product of four is within the range of single precision.
                            let (fours, rest) = places.as_chunks::<4>();
                            for four in fours {
                                let (s, t) = (self.row(four[0], k), self.row(four[1], k));
                                let (u, v) = (self.row(four[2], k), self.row(four[3], k));
                                bundle = times(
                                    bundle,
                                    std::array::from_fn(|b| {
                                        f64::from((s[b] * t[b]) * (u[b] * v[b]))
                                    }),
                                );
                            }
                            for &place in rest {
                                bundle = times(bundle, self.factor(place, k));
                            }
                            product[k] = bundle;
                        }
                        if done > 0 {
                            scale.times(1.0 / per_own);
                        }
                    }
                }
                for (product, places) in products.iter_mut().zip(each()) {
                    node_revealed.times(product.as_flattened()[a]);
                    if !labels.is_empty() {
                        let label = &labels[pick(self.labels.iter().map(|label| label.1), rng)];
                        (0..bundles).for_each(|k| product[k] = times(product[k], label[k]));
                    }
                    let [mut all, mut joint] = [[0.0; LANES]; 2];
                    for k in 0..bundles {
                        all = plus(all, product[k]);
                        joint = plus(
                            joint,
                            times(times(product[k], degrees[k]), self.factor(places[0], k)),
                        );
                    }
                    let (z, per_z) = (sum(all), 1.0 / sum(all));
                    for k in 0..bundles {
                        let psi = times(product[k], [per_z; LANES]);
                        messages[written + k * LANES..][..LANES].copy_from_slice(&psi);
                    }
                    written += q;
                    node.times(z);
                    if !urn.is_empty() {
                        let own = f64::from(self.factors[places[0] as usize + a]) * self.degrees[a];
                        edge.times(sum(joint) * per_z);
                        edge_revealed.times(own);
                        if self.has_weak_edges {
                            controls[0] += 1.0 - z / sum(joint);
                            controls[1] += 1.0 - 1.0 / own;
                        }
                    }
                }
            }
        }
        let mean = |product: LogProduct| product.log() / self.count as f64;
        let node = [mean(node), mean(node_revealed) - libm::log(sizes[a])];
        let edge = [0, 1].map(|k| mean([edge, edge_revealed][k]) - controls[k] / self.count as f64);
        Logs { node: node.map(|log| log + mean(scale)), edge }
    }

    /// Draws at least so many `places` from the urn, and has their factors brought into the cache.
    #[inline(always)]
    fn draw(&self, places: &mut Vec<u32>, count: usize, rng: &mut Generator) {
        places.resize(count.next_multiple_of(2), 0);
        if self.urn.is_empty() {
            return;
        }
        let (urn, mut generator) = (self.urn, rng.clone());
        for pair in places.as_chunks_mut::<2>().0 {
            let bits = generator.next_u64();
            pair[0] = urn[(((bits >> 32) * urn.len() as u64) >> 32) as usize];
            pair[1] = urn[(((bits & 0xffff_ffff) * urn.len() as u64) >> 32) as usize];
            prefetch(self.factors, pair[0] as usize);
            prefetch(self.factors, pair[1] as usize);
        }
        *rng = generator;
    }

    /// The k-th bundle of the factor at a `place`, as it is stored.
    #[inline(always)]
    fn row(&self, place: u32, k: usize) -> &[f32] {
        let first = place as usize + k * LANES;
        &self.factors[first..first + LANES]
    }

    #[inline(always)]
    fn factor(&self, place: u32, k: usize) -> Bundle {
        let row = self.row(place, k);
        std::array::from_fn(|lane| f64::from(row[lane]))
    }
}

#[inline(always)]
fn bundled<const B: usize>(values: impl Iterator<Item = f64>) -> [Bundle; B] {
    let mut bundles = [[0.0; LANES]; B];
    bundles.as_flattened_mut().iter_mut().zip(values).for_each(|(lane, value)| *lane = value);
    bundles
}

#[inline(always)]
fn plus(x: Bundle, y: Bundle) -> Bundle {
    std::array::from_fn(|k| x[k] + y[k])
}

#[inline(always)]
fn times(x: Bundle, y: Bundle) -> Bundle {
    std::array::from_fn(|k| x[k] * y[k])
}

#[inline(always)]
fn sum(x: Bundle) -> f64 {
    ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]))
}
