//! The messages on one graph, and what can be read off them.
//!
//! The Bethe free energy per node, with n̄_a the mean of the marginals, is
//!
//! ```text
//! f = −(1/n) Σ_i log Z_i + (1/n) Σ_edges log Z_ij − ½ Σ_ab c_ab n̄_a n̄_b
//! ```
//!
//! Where the nodes have weights, n̄ is weighted likewise. With Bernoulli factors each Z_ij is divided by
//! 1 − Z_ij / n, and the last term is (1/n) Σ_{i<j} log(1 − Σ_ab p_ab ψ^i_a ψ^j_b).

use std::borrow::Cow;

use fearless_simd::Level;

use super::block_weights::{BlockWeights, Weighted};
use super::counts::{Counts, with_ends};
use super::coupling::Coupling;
use super::field::Field;
use super::interactions::Interactions;
use super::kernel::HIDDEN;
use super::layout::{LANES, Layout};
use super::message::{Floats, seat, width};
use super::non_edges::Density;
use super::pass::{Draft, Pass, Totals};
use super::post::Post;
use super::weights::{Weights, own_share};
use super::{Marginals, Model, NonEdges, Options, stability};
use crate::{Affinity, BlockModel, Graph, buffer::Buffer, parallel};

pub(super) struct Engine<'a> {
    /// With the edges through time, if there are any.
    pub graph: Cow<'a, Graph>,
    pub model: Model,
    /// That of the graph that was given.
    density: Density,
    /// Whether the `graph` and `model` are its complement's, which has fewer edges.
    is_complement: bool,
    pub level: Level,
    pub threads: usize,
    pub layout: Layout,
    pub interactions: Interactions,
    /// The kind of each slot's arc, or −1 past a node's degree, if there are several.
    pub kinds: Vec<[i32; LANES]>,
    pub weights: BlockWeights,
    /// Those of the nodes' pairs with themselves, and the share of all pairs that these make.
    pub own_weights: BlockWeights,
    own_share: f64,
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

/// What can be read off the messages.
pub(super) struct Reading {
    pub marginals: Marginals,
    pub free_energy: f64,
    pub contradictions: usize,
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
        self.model = model.complement(self.density).filter(|_| self.is_complement).unwrap_or(model);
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
        for (snapshot, blocks) in
            self.layout.snapshots().enumerate().filter(|_| !self.weights.is_empty())
        {
            for block in blocks {
                for (Weighted { class, lanes }, a) in
                    self.weights.of(block).iter().flat_map(|w| (0..q).map(move |a| (w, a)))
                {
                    let terms = lanes.iter().zip(&self.marginals[block * q + a]);
                    let total = terms.map(|(&w, &psi)| f64::from(w) * f64::from(psi)).sum();
                    self.field.add(snapshot, (1 + class) * q + a, total);
                }
            }
        }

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
        let ends = self.interactions.matrices.iter().zip(&self.interactions.couplings).enumerate();
        // Each arc is counted at both its ends, which agree at a fixed point.
        let halves = ends.map(|(kind, (c, Coupling { scale, .. }))| {
            let pairs = &totals.pairs[kind * q * q..];
            Affinity::from_fn(q, |a, b| pairs[a * q + b] * c.get(a, b) / (2.0 * q as f64 * scale))
        });
        let mut halves = Vec::from_iter(halves);
        let is_weighted = self.model.non_edges == NonEdges::Exact && self.model.is_degree_corrected;
        if self.interactions.bernoulli.is_some() || is_weighted {
            halves = with_ends(&halves, &self.ends());
        }
        let counts = Counts::new(&self.model, halves, self.field.census(), self.pairs());
        (self.movement(&totals), if self.is_complement { counts.complement() } else { counts })
    }

    /// The marginals and free energy that the messages imply. Sweeps can go on afterwards.
    pub fn read(&mut self) -> Reading {
        // The free energy has the Bernoulli factors even where the sweeps can do without them.
        self.read_with(Interactions::new(
            &self.model,
            self.model.absence(self.density),
            &self.field,
        ))
    }

    /// The marginals that the messages within each snapshot imply. The model must be dynamic.
    pub fn marginals_without_time(&mut self) -> Marginals {
        let (mut interactions, silent) =
            (self.interactions.clone(), Affinity::Potts { within: 1.0, between: 1.0 });
        *interactions.couplings.last_mut().expect("the last kind is through time") =
            Coupling::new(&silent, self.model.groups());
        self.read_with(interactions).marginals
    }

    fn read_with(&mut self, interactions: Interactions) -> Reading {
        let of_sweeps = std::mem::replace(&mut self.interactions, interactions);
        let (n, logs) = (self.graph.nodes() as f64, self.field.logs().clone());
        let of_pairs = self.log_of_all_pairs();
        let damped = self.marginals.to_vec();
        let totals = self.pass(Pass::Measure);
        let marginals = self.marginals();
        self.marginals.copy_from_slice(&damped);
        *self.field.logs() = logs;
        let Interactions { couplings, .. } = std::mem::replace(&mut self.interactions, of_sweeps);

        // The kernel's couplings are scaled, and it weighs revealed nodes by n_a instead of 1.
        let log_scales = Vec::from_iter(couplings.iter().map(|c| libm::log(c.scale)));
        let scale = match log_scales[..] {
            [only] => self.graph.edges().len() as f64 * only,
            _ => self.model.kinds(&self.graph).map(|[kind, _]| log_scales[kind]).sum(),
        };
        // Each link of the given graph has the weight c_ab, which is n times its probability.
        let Density { nodes, pairs, share } = self.density;
        let more_links = if self.is_complement { pairs * (2.0 * share - 1.0) } else { 0.0 };
        let units = more_links * self.model.beta * libm::log(nodes);
        let known: f64 = self.model.revealed.groups().map(|a| libm::log(self.model.prior[a])).sum();
        let log_z = totals.log_z_nodes - totals.log_z_arcs / 2.0 - of_pairs + scale + units - known;
        Reading { marginals, free_energy: -log_z / n, contradictions: totals.contradictions }
    }

    /// The expected ends of edges in each group, Σ_i d_i ψ^i_a.
    fn ends(&self) -> Vec<f64> {
        let (q, mut ends) = (self.model.groups(), vec![0.0; self.model.groups()]);
        for (block, marginals) in self.layout.blocks.iter().zip(self.marginals.chunks_exact(q)) {
            let degrees = block.degrees.map(|d| d.max(0) as f32);
            for (total, psi) in ends.iter_mut().zip(marginals) {
                let terms: Floats = std::array::from_fn(|lane| degrees[lane] * psi[lane]);
                let quarter = |k: usize| (terms[k] + terms[k + 4]) + (terms[k + 8] + terms[k + 12]);
                *total += f64::from((quarter(0) + quarter(1)) + (quarter(2) + quarter(3)));
            }
        }
        ends
    }

    /// The expected ordered pairs from each group to each other, unless the sparse equations' own do.
    fn pairs(&self) -> Option<Affinity> {
        if self.model.non_edges == NonEdges::Sparse && self.model.dynamics.is_none() {
            return None;
        }
        let (q, nodes, n) = (self.model.groups(), self.graph.nodes() as f64, self.density.nodes);
        let all = |a: usize, b: usize| nodes * n * self.field.pairs(a, b);
        // In the Bernoulli model no node is paired with itself. On a large graph, that hardly depends on its group.
        let own = self.interactions.bernoulli.as_ref().map(|bernoulli| self.own_pairs(bernoulli));
        Some(Affinity::from_fn(q, |a, b| match (&own, self.model.non_edges) {
            (Some(own), _) => (all(a, b) - own(a, b)).max(0.0),
            (None, NonEdges::Exact) => all(a, b) * (1.0 - self.own_share),
            (None, NonEdges::Sparse) => all(a, b),
        }))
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
        let q = self.model.groups();
        let mut messages = Vec::with_capacity(2 * self.graph.edges().len() * q);
        for slot in self.layout.slots(&self.graph).flat_map(|[there, back]| [back, there]) {
            let x = &self.post.reaching(slot)[..q - 1];
            let all = x.iter().copied().chain([-x.iter().sum::<f32>()]);
            messages.extend(all.map(|x_a| ((1.0 + x_a) / q as f32).max(0.0)));
        }
        let exact = self.interactions.bernoulli.as_ref().map(|_| self.density.nodes);
        stability::growth(&self.graph, &self.model, exact, &messages)
    }

    fn movement(&self, totals: &Totals) -> Movement {
        let entries = (self.graph.nodes() * self.model.groups()) as f64;
        Movement { change: totals.change / entries, spread: totals.spread / entries }
    }
}
