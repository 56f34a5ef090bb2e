//! Population dynamics: a sample of messages, all of which are replaced in each sweep.
//!
//! With Z_i and Z_ij both 1 at the uniform point,
//!
//! ```text
//! f − f_uniform = −⟨log Z_i⟩ + (c/2) ⟨log Z_ij⟩
//! ```

pub mod modes;
pub mod settling;

mod degrees;
mod gaussian;
mod incoming;
mod messages;
mod send;
mod slope;
mod strata;

use std::borrow::Cow;

use super::problem::{Edges, Sparse, x_log_y};
use super::{Problem, State};
use crate::Generator;
use degrees::Output;
use incoming::Incoming;
use messages::Messages;
use modes::Modes;
use send::{Logs, Senders};

pub(super) struct Population {
    messages: Messages,
    /// Those that a sweep makes.
    next: Messages,
    incoming: Incoming,
    /// The sizes of its first problem. Its order parameter is always taken with these, so that a change of the sizes alone
    /// does not move it.
    reference: Vec<f64>,
}

impl Population {
    /// So many messages. A fraction `informed` of them are certain of the truth, and the others have the order `weak`.
    /// If it `is_symmetric`, so must every problem be that it meets.
    pub fn new(
        problem: &Problem,
        is_symmetric: bool,
        size: usize,
        [informed, weak]: [f64; 2],
    ) -> Self {
        let messages = Messages::new(problem, is_symmetric, size, informed, weak.sqrt());
        Self {
            next: messages.clone(),
            messages,
            incoming: Incoming::default(),
            reference: problem.sizes().to_vec(),
        }
    }

    /// Replaces every message.
    pub fn sweep(&mut self, problem: &Problem, rng: &mut Generator) -> State {
        let state = self.trial(problem, rng);
        std::mem::swap(&mut self.messages, &mut self.next);
        state
    }

    /// The state that a sweep would give. The messages stay as they are.
    pub fn trial(&mut self, problem: &Problem, rng: &mut Generator) -> State {
        if self.messages.sizes != problem.sizes() {
            self.messages.centre(problem.sizes());
        }
        let state = self.send_all(problem, rng);
        match problem.sizes() == self.reference {
            true => state,
            false => State { order: self.order_of(&self.next), ..state },
        }
    }

    fn send_all(&mut self, problem: &Problem, rng: &mut Generator) -> State {
        match (&problem.edges, problem.groups()) {
            (&Edges::Gaussian { snr, .. }, _) => {
                gaussian::sweep((problem, snr), &self.messages, &mut self.next, rng)
            }
            // As constants, these numbers of groups unroll.
            (Edges::Sparse(edges), 2) => self.sparse_trial(2, (problem, edges), rng),
            (Edges::Sparse(edges), 3) => self.sparse_trial(3, (problem, edges), rng),
            (Edges::Sparse(edges), 4) => self.sparse_trial(4, (problem, edges), rng),
            (Edges::Sparse(edges), 5) => self.sparse_trial(5, (problem, edges), rng),
            (Edges::Sparse(edges), q) => self.sparse_trial(q, (problem, edges), rng),
        }
    }

    pub fn order(&self) -> f64 {
        self.order_of(&self.messages)
    }

    fn order_of(&self, messages: &Messages) -> f64 {
        let mut messages = Cow::Borrowed(messages);
        if messages.sizes != self.reference {
            messages.to_mut().centre(&self.reference);
        }
        messages.averages(self.reference.len(), 0.0).order
    }

    /// Moves the messages towards the prior, or away from it, until they have about this `order`.
    pub fn set_order(&mut self, order: f64) {
        if self.messages.sizes != self.reference {
            self.messages.centre(&self.reference);
        }
        self.messages.stretch((order / self.order().max(1e-6 * order)).sqrt());
    }

    /// Moves every message a fraction `bias` of the way towards the truth.
    pub fn lean(&mut self, bias: f64) {
        self.messages.lean(bias);
    }

    pub fn modes(&self) -> Modes {
        Modes::of(&self.messages)
    }

    /// How the edges change the free energy between two nearby problems, if it is at a fixed point between them.
    pub fn change_by_edges(&self, [from, to]: [&Problem; 2], rng: &mut Generator) -> f64 {
        match (&from.edges, &to.edges) {
            _ if from.edges == to.edges => 0.0,
            (Edges::Gaussian { snr, .. }, Edges::Gaussian { snr: new, .. }) => {
                (snr - new) * gaussian::overlaps(&self.messages, from.alpha).squared_norm_l2() / 4.0
            }
            _ => slope::change(&self.messages, [from, to], rng),
        }
    }

    #[inline(always)]
    fn sparse_trial(
        &mut self,
        q: usize,
        (problem, edges): (&Problem, &Sparse),
        rng: &mut Generator,
    ) -> State {
        let (sizes, alpha) = (problem.sizes(), problem.alpha);
        self.incoming.update(q, (problem, edges), &self.messages, rng);
        let outputs: &[Output] = if edges.is_poisson() {
            &[Output::Marginal]
        } else {
            &[Output::Marginal, Output::Message]
        };
        let mut passes = Vec::new();
        for &output in outputs {
            let logs = self.send(q, (problem, edges), output, rng);
            passes.push((logs, self.next.averages(q, alpha)));
        }
        let ((of_nodes, mut state), (of_edges, sent)) =
            (passes[0].clone(), &passes[outputs.len() - 1]);

        let (degrees, c) = (edges.degrees(sizes), edges.degree(sizes));
        let mixed = |[hidden, revealed]: [f64; 2]| (1.0 - alpha) * hidden + alpha * revealed;
        for a in 0..of_nodes.len() {
            let (share, c_a) = (if self.next.is_symmetric { 1.0 } else { sizes[a] }, degrees[a]);
            // ⟨log P_a(d) / P(d)⟩, against the uniform point's Poisson law.
            let of_degree = x_log_y(c_a, c_a / c) - c_a + c;
            let node = of_nodes[a].node;
            state.excess_free_energy +=
                share * (c_a / 2.0 * mixed(of_edges[a].edge) - mixed(node) - of_degree);
            state.information += share * (node[1] - node[0]);
        }
        State { order: sent.order, ..state }
    }

    /// Fills `next`, and returns the means of each group that sends.
    #[inline(always)]
    fn send(
        &mut self,
        q: usize,
        (problem, edges): (&Problem, &Sparse),
        output: Output,
        rng: &mut Generator,
    ) -> Vec<Logs> {
        let (sizes, [groups, count]) = (problem.sizes(), self.next.senders());
        let (degrees, c) = (edges.degrees(sizes), edges.degree(sizes));
        let (laws, relative) = (
            degrees::laws(edges, &degrees, output),
            Vec::from_iter(degrees.iter().map(|c_a| c_a / c)),
        );
        let has_weak_edges =
            edges.rates.iter().all(|rates| rates.range().0 >= rates.quadratic_form(sizes) / 2.0);
        let mut logs = Vec::new();
        for a in 0..groups {
            let label = |shown: usize| {
                let factors = problem.prior(shown).into_iter().zip(sizes).map(|(pi, n_b)| pi / n_b);
                (factors.collect(), problem.chance_of_label(shown, a))
            };
            let labels =
                &Vec::from_iter((0..q).filter(|_| problem.label_noise.is_some()).map(label));
            let (factors, urn) = self.incoming.urn(q, (a, degrees[a]), &self.messages, rng);
            let senders = Senders {
                group: a,
                count,
                sizes,
                degrees: &relative,
                laws: &laws,
                labels,
                factors,
                urn,
                has_weak_edges,
            };
            logs.push(senders.send(&mut self.next.values[a * count * q..], rng));
        }
        self.next.weigh(sizes);
        logs
    }
}
