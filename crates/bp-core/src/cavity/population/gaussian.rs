//! One sweep at infinite degree, for three or more groups that are not all equal.
//!
//! With s = c λ², and M_ab = ⟨(ψ_a / n_a − 1)(ψ_b / n_b − 1)⟩ over all the senders, the field on a node of group t is Gaussian:
//!
//! ```text
//! ψ_a ∝ π_a exp(h_a)        ⟨h_a⟩ = s (M_at − M_aa / 2)        Cov(h_a, h_b) = s M_ab
//! f   = (1 − α) ⟨log ψ_t / π_t⟩ − (s/2) Σ_a n_a M_aa + (s/4) Σ_ab n_a n_b M_ab²
//! ```

use faer::{Mat, Side};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::messages::Messages;
use crate::Generator;
use crate::cavity::{Problem, State};
use crate::numeric::pick;

/// √(n_a n_b) M_ab
pub(super) fn overlaps(messages: &Messages, alpha: f64) -> Mat<f64> {
    let (sizes, hidden) = (&messages.sizes, messages.covariance());
    Mat::from_fn(sizes.len(), sizes.len(), |a, b| {
        (1.0 - alpha) * hidden[(a, b)] + alpha * (f64::from(a == b) - (sizes[a] * sizes[b]).sqrt())
    })
}

pub(super) fn sweep(
    (problem, snr): (&Problem, f64),
    messages: &Messages,
    next: &mut Messages,
    rng: &mut Generator,
) -> State {
    let (q, sizes, alpha) = (problem.groups(), problem.sizes(), problem.alpha);
    let scaled = overlaps(messages, alpha);
    let modes = scaled.self_adjoint_eigen(Side::Lower).expect("the messages are finite");
    let root = Mat::from_fn(q, q, |a, k| {
        modes.U()[(a, k)] * (snr * modes.S()[k].max(0.0) / sizes[a]).sqrt()
    });
    let covariance = |a: usize, b: usize| snr * scaled[(a, b)] / (sizes[a] * sizes[b]).sqrt();
    let (priors, [_, each]) = (Vec::from_iter((0..q).map(|a| problem.prior(a))), next.senders());

    let mut information = 0.0;
    for (t, group) in next.values.chunks_exact_mut(q * each).take(q).enumerate() {
        let means = Vec::from_iter((0..q).map(|a| covariance(a, t) - covariance(a, a) / 2.0));
        let noise = &root * Mat::from_fn(q, each, |_, _| rng.sample::<f64, _>(StandardNormal));
        for (k, psi) in group.chunks_exact_mut(q).enumerate() {
            let prior = &priors[pick((0..q).map(|shown| problem.chance_of_label(shown, t)), rng)];
            let field = |a: usize| means[a] + noise[(a, k)];
            (0..q).for_each(|a| psi[a] = prior[a] * libm::exp(field(a) - field(t)));
            let z: f64 = psi.iter().sum();
            psi.iter_mut().for_each(|psi| *psi /= z);
            information -= sizes[t] * libm::log(z) / each as f64;
        }
    }
    next.weigh(sizes);
    let trace: f64 = (0..q).map(|a| scaled[(a, a)]).sum();
    let excess_free_energy =
        (1.0 - alpha) * information - snr * (trace / 2.0 - scaled.squared_norm_l2() / 4.0);
    State { excess_free_energy, information, ..next.averages(q, alpha) }
}
