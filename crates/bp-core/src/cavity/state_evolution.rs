//! State evolution: the cavity equations at infinite degree, where one number m describes the messages.
//!
//! With s = c λ², and m̄ = α + (1 − α) m for all the senders, a node of group t sees each group a through a Gaussian
//! channel of its own:
//!
//! ```text
//! ψ_a ∝ π_a exp(x δ_at + √x z_a)        x = s m̄ / (q n_1 n_2)
//! m   = (Σ_t ⟨ψ_t⟩ − 1) / (q − 1)
//! f   = (1 − α) ⟨log ψ_t / π_t⟩ − (q − 1) s m̄ (2 − m̄) / 4
//! ```
//!
//! That holds for equal groups, and for any two. Features add (μ² P / n) m̄ / (1 + μ m̄) to s m̄.
//!
//! Since 1/Z = ∫ exp(u − Z eᵘ) du, the average over the q normals z_a is a product under one integral.

use std::f64::consts::{SQRT_2, TAU};

use super::problem::Edges;
use super::{Problem, State};

/// Beyond this x, no ψ_t differs from 1 in double precision.
const CERTAIN: f64 = 400.0;

/// The trapezoidal rule's error on exp(−eᵘ) is exp(−π² / step), which is then below 10⁻¹⁴.
const STEP: f64 = 0.3;

/// Normals are followed out to this many standard deviations.
const REACH: f64 = 8.0;

/// The nodes of one group that show one label.
struct Class {
    /// Their share of the nodes, and of their own group.
    share: f64,
    share_of_group: f64,
    own: Rival,
    others: Vec<Rival>,
}

/// So many groups, of one size and one prior.
#[derive(Clone, Copy)]
struct Rival {
    size: f64,
    prior: f64,
    count: i32,
}

/// The state after one iteration from the `order` m.
///
/// # Panics
/// If the problem is not [deterministic](Problem::is_deterministic).
pub(super) fn iterate(problem: &Problem, order: f64) -> State {
    let Edges::Gaussian { snr, features } = problem.edges else { panic!("the degree is finite") };
    let (sizes, alpha, q) = (problem.sizes(), problem.alpha, problem.groups() as f64);
    let m = alpha + (1.0 - alpha) * order;
    let of_features = features.map_or(0.0, |f| f.snr * m / (1.0 + f.strength * m));
    let x = ((snr * m + of_features) / (q * sizes[0] * sizes[1])).clamp(1e-30, CERTAIN);

    let mut state = State::default();
    for class in classes(problem) {
        let [own, information] = class.posterior(x);
        state.order += class.share_of_group * own;
        state.confidence += class.share * own;
        state.information += class.share * information;
        state.accuracy += class.share * class.accuracy(x, |rival| rival.prior);
        state.balanced_accuracy +=
            class.share_of_group / q * class.accuracy(x, |rival| rival.prior / rival.size);
    }
    let blind: f64 = sizes.iter().map(|n_a| n_a * n_a).sum();
    state.order = ((state.order - 1.0) / (q - 1.0)).clamp(0.0, 1.0);
    state.confidence = (alpha + (1.0 - alpha) * state.confidence - blind).max(0.0);
    // The features' integral over m̄, which makes f stationary at a fixed point.
    let hidden = features.filter(|f| f.strength > 0.0).map_or(0.0, |f| {
        f.snr / f.strength * (m - libm::log1p(f.strength * m) / f.strength)
            + of_features * (1.0 - m)
    });
    state.excess_free_energy =
        (1.0 - alpha) * state.information - (q - 1.0) * snr * m * (2.0 - m) / 4.0 - hidden / 2.0;
    state
}

/// Among equal groups the first stands for all, and the second for every wrong label.
fn classes(problem: &Problem) -> Vec<Class> {
    let (q, sizes) = (problem.groups(), problem.sizes());
    let (groups, alike) = if problem.is_symmetric() { (1, q as f64) } else { (2, 1.0) };
    let class = |t: usize, shown: usize, chance: f64| {
        let prior = problem.prior(shown);
        let rival = |a: usize, count| Rival { size: sizes[a], prior: prior[a], count };
        let mut others = vec![rival(1 - t, 1)];
        match () {
            () if q == 2 => {}
            () if prior[1] == prior[2] => others[0].count = q as i32 - 1,
            () => others.push(rival(2, q as i32 - 2)),
        }
        let share_of_group = alike * chance;
        Class { share: share_of_group * sizes[t], share_of_group, own: rival(t, 1), others }
    };
    let noise = problem.label_noise.unwrap_or(0.0);
    let all = (0..groups).flat_map(|t| [class(t, t, 1.0 - noise), class(t, 1 - t, noise)]);
    all.filter(|class| class.share > 0.0).collect()
}

impl Class {
    /// ⟨ψ_t⟩ and ⟨log ψ_t / π_t⟩.
    fn posterior(&self, x: f64) -> [f64; 2] {
        let root = x.sqrt();
        let noise = Vec::from_iter(normals((STEP / root).min(0.6)));
        let noise = Vec::from_iter(noise.iter().map(|&[z, p]| [libm::exp(root * z), p]));
        // ⟨exp(−v e^(√x z))⟩, and minus its derivative in log v.
        let survival = |v: f64| {
            let terms = noise.iter().map(|&[factor, p]| (v * factor, p));
            terms.take_while(|&(v, _)| v < 45.0).fold([0.0; 2], |[sum, slope], (v, p)| {
                let term = p * if v < 1e-8 { 1.0 - v } else { libm::exp(-v) };
                [sum + term, slope + v * term]
            })
        };
        let step = STEP * (root / 3.0).max(1.0);
        let ends = [-34.0 - REACH * root, 5.0 + REACH * root - libm::log(self.own.prior)];
        let [mut own, mut log_z] = [0.0; 2];
        for k in 0..=((ends[1] - ends[0]) / step) as u32 {
            let u = ends[0] + step * f64::from(k);
            let [alone, density] = survival(self.own.prior * libm::exp(u));
            let of_rival = |r: &Rival| survival(r.prior * libm::exp(u - x))[0].powi(r.count);
            let of_others: f64 = self.others.iter().map(of_rival).product();
            own += step * density * of_others;
            log_z += step * alone * (1.0 - of_others);
        }
        [own, -log_z - libm::log(self.own.prior)]
    }

    /// The probability that the true group has the greatest `score` times its likelihood.
    fn accuracy(&self, x: f64, score: impl Fn(&Rival) -> f64) -> f64 {
        let beats = |z: f64, rival: &Rival| {
            let lead = (x + libm::log(score(&self.own) / score(rival))) / x.sqrt();
            (libm::erfc(-(z + lead) / SQRT_2) / 2.0).powi(rival.count)
        };
        normals(0.2)
            .map(|[z, p]| p * self.others.iter().map(|r| beats(z, r)).product::<f64>())
            .sum()
    }
}

/// Evenly spaced values of a standard normal, each with its probability.
fn normals(step: f64) -> impl Iterator<Item = [f64; 2]> {
    let half = (REACH / step).ceil() as i32;
    let value = move |k: i32| step * f64::from(k);
    (-half..=half).map(value).map(move |z| [z, step * libm::exp(-z * z / 2.0) / TAU.sqrt()])
}
