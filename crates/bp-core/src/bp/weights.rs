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
    /// Each node's degree over the mean if it is in the class, and otherwise 0. With directions
    /// the classes of out-degree come first. There are none unless the model is degree-corrected.
    pub classes: Vec<Vec<f32>>,
    /// How many classes are of out-degree.
    pub senders: usize,
    /// M_gh, which is symmetric, and 0 between two classes of one direction.
    pub exposure: Vec<Vec<f64>>,
    /// What the field has of each node's pair with itself, w_i² M_gg, if there are classes.
    pub own: Vec<f32>,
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
            let (classes, own) = Default::default();
            return Self { classes, senders: 0, exposure: vec![vec![1.0]], own };
        }
        let sides: Vec<Vec<u32>> = match model.is_directed {
            true => graph.degrees_each_way().into(),
            false => vec![graph.degrees()],
        };
        let arcs: f64 = sides[0].iter().map(|&d| f64::from(d)).sum();
        let largest = |side: &[u32]| f64::from(side.iter().copied().max().unwrap_or(0));
        let [first, last] = [0, sides.len() - 1].map(|side| largest(&sides[side]));
        let is_saturated =
            first * last > arcs && model.non_edges == NonEdges::Exact && graph.snapshots() == 1;

        let (mut classes, mut bins, mut senders) = (Vec::new(), Vec::new(), 0);
        for (degrees, partner) in sides.iter().zip([last, first]) {
            senders = classes.len();
            let least_hub = if is_saturated { arcs / partner } else { f64::INFINITY };
            bins.push(classify(degrees, arcs, least_hub, &mut classes));
        }
        let mut exposure = vec![vec![0.0; classes.len()]; classes.len()];
        let (from, to) = (&bins[0], &bins[bins.len() - 1]);
        if is_saturated {
            for (g, h, ratio) in saturation(from, to, arcs) {
                (exposure[g][h], exposure[h][g]) = (ratio, ratio);
            }
        } else {
            (exposure[0][senders], exposure[senders][0]) = (1.0, 1.0);
        }

        let (n, mut own) = (graph.individuals(), vec![0.0; graph.nodes()]);
        for (g, h) in
            (0..senders.max(1)).flat_map(|g| (senders..classes.len()).map(move |h| (g, h)))
        {
            let g = if model.is_directed { g } else { h };
            let products = classes[g].iter().zip(&classes[h]).map(|(x, y)| x * y);
            own.iter_mut().zip(products).for_each(|(own, w)| *own += w * exposure[g][h] as f32);
        }
        // A snapshot's field is of its own mean weight.
        for (own, w) in
            own.chunks_mut(n).zip(classes[0].chunks(n)).filter(|_| graph.snapshots() > 1)
        {
            let mass = mean(w).max(1e-12) as f32;
            own.iter_mut().for_each(|own| *own /= mass);
        }
        Self { classes, senders, exposure, own }
    }

    /// The share of the field's ordered pairs that are of a node with itself, in snapshots of n `nodes`.
    pub fn own_share(&self, nodes: usize) -> f64 {
        (if self.own.is_empty() { 1.0 } else { mean(&self.own) }) / nodes as f64
    }
}

pub(super) fn mean(weights: &[f32]) -> f64 {
    weights.iter().map(|&w| f64::from(w)).sum::<f64>() / weights.len() as f64
}

/// Adds the `classes` of these degrees, of which the first has all below `least_hub`, and returns
/// their bins.
fn classify(degrees: &[u32], arcs: f64, least_hub: f64, classes: &mut Vec<Vec<f32>>) -> Vec<Bin> {
    let (first, mean) = (classes.len(), arcs / degrees.len() as f64);
    let weight = |d: u32| if mean > 0.0 { (f64::from(d) / mean) as f32 } else { 1.0 };
    if least_hub.is_infinite() {
        classes.push(degrees.iter().map(|&d| weight(d)).collect());
        return Vec::new();
    }
    let mut counts = vec![0.0; degrees.iter().max().map_or(0, |&d| d as usize + 1)];
    degrees.iter().for_each(|&d| counts[d as usize] += 1.0);
    let (mut bins, mut class_of) = (Vec::<Bin>::new(), vec![first; counts.len()]);
    let octave = |bin: f64| (bin / BINS_PER_OCTAVE).floor().max(-1.0);
    let mut last = f64::NAN;
    for (d, &nodes) in counts.iter().enumerate().skip(1).filter(|(_, nodes)| **nodes > 0.0) {
        let bin = (BINS_PER_OCTAVE * libm::log2(d as f64 / least_hub)).floor();
        if bins.is_empty() || octave(bin) != octave(last) {
            classes.push(vec![0.0; degrees.len()]);
        }
        if bin != std::mem::replace(&mut last, bin) {
            bins.push(Bin { class: classes.len() - 1, ..Bin::default() });
        }
        let bin = bins.last_mut().expect("one was pushed");
        (bin.nodes, bin.ends, class_of[d]) =
            (bin.nodes + nodes, bin.ends + nodes * d as f64, bin.class);
    }
    for (node, &d) in degrees.iter().enumerate() {
        classes[class_of[d as usize]][node] = weight(d);
    }
    bins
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
