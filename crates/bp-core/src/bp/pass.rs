//! One pass of the kernel over a graph, a batch at a time.
//!
//! ```text
//! gather the batch's incoming messages → update its blocks → enter their marginals and the field
//! ```
//!
//! Threads may share each of the first two steps. The third is made on one, which keeps every sum the same.

use std::ops::Range;

use fearless_simd::{f32x16, i32x16, prelude::*};
use rayon::prelude::*;

use super::engine::Engine;
use super::kernel::{Kernel, Nodes};
use super::layout::{Batch, Block, LANES};
use super::message::{Floats, gather, width};
use crate::MAX_GROUPS;
use crate::buffer::Buffer;
use crate::simd::dispatch;

/// Pairs are counted in floats, which are emptied before they have this many terms.
const ROWS_PER_TALLY: usize = 1024;

/// Threads help only once the messages are so many floats that they leave the cache, and then each
/// needs so many rows times groups of a batch.
const LEAST_FOR_THREADS: usize = 1 << 22;
const LEAST_SHARE: usize = 500;

#[derive(Clone, Copy)]
pub(super) enum Pass {
    Update { step: f32, counts_pairs: bool },
    Measure,
}

/// The sums over a whole pass.
#[derive(Default)]
pub(super) struct Totals {
    /// Σ_ia |the undamped change in ψ^i_a|
    pub change: f64,
    /// Σ_ia |ψ^i_a − n_a|
    pub spread: f64,
    pub log_z_nodes: f64,
    pub log_z_arcs: f64,
    pub contradictions: usize,
    pub pairs: Vec<f64>,
}

/// Room for the incoming messages and the new marginals of any one batch.
#[derive(Default)]
pub(super) struct Draft {
    marginals: Buffer<Floats>,
    inbox: Buffer<f32>,
}

/// Some of a batch's blocks, with the messages that reach them and the places that they write to.
struct Share<'a> {
    blocks: Range<usize>,
    inbox: &'a [f32],
    marginals: &'a mut [Floats],
    sent: &'a mut [f32],
}

impl Draft {
    pub fn new(batches: &[Batch], groups: usize) -> Self {
        let most = |size: fn(&Batch) -> usize| batches.iter().map(size).max().unwrap_or(0);
        Self {
            marginals: Buffer::zeroed(most(|batch| batch.blocks.len()) * groups),
            inbox: Buffer::zeroed(most(|batch| batch.rows.len()) * LANES * width(groups)),
        }
    }
}

impl Engine<'_> {
    pub(super) fn pass(&mut self, pass: Pass) -> Totals {
        match self.model.groups() {
            2 => self.dispatch::<2, 1>(pass),
            3 => self.dispatch::<3, 2>(pass),
            4 => self.dispatch::<4, 4>(pass),
            5 => self.dispatch::<5, 4>(pass),
            6..=17 => self.dispatch::<17, 4>(pass),
            _ => self.dispatch::<MAX_GROUPS, 4>(pass),
        }
    }

    fn dispatch<const Q: usize, const W: usize>(&mut self, pass: Pass) -> Totals {
        dispatch!(self.level, simd => self.run::<_, Q, W>(simd, pass))
    }

    #[inline(always)]
    fn run<S: Simd, const Q: usize, const W: usize>(&mut self, simd: S, pass: Pass) -> Totals {
        let (couplings, mut draft) = (self.couplings.clone(), std::mem::take(&mut self.draft));
        let mut messages = std::mem::take(&mut self.messages);
        let (q, mut totals) = (if Q <= 5 { Q } else { self.model.groups() }, Totals::default());
        // Only a plain sweep leaves no sums in the kernel, whose order would depend on the threads.
        let (step, is_plain) = match pass {
            Pass::Update { step, counts_pairs } => (step, !counts_pairs),
            Pass::Measure => (1.0, false),
        };
        let threads = if is_plain && messages.len() > LEAST_FOR_THREADS { self.threads } else { 1 };
        let shares = |batch: &Batch| (batch.rows.len() * q / LEAST_SHARE).clamp(1, threads);
        let mut kernels = Vec::new();
        for _ in 0..self.layout.batches.iter().map(shares).max().unwrap_or(1) {
            kernels.push(Kernel::<S, Q, W>::new(simd, &couplings, q, self.layout.max_degree));
        }
        if let Pass::Update { counts_pairs: true, .. } = pass {
            totals.pairs.resize(couplings.len() * q * q, 0.0);
            kernels[0].pairs.resize(totals.pairs.len(), f32x16::splat(simd, 0.0));
        }
        let log_prior = Vec::from_iter(self.model.prior.iter().map(|&n_a| libm::log(n_a)));
        let (mut fields, mut tallied_rows) = (vec![0.0; self.field.means(0).len()], 0);
        let mut common_fields = vec![0.0; self.graph.snapshots()];
        let mut shifts = vec![f32x16::splat(simd, 0.0); q * (1 + self.field.weights())];

        for index in 0..self.layout.batches.len() {
            let batch = &self.layout.batches[index].clone();
            self.model.fields(self.field.means(batch.snapshot), &mut fields);
            let (log_weight, pulls) = if self.field.weights() == 0 {
                (0..q).for_each(|a| fields[a] = log_prior[a] - fields[a]);
                (&fields, &[][..])
            } else {
                common_fields[batch.snapshot] = centre(&mut fields, &self.model.prior);
                (&log_prior, &fields[..])
            };
            let kernels = &mut kernels[..shares(batch)];
            for kernel in &mut *kernels {
                kernel.begin(log_weight, pulls);
            }
            match &mut *kernels {
                [kernel] => {
                    let (sent, blocks) = (floats(&batch.rows, q), batch.blocks.clone());
                    let (inbox, marginals) =
                        (&mut draft.inbox[..sent.len()], &mut *draft.marginals);
                    self.gather(simd, &messages, batch.rows.start, inbox);
                    self.update(
                        kernel,
                        pass,
                        Share { blocks, inbox, marginals, sent: &mut messages[sent] },
                    );
                }
                many => self.share_out(many, pass, batch, &mut draft, &mut messages),
            }

            self.enter_marginals(batch, &draft.marginals, q, step, &mut shifts, &mut totals);
            let Kernel { terms, pairs, .. } = &mut kernels[0];
            if let Pass::Measure = pass {
                totals.log_z_nodes += terms.z_nodes.log();
                totals.log_z_arcs += terms.z_arcs.log();
                totals.contradictions += terms.contradictions;
                continue;
            }
            for (mean, shift) in shifts.iter().enumerate() {
                self.field.add(batch.snapshot, mean, shift.reduce_sum().into());
            }
            if batch.rows.end >= self.layout.rows().min(tallied_rows + ROWS_PER_TALLY) {
                for (total, lanes) in totals.pairs.iter_mut().zip(pairs) {
                    *total += f64::from(lanes.reduce_sum());
                    *lanes = f32x16::splat(simd, 0.0);
                }
                tallied_rows = batch.rows.end;
            }
        }
        for (snapshot, common) in common_fields.iter().enumerate() {
            totals.log_z_nodes -= self.field.weight(snapshot) * common;
        }
        (self.messages, self.draft) = (messages, draft);
        totals
    }

    /// Gathers and updates a batch, with an equal share of its rows for each of the `kernels`.
    #[inline(never)]
    fn share_out<S: Simd, const Q: usize, const W: usize>(
        &self,
        kernels: &mut [Kernel<S, Q, W>],
        pass: Pass,
        batch: &Batch,
        draft: &mut Draft,
        messages: &mut [f32],
    ) {
        let (simd, q, count) = (kernels[0].simd, kernels[0].groups(), kernels.len());
        let (each, sent) = (batch.rows.len().div_ceil(count), floats(&batch.rows, q));
        let inbox = &mut draft.inbox[..sent.len()];
        (inbox.par_chunks_mut(floats(&(0..each), q).len()).enumerate())
            .for_each(|(k, inbox)| self.gather(simd, messages, batch.rows.start + k * each, inbox));

        let (mut inbox, mut marginals, mut sent) =
            (&*inbox, &mut *draft.marginals, &mut messages[sent]);
        let blocks = &self.layout.blocks[batch.blocks.clone()];
        let cut = |k: usize| match k < count {
            true => blocks.partition_point(|block| block.rows.start < batch.rows.start + k * each),
            false => blocks.len(),
        };
        let shares = kernels.iter_mut().enumerate().filter_map(|(k, kernel)| {
            let own = &blocks[cut(k)..cut(k + 1)];
            let len = floats(&(own.first()?.rows.start..own.last()?.rows.end), q).len();
            let share = Share {
                blocks: batch.blocks.start + cut(k)..batch.blocks.start + cut(k + 1),
                inbox: inbox.split_off(..len)?,
                marginals: marginals.split_off_mut(..own.len() * q)?,
                sent: sent.split_off_mut(..len)?,
            };
            Some((kernel, share))
        });
        let update = |(kernel, share)| self.update(kernel, pass, share);
        Vec::from_iter(shares).into_par_iter().for_each(update);
    }

    /// This and the next are compiled for the instruction set again, as they may be on another thread.
    #[inline(never)]
    fn gather<S: Simd>(&self, simd: S, messages: &[f32], first_row: usize, inbox: &mut [f32]) {
        let (source, width) = (&self.layout.source[first_row..], width(self.model.groups()));
        simd.vectorize(
            #[inline(always)]
            || gather(messages, source, width, inbox),
        );
    }

    #[inline(always)]
    fn update<S: Simd, const Q: usize, const W: usize>(
        &self,
        kernel: &mut Kernel<S, Q, W>,
        pass: Pass,
        share: Share,
    ) {
        let is_plain = self.weights.is_empty() && self.kinds.is_empty() && self.revealed.is_empty();
        match pass {
            Pass::Update { counts_pairs: false, .. } if Q <= 5 && is_plain => {
                self.update_as::<S, Q, W, true>(kernel, pass, share)
            }
            _ => self.update_as::<S, Q, W, false>(kernel, pass, share),
        }
    }

    /// If the pass `IS_PLAIN`, the compiler leaves out all that only some passes need.
    #[inline(never)]
    fn update_as<S: Simd, const Q: usize, const W: usize, const IS_PLAIN: bool>(
        &self,
        kernel: &mut Kernel<S, Q, W>,
        pass: Pass,
        Share { blocks, inbox, marginals, sent }: Share,
    ) {
        kernel.simd.vectorize(
            #[inline(always)]
            move || {
                let (q, weights) =
                    (kernel.groups(), if IS_PLAIN { 0 } else { self.field.weights() });
                let (all, mut next) = (&self.layout.blocks[blocks.clone()], 0);
                let counts_pairs =
                    !IS_PLAIN && matches!(pass, Pass::Update { counts_pairs: true, .. });
                let start = all[0].rows.start;
                let place =
                    |block: &Block| floats(&(block.rows.start - start..block.rows.end - start), q);
                while let Some(first) = all.get(next) {
                    let (kept, end) = (next, first.rows.start + kernel.room());
                    while let Some(block) = all.get(next).filter(|block| block.rows.end <= end) {
                        let index = blocks.start + next;
                        let nodes = Nodes {
                            degrees: &block.degrees,
                            revealed: if IS_PLAIN { None } else { self.revealed.get(index) },
                            weights: &self.weights[index * weights..][..weights],
                            kinds: self
                                .kinds
                                .get(block.rows.clone())
                                .filter(|_| !IS_PLAIN)
                                .unwrap_or_default(),
                            incoming: &inbox[place(block)],
                            kept_at: block.rows.start - first.rows.start,
                        };
                        let marginals = &mut marginals[next * q..][..q];
                        match pass {
                            Pass::Measure if !IS_PLAIN => {
                                kernel.measure(&nodes, marginals, &sent[place(block)])
                            }
                            _ => kernel.receive(&nodes, marginals, counts_pairs),
                        }
                        next += 1;
                    }
                    let Pass::Update { step, .. } = pass else { continue };
                    for (block, psi) in
                        all[kept..next].iter().zip(marginals[kept * q..].chunks_exact(q))
                    {
                        kernel.send(
                            block.rows.start - first.rows.start,
                            psi,
                            step,
                            &mut sent[place(block)],
                        );
                    }
                }
            },
        );
    }

    /// Moves the batch's marginals towards the `drafted` ones. The field is their sum, so it is damped
    /// with them. `shifts` gets how far Σ_i ψ^i_a has moved, and then Σ_i w_i ψ^i_a for each weight.
    #[inline(always)]
    fn enter_marginals<S: Simd>(
        &mut self,
        batch: &Batch,
        drafted: &[Floats],
        q: usize,
        step: f32,
        shifts: &mut [f32x16<S>],
        totals: &mut Totals,
    ) {
        let (simd, weights) = (shifts[0].simd, self.field.weights());
        let zero = f32x16::splat(simd, 0.0);
        let (mut changes, mut spread) = (zero, zero);
        shifts.fill(zero);
        let stored = self.marginals[batch.blocks.start * q..].chunks_exact_mut(q);
        for (index, (stored, psi)) in batch.blocks.clone().zip(stored.zip(drafted.chunks_exact(q)))
        {
            let filled =
                i32x16::load_array_ref(simd, &self.layout.blocks[index].degrees).simd_ge(0);
            for a in 0..q {
                let old = f32x16::load_array_ref(simd, &stored[a]);
                let change = filled.select(f32x16::load_array_ref(simd, &psi[a]) - old, zero);
                let new = old + change * step;
                new.store_array(&mut stored[a]);
                shifts[a] += new - old;
                for k in 0..weights {
                    let w = f32x16::load_array_ref(simd, &self.weights[index * weights + k]);
                    shifts[(1 + k) * q + a] += (new - old) * w;
                }
                changes += change.abs();
                spread += filled.select(new - self.model.prior[a] as f32, zero).abs();
            }
        }
        totals.change += f64::from(changes.reduce_sum());
        totals.spread += f64::from(spread.reduce_sum());
    }
}

/// Where the messages of these rows lie.
#[inline(always)]
pub(super) fn floats(rows: &Range<usize>, groups: usize) -> Range<usize> {
    rows.start * LANES * width(groups)..rows.end * LANES * width(groups)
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
