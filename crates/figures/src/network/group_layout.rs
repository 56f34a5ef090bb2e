//! Positions that use the groups, for the two cases in which links alone show nothing: a sample
//! of a sparse network, and disassortative groups. Each group is given a disc.

use super::graph::Graph;
use super::rng::SplitMix64;
use super::subgraph::{Subgraph, slot};
use super::vector::{Vector, align_principal_axis};
use super::{Colouring, force_directed, overlap};
use crate::palette::DISTINCT;

const SLOTS: usize = DISTINCT + 1;

/// The room kept around a group's disc, in its radii.
const CLEARANCE: f64 = 1.5;

pub(super) struct GroupDiscs {
    /// By slot. The discs' areas add up to that of the unit disc.
    centres: Vec<Vector>,
    radii: Vec<f64>,
}

/// Whether links stay within groups far less often than by chance: under 0.7 times as often, and
/// by five standard deviations. Each link is weighted by its ends' confidences.
pub(super) fn is_disassortative(subgraph: &Subgraph, first: &Colouring) -> bool {
    let (mut within, mut total, mut ends) = (0.0, 0.0, [0.0; SLOTS]);
    for link in &subgraph.links {
        let nodes = link.map(|end| subgraph.nodes[end]);
        let [a, b] = nodes.map(|node| slot(first, node));
        if a.max(b) < DISTINCT {
            let weight = first.confidence_of(nodes[0]) * first.confidence_of(nodes[1]);
            total += weight;
            within += if a == b { weight } else { 0.0 };
            ends[a] += weight;
            ends[b] += weight;
        }
    }
    let chance: f64 =
        ends.iter().map(|&ends| ends / (2.0 * total)).map(|share| share * share).sum();
    let expected = chance * total;
    within < 0.7 * expected && expected - within > 5.0 * (expected * (1.0 - chance)).sqrt()
}

/// Random points of the unit disc.
pub(super) fn scattered(count: usize) -> Vec<Vector> {
    let mut rng = SplitMix64(2);
    (0..count).map(|_| rng.in_disc()).collect()
}

impl GroupDiscs {
    /// Discs as large as their groups, each near the two groups that it links to most densely.
    pub fn new(subgraph: &Subgraph, first: &Colouring) -> Self {
        let slots: Vec<usize> = subgraph.nodes.iter().map(|&node| slot(first, node)).collect();
        let (mut sizes, mut between) = ([0.0; SLOTS], vec![[0.0; SLOTS]; SLOTS]);
        for (node, &own) in slots.iter().enumerate() {
            sizes[own] += 1.0;
            let row = &mut between[own];
            match &subgraph.neighbourhoods {
                Some(counts) => (0..SLOTS).for_each(|k| row[k] += f64::from(counts[node][k])),
                None => subgraph.graph.neighbours[node].iter().for_each(|&k| row[slots[k]] += 1.0),
            }
        }
        let used: Vec<usize> = (0..SLOTS).filter(|&slot| sizes[slot] > 0.0).collect();
        let links = used.iter().flat_map(|&a| {
            let density = |b: usize| between[a][b] / sizes[b];
            let mut others: Vec<usize> = used.iter().copied().filter(|&b| b != a).collect();
            others.sort_by(|&b, &c| density(c).total_cmp(&density(b)));
            others.into_iter().take(2).map(move |b| [a, b])
        });
        let mut positions = force_directed::lay_out(&Graph::new(SLOTS, links).induced(&used));

        // The discs are drawn together and pushed apart in turn, until they are packed.
        let radii: Vec<f64> = sizes.iter().map(|size| (size / slots.len() as f64).sqrt()).collect();
        let room: Vec<f64> = used.iter().map(|&slot| CLEARANCE * radii[slot]).collect();
        for _ in 0..30 {
            positions.iter_mut().for_each(|at| *at = Vector(0.92 * at.0, 0.88 * at.1));
            overlap::remove(&mut positions, &room, [Vector(-9.0, -9.0), Vector(9.0, 9.0)]);
        }
        align_principal_axis(&mut positions);
        let mut centres = vec![Vector::default(); SLOTS];
        used.iter().zip(positions).for_each(|(&slot, at)| centres[slot] = at);
        Self { centres, radii }
    }

    /// Copies a layout into each group's disc, and keeps each node in its own group's copy.
    pub fn by_own_group(
        &self,
        nodes: &[usize],
        positions: &[Vector],
        first: &Colouring,
    ) -> Vec<Vector> {
        let reach = positions.iter().map(|at| at.length()).fold(1e-9, f64::max);
        let place = |(&node, &at): (&usize, &Vector)| {
            let own = slot(first, node);
            self.centres[own] + Vector(at.1, at.0) * (1.3 * self.radii[own] / reach)
        };
        nodes.iter().zip(positions).map(place).collect()
    }

    /// Scatters each node about a weighted mean of its neighbours' discs. Its own group is not used,
    /// so groups that are unrelated to the links stay mixed. Squared counts favour the commonest.
    pub fn by_neighbours(&self, neighbourhoods: &[[u32; SLOTS]]) -> Vec<Vector> {
        let place = |(counts, scatter): (&[u32; SLOTS], Vector)| {
            let (mut centre, mut radius, mut total) = (Vector::default(), 0.0, 0.0);
            for (slot, &count) in counts.iter().enumerate() {
                let weight = f64::from(count) * f64::from(count);
                centre += self.centres[slot] * weight;
                radius += self.radii[slot] * weight;
                total += weight;
            }
            if radius > 0.0 { (centre + scatter * radius) * (1.0 / total) } else { scatter }
        };
        neighbourhoods.iter().zip(scattered(neighbourhoods.len())).map(place).collect()
    }
}
