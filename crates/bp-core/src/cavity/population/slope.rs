//! How the free energy changes with the edges' rates. It is stationary in the messages at a fixed point, so only the
//! explicit dependence counts. For two independent messages, with Z = Σ_ab ψ_a c_ab ψ′_b on each kind of arc,
//!
//! ```text
//! d(f − f_uniform) = −½ ⟨dZ log(Z/c) − dc (Z/c − 1)⟩
//! ```
//!
//! The last term has the mean 0, and cancels most of the noise. This is far less noisy than f itself.

use rand::RngExt;

use super::messages::Messages;
use crate::cavity::Problem;
use crate::numeric::pick;
use crate::{Affinity, Generator};

/// The change from one of two nearby problems to the other, if the `messages` are at a fixed point between them.
pub(super) fn change(messages: &Messages, [from, to]: [&Problem; 2], rng: &mut Generator) -> f64 {
    let (q, sizes, count) = (from.groups(), from.sizes(), messages.weights.len());
    let mean = |rates: &Affinity| rates.quadratic_form(sizes);
    let kinds =
        from.rates().iter().zip(to.rates()).map(|(from, to)| [(from, mean(from)), (to, mean(to))]);
    let kinds = Vec::from_iter(kinds.filter(|[from, to]| from.1 + to.1 > 0.0));
    let [mut first, mut second, mut u] = [(); 3].map(|()| vec![0.0; q]);
    let (pairs, mut total) = (count / 2, 0.0);
    for _ in 0..pairs {
        let weight = draw(messages, from.alpha, &mut first, rng)
            * draw(messages, from.alpha, &mut second, rng);
        for ends in &kinds {
            let [z_from, z_to] = ends.map(|(rates, _)| {
                rates.multiply(&second, &mut u);
                first.iter().zip(&u).map(|(psi, u)| psi * u).sum::<f64>()
            });
            let z = ((z_from + z_to) / (ends[0].1 + ends[1].1)).max(1e-12);
            total +=
                weight * ((z_to - z_from) * libm::log(z) - (ends[1].1 - ends[0].1) * (z - 1.0));
        }
    }
    -total / (2 * pairs) as f64
}

/// Writes a random sender's message to `psi`, and returns its weight over the mean weight.
fn draw(messages: &Messages, alpha: f64, psi: &mut [f64], rng: &mut Generator) -> f64 {
    let (q, k) = (psi.len(), rng.random_range(0..messages.weights.len()));
    let shift = if messages.is_symmetric { rng.random_range(0..q) } else { 0 };
    let (early, late) = messages.values[k * q..][..q].split_at(shift);
    psi.iter_mut().zip(late.iter().chain(early)).for_each(|(psi, value)| *psi = *value);
    if alpha > 0.0 && rng.random::<f64>() < alpha {
        let group = pick(psi.iter().copied(), rng);
        psi.fill(0.0);
        psi[group] = 1.0;
    }
    messages.weights[k] * messages.weights.len() as f64
}
