//! The messages on one graph, and the passes that the kernel makes over them.
//!
//! The Bethe free energy per node, with n̄_a the mean of the marginals, is
//!
//! ```text
//! f = −(1/n) Σ_i log Z_i + (1/n) Σ_edges log Z_ij − ½ Σ_ab c_ab n̄_a n̄_b
//! ```

use fearless_simd::{Level, dispatch, prelude::*};

use super::coupling::Coupling;
use super::kernel::{HIDDEN, Kernel, Nodes};
use super::layout::{LANES, Layout};
use super::message::{Floats, gather, width};
use super::{Marginals, Model, stability};
use crate::{Graph, MAX_GROUPS, buffer::Buffer};

pub(super) struct Engine<'a> {
    graph: &'a Graph,
    model: &'a Model,
    level: Level,
    layout: Layout,
    coupling: Coupling,
    /// For each block, the groups of its revealed nodes.
    revealed: Vec<[i32; LANES]>,
    /// One for each slot.
    messages: Buffer<f32>,
    /// The incoming messages of the batch in hand.
    inbox: Buffer<f32>,
    /// For each block, one vector for each group.
    marginals: Vec<Floats>,
    /// n̄_a, kept up to date after every batch.
    means: Vec<f64>,
}

/// What one sweep did, as means over the nodes and groups.
#[derive(Clone, Copy, Default)]
pub(super) struct Movement {
    /// |the undamped change in ψ^i_a|
    pub change: f64,
    /// |ψ^i_a − n_a|
    pub spread: f64,
}

/// What can be read off the messages.
pub(super) struct Reading {
    pub marginals: Marginals,
    pub free_energy: f64,
    pub contradictions: usize,
}

#[derive(Clone, Copy)]
enum Pass {
    Update { step: f32 },
    Measure,
}

/// The kernel's sums over a whole pass.
#[derive(Default)]
struct Totals {
    change: f64,
    spread: f64,
    log_z_nodes: f64,
    log_z_arcs: f64,
    contradictions: usize,
}

impl<'a> Engine<'a> {
    pub fn new(graph: &'a Graph, model: &'a Model, level: Level) -> Self {
        let (q, layout) = (model.groups(), Layout::new(graph, model.stiffness()));
        let mut revealed = vec![[HIDDEN; LANES]; layout.blocks.len()];
        for (node, (block, lane)) in layout.places().enumerate() {
            if let Some(a) = model.revealed.get(node) {
                revealed[block][lane] = a.into();
            }
        }
        let largest_batch = layout.batches.iter().map(|batch| batch.rows.len()).max().unwrap_or(0);
        Self {
            coupling: Coupling::new(&model.coupling, q),
            messages: Buffer::zeroed(layout.source.len() * LANES * width(q)),
            inbox: Buffer::zeroed(largest_batch * LANES * width(q)),
            marginals: vec![[0.0; LANES]; layout.blocks.len() * q],
            means: vec![0.0; q],
            graph,
            model,
            level,
            layout,
            revealed,
        }
    }

    /// Gives each node the marginal in `start`, and has it send that to all its neighbours.
    pub fn reset(&mut self, start: &Marginals) {
        let (q, w) = (self.model.groups(), width(self.model.groups()));
        for ((block, lane), psi) in self.layout.places().zip(start.rows()) {
            (0..q).for_each(|a| self.marginals[block * q + a][lane] = psi[a]);
        }
        self.means = start.means();

        let mut row = vec![0.0; LANES * w];
        for (block, psi) in self.layout.blocks.iter().zip(self.marginals.chunks(q)) {
            for (lane, x) in row.chunks_mut(w).enumerate() {
                (0..q - 1).for_each(|a| x[a] = q as f32 * psi[a][lane] - 1.0);
            }
            for k in block.rows.clone() {
                self.messages[k * row.len()..][..row.len()].copy_from_slice(&row);
            }
        }
    }

    /// Updates every message once, keeping a fraction `damping` of its old value.
    pub fn sweep(&mut self, damping: f64) -> Movement {
        let totals = self.pass(Pass::Update { step: (1.0 - damping) as f32 });
        let entries = (self.graph.nodes() * self.model.groups()) as f64;
        Movement { change: totals.change / entries, spread: totals.spread / entries }
    }

    /// The marginals and free energy that the messages imply. Sweeps can go on afterwards.
    pub fn read(&mut self) -> Reading {
        let n = self.graph.nodes();
        let field = self.model.field(&self.means);
        let field_term: f64 = self.means.iter().zip(field).map(|(n_a, h_a)| n_a * h_a / 2.0).sum();
        let damped = self.marginals.clone();
        let totals = self.pass(Pass::Measure);
        let marginals = self.marginals();
        self.marginals = damped;

        // The kernel's couplings are scaled, and it weighs revealed nodes by n_a instead of 1.
        let scale = self.graph.edges().len() as f64 * libm::log(self.coupling.scale);
        let known: f64 = self.model.revealed.groups().map(|a| libm::log(self.model.prior[a])).sum();
        let log_z = totals.log_z_nodes - totals.log_z_arcs / 2.0 + scale - known;

        Reading {
            marginals,
            free_energy: -log_z / n as f64 - field_term,
            contradictions: totals.contradictions,
        }
    }

    /// The marginals as the last sweep left them, with its damping.
    pub fn marginals(&self) -> Marginals {
        let q = self.model.groups();
        let mut values = Vec::with_capacity(self.graph.nodes() * q);
        for (block, lane) in self.layout.places() {
            values.extend(self.marginals[block * q..][..q].iter().map(|psi| psi[lane]));
        }
        Marginals::new(q, values)
    }

    /// How much a small change to the present messages grows in one sweep.
    pub fn stability(&self) -> f64 {
        let (q, w) = (self.model.groups(), width(self.model.groups()));
        let mut messages = Vec::with_capacity(2 * self.graph.edges().len() * q);
        for slot in self.layout.slots(self.graph).flatten() {
            let x = &self.messages[slot as usize * w..][..q - 1];
            let all = x.iter().copied().chain([-x.iter().sum::<f32>()]);
            messages.extend(all.map(|x_a| ((1.0 + x_a) / q as f32).max(0.0)));
        }
        stability::growth(self.graph, self.model, &messages)
    }

    fn pass(&mut self, pass: Pass) -> Totals {
        match self.model.groups() {
            2 => self.dispatch::<2, 1>(pass),
            3 => self.dispatch::<3, 2>(pass),
            4 => self.dispatch::<4, 4>(pass),
            5 => self.dispatch::<5, 4>(pass),
            6..=9 => self.dispatch::<9, 8>(pass),
            10..=17 => self.dispatch::<17, 16>(pass),
            _ => self.dispatch::<MAX_GROUPS, 16>(pass),
        }
    }

    fn dispatch<const Q: usize, const W: usize>(&mut self, pass: Pass) -> Totals {
        dispatch!(self.level, simd => self.run::<_, Q, W>(simd, pass))
    }

    #[inline(always)]
    fn run<S: Simd, const Q: usize, const W: usize>(&mut self, simd: S, pass: Pass) -> Totals {
        let (n, layout) = (self.graph.nodes(), &self.layout);
        let max_degree = layout.blocks.first().map_or(0, |block| block.rows.len());
        let mut kernel =
            Kernel::<S, Q, W>::new(simd, &self.coupling, &self.model.prior, max_degree);
        let (q, w) = (kernel.groups(), width(kernel.groups()));
        let log_prior: Vec<f64> = self.model.prior.iter().map(|&n_a| libm::log(n_a)).collect();

        let mut totals = Totals::default();
        for batch in &layout.batches {
            let mut log_weight = self.model.field(&self.means);
            (0..q).for_each(|a| log_weight[a] = log_prior[a] - log_weight[a]);
            kernel.begin(&log_weight);
            gather::<W>(&self.messages, &layout.source, batch.rows.clone(), q, &mut self.inbox);

            let inbox = self.inbox.as_chunks().0;
            let messages = self.messages.as_chunks_mut().0;
            for index in batch.blocks.clone() {
                let block = &layout.blocks[index];
                let (start, len) = (block.rows.start * w, block.rows.len() * w);
                let nodes = Nodes {
                    degrees: &block.degrees,
                    revealed: &self.revealed[index],
                    marginals: &mut self.marginals[index * q..][..q],
                    incoming: &inbox[start - batch.rows.start * w..][..len],
                    outgoing: &mut messages[start..][..len],
                };
                match pass {
                    Pass::Update { step } => kernel.update(nodes, step),
                    Pass::Measure => kernel.measure(nodes),
                }
            }

            let sums = &kernel.sums;
            totals.change += f64::from(sums.change.reduce_sum());
            totals.spread += f64::from(sums.spread.reduce_sum());
            match pass {
                Pass::Update { .. } => {
                    for a in 0..q {
                        self.means[a] += f64::from(sums.shift[a].reduce_sum()) / n as f64;
                    }
                }
                Pass::Measure => {
                    totals.log_z_nodes += sums.z_nodes.log();
                    totals.log_z_arcs += sums.z_arcs.log();
                    totals.contradictions += sums.contradictions;
                }
            }
        }
        totals
    }
}
