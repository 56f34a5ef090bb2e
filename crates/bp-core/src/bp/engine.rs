//! The messages on one graph: laying them out, starting them and sweeping them.

use std::borrow::Cow;

use fearless_simd::Level;

use super::block_weights::{BlockWeights, Weighted};
use super::field::Field;
use super::interactions::Interactions;
use super::kernel::HIDDEN;
use super::layout::{LANES, Layout};
use super::message::{Floats, seat, width};
use super::non_edges::Density;
use super::pass::{Draft, Pass, Totals};
use super::post::Post;
use super::weights::{Weights, own_share};
use super::{Marginals, Model, Options};
use crate::{BlockModel, Graph, buffer::Buffer, parallel};

pub(super) struct Engine<'a> {
    /// With the edges through time, if there are any.
    pub graph: Cow<'a, Graph>,
    pub model: Model,
    /// That of the graph that was given.
    pub density: Density,
    /// Whether the `graph` and `model` are its complement's, which has fewer edges.
    pub is_complement: bool,
    pub level: Level,
    pub threads: usize,
    pub layout: Layout,
    pub interactions: Interactions,
    /// The kind of each slot's arc, or −1 past a node's degree, if there are several.
    pub kinds: Vec<[i32; LANES]>,
    pub weights: BlockWeights,
    /// Those of the nodes' pairs with themselves, and the share of all pairs that these make.
    pub own_weights: BlockWeights,
    pub own_share: f64,
    /// For each block, the groups of its revealed nodes, if any node is revealed.
    pub revealed: Vec<[i32; LANES]>,
    pub post: Post,
    /// For each block, one vector for each group.
    pub marginals: Buffer<Floats>,
    pub draft: Draft,
    /// Kept up to date after every batch.
    pub field: Field,
}

/// What one sweep did, as means over the nodes and groups.
#[derive(Clone, Copy, Default)]
pub(super) struct Movement {
    /// |the undamped change in ψ^i_a|
    pub change: f64,
    /// |ψ^i_a − n_a|
    pub spread: f64,
}

impl<'a> Engine<'a> {
    /// The layout suits this model, and any later one that is no stiffer than `stiffness`.
    pub fn new(graph: &'a Graph, model: &Model, stiffness: f64, options: &Options) -> Self {
        let (q, density) = (model.groups(), Density::of(graph, model.is_directed));
        // A rate of zero is a constraint, which only the edges' own factors can keep.
        let complement = model.complement(density).filter(|_| model.coupling.range().0 > 0.0);
        let (graph, model, is_complement) = match complement {
            Some(model) => (Cow::Owned(graph.complement(model.is_directed)), model, true),
            None => (Cow::Borrowed(graph), model.clone(), false),
        };
        let (classes, graph) = (Weights::new(&graph, &model), model.wiring(graph));
        let threads = parallel::threads(options.is_parallel);
        let layout = Layout::new(&graph, q, stiffness, model.is_degree_corrected, threads);
        let own = classes.own(graph.individuals());
        let [weights, own_weights] =
            [&classes.sides[..], own.as_slice()].map(|sides| BlockWeights::new(&layout, sides));
        let own_share = own_share(own.as_ref(), graph.individuals());
        let shape = [graph.snapshots(), graph.individuals()];
        let field = Field::new(q, shape, model.is_directed, classes);
        let absence = model
            .absence(density)
            .filter(|absence| !density.is_negligible(absence, model.growth()));
        let (interactions, mut kinds) = (Interactions::new(&model, absence, &field), Vec::new());
        if interactions.couplings.len() > 1 {
            kinds.resize(layout.rows, [-1; LANES]);
            for (slot, kind) in layout.slots(&graph).flatten().zip(model.kinds(&graph).flatten()) {
                kinds.as_flattened_mut()[slot as usize] = kind as i32;
            }
        }
        let mut revealed = Vec::new();
        if !model.revealed.is_empty() {
            revealed.resize(layout.blocks.len(), [HIDDEN; LANES]);
            for (node, (block, lane)) in layout.places().enumerate() {
                revealed[block][lane] = model.revealed.get(node).map_or(HIDDEN, i32::from);
            }
        }
        Self {
            post: Post::new(&graph, &layout, q, options.instruction_set),
            draft: Draft::new(&layout.batches, q, width(q)),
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
            revealed,
        }
    }

    /// Changes the model's parameters, and keeps the messages.
    pub fn retune(&mut self, parameters: &BlockModel) {
        let model = self.model.with_parameters(parameters);
        self.model = match self.is_complement {
            true => model.complement(self.density).unwrap_or(model),
            false => model,
        };
        // Once the Bernoulli factors are needed they stay, or EM might swing between two sets of equations.
        let is_needed = |absence: &_| {
            self.interactions.bernoulli.is_some() || !self.density.is_negligible(absence, None)
        };
        let absence = self.model.absence(self.density).filter(is_needed);
        self.interactions = Interactions::new(&self.model, absence, &self.field);
        self.sum_logs();
    }

    /// Gives each node the marginal in `start`, and has it send that to all its neighbours.
    pub fn reset(&mut self, start: &Marginals) {
        let (q, w) = (self.model.groups(), width(self.model.groups()));
        for ((block, lane), psi) in self.layout.places().zip(start.rows()) {
            (0..q).for_each(|a| self.marginals[block * q + a][lane] = psi[a]);
        }
        self.field.reset(start);
        self.sum_logs();
        self.add_weighted_means();

        let (mut row, tile) = (vec![Floats::default(); w], w.min(4));
        for batch in &self.layout.batches {
            let mut rows = self.draft.trays.chunks_exact_mut(w);
            let marginals = self.marginals[batch.blocks.start * q..].chunks(q);
            for (block, psi) in self.layout.blocks[batch.blocks.clone()].iter().zip(marginals) {
                for a in 0..q - 1 {
                    let x = &mut row.as_flattened_mut()[a / tile * tile * LANES + a % tile..];
                    (0..LANES).for_each(|k| x[seat(k, tile) * tile] = q as f32 * psi[a][k] - 1.0);
                }
                rows.by_ref().take(block.rows.len()).for_each(|own| own.copy_from_slice(&row));
            }
            let parts = &self.layout.parts[batch.parts.clone()];
            self.post.replace(parts, &self.draft.trays);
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
    pub fn sweep(&mut self, damping: f64) -> Movement {
        let step = (1.0 - damping) as f32;
        let totals = self.pass(Pass::Update { step, counts_pairs: false });
        self.movement(&totals)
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

    pub fn movement(&self, totals: &Totals) -> Movement {
        let entries = (self.graph.nodes() * self.model.groups()) as f64;
        Movement { change: totals.change / entries, spread: totals.spread / entries }
    }
}
