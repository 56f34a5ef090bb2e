//! The factors that may reach a node, and how likely each is.
//!
//! ```text
//! u_a = Σ_b c_ab ψ_b / c_a        a node of group a draws a message and a kind of arc in proportion to this
//! ```
//!
//! A share α of the senders are revealed, and their ψ is certain.

use rand::{RngExt, seq::SliceRandom};

use super::messages::{Messages, PADDING};
use super::strata::Urn;
use crate::Generator;
use crate::cavity::Problem;
use crate::cavity::problem::Sparse;
use crate::numeric::buffer::Buffer;

/// The groups of a symmetric problem are renamed in this many random ways in each sweep. Otherwise, on an unstable
/// branch, one group would come to stand out from the others.
const RENAMINGS: usize = 32;

/// An urn is this much longer than a whole multiple of its senders, so that its rounding differs from one to the next.
const GOLDEN: f64 = 0.618_033_988_749_895;

#[derive(Default)]
pub(super) struct Incoming {
    /// A row of u_a for each kind of arc and each sender, divided by that kind's share of the arcs. For a symmetric
    /// problem each row stands twice, so that any q numbers of it in sequence are a cyclic renaming.
    factors: Buffer<f32>,
    /// The probability of each row, before its u_a is weighed.
    chances: Vec<f64>,
    slots: Buffer<u32>,
}

impl Incoming {
    #[inline(always)]
    pub fn update(
        &mut self,
        q: usize,
        (problem, edges): (&Problem, &Sparse),
        messages: &Messages,
        rng: &mut Generator,
    ) {
        let (sizes, alpha, c) = (problem.sizes(), problem.alpha, edges.degree(problem.sizes()));
        let mut names = Vec::from_iter((0..RENAMINGS).flat_map(|_| 0..q));
        if messages.is_symmetric {
            names.chunks_exact_mut(q).for_each(|names| names.shuffle(rng));
        }
        let certain = Vec::from_iter((0..q * q).map(|k| f64::from(k / q == k % q)));
        let (senders, width) = (messages.weights.len() + q, Self::width(q, messages));
        self.factors.reserve(edges.rates.len() * senders * width + PADDING);
        self.chances.clear();

        let (mut rows, degrees) = (self.factors.chunks_exact_mut(width), edges.degrees(sizes));
        for rates in edges.rates.iter().filter(|rates| rates.quadratic_form(sizes) > 0.0) {
            let share = rates.quadratic_form(sizes) / c;
            let scale = |&c_a: &f64| if c_a > 0.0 { 1.0 / (c_a * share) } else { 0.0 };
            let (scales, mut u) = (Vec::from_iter(degrees.iter().map(scale)), vec![0.0; q]);
            let (scales, u) = (&scales[..q], &mut u[..q]);
            for (values, weights, fraction) in
                [(&messages.values, &messages.weights[..], 1.0 - alpha), (&certain, sizes, alpha)]
            {
                let senders = values.chunks_exact(q).take(weights.len()).enumerate();
                for ((k, psi), row) in senders.zip(&mut rows) {
                    rates.multiply(psi, u);
                    let names = &names[k % RENAMINGS * q..][..q];
                    for a in 0..q {
                        let factor = (u[names[a]].max(0.0) * scales[a]) as f32;
                        (row[a], row[a + width - q]) = (factor, factor);
                    }
                }
                self.chances.extend(weights.iter().map(|weight| fraction * share * weight));
            }
        }
    }

    /// The factors, and an urn of the places among them from which a node of group `a` draws.
    #[inline(always)]
    pub fn urn(
        &mut self,
        q: usize,
        (a, degree): (usize, f64),
        messages: &Messages,
        rng: &mut Generator,
    ) -> (&[f32], &[u32]) {
        let (width, shifts) = (Self::width(q, messages), if messages.is_symmetric { q } else { 1 });
        // Rounding to whole slots acts as a random field, which a node sums over all its neighbours. This many slots
        // keep that field's share of the order parameter below 1 / population.
        let slots = (degree / (4 * shifts) as f64).sqrt().ceil().max(1.0) * shifts as f64;
        let size = self.chances.len() as f64 * (slots + GOLDEN);
        let mut urn = Urn::new(&mut self.slots, size, rng.random());
        let rows = self.factors.chunks_exact(width).zip(&self.chances).enumerate();
        for (k, (row, chance)) in rows {
            let (first, chance) = ((k * width) as u32, chance * (1.0 / shifts as f64));
            if messages.is_symmetric {
                for b in 0..q {
                    urn.add(first + b as u32, chance * f64::from(row[b]));
                }
            } else {
                urn.add(first, chance * f64::from(row[a]));
            }
        }
        (&self.factors, urn.items())
    }

    #[inline(always)]
    fn width(q: usize, messages: &Messages) -> usize {
        if messages.is_symmetric { 2 * q } else { q }
    }
}
