//! One pass of the kernel over a graph, a batch at a time.
//!
//! ```text
//! collect the batch's messages and work out the replies → send those, and store the marginals and field
//! ```
//!
//! Neither half reads what it writes, so threads may share the batch's parts. Their sums are
//! added in a fixed order, which keeps them the same.

use fearless_simd::{f32x16, prelude::*};

use super::Engine;
use super::batch_sums::BatchSums;
use super::kernel::Kernel;
use super::layout::{Batch, Part};
use super::message::{Floats, width};
use super::sums::Sums;
use crate::MAX_GROUPS;
use crate::numeric::buffer::Buffer;
use crate::numeric::{parallel, simd::dispatch};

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
    pub sums: Sums,
    /// The marginals that were measured, node by node.
    pub marginals: Vec<f32>,
}

/// Room for the buffers and the new marginals of any one batch.
#[derive(Default)]
pub(super) struct Scratch {
    pub marginals: Buffer<Floats>,
    pub buffers: Buffer<Floats>,
}

impl Scratch {
    pub fn new(batches: &[Batch], groups: usize) -> Self {
        let most = |size: fn(&Batch) -> usize| batches.iter().map(size).max().unwrap_or(0);
        Self {
            marginals: Buffer::zeroed(most(|batch| batch.blocks.len()) * groups),
            buffers: Buffer::zeroed(most(|batch| batch.rows.len()) * width(groups)),
        }
    }

    /// Each of a batch's `parts`, with its own buffer and its own room for marginals.
    fn split<'a>(
        &'a mut self,
        parts: &'a [Part],
        groups: usize,
    ) -> impl Iterator<Item = (&'a Part, &'a mut [Floats], &'a mut [Floats])> {
        let (mut buffers, mut marginals) = (&mut *self.buffers, &mut *self.marginals);
        parts.iter().map_while(move |part| {
            let buffer = buffers.split_off_mut(..part.rows.len() * width(groups))?;
            Some((part, buffer, marginals.split_off_mut(..part.blocks.len() * groups)?))
        })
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
        let (couplings, mut scratch) =
            (self.interactions.couplings.clone(), std::mem::take(&mut self.scratch));
        let (q, mut totals) = (if Q <= 5 { Q } else { self.model.groups() }, Totals::default());
        let (threads, mut kernels) = (self.threads, Vec::new());
        let counts_pairs = matches!(pass, Pass::Update { counts_pairs: true, .. });
        for _ in 0..threads {
            kernels.push(Kernel::<S, Q, W>::new(
                simd,
                &couplings,
                q,
                self.layout.height,
                counts_pairs,
            ));
        }
        if let Pass::Measure = pass {
            totals.marginals = vec![0.0; self.graph.nodes() * q];
        }
        let log_prior = Vec::from_iter(self.model.sizes().iter().map(|&n_a| libm::log(n_a)));
        let mut fields = vec![0.0; self.field.means(0).len()];
        let (mut source, mut common_fields) = (vec![0.0; q], vec![0.0; self.graph.snapshots()]);
        let (poisson, bernoulli) = (&self.interactions.poisson, &self.interactions.bernoulli);
        let mut log_shifts = vec![f32x16::splat(simd, 0.0); fields.len()];
        let mut sums = BatchSums::<S, Q>::new(simd, self.model.sizes(), self.field.weights());

        parallel::keep_awake(threads);
        for batch in &self.layout.batches {
            self.field.fields(batch.snapshot, poisson.as_ref(), &mut fields, &mut source);
            let (log_weight, log2_fields) = if self.field.weights() == 0 {
                (0..q).for_each(|a| fields[a] = log_prior[a] - fields[a]);
                (&fields, &[][..])
            } else {
                let common = |(weight, field): (usize, &mut [f64])| {
                    self.field.total(batch.snapshot, weight) * centre(field, self.model.sizes())
                };
                common_fields[batch.snapshot] = fields.chunks_mut(q).enumerate().map(common).sum();
                (&log_prior, &fields[..])
            };
            for kernel in &mut kernels {
                kernel.begin(log_weight, log2_fields);
            }
            let parts = &self.layout.parts[batch.parts.clone()];
            let work = scratch.split(parts, q);
            match &mut kernels[..] {
                [kernel] => work.for_each(|part| self.update_part(part, kernel, pass)),
                kernels => parallel::for_each(work.zip(kernels), threads, |(part, kernel)| {
                    self.update_part(part, kernel, pass)
                }),
            }

            kernels
                .iter_mut()
                .flat_map(|kernel| kernel.ended.drain(..))
                .for_each(|sums| totals.sums.add(sums));
            let Pass::Update { step, .. } = pass else {
                self.layout.copy_by_node(
                    batch.blocks.clone(),
                    &scratch.marginals,
                    q,
                    &mut totals.marginals,
                );
                continue;
            };

            let (blocks, first) = (&self.layout.blocks[batch.blocks.clone()], batch.blocks.start);
            let (weights, stored) = ((&self.weights, first), &mut self.marginals[first * q..]);
            if let Some(bernoulli) = bernoulli {
                let residual = (&*stored, &*scratch.marginals, step);
                bernoulli.shift::<S, Q>((blocks, weights), residual, &mut log_shifts);
                for (log, shift) in self.field.logs()[batch.snapshot].iter_mut().zip(&log_shifts) {
                    *log += f64::from(shift.reduce_sum());
                }
            }
            let store = || sums.store(blocks, weights, &scratch.marginals, step, stored);
            self.messages.send(parts, &scratch.buffers, step, store);
            for (mean, shift) in sums.shifts.iter().enumerate() {
                self.field.add(batch.snapshot, mean, shift.reduce_sum().into());
            }
        }
        totals.sums.log_z_nodes -= common_fields.iter().sum::<f64>();
        self.scratch = scratch;
        Totals { change: sums.change, spread: sums.spread, ..totals }
    }
}

/// Takes from a field what its groups have in common, which would cost a hub its precision, and returns it.
fn centre(field: &mut [f64], prior: &[f64]) -> f64 {
    let common: f64 = field.iter().zip(prior).map(|(h_a, n_a)| h_a * n_a).sum();
    field.iter_mut().for_each(|h_a| *h_a -= common);
    common
}
