//! One sweep of population dynamics.
//!
//! A node of group a has a Poisson number of neighbours, of mean c_a = Σ_b c_ab n_b. The message
//! ψ^k comes from a node of group b with probability ψ^k_b, so no label need be kept beside it:
//!
//! ```text
//! u^k_a = Σ_b c_ab ψ^k_b                   a node of group a draws message k in proportion to this
//! ψ_b   = n_b exp(−c_b) Π_k u^k_b / Z_i    and sends this on
//! f     = −⟨log Z_i⟩ + (c/2) ⟨log Z_ij⟩ − c/2
//! ```
//!
//! Drawing in this way keeps the population on the Nishimori line, so that however weak a signal
//! is, the population's own noise cannot drown it. Each ψ_b is first scaled so that its mean is
//! n_b, as the field does on a graph.

use rand::{Rng, RngExt};

use super::State;
use super::strata::{Poisson, fill_urn, log_power};
use crate::numeric::buffer::Buffer;
use crate::numeric::log_product::LogProduct;
use crate::{BlockModel, MAX_GROUPS};

/// Groups are multiplied in fours, which fill a SIMD register.
type Bundle<T> = [T; 4];

/// A product of this many factors stays within the range of a float.
const FACTORS_PER_RESCALING: usize = 24;

pub(super) struct Population<'a> {
    model: &'a BlockModel,
    alpha: f64,
    /// The c_a, and the distribution of each group's degrees.
    degrees: Vec<f64>,
    poisson: Vec<Poisson>,
    /// Each group sends this many of the messages, however small it is.
    per_group: usize,
    /// q probabilities for each.
    messages: Vec<f64>,
    /// u^k_a / c_a for each message, and then for a revealed node of each group.
    factors: Buffer<f32>,
    /// The messages that the group in hand draws from, each as often as it is likely.
    urn: Vec<u32>,
}

/// Sums and products over the new messages of one group, a.
struct Sums {
    /// Σ max_b ψ_b
    accuracy: f64,
    /// Σ max_b ψ_b / n_b
    balanced: f64,
    /// Σ (ψ_b − n_b)²
    squares: Vec<f64>,
    /// Z_i is exp(−c_a) c_aᵈ `scale` times n_a `z_node`, or else times `z_node_revealed`.
    scale: LogProduct,
    z_node: LogProduct,
    z_node_revealed: LogProduct,
    z_edge: LogProduct,
    z_edge_revealed: LogProduct,
}

impl<'a> Population<'a> {
    /// A fraction `informed` of the messages are certain of the truth, and the others lean a
    /// fraction `bias` of the way from the prior towards it.
    pub fn new(model: &'a BlockModel, alpha: f64, size: usize, informed: f64, bias: f64) -> Self {
        let (q, sizes) = (model.groups(), model.sizes());
        let (degrees, per_group) = (model.affinity().times(sizes), size.div_ceil(q));
        let mut messages = Vec::with_capacity(q * per_group * q);
        for (a, k) in (0..q).flat_map(|a| (0..per_group).map(move |k| (a, k))) {
            let lean = if (k as f64 + 0.5) < informed * per_group as f64 { 1.0 } else { bias };
            messages.extend((0..q).map(|b| (1.0 - lean) * sizes[b] + lean * f64::from(a == b)));
        }
        Self {
            poisson: degrees.iter().map(|&c_a| Poisson::new(c_a)).collect(),
            factors: Buffer::zeroed(q * (per_group + 1) * q.next_multiple_of(4)),
            urn: vec![0; q * per_group],
            model,
            alpha,
            degrees,
            per_group,
            messages,
        }
    }

    /// q probabilities for each message, those of each group in turn.
    pub fn messages(&self) -> &[f64] {
        &self.messages
    }

    /// Moves every message a fraction `bias` of the way towards the truth.
    pub fn lean(&mut self, bias: f64) {
        let q = self.model.groups();
        for (k, psi) in self.messages.chunks_exact_mut(q).enumerate() {
            (0..q).for_each(|b| psi[b] += bias * (f64::from(b == k / self.per_group) - psi[b]));
        }
    }

    /// Replaces every message.
    pub fn sweep(&mut self, rng: &mut impl Rng) -> State {
        match self.model.groups() {
            // As constants, these numbers of groups unroll.
            2 => self.sweep_with::<1>(2, rng),
            3 => self.sweep_with::<1>(3, rng),
            4 => self.sweep_with::<1>(4, rng),
            5 => self.sweep_with::<2>(5, rng),
            q => self.sweep_with::<{ MAX_GROUPS / 4 }>(q, rng),
        }
    }

    /// For up to B bundles of groups.
    #[inline(always)]
    fn sweep_with<const B: usize>(&mut self, q: usize, rng: &mut impl Rng) -> State {
        self.update_factors(q);
        let (sizes, alpha) = (self.model.sizes(), self.alpha);
        let mut state = State {
            accuracy: 0.0,
            balanced_accuracy: 0.0,
            confidence: alpha * self.model.largest_confidence(),
            free_energy: -self.model.degree() / 2.0,
            spread: 0.0,
        };
        for (a, n_a) in sizes.iter().enumerate() {
            self.fill_urn(a, rng);
            let (sums, c_a) = (self.send::<B>(a, q, rng), self.degrees[a]);
            let weight = n_a / self.per_group as f64;
            let log_z_node = sums.scale.log()
                + (1.0 - alpha) * sums.z_node.log()
                + alpha * sums.z_node_revealed.log();
            let log_z_edge = (1.0 - alpha) * sums.z_edge.log() + alpha * sums.z_edge_revealed.log();
            state.free_energy += weight * (c_a / 2.0 * log_z_edge - log_z_node)
                - n_a * ((1.0 - alpha) * libm::log(*n_a) - c_a + log_power(c_a, c_a));
            state.accuracy += weight * sums.accuracy;
            state.balanced_accuracy += weight * sums.balanced / q as f64;
            for (square, n_b) in sums.squares.iter().zip(sizes) {
                state.confidence += weight * square * (1.0 - alpha);
                state.spread += weight * square / n_b;
            }
        }
        state
    }

    #[inline(always)]
    fn update_factors(&mut self, q: usize) {
        let sizes = self.model.sizes();
        let mut means = vec![0.0; q];
        for (group, n_a) in self.messages.chunks(q * self.per_group).zip(sizes) {
            for psi in group.chunks_exact(q) {
                (0..q).for_each(|b| means[b] += psi[b] * n_a);
            }
        }
        let scales: Vec<f64> =
            (0..q).map(|b| self.per_group as f64 * sizes[b] / means[b]).collect();
        let per_degree: Vec<f64> =
            self.degrees.iter().map(|&c_a| if c_a > 0.0 { 1.0 / c_a } else { 0.0 }).collect();

        let mut rows = self.factors.chunks_exact_mut(q.next_multiple_of(4));
        let [mut scaled, mut u] = [(); 2].map(|()| vec![0.0; q]);
        let (scaled, u, scales, per_degree) =
            (&mut scaled[..q], &mut u[..q], &scales[..q], &per_degree[..q]);
        for (psi, row) in self.messages.chunks_exact(q).zip(&mut rows) {
            (0..q).for_each(|b| scaled[b] = psi[b] * scales[b]);
            self.model.affinity().multiply(scaled, u);
            (0..q).for_each(|a| row[a] = (u[a].max(0.0) * per_degree[a]) as f32);
        }
        for (b, row) in rows.enumerate() {
            (0..q).for_each(|a| row[a] = (self.model.affinity().get(a, b) * per_degree[a]) as f32);
        }
    }

    fn fill_urn(&mut self, a: usize, rng: &mut impl Rng) {
        let (sizes, alpha, count) = (self.model.sizes(), self.alpha, self.per_group);
        let width = sizes.len().next_multiple_of(4);
        let (hidden, revealed) = self.factors.split_at(width * self.urn.len());
        let hidden = hidden.chunks(width * count).zip(sizes).flat_map(|(group, n_b)| {
            let share = (1.0 - alpha) * n_b / count as f64;
            group.chunks_exact(width).map(move |u| share * f64::from(u[a]))
        });
        let revealed =
            revealed.chunks(width).zip(sizes).map(|(u, n_b)| alpha * n_b * f64::from(u[a]));
        fill_urn(&mut self.urn, hidden.chain(revealed), rng.random());
    }

    /// Replaces the messages of group a.
    #[inline(always)]
    fn send<const B: usize>(&mut self, a: usize, q: usize, rng: &mut impl Rng) -> Sums {
        let Self { model, degrees, factors, urn, per_group, .. } = self;
        let (sizes, degrees, bundles) = (&model.sizes()[..q], &degrees[..q], q.div_ceil(4));
        let factors: &[Bundle<f32>] = factors.as_chunks().0;
        let tally = self.poisson[a].tally(*per_group, rng.random());
        let (urn, per_size) = (&urn[..], &Vec::from_iter(sizes.iter().map(|n_b| 1.0 / n_b))[..q]);
        let mut draw = || {
            let place = (u64::from(rng.next_u32()) * urn.len() as u64) >> 32;
            urn[place as usize] as usize * bundles
        };
        let mut messages = self.messages[a * *per_group * q..].chunks_exact_mut(q);
        let (mut prior, mut product, mut squares) = ([[0.0; 4]; B], [[0.0; 4]; B], [[0.0; 4]; B]);
        let (prior, product) = (&mut prior[..bundles], &mut product[..bundles]);
        let squares = &mut squares.as_flattened_mut()[..q];
        let [scale, z_node, z_node_revealed, z_edge, z_edge_revealed] = [LogProduct::ONE; 5];
        let mut sums = Sums {
            accuracy: 0.0,
            balanced: 0.0,
            squares: Vec::new(),
            scale,
            z_node,
            z_node_revealed,
            z_edge,
            z_edge_revealed,
        };

        for (degree, count) in tally {
            let log_prior =
                |b: usize| libm::log(sizes[b]) - degrees[b] + log_power(degrees[b], degree as f64);
            (0..q).for_each(|b| prior[b / 4][b % 4] = libm::exp(log_prior(b) - log_prior(a)));

            for psi in messages.by_ref().take(count) {
                product.copy_from_slice(prior);
                for done in (0..degree).step_by(FACTORS_PER_RESCALING) {
                    if done > 0 {
                        // No factor rules out the true group.
                        let own = product[a / 4][a % 4];
                        product.iter_mut().for_each(|p| *p = times(*p, [1.0 / own; 4]));
                        sums.scale.times(own);
                    }
                    for _ in 0..FACTORS_PER_RESCALING.min(degree - done) {
                        for (bundle, factor) in
                            product.iter_mut().zip(&factors[draw()..][..bundles])
                        {
                            *bundle = times(*bundle, factor.map(f64::from));
                        }
                    }
                }
                let (weights, u) = (product.as_flattened(), factors[draw()..].as_flattened());
                let z: f64 = weights[..q].iter().sum();
                let (mut best, mut best_balanced, mut z_edge) = (0f64, 0f64, 0.0);
                for b in 0..q {
                    psi[b] = weights[b] * (1.0 / z);
                    best = best.max(psi[b]);
                    best_balanced = best_balanced.max(psi[b] * per_size[b]);
                    z_edge += psi[b] * f64::from(u[b]) * degrees[b];
                    squares[b] += (psi[b] - sizes[b]).powi(2);
                }
                sums.accuracy += best;
                sums.balanced += best_balanced;
                sums.z_node.times(z);
                sums.z_node_revealed.times(weights[a]);
                if degrees[a] > 0.0 {
                    sums.z_edge.times(z_edge);
                    sums.z_edge_revealed.times(f64::from(u[a]) * degrees[a]);
                }
            }
        }
        Sums { squares: squares.to_vec(), ..sums }
    }
}

#[inline(always)]
fn times(x: Bundle<f64>, y: Bundle<f64>) -> Bundle<f64> {
    std::array::from_fn(|k| x[k] * y[k])
}
