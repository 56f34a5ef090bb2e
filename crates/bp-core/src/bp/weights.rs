//! How many edges the degrees alone lead each pair to expect.
//!
//! The degree-corrected model expects d_i d_j / 2m. Between two hubs that can be far above 1, and a
//! simple graph then lacks edges among its hubs, which looks like a group. So where that happens,
//!
//! ```text
//! π_ij = min(1, θ_i θ_j)        with the θ that make Σ_j π_ij = d_i
//! ```
//!
//! is expected instead. The nodes are put in classes by degree, each class has its own weight in the
//! field, and M_gh is the sum of π_ij over that of d_i d_j / 2m between the classes g and h.

use super::{Model, NonEdges};
use crate::Graph;

/// The θ are fitted for bins of degree, so many to each doubling. A class spans one doubling.
const BINS_PER_OCTAVE: f64 = 3.0;

/// The fit ends when no expected degree is off by this fraction. It cannot get there if a hub is
/// joined to every node, and then ends after so many rounds.
const TOLERANCE: f64 = 1e-4;
const MAX_ROUNDS: usize = 200;

/// The nodes' weights in the field.
pub(super) struct Weights {
    /// None unless the model is degree-corrected. Then one for the degrees, or one for the out-degrees
    /// and one for the in-degrees.
    pub sides: Vec<Side>,
    /// How many classes are of out-degree. They come first.
    pub senders: usize,
    /// M_gh, which is symmetric, and 0 between two classes of one direction.
    pub exposure: Vec<Vec<f64>>,
}

/// Each node's class, and its degree over the mean.
pub(super) struct Side {
    pub classes: Vec<u8>,
    pub weights: Vec<f32>,
}

/// The nodes of about one degree.
#[derive(Clone, Copy, Default)]
struct Bin {
    nodes: f64,
    ends: f64,
    class: usize,
}

impl Weights {
    pub fn new(graph: &Graph, model: &Model) -> Self {
        if !model.is_degree_corrected {
            return Self { sides: Vec::new(), senders: 0, exposure: vec![vec![1.0]] };
        }
        let degrees: Vec<Vec<u32>> = match model.kinds.is_directed {
            true => graph.degrees_each_way().into(),
            false => vec![graph.degrees()],
        };
        let arcs: f64 = degrees[0].iter().map(|&d| f64::from(d)).sum();
        let largest = |side: &[u32]| f64::from(side.iter().copied().max().unwrap_or(0));
        let [first, last] = [0, degrees.len() - 1].map(|side| largest(&degrees[side]));
        let is_saturated = first * last > arcs
            && model.non_edges.equations() == NonEdges::Exact
            && graph.snapshots() == 1;

        let (mut sides, mut bins, mut senders, mut count) = (Vec::new(), Vec::new(), 0, 0);
        for (degrees, partner) in degrees.iter().zip([last, first]) {
            senders = count;
            let (classes, own) = match is_saturated {
                true => classify(degrees, arcs / partner, senders),
                false => (vec![senders as u8; degrees.len()], Vec::new()),
            };
            count = 1 + own.last().map_or(senders, |bin| bin.class);
            let mean = arcs / degrees.len() as f64;
            let weight = |&d: &u32| if mean > 0.0 { (f64::from(d) / mean) as f32 } else { 1.0 };
            sides.push(Side { classes, weights: degrees.iter().map(weight).collect() });
            bins.push(own);
        }
        let ratios = match is_saturated {
            true => saturation(&bins[0], &bins[bins.len() - 1], arcs),
            false => vec![(0, senders, 1.0)],
        };
        let mut exposure = vec![vec![0.0; count]; count];
        for (g, h, ratio) in ratios {
            (exposure[g][h], exposure[h][g]) = (ratio, ratio);
        }
        Self { sides, senders, exposure }
    }

    /// Each class's mean weight over all the nodes.
    pub fn shares(&self) -> Vec<f64> {
        let mut shares = vec![0.0; if self.sides.is_empty() { 0 } else { self.exposure.len() }];
        for Side { classes, weights } in &self.sides {
            let each = classes.iter().zip(weights);
            each.for_each(|(&class, &w)| {
                shares[usize::from(class)] += f64::from(w) / weights.len() as f64
            });
        }
        shares
    }

    /// The mean weight in each snapshot of so many `nodes`, if there are weights and several snapshots.
    pub fn masses(&self, nodes: usize) -> Option<Vec<f64>> {
        let weights = Some(&self.sides.first()?.weights).filter(|all| all.len() > nodes)?;
        Some(weights.chunks(nodes).map(|weights| mean(weights).max(1e-12)).collect())
    }

    /// What the field has of each node's pair with itself, w_i² M_gg, if there are weights.
    pub fn own(&self, nodes: usize) -> Option<Side> {
        let (from, to, masses) = (self.sides.first()?, self.sides.last()?, self.masses(nodes));
        let own = |node: usize| {
            let exposure =
                self.exposure[usize::from(from.classes[node])][usize::from(to.classes[node])];
            let mass = masses.as_ref().map_or(1.0, |masses| masses[node / nodes]);
            from.weights[node] * to.weights[node] * (exposure / mass) as f32
        };
        let all = from.weights.len();
        Some(Side { classes: vec![0; all], weights: (0..all).map(own).collect() })
    }
}

/// The share of the field's ordered pairs that are of a node with itself, given their `own` weights.
pub(super) fn own_share(own: Option<&Side>, nodes: usize) -> f64 {
    own.map_or(1.0, |own| mean(&own.weights)) / nodes as f64
}

fn mean(weights: &[f32]) -> f64 {
    weights.iter().map(|&w| f64::from(w)).sum::<f64>() / weights.len() as f64
}

/// The class of each of these degrees, from the `first`, which has all below `least_hub`. Also their bins.
fn classify(degrees: &[u32], least_hub: f64, first: usize) -> (Vec<u8>, Vec<Bin>) {
    let mut counts = vec![0.0; degrees.iter().max().map_or(0, |&d| d as usize + 1)];
    degrees.iter().for_each(|&d| counts[d as usize] += 1.0);
    let (mut bins, mut class_of) = (Vec::<Bin>::new(), vec![first as u8; counts.len()]);
    let octave = |rank: f64| (rank / BINS_PER_OCTAVE).floor().max(-1.0);
    let mut last = f64::NAN;
    for (d, &nodes) in counts.iter().enumerate().skip(1).filter(|(_, nodes)| **nodes > 0.0) {
        let rank = (BINS_PER_OCTAVE * libm::log2(d as f64 / least_hub)).floor();
        if rank != last {
            let class = bins
                .last()
                .map_or(first, |bin| bin.class + usize::from(octave(rank) != octave(last)));
            bins.push(Bin { class, ..Bin::default() });
        }
        let bin = bins.last_mut().expect("one was pushed");
        (bin.nodes, bin.ends) = (bin.nodes + nodes, bin.ends + nodes * d as f64);
        (class_of[d], last) = (bin.class as u8, rank);
    }
    (degrees.iter().map(|&d| class_of[d as usize]).collect(), bins)
}

/// M_gh for each class g of the senders and h of the receivers.
fn saturation(from: &[Bin], to: &[Bin], arcs: f64) -> Vec<(usize, usize, f64)> {
    let sides = [from, to];
    let mut theta =
        sides.map(|bins| Vec::from_iter(bins.iter().map(|bin| bin.ends / bin.nodes / arcs.sqrt())));
    for _ in 0..MAX_ROUNDS {
        let shortfalls = [0, 1].map(|side| {
            let others = || sides[1 - side].iter().zip(&theta[1 - side]);
            let shortfall = |(bin, x): (&Bin, &f64)| {
                let expected: f64 = others().map(|(other, y)| other.nodes * (x * y).min(1.0)).sum();
                bin.ends / bin.nodes / expected
            };
            Vec::from_iter(sides[side].iter().zip(&theta[side]).map(shortfall))
        });
        if shortfalls.iter().flatten().all(|ratio| (ratio - 1.0).abs() < TOLERANCE) {
            break;
        }
        // Both ends of a pair move at once, so each takes half of the step.
        let steps = theta.iter_mut().flatten().zip(shortfalls.iter().flatten());
        steps.for_each(|(x, ratio)| *x *= ratio.sqrt());
    }

    let [from, to] = [0, 1].map(|side| Vec::from_iter(sides[side].iter().zip(&theta[side])));
    let is_same_class = |s: &(&Bin, &f64), t: &(&Bin, &f64)| s.0.class == t.0.class;
    let ends = |class: &[(&Bin, &f64)]| class.iter().map(|(bin, _)| bin.ends).sum::<f64>();
    let (mut ratios, mut total) = (Vec::new(), 0.0);
    for g in from.chunk_by(is_same_class) {
        for h in to.chunk_by(is_same_class) {
            let pairs = g.iter().flat_map(|s| h.iter().map(move |t| (s, t)));
            let expected: f64 =
                pairs.map(|((s, x), (t, y))| s.nodes * t.nodes * (*x * *y).min(1.0)).sum();
            total += expected;
            ratios.push((g[0].0.class, h[0].0.class, expected * arcs / (ends(g) * ends(h))));
        }
    }
    ratios.into_iter().map(|(g, h, ratio)| (g, h, ratio * arcs / total)).collect()
}
