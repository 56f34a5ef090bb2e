//! EM's expectation step: the nodes, the arcs and the pairs that a sweep expects of the groups.

use super::coupling::Coupling;
use super::message::Floats;
use super::pass::Pass;
use super::{Engine, Residual};
use crate::bp::NonEdges;
use crate::model::{ArcKind, ArcKinds, PSEUDOCOUNT};
use crate::{Affinity, Mixing};

/// The expected sufficient statistics of the model.
pub(crate) struct Counts {
    pub mixing: Mixing,
    /// The ordered pairs that could be joined, if they are not those that `mixing` implies. Groups
    /// that are seldom active together, for one, have few chances to meet whatever their sizes.
    pub pairs: Option<Affinity>,
    /// The e_ab of each mark, if there are marks. An edge with no direction is half an arc each way.
    pub by_mark: Vec<Affinity>,
    /// The steps through time from each group to each other, if there are snapshots.
    pub steps: Option<Affinity>,
}

impl Counts {
    /// `halves` has, for each kind of arc, half of those that were seen from their end in group a.
    fn new(
        kinds: &ArcKinds,
        halves: Vec<Affinity>,
        nodes: Vec<f64>,
        pairs: Option<Affinity>,
    ) -> Self {
        let q = nodes.len();
        let (mut arcs, mut steps) = (vec![vec![0.0; q]; q], None);
        let mut by_mark = vec![arcs.clone(); kinds.mark_laws.len()];
        for (kind, half) in kinds.all().into_iter().zip(halves) {
            let [out, back] = kind.marks();
            for (a, b) in (0..q).flat_map(|a| (0..q).map(move |b| (a, b))) {
                for (mark, [from, to], is_back) in [(out, [a, b], false), (back, [b, a], true)] {
                    let Some(mark) = mark else { continue };
                    arcs[from][to] += half.get(a, b);
                    let of_mark = by_mark.get_mut(usize::from(mark));
                    if let Some(counts) = of_mark.filter(|_| kinds.is_directed || !is_back) {
                        counts[from][to] += half.get(a, b);
                    }
                }
            }
            steps = (kind == ArcKind::Time).then_some(half);
        }
        // A group that has emptied keeps some edges by rounding alone, whose rate would run away.
        for (row, n_a) in arcs.iter_mut().zip(&nodes) {
            row.iter_mut().zip(&nodes).for_each(|(e_ab, n_b)| *e_ab = e_ab.min(n_a * n_b));
        }
        let by_mark = by_mark.into_iter().map(Affinity::General).collect();
        Self { mixing: Mixing { nodes, arcs }, pairs, by_mark, steps }
    }

    /// The counts on the complement of the graph.
    fn complement(mut self) -> Self {
        let pairs = self.pairs.as_ref().expect("the Bernoulli model counts its pairs");
        for (a, row) in self.mixing.arcs.iter_mut().enumerate() {
            row.iter_mut()
                .enumerate()
                .for_each(|(b, e_ab)| *e_ab = (pairs.get(a, b) - *e_ab).max(0.0));
        }
        self
    }
}

impl Engine<'_> {
    /// A sweep which also counts the expected nodes and arcs.
    pub fn sweep_and_count(&mut self, damping: f64) -> (Residual, Counts) {
        let (q, step) = (self.model.groups(), (1.0 - damping) as f32);
        let totals = self.pass(Pass::Update { step, counts_pairs: true });
        let ends = self.interactions.matrices.iter().zip(&self.interactions.couplings).enumerate();
        // Each arc is counted at both its ends, which agree at a fixed point.
        let halves = ends.map(|(kind, (c, Coupling { scale, .. }))| {
            let pairs = &totals.sums.pairs[kind * q * q..];
            Affinity::from_fn(q, |a, b| pairs[a * q + b] * c.get(a, b) / (2.0 * q as f64 * scale))
        });
        let mut halves = Vec::from_iter(halves);
        let is_weighted =
            self.model.non_edges.equations() == NonEdges::Exact && self.model.is_degree_corrected;
        if self.interactions.bernoulli.is_some() || is_weighted {
            halves = with_ends(&halves, &self.ends());
        }
        let counts = Counts::new(&self.model.kinds, halves, self.field.group_sizes(), self.pairs());
        (self.residual(&totals), if self.is_complement { counts.complement() } else { counts })
    }

    /// The expected ends of edges in each group, Σ_i d_i ψ^i_a.
    fn ends(&self) -> Vec<f64> {
        let (q, mut ends) = (self.model.groups(), vec![0.0; self.model.groups()]);
        for (block, marginals) in self.layout.blocks.iter().zip(self.marginals.chunks_exact(q)) {
            let mut degrees = Floats::default();
            for (lane, &arcs) in block.shape.arcs.iter().enumerate() {
                degrees[block.shape.owner(lane)] += arcs as f32;
            }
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
        if self.model.non_edges.equations() == NonEdges::Sparse
            && self.model.kinds.dynamics.is_none()
        {
            return None;
        }
        let (q, nodes, n) = (self.model.groups(), self.graph.nodes() as f64, self.density.nodes);
        let all = |a: usize, b: usize| nodes * n * self.field.pairs(a, b);
        // In the Bernoulli model no node is paired with itself. On a large graph, that hardly depends on its group.
        let own = self.interactions.bernoulli.as_ref().map(|bernoulli| self.own_pairs(bernoulli));
        Some(Affinity::from_fn(q, |a, b| match (&own, self.model.non_edges.equations()) {
            (Some(own), _) => (all(a, b) - own(a, b)).max(0.0),
            (None, NonEdges::Exact) => all(a, b) * (1.0 - self.own_share),
            (None, NonEdges::Sparse) => all(a, b),
        }))
    }
}

/// The `halves` scaled by rows and columns, so that each group has the given `ends` of edges.
///
/// At a fixed point it has them already. Until then the edges are counted a little earlier than the
/// nodes, and on a dense graph a rate that is wrong by a few percent empties its group in one sweep.
fn with_ends(halves: &[Affinity], ends: &[f64]) -> Vec<Affinity> {
    let q = ends.len();
    let scales = [false, true].map(|is_column| {
        let entry = |e: &Affinity, a, b| if is_column { e.get(b, a) } else { e.get(a, b) };
        let counted =
            |a| halves.iter().flat_map(|e| (0..q).map(move |b| entry(e, a, b))).sum::<f64>();
        Vec::from_iter((0..q).map(|a| (ends[a] + PSEUDOCOUNT) / (2.0 * counted(a) + PSEUDOCOUNT)))
    });
    let scaled =
        |e: &Affinity| Affinity::from_fn(q, |a, b| e.get(a, b) * scales[0][a] * scales[1][b]);
    halves.iter().map(scaled).collect()
}
