//! A force-directed layout. A link is a spring, any two nodes repel with a force m m′ / distance,
//! where a node's mass m is one more than its degree, and a weak gravity holds the whole together.

use super::graph::Graph;
use super::quadtree::Quadtree;
use super::rng::SplitMix64;
use super::vector::{Vector, align_principal_axis, mean, segments_cross};

/// Gravity weakens for a graph that reaches more than `COMPACT` links from its middle, or it would
/// crumple a ring or a chain.
const GRAVITY: f64 = 0.04;
const COMPACT: f64 = 4.0;

/// The share of its last step that a node carries on.
const MOMENTUM: f64 = 0.8;

/// A graph with at most this many links is laid out several times, and the layout with the fewest
/// crossings is kept.
const FEW_LINKS: usize = 700;
const ATTEMPTS: usize = 6;

/// The nodes' positions around the origin, with their principal axis horizontal.
pub(super) fn lay_out(graph: &Graph) -> Vec<Vector> {
    let nodes = graph.nodes();
    if nodes <= 2 {
        return (0..nodes).map(|k| Vector(k as f64 - (nodes - 1) as f64 / 2.0, 0.0)).collect();
    }
    let links: Vec<[usize; 2]> = graph.links().collect();
    let mut rng = SplitMix64(1);
    let mut attempt = || simulate(graph, initial_positions(graph, &mut rng), links.len());
    let mut positions = match nodes > 10 && links.len() <= FEW_LINKS {
        true => (0..ATTEMPTS)
            .map(|_| attempt())
            .min_by_key(|at| crossings(&links, at))
            .unwrap_or_default(),
        false => attempt(),
    };
    align_principal_axis(&mut positions);
    pull_in_outliers(&mut positions);
    positions
}

/// Each coordinate is the difference of the distances to two pivots, which are chosen farthest
/// first. This unfolds rings and grids.
fn initial_positions(graph: &Graph, rng: &mut SplitMix64) -> Vec<Vector> {
    let nodes = graph.nodes();
    let (mut nearest, mut pivot) = (vec![f64::MAX; nodes], rng.below(nodes));
    let [_, a, b, c, d] = [0, 1, 2, 3, 4].map(|round| {
        let distances = graph.distances(pivot);
        for (nearest, &distance) in nearest.iter_mut().zip(&distances) {
            *nearest = if round <= 1 { distance } else { distance.min(*nearest) };
        }
        pivot = (0..nodes).max_by(|&i, &j| nearest[i].total_cmp(&nearest[j])).unwrap_or(0);
        distances
    });
    (0..nodes).map(|k| (Vector(a[k] - b[k], c[k] - d[k]) + rng.in_disc() * 2.0) * 0.5).collect()
}

fn simulate(graph: &Graph, mut positions: Vec<Vector>, links: usize) -> Vec<Vector> {
    let nodes = graph.nodes();
    let masses: Vec<f64> = graph.neighbours.iter().map(|list| list.len() as f64 + 1.0).collect();
    let total = masses.iter().sum::<f64>();
    // At this strength, links come to rest at a length of about 1.
    let strength = 2.0 * links.max(1) as f64 / (total * total);
    let middle = mean(&positions);
    let mean_radius =
        positions.iter().map(|&at| (at - middle).length()).sum::<f64>() / nodes as f64;
    let compactness = (COMPACT / mean_radius).min(1.0);
    let gravity = GRAVITY * compactness * compactness * compactness;
    let rounds = (150_000 / nodes).clamp(90, 250);
    let mut steps = vec![Vector::default(); nodes];
    for round in 0..rounds {
        let (tree, centre) = (Quadtree::new(&positions, &masses), mean(&positions));
        let temperature = 1.0 - round as f64 / rounds as f64;
        for (node, neighbours) in graph.neighbours.iter().enumerate() {
            let at = positions[node];
            let pull =
                neighbours.iter().fold(Vector::default(), |sum, &k| sum + (positions[k] - at));
            let force = pull * (1.0 / masses[node])
                + tree.repulsion(at) * strength
                + (centre - at) * gravity;
            let step = steps[node] * MOMENTUM + force * 0.5;
            steps[node] = step * (temperature * temperature / step.length()).min(1.0);
        }
        positions.iter_mut().zip(&steps).for_each(|(at, &step)| *at += step);
    }
    positions
}

fn crossings(links: &[[usize; 2]], positions: &[Vector]) -> usize {
    let ends: Vec<[Vector; 2]> =
        links.iter().map(|link| link.map(|node| positions[node])).collect();
    let earlier =
        |k: usize| ends[..k].iter().filter(|&&other| segments_cross(other, ends[k])).count();
    (0..ends.len()).map(earlier).sum()
}

/// Pulls the outermost tenth of an aligned layout towards the ellipse that holds the rest, so that a
/// few nodes do not take up the page.
fn pull_in_outliers(positions: &mut [Vector]) {
    let spread =
        positions.iter().fold(Vector(1e-9, 1e-9), |sum, at| sum + Vector(at.0.abs(), at.1.abs()));
    let radius = |at: &Vector| Vector(at.0 / spread.0, at.1 / spread.1).length();
    let mut radii: Vec<f64> = positions.iter().map(radius).collect();
    radii.sort_by(f64::total_cmp);
    let edge = radii[radii.len() * 9 / 10].max(1e-9);
    for at in positions {
        let beyond = (radius(at) / edge - 1.0).max(0.0);
        *at = *at * ((1.0 + beyond / (1.0 + 4.0 * beyond)) / (1.0 + beyond));
    }
}
