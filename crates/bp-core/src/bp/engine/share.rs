//! One thread's share of a batch: collecting each part's messages, and running the kernel on its blocks.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::Engine;
use super::kernel::{Kernel, Nodes};
use super::layout::{Block, Part};
use super::message::{Floats, width};
use super::pass::{Pass, Scratch};

/// Some parts in a row, with the places that they write to.
pub(super) struct Share<'a> {
    parts: &'a [Part],
    buffers: &'a mut [Floats],
    marginals: &'a mut [Floats],
}

/// Does `task` on each of a batch's `shares`, which other `threads` may take.
pub(super) fn each<T: Send>(
    shares: impl Iterator<Item = T>,
    threads: usize,
    task: impl Fn(T) + Sync,
) {
    match threads {
        1 => shares.for_each(task),
        _ => Vec::from_iter(shares).into_par_iter().for_each(&task),
    }
}

impl<'a> Share<'a> {
    /// Shares out a batch's `parts` among so many `threads`.
    pub fn out(
        parts: &'a [Part],
        threads: usize,
        groups: usize,
        scratch: &'a mut Scratch,
    ) -> impl Iterator<Item = Self> {
        let (mut buffers, mut marginals) = (&mut *scratch.buffers, &mut *scratch.marginals);
        parts.chunks(parts.len().div_ceil(threads)).map_while(move |parts| {
            let Part { blocks, rows } = Part::spanning(parts);
            let buffers = buffers.split_off_mut(..rows.len() * width(groups))?;
            Some(Self {
                parts,
                buffers,
                marginals: marginals.split_off_mut(..blocks.len() * groups)?,
            })
        })
    }
}

impl Engine<'_> {
    pub(super) fn work_through<S: Simd, const Q: usize, const W: usize>(
        &self,
        Share { parts, mut buffers, mut marginals }: Share,
        kernel: &mut Kernel<S, Q, W>,
        pass: Pass,
    ) {
        let (q, mut sent) = (kernel.groups(), Vec::new());
        let is_plain = self.weights.is_empty()
            && self.kinds.is_empty()
            && self.priors.is_empty()
            && self.interactions.bernoulli.is_none();
        for part in parts {
            let (buffer, psi);
            (buffer, buffers) = buffers.split_at_mut(part.rows.len() * width(q));
            (psi, marginals) = marginals.split_at_mut(part.blocks.len() * q);
            self.messages.collect(part, buffer);
            if let Pass::Measure = pass {
                sent.resize(buffer.len(), Floats::default());
                self.messages.recall(part, &mut sent);
            }
            match pass {
                Pass::Update { counts_pairs: false, .. } if Q <= 17 && is_plain => {
                    self.update::<S, Q, W, true>(kernel, pass, part, buffer, psi, &sent)
                }
                _ => self.update::<S, Q, W, false>(kernel, pass, part, buffer, psi, &sent),
            }
        }
    }

    /// If it `IS_PLAIN`, the compiler leaves out all that only some passes and models need. It is
    /// compiled for the instruction set again, as it may be on another thread.
    #[inline(never)]
    fn update<S: Simd, const Q: usize, const W: usize, const IS_PLAIN: bool>(
        &self,
        kernel: &mut Kernel<S, Q, W>,
        pass: Pass,
        part: &Part,
        buffer: &mut [Floats],
        marginals: &mut [Floats],
        sent: &[Floats],
    ) {
        kernel.simd.vectorize(
            #[inline(always)]
            move || {
                let q = kernel.groups();
                let (all, mut next) = (&self.layout.blocks[part.blocks.clone()], 0);
                let counts_pairs =
                    !IS_PLAIN && matches!(pass, Pass::Update { counts_pairs: true, .. });
                let place = |Block { rows, .. }: &Block| {
                    (rows.start - part.rows.start) * width(q)
                        ..(rows.end - part.rows.start) * width(q)
                };
                while let Some(first) = all.get(next) {
                    let (kept, end) = (next, first.rows.start + kernel.room());
                    while let Some(block) = all.get(next).filter(|block| block.rows.end <= end) {
                        let index = part.blocks.start + next;
                        let nodes = Nodes {
                            degrees: &block.degrees,
                            priors: match IS_PLAIN {
                                true => &[],
                                false => {
                                    self.priors.get(index * q..(index + 1) * q).unwrap_or_default()
                                }
                            },
                            weights: if IS_PLAIN { &[] } else { self.weights.of(index) },
                            kinds: self
                                .kinds
                                .get(block.rows.clone())
                                .filter(|_| !IS_PLAIN)
                                .unwrap_or_default(),
                            incoming: &buffer[place(block)],
                            own_weights: (!IS_PLAIN && !self.own_weights.is_empty())
                                .then(|| self.own_weights.of(index)),
                            bernoulli: self.interactions.bernoulli.as_ref().filter(|_| !IS_PLAIN),
                            marginals: if IS_PLAIN {
                                &[]
                            } else {
                                &self.marginals[index * q..][..q]
                            },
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
                    let Pass::Update { .. } = pass else { continue };
                    let marginals = marginals[kept * q..].chunks_exact(q);
                    for (block, psi) in all[kept..next].iter().zip(marginals) {
                        self.messages.prefetch(block.rows.clone(), width(q));
                        kernel.reply(
                            block.rows.start - first.rows.start,
                            psi,
                            &mut buffer[place(block)],
                        );
                    }
                }
            },
        );
    }
}
