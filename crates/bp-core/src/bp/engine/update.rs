//! Updating one part of a batch: collecting its messages, and running the kernel on its blocks.

use fearless_simd::Simd;

use super::Engine;
use super::block::Block;
use super::kernel::{Kernel, Nodes, Registers};
use super::layout::Part;
use super::message::{Floats, width};
use super::pass::Pass;

impl Engine<'_> {
    /// Leaves the part's replies in its `buffer`, and its new `marginals` beside them.
    pub(super) fn update_part<S: Simd, const Q: usize, const W: usize>(
        &self,
        (part, buffer, marginals): (&Part, &mut [Floats], &mut [Floats]),
        kernel: &mut Kernel<S, Q, W>,
        pass: Pass,
    ) {
        let is_plain = self.weights.is_empty()
            && self.kinds.is_empty()
            && self.priors.is_empty()
            && self.interactions.bernoulli.is_none();
        let mut sent = Vec::new();
        self.messages.collect(part, buffer);
        if let Pass::Measure = pass {
            sent.resize(buffer.len(), Floats::default());
            self.messages.recall(part, &mut sent);
        }
        match pass {
            Pass::Update { counts_pairs: false, .. } if Q <= 17 && is_plain => {
                self.update::<S, Q, W, true>(kernel, pass, part, buffer, marginals, &sent)
            }
            _ => self.update::<S, Q, W, false>(kernel, pass, part, buffer, marginals, &sent),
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
                let (q, mut registers) = (kernel.groups(), Registers::new(kernel.simd));
                let (all, mut next) = (&self.layout.blocks[part.blocks.clone()], 0);
                let counts_pairs =
                    !IS_PLAIN && matches!(pass, Pass::Update { counts_pairs: true, .. });
                let place = |block: &Block| {
                    let rows = block.rows();
                    (rows.start - part.rows.start) * width(q)
                        ..(rows.end - part.rows.start) * width(q)
                };
                while let Some(first) = all.get(next) {
                    let (kept, end) = (next, first.rows().start + kernel.room());
                    while let Some(block) = all.get(next).filter(|block| block.rows().end <= end) {
                        let index = part.blocks.start + next;
                        let nodes = Nodes {
                            shape: &block.shape,
                            priors: match IS_PLAIN {
                                true => &[],
                                false => {
                                    self.priors.get(index * q..(index + 1) * q).unwrap_or_default()
                                }
                            },
                            weights: if IS_PLAIN { &[] } else { self.weights.of(index) },
                            kinds: self
                                .kinds
                                .get(block.rows())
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
                            kept_at: block.rows().start - first.rows().start,
                        };
                        let marginals = &mut marginals[next * q..][..q];
                        match pass {
                            Pass::Measure if !IS_PLAIN => kernel.measure(
                                &mut registers,
                                &nodes,
                                marginals,
                                &sent[place(block)],
                            ),
                            _ => kernel.receive(&mut registers, &nodes, marginals, counts_pairs),
                        }
                        if !IS_PLAIN && block.ends_sums {
                            kernel.ended.push(kernel.sums.take());
                        }
                        next += 1;
                    }
                    let Pass::Update { .. } = pass else { continue };
                    let marginals = marginals[kept * q..].chunks_exact(q);
                    for (block, psi) in all[kept..next].iter().zip(marginals) {
                        self.messages.prefetch(block.rows(), width(q));
                        kernel.reply(
                            &mut registers,
                            block.rows().start - first.rows().start,
                            psi,
                            &mut buffer[place(block)],
                        );
                    }
                }
            },
        );
    }
}
