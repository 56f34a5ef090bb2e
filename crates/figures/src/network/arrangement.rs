//! Dots in a panel, in points from its top left corner: the large components fill it, and the
//! small ones stand in rows beneath.

use super::labels::LabelMode;
use super::layout::{self, Basis};
use super::subgraph::Subgraph;
use super::vector::{Vector, bounds};
use super::{Colouring, force_directed, overlap};

/// The share of a square panel that dots cover, unless a typical one would exceed `MAX_RADIUS`.
const COVERAGE: f64 = 0.06;
const MAX_RADIUS: f64 = 4.5;

/// A panel's height over its width, for its large components.
const ASPECTS: [f64; 2] = [0.55, 0.9];
const MAX_HEIGHT: f64 = 380.0;

/// The space around each dot, as a share of the distance between evenly spread dots.
const SPACING: f64 = 0.09;
const MAX_GAP: f64 = 10.0;

/// The same, when every dot has a name beside it.
const LABELLED_ASPECTS: [f64; 2] = [0.8, 0.9];
const LABELLED_SPACING: f64 = 0.25;

/// Kept clear around the dots, for names.
const BORDER: f64 = 7.0;

/// How far a layout may be stretched one way to fill its panel.
const MAX_STRETCH: f64 = 1.35;

pub(super) struct Arrangement {
    pub positions: Vec<Vector>,
    pub radii: Vec<f64>,
    pub size: Vector,
    pub basis: Basis,
}

impl Arrangement {
    pub fn new(subgraph: &Subgraph, first: &Colouring, width: f64, mode: LabelMode) -> Self {
        let count = subgraph.nodes.len();
        // A handful of nodes need not fill a wide page.
        let used = width.min(65.0 * (count.max(1) as f64).sqrt());
        let radii = radii(&subgraph.degrees, used, mode);
        let positions = vec![Vector::default(); count];
        let mut arrangement =
            Self { positions, radii, size: Vector(width, 0.0), basis: Basis::Links };

        let (main, small) = match subgraph.neighbourhoods {
            Some(_) => ((0..count).collect(), Vec::new()),
            None => split(subgraph.graph.components()),
        };
        if !main.is_empty() {
            let (positions, basis) = layout::lay_out(subgraph, first, &main);
            arrangement.fill(&main, positions, used, mode);
            arrangement.basis = basis;
        }
        arrangement.pack_shelves(subgraph, &small, mode);
        arrangement
    }

    /// Spreads the layout of the large components across `width`, and makes the panel as high.
    fn fill(&mut self, nodes: &[usize], positions: Vec<Vector>, width: f64, mode: LabelMode) {
        let (aspects, spacing, border) = match mode {
            LabelMode::Inside(_) => (ASPECTS, SPACING, Vector(0.0, 0.0)),
            LabelMode::Beside => (LABELLED_ASPECTS, LABELLED_SPACING, Vector(BORDER, BORDER)),
            LabelMode::Hubs => (ASPECTS, SPACING, Vector(0.0, BORDER)),
        };
        let [low, high] = bounds(&positions);
        let aspect = ((high.1 - low.1) / (high.0 - low.0).max(1e-9)).clamp(aspects[0], aspects[1]);
        let width = width - 2.0 * border.0;
        let size = Vector(width, (aspect * width).min(MAX_HEIGHT));
        let gap = (spacing * (size.0 * size.1 / nodes.len() as f64).sqrt()).min(MAX_GAP);
        self.fit(nodes, positions, Vector((self.size.0 - width) / 2.0, 0.0), size, gap);

        let top =
            nodes.iter().map(|&k| self.positions[k].1 - self.radii[k]).fold(f64::MAX, f64::min);
        for &node in nodes {
            self.positions[node].1 += border.1 - top;
            self.size.1 = self.size.1.max(self.positions[node].1 + self.radii[node] + border.1);
        }
    }

    /// Fits the layout of `nodes` into a box, and removes the overlaps of their dots.
    fn fit(
        &mut self,
        nodes: &[usize],
        mut positions: Vec<Vector>,
        corner: Vector,
        size: Vector,
        gap: f64,
    ) {
        let room: Vec<f64> = nodes.iter().map(|&node| self.radii[node] + gap).collect();
        let ([low, high], edge) =
            (bounds(&positions), 2.0 * room.iter().copied().fold(f64::MAX, f64::min));
        let scale = |size: f64, span: f64| (size - edge).max(0.0) / span.max(1e-9);
        let (x, y) = (scale(size.0, high.0 - low.0), scale(size.1, high.1 - low.1));
        for at in &mut positions {
            let offset = *at - (low + high) * 0.5;
            *at = corner
                + size * 0.5
                + Vector(offset.0 * x.min(MAX_STRETCH * y), offset.1 * y.min(MAX_STRETCH * x));
        }
        overlap::remove(&mut positions, &room, [corner, corner + size]);
        nodes.iter().zip(positions).for_each(|(&node, at)| self.positions[node] = at);
    }

    /// Shelf packing: adds the components in centred rows, each in a square of its own.
    fn pack_shelves(&mut self, subgraph: &Subgraph, components: &[Vec<usize>], mode: LabelMode) {
        let width = self.size.0;
        let side = |nodes: &Vec<usize>| {
            let area: f64 = nodes.iter().map(|&node| self.radii[node] * self.radii[node]).sum();
            let side = area.sqrt() * if nodes.len() == 1 { 2.9 } else { 4.6 };
            (side * if mode == LabelMode::Beside { 2.5 } else { 1.0 }).min(width)
        };
        let sides: Vec<f64> = components.iter().map(side).collect();
        let mut next = 0;
        self.size.1 += if components.is_empty() { 0.0 } else { 3.0 };
        while next < components.len() {
            let (start, mut length) = (next, 0.0);
            while next < sides.len() && length + sides[next] <= width {
                (length, next) = (length + sides[next], next + 1);
            }
            let height = sides[start..next].iter().copied().fold(0.0, f64::max);
            let mut left = (width - length) / 2.0;
            for (nodes, &side) in components[start..next].iter().zip(&sides[start..]) {
                let corner =
                    Vector(left, self.size.1 + (height - side) / 2.0) + Vector(side, side) * 0.08;
                let positions = force_directed::lay_out(&subgraph.graph.induced(nodes));
                let gap = 0.1 * self.radii[nodes[0]];
                // Upright, so that a row of pairs is not taken for a chain.
                let positions = positions.into_iter().map(|at| Vector(at.1, at.0)).collect();
                self.fit(nodes, positions, corner, Vector(side, side) * 0.84, gap);
                left += side;
            }
            self.size.1 += height;
        }
    }
}

/// The nodes of the large components, and the other components.
fn split(mut components: Vec<Vec<usize>>) -> (Vec<usize>, Vec<Vec<usize>>) {
    let (largest, all) =
        (components.first().map_or(0, Vec::len), components.iter().map(Vec::len).sum());
    let is_large = |size: usize| size > 1 && 4 * size >= largest && 12 * size >= all;
    let small = components.split_off(components.partition_point(|nodes| is_large(nodes.len())));
    let mut main = components.concat();
    main.sort_unstable();
    (main, small)
}

/// A dot's area grows in step with its degree, up to a limit.
fn radii(degrees: &[usize], width: f64, mode: LabelMode) -> Vec<f64> {
    let count = degrees.len().max(1) as f64;
    let mean = (degrees.iter().sum::<usize>() as f64 / count).max(1.0);
    let (coverage, least) = match mode {
        LabelMode::Inside(least) => (COVERAGE, least),
        LabelMode::Beside => (COVERAGE / 2.0, 0.0),
        LabelMode::Hubs => (COVERAGE, 0.0),
    };
    let area = coverage * width * width / count;
    let typical = (area / std::f64::consts::PI).sqrt().min(MAX_RADIUS);
    let base = (0.4 * typical * typical).max(least * least);
    let radius = |&degree: &usize| {
        (base + 0.6 * typical * typical * (degree as f64 / mean).min(16.0)).sqrt()
    };
    degrees.iter().map(radius).collect()
}
