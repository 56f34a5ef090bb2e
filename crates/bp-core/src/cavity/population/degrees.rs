//! The laws of the degrees on an infinite graph.
//!
//! ```text
//! P_a(d)  = ⟨Poisson(d; w c_a)⟩        of a node of group a, averaged over its weight w
//! P′_a(d) = ⟨w Poisson(d; w c_a)⟩      of the further neighbours at the end of an edge
//! ```
//!
//! On a regular graph the first degree is c, and the second c − 1.

use crate::cavity::problem::{Sparse, x_log_y};

/// What a node computes, which decides how many messages it takes in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Output {
    Marginal,
    Message,
}

/// The law of that number in each group, whose mean `degrees` are given. All are of one length.
pub(super) fn laws(edges: &Sparse, degrees: &[f64], output: Output) -> Vec<Vec<f64>> {
    let is_message = output == Output::Message;
    let Some(weights) = &edges.weights else {
        let degree = (degrees[0].round() as usize).saturating_sub(is_message.into());
        return vec![(0..=degree).map(|d| f64::from(d == degree)).collect(); degrees.len()];
    };
    let most = *likely(weights.largest() * degrees.iter().copied().fold(0.0, f64::max)).end();
    let mut laws: Vec<Vec<f64>> = Vec::new();
    for &c_a in degrees {
        if let Some(first) = laws.first().filter(|_| (c_a - degrees[0]).abs() <= 1e-9 * c_a) {
            laws.push(first.clone());
            continue;
        }
        let mut law = vec![0.0; most + 1];
        for &[w, share] in &weights.0 {
            let (mean, range) = (w * c_a, likely(w * c_a));
            let first = *range.start() as f64;
            let mut p = libm::exp(x_log_y(first, mean) - mean - libm::lgamma(first + 1.0));
            for d in range {
                law[d] += p * if is_message { share * w } else { share };
                p *= mean / (d + 1) as f64;
            }
        }
        laws.push(law);
    }
    laws
}

/// The values that a Poisson variable takes, but for one time in 10¹⁴.
fn likely(mean: f64) -> std::ops::RangeInclusive<usize> {
    let reach = 8.0 * mean.sqrt() + 10.0;
    (mean - reach) as usize..=(mean + reach) as usize
}
