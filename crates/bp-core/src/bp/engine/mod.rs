//! The BP equations made fast. [`kernel`] has them for 16 nodes at once, and the rest feeds it.
//!
//! | Module | Holds |
//! |---|---|
//! | [`block`], [`layout`] | Blocks of nodes of like degree, and the batches that make a sweep |
//! | [`message`], [`transpose`], [`message_store`] | A message's q − 1 floats, and where it waits for its receiver |
//! | [`coupling`], [`interactions`], [`variants`] | The factor of each kind of arc: O(q) for a Potts matrix, and else O(q²) |
//! | [`product`] | Products with integer exponents, so that no arc needs a logarithm |
//! | [`priors`], [`amp`] | Each node's prior, and what Gaussian features add to it |
//! | [`field`], [`block_weights`], [`bernoulli`], [`moments`] | The absent edges |
//! | [`pass`], [`update`], [`batch_sums`], [`sums`] | One sweep, one part of a batch, and what they add up |
//! | [`estimates`], [`expectation`] | The marginals and the free energy, and EM's expected counts |
//!
//! The block width, the schedule and the order of sums are the same on every instruction set and any
//! number of threads. There is no fused multiply-add, and `exp` and `log` come from `libm`. So the bits
//! are the same too. There is no `unsafe` code.

mod amp;
mod batch_sums;
mod bernoulli;
mod block;
mod block_weights;
mod coupling;
mod estimates;
mod expectation;
mod field;
mod interactions;
mod kernel;
mod layout;
pub(super) mod memory;
mod message;
mod message_store;
mod moments;
mod pass;
mod priors;
mod product;
mod sums;
mod transpose;
mod update;
mod variants;

pub(super) use coupling::FLOOR;
pub(crate) use estimates::Estimates;
pub(crate) use expectation::Counts;

use std::borrow::Cow;

use fearless_simd::Level;

use super::non_edges::Density;
use super::weights::{Weights, own_share};
use super::{Model, Options};
use crate::numeric::{buffer::Buffer, parallel};
use crate::{BlockModel, Graph, Marginals};
use amp::Amp;
use block::LANES;
use block_weights::{BlockWeights, Weighted};
use field::Field;
use interactions::Interactions;
use layout::Layout;
use message::{Floats, tile_position, width};
use message_store::MessageStore;
use pass::{Pass, Scratch, Totals};

pub(crate) struct Engine<'a> {
    /// With the edges through time, if there are any.
    graph: Cow<'a, Graph>,
    pub(super) model: Model,
    /// That of the graph that was given.
    density: Density,
    /// Whether the `graph` and `model` are its complement's, which has fewer edges.
    is_complement: bool,
    level: Level,
    threads: usize,
    layout: Layout,
    interactions: Interactions,
    /// The kind of each slot's arc, or −1 past a node's degree, if there are several.
    kinds: Vec<[i32; LANES]>,
    weights: BlockWeights,
    /// Those of the nodes' pairs with themselves, and the share of all pairs that these make.
    own_weights: BlockWeights,
    own_share: f64,
    /// For each block and group, the nodes' prior factors. Empty if every node has the prior n_a.
    priors: Buffer<Floats>,
    amp: Option<Amp>,
    messages: MessageStore,
    /// For each block, one vector for each group.
    marginals: Buffer<Floats>,
    scratch: Scratch,
    /// Kept up to date after every batch.
    field: Field,
}

/// What one sweep did, as means over the nodes and groups.
#[derive(Clone, Copy, Default)]
pub(crate) struct Residual {
    /// |the undamped change in ψ^i_a|
    pub change: f64,
    /// |ψ^i_a − n_a|
    pub spread: f64,
}

impl<'a> Engine<'a> {
    /// The layout suits this model, and any later one that is no stiffer than `stiffness`.
    pub fn new(graph: &'a Graph, model: &Model, stiffness: f64, options: &Options) -> Self {
        let (q, density) = (model.groups(), model.density_of(graph));
        // A rate of zero is a constraint, which only the edges' own factors can keep.
        let complement = model.complement(density).filter(|_| model.coupling.range().0 > 0.0);
        let (graph, model, is_complement) = match complement {
            Some(model) => (Cow::Owned(graph.complement(model.kinds.is_directed)), model, true),
            None => (Cow::Borrowed(graph), model.clone(), false),
        };
        let (classes, graph) = (Weights::new(&graph, &model), model.message_graph(graph));
        let threads = parallel::threads(options.is_parallel);
        let layout = Layout::new(&graph, q, stiffness, model.is_degree_corrected, threads);
        let own = classes.own(graph.individuals());
        let [weights, own_weights] =
            [&classes.sides[..], own.as_slice()].map(|sides| BlockWeights::new(&layout, sides));
        let own_share = own_share(own.as_ref(), graph.individuals());
        let shape = [graph.snapshots(), graph.individuals()];
        let field = Field::new(q, shape, model.kinds.is_directed, classes);
        let absent = model
            .non_edge_factor(density)
            .filter(|factor| !density.is_negligible(factor, model.snr()));
        let (interactions, mut kinds) = (Interactions::new(&model, absent, &field), Vec::new());
        if interactions.couplings.len() > 1 {
            kinds.resize(layout.rows, [-1; LANES]);
            let (of_slot, mut of_arcs) =
                (kinds.as_flattened_mut(), model.kinds.of_edges(&graph).flatten());
            layout.for_each_slots(&graph, |slots| {
                for (&slot, kind) in slots.as_flattened().iter().zip(&mut of_arcs) {
                    of_slot[slot as usize] = kind as i32;
                }
            });
        }
        let of_priors = model.prior.of_nodes.iter().map(|priors| priors.rows().len());
        let mut counts =
            of_priors.chain(model.prior.features.iter().map(|features| features.nodes()));
        assert!(counts.all(|nodes| nodes == graph.nodes()), "the metadata are of another graph");
        let mut engine = Self {
            amp: model.prior.features.clone().map(Amp::new),
            messages: MessageStore::new(&graph, &layout, q, options.instruction_set),
            scratch: Scratch::new(&layout.batches, q),
            marginals: Buffer::zeroed(layout.blocks.len() * q),
            field,
            model,
            density,
            is_complement,
            graph,
            interactions,
            kinds,
            weights,
            own_weights,
            own_share,
            level: options.instruction_set,
            threads: layout.most_parts(),
            layout,
            priors: Buffer::default(),
        };
        engine.set_priors();
        engine
    }

    /// Changes the model's parameters, and keeps the messages.
    pub fn set_parameters(&mut self, parameters: &BlockModel) {
        let model = self.model.with_parameters(parameters);
        self.model = match self.is_complement {
            true => model.complement(self.density).unwrap_or(model),
            false => model,
        };
        // Once the Bernoulli factors are needed they stay, or EM might swing between two sets of equations.
        let is_needed = |factor: &_| {
            self.interactions.bernoulli.is_some() || !self.density.is_negligible(factor, None)
        };
        let absent = self.model.non_edge_factor(self.density).filter(is_needed);
        self.interactions = Interactions::new(&self.model, absent, &self.field);
        self.sum_logs();
    }

    /// Gives each node the marginal in `start`, and has it send that to all its neighbours.
    pub fn reset(&mut self, start: &Marginals) {
        let (q, w) = (self.model.groups(), width(self.model.groups()));
        let marginals = &mut *self.marginals;
        self.layout.for_each_node(|node, block, lane| {
            start
                .of(node)
                .iter()
                .zip(&mut marginals[block * q..])
                .for_each(|(&p, psi)| psi[lane] = p)
        });
        self.amp.iter_mut().for_each(Amp::reset);
        self.field.reset(start);
        self.sum_logs();
        self.add_weighted_means();

        let (mut row, tile) = (vec![Floats::default(); w], w.min(4));
        for batch in &self.layout.batches {
            let mut rows = self.scratch.buffers.chunks_exact_mut(w);
            let marginals = self.marginals[batch.blocks.start * q..].chunks(q);
            for (block, psi) in self.layout.blocks[batch.blocks.clone()].iter().zip(marginals) {
                for a in 0..q - 1 {
                    let x = &mut row.as_flattened_mut()[a / tile * tile * LANES + a % tile..];
                    (0..LANES).for_each(|k| {
                        x[tile_position(k, tile) * tile] =
                            q as f32 * psi[a][block.shape.owner(k)] - 1.0
                    });
                }
                rows.by_ref().take(block.rows().len()).for_each(|own| own.copy_from_slice(&row));
            }
            let parts = &self.layout.parts[batch.parts.clone()];
            self.messages.replace(parts, &self.scratch.buffers);
        }
    }

    /// Adds the marginals to the field's means under each weight.
    fn add_weighted_means(&mut self) {
        let q = self.model.groups();
        for (snapshot, blocks) in self.layout.snapshots().enumerate() {
            for block in blocks {
                for Weighted { class, lanes } in self.weights.of(block) {
                    for (a, marginals) in self.marginals[block * q..][..q].iter().enumerate() {
                        let terms = lanes.iter().zip(marginals);
                        let total = terms.map(|(&w, &psi)| f64::from(w) * f64::from(psi)).sum();
                        self.field.add(snapshot, (1 + class) * q + a, total);
                    }
                }
            }
        }
    }

    /// Updates every message once, keeping a fraction `damping` of its old value.
    pub fn sweep(&mut self, damping: f64) -> Residual {
        if let Some(mut amp) = self.amp.take() {
            amp.step(&self.marginals(), damping, self.level);
            self.amp = Some(amp);
            self.set_priors();
        }
        let step = (1.0 - damping) as f32;
        let totals = self.pass(Pass::Update { step, counts_pairs: false });
        self.residual(&totals)
    }

    /// The marginals as the last sweep left them, with its damping.
    pub fn marginals(&self) -> Marginals {
        let q = self.model.groups();
        let mut values = vec![0.0; self.graph.nodes() * q];
        self.layout.copy_by_node(0..self.layout.blocks.len(), &self.marginals, q, &mut values);
        Marginals::new(q, values)
    }

    fn residual(&self, totals: &Totals) -> Residual {
        let entries = (self.graph.nodes() * self.model.groups()) as f64;
        Residual { change: totals.change / entries, spread: totals.spread / entries }
    }
}
