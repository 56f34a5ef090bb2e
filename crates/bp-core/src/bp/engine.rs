//! The messages on one graph, and the passes that the kernel makes over them.
//!
//! The Bethe free energy per node, with n̄_a the mean of the marginals, is
//!
//! ```text
//! f = −(1/n) Σ_i log Z_i + (1/n) Σ_edges log Z_ij − ½ Σ_ab c_ab n̄_a n̄_b
//! ```
//!
//! Where the nodes have weights, n̄ is weighted likewise.

use std::borrow::Cow;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::counts::Counts;
use super::coupling::Coupling;
use super::field::Field;
use super::kernel::{HIDDEN, Kernel, Nodes};
use super::layout::{LANES, Layout};
use super::message::{Floats, gather, width};
use super::{Marginals, Model, stability};
use crate::{Affinity, BlockModel, Graph, MAX_GROUPS, buffer::Buffer};

/// Pairs are counted in floats, which are emptied before they have this many terms.
const ROWS_PER_TALLY: usize = 1024;

pub(super) struct Engine<'a> {
    /// With the edges through time, if there are any.
    graph: Cow<'a, Graph>,
    model: Model,
    level: Level,
    layout: Layout,
    /// One for each kind of arc.
    couplings: Vec<Coupling>,
    /// The kind of each slot's arc, or −1 past a node's degree, if there are several.
    kinds: Vec<[i32; LANES]>,
    /// For each block, one vector for each of the nodes' weights.
    weights: Vec<Floats>,
    /// For each block, the groups of its revealed nodes.
    revealed: Vec<[i32; LANES]>,
    /// One for each slot.
    messages: Buffer<f32>,
    /// The incoming messages of the batch in hand.
    inbox: Buffer<f32>,
    /// For each block, one vector for each group.
    marginals: Vec<Floats>,
    /// Kept up to date after every batch.
    field: Field,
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
    Update { step: f32, counts_pairs: bool },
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
    pairs: Vec<f64>,
}

impl<'a> Engine<'a> {
    /// The layout suits this model, and any later one that is no stiffer than `stiffness`.
    pub fn new(graph: &'a Graph, model: &Model, stiffness: f64, level: Level) -> Self {
        let (q, node_weights) = (model.groups(), model.weights(graph));
        let (graph, couplings) = (model.wiring(graph), couplings(model));
        let layout = Layout::new(&graph, stiffness, model.is_degree_corrected);
        let mut weights = vec![[0.0; LANES]; layout.blocks.len() * node_weights.len()];
        for (k, of_node) in node_weights.iter().enumerate() {
            for ((block, lane), &w) in layout.places().zip(of_node) {
                weights[block * node_weights.len() + k][lane] = w;
            }
        }
        let mut kinds = Vec::new();
        if couplings.len() > 1 {
            kinds.resize(layout.source.len(), [-1; LANES]);
            for (slot, kind) in layout.slots(&graph).flatten().zip(model.kinds(&graph).flatten()) {
                kinds.as_flattened_mut()[slot as usize] = kind as i32;
            }
        }
        let mut revealed = vec![[HIDDEN; LANES]; layout.blocks.len()];
        for (node, (block, lane)) in layout.places().enumerate() {
            if let Some(a) = model.revealed.get(node) {
                revealed[block][lane] = a.into();
            }
        }
        let largest_batch = layout.batches.iter().map(|batch| batch.rows.len()).max().unwrap_or(0);
        Self {
            messages: Buffer::zeroed(layout.source.len() * LANES * width(q)),
            inbox: Buffer::zeroed(largest_batch * LANES * width(q)),
            marginals: vec![[0.0; LANES]; layout.blocks.len() * q],
            field: Field::new(q, graph.snapshots(), graph.individuals(), &node_weights),
            model: model.clone(),
            graph,
            couplings,
            kinds,
            weights,
            level,
            layout,
            revealed,
        }
    }

    /// Changes the model's parameters, and keeps the messages.
    pub fn retune(&mut self, parameters: &BlockModel) {
        let revealed = std::mem::take(&mut self.model.revealed);
        let is_degree_corrected = self.model.is_degree_corrected;
        self.model = Model { revealed, is_degree_corrected, ..Model::new(parameters) };
        self.couplings = couplings(&self.model);
    }

    /// Gives each node the marginal in `start`, and has it send that to all its neighbours.
    pub fn reset(&mut self, start: &Marginals) {
        let (q, w) = (self.model.groups(), width(self.model.groups()));
        for ((block, lane), psi) in self.layout.places().zip(start.rows()) {
            (0..q).for_each(|a| self.marginals[block * q + a][lane] = psi[a]);
        }
        self.field.reset(start);
        let (weights, batches) = (self.field.weights(), &self.layout.batches);
        for batches in batches.chunk_by(|s, t| s.snapshot == t.snapshot) {
            let blocks = batches[0].blocks.start..batches[batches.len() - 1].blocks.end;
            for (k, a) in (0..weights).flat_map(|k| (0..q).map(move |a| (k, a))) {
                let lanes = (blocks.clone()).flat_map(|b| {
                    self.weights[b * weights + k].iter().zip(&self.marginals[b * q + a])
                });
                let total = lanes.map(|(&w, &psi)| f64::from(w) * f64::from(psi)).sum();
                self.field.add(batches[0].snapshot, (1 + k) * q + a, total);
            }
        }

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
        let step = (1.0 - damping) as f32;
        let totals = self.pass(Pass::Update { step, counts_pairs: false });
        self.movement(&totals)
    }

    /// The same sweep, which also counts the expected nodes and arcs.
    pub fn sweep_and_count(&mut self, damping: f64) -> (Movement, Counts) {
        let (q, step) = (self.model.groups(), (1.0 - damping) as f32);
        let totals = self.pass(Pass::Update { step, counts_pairs: true });
        let ends = self.model.couplings().into_iter().zip(&self.couplings).enumerate();
        // Each arc is counted at both its ends, which agree at a fixed point.
        let halves = ends.map(|(kind, (c, Coupling { scale, .. }))| {
            let pairs = &totals.pairs[kind * q * q..];
            Affinity::from_fn(q, |a, b| pairs[a * q + b] * c.get(a, b) / (2.0 * q as f64 * scale))
        });
        (self.movement(&totals), Counts::new(&self.model, halves.collect(), &self.field))
    }

    /// The marginals and free energy that the messages imply. Sweeps can go on afterwards.
    pub fn read(&mut self) -> Reading {
        let n = self.graph.nodes();
        let field_term = self.field.energy(&self.model);
        let damped = self.marginals.clone();
        let totals = self.pass(Pass::Measure);
        let marginals = self.marginals();
        self.marginals = damped;

        // The kernel's couplings are scaled, and it weighs revealed nodes by n_a instead of 1.
        let log_scales = Vec::from_iter(self.couplings.iter().map(|c| libm::log(c.scale)));
        let scale = match log_scales[..] {
            [only] => self.graph.edges().len() as f64 * only,
            _ => self.model.kinds(&self.graph).map(|[kind, _]| log_scales[kind]).sum(),
        };
        let known: f64 = self.model.revealed.groups().map(|a| libm::log(self.model.prior[a])).sum();
        let log_z = totals.log_z_nodes - totals.log_z_arcs / 2.0 + scale - known;

        Reading {
            marginals,
            free_energy: -log_z / n as f64 - field_term,
            contradictions: totals.contradictions,
        }
    }

    /// The marginals that the messages within each snapshot imply. The model must be dynamic.
    pub fn marginals_without_time(&mut self) -> Marginals {
        let silent =
            Coupling::new(&Affinity::Potts { within: 1.0, between: 1.0 }, self.model.groups());
        let last = self.couplings.len() - 1;
        let through_time = std::mem::replace(&mut self.couplings[last], silent);
        let marginals = self.read().marginals;
        self.couplings[last] = through_time;
        marginals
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
        for slot in self.layout.slots(&self.graph).flatten() {
            let x = &self.messages[slot as usize * w..][..q - 1];
            let all = x.iter().copied().chain([-x.iter().sum::<f32>()]);
            messages.extend(all.map(|x_a| ((1.0 + x_a) / q as f32).max(0.0)));
        }
        stability::growth(&self.graph, &self.model, &messages)
    }

    fn movement(&self, totals: &Totals) -> Movement {
        let entries = (self.graph.nodes() * self.model.groups()) as f64;
        Movement { change: totals.change / entries, spread: totals.spread / entries }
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
        let layout = &self.layout;
        let firsts = layout.batches.iter().map(|batch| &layout.blocks[batch.blocks.start]);
        let max_degree = firsts.map(|block| block.rows.len()).max().unwrap_or(0);
        let mut kernel =
            Kernel::<S, Q, W>::new(simd, &self.couplings, &self.model.prior, max_degree);
        let (q, w) = (kernel.groups(), width(kernel.groups()));
        let log_prior: Vec<f64> = self.model.prior.iter().map(|&n_a| libm::log(n_a)).collect();

        let (mut totals, mut tallied_rows, weights) = (Totals::default(), 0, self.field.weights());
        if let Pass::Update { counts_pairs: true, .. } = pass {
            totals.pairs.resize(self.couplings.len() * q * q, 0.0);
            kernel.pairs.resize(totals.pairs.len(), f32x16::splat(simd, 0.0));
        }
        let mut common_fields = vec![0.0; self.graph.snapshots()];
        for batch in &layout.batches {
            let mut fields = self.model.fields(self.field.means(batch.snapshot));
            let log_weight = if weights == 0 {
                (0..q).for_each(|a| fields[a] = log_prior[a] - fields[a]);
                &std::mem::take(&mut fields)
            } else {
                common_fields[batch.snapshot] = centre(&mut fields, &self.model.prior);
                &log_prior
            };
            kernel.begin(log_weight, &fields);
            gather::<W>(&self.messages, &layout.source, batch.rows.clone(), q, &mut self.inbox);

            let inbox = self.inbox.as_chunks().0;
            let messages = self.messages.as_chunks_mut().0;
            for index in batch.blocks.clone() {
                let block = &layout.blocks[index];
                let (start, len) = (block.rows.start * w, block.rows.len() * w);
                let nodes = Nodes {
                    degrees: &block.degrees,
                    revealed: &self.revealed[index],
                    weights: &self.weights[index * weights..][..weights],
                    kinds: self.kinds.get(block.rows.clone()).unwrap_or_default(),
                    marginals: &mut self.marginals[index * q..][..q],
                    incoming: &inbox[start - batch.rows.start * w..][..len],
                    outgoing: &mut messages[start..][..len],
                };
                match pass {
                    Pass::Update { step, .. } => kernel.update(nodes, step),
                    Pass::Measure => kernel.measure(nodes),
                }
            }

            if batch.rows.end >= layout.source.len().min(tallied_rows + ROWS_PER_TALLY) {
                for (total, lanes) in totals.pairs.iter_mut().zip(&mut kernel.pairs) {
                    *total += f64::from(lanes.reduce_sum());
                    *lanes = f32x16::splat(simd, 0.0);
                }
                tallied_rows = batch.rows.end;
            }
            let sums = &kernel.sums;
            totals.change += f64::from(sums.change.reduce_sum());
            totals.spread += f64::from(sums.spread.reduce_sum());
            match pass {
                Pass::Update { .. } => {
                    let shifts = sums.shift[..q].iter().chain(&kernel.weighted_shift);
                    for (mean, shift) in shifts.enumerate() {
                        self.field.add(batch.snapshot, mean, shift.reduce_sum().into());
                    }
                }
                Pass::Measure => {
                    totals.log_z_nodes += sums.z_nodes.log();
                    totals.log_z_arcs += sums.z_arcs.log();
                    totals.contradictions += sums.contradictions;
                }
            }
        }
        for (snapshot, common) in common_fields.iter().enumerate() {
            totals.log_z_nodes -= self.field.weight(snapshot) * common;
        }
        totals
    }
}

fn couplings(model: &Model) -> Vec<Coupling> {
    model.couplings().iter().map(|c| Coupling::new(c, model.groups())).collect()
}

/// Takes from each field what its groups have in common, which would cost a hub its precision.
/// Returns the sum of those parts.
fn centre(fields: &mut [f64], prior: &[f64]) -> f64 {
    let centre_one = |field: &mut [f64]| {
        let common: f64 = field.iter().zip(prior).map(|(h_a, n_a)| h_a * n_a).sum();
        field.iter_mut().for_each(|h_a| *h_a -= common);
        common
    };
    fields.chunks_mut(prior.len()).map(centre_one).sum()
}
