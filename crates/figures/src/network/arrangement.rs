//! Dots in a panel, in points from its top left corner: the large components fill it, and the
//! small ones stand in rows beneath.

use super::layout::{self, Basis};
use super::names::Naming;
use super::part::Part;
use super::vector::{Vector, bounds};
use super::{Colouring, forces, spacing};

/// The share of a square panel that dots cover, unless that would make a typical one larger than `LARGEST`.
const COVERAGE: f64 = 0.06;
const LARGEST: f64 = 4.5;

/// A panel's height over its width, for its large components.
const ASPECTS: [f64; 2] = [0.55, 0.9];
const TALLEST: f64 = 380.0;

/// The space around each dot, as a share of the distance between evenly spread dots.
const BREATHING: f64 = 0.09;
const WIDEST_GAP: f64 = 10.0;

/// The same, when every dot has a name beside it.
const ROOMY_ASPECTS: [f64; 2] = [0.8, 0.9];
const ROOMY_BREATHING: f64 = 0.25;

/// Kept clear around the dots, for names.
const BORDER: f64 = 7.0;

/// How far a layout may be stretched one way to fill its panel.
const STRETCH: f64 = 1.35;

pub(super) struct Arrangement {
    pub places: Vec<Vector>,
    pub radii: Vec<f64>,
    pub size: Vector,
    pub basis: Basis,
}

impl Arrangement {
    pub fn new(part: &Part, first: &Colouring, width: f64, naming: Naming) -> Self {
        let count = part.nodes.len();
        // A handful of nodes need not fill a wide page.
        let used = width.min(65.0 * (count.max(1) as f64).sqrt());
        let radii = radii(&part.degrees, used, naming);
        let places = vec![Vector::default(); count];
        let mut arrangement = Self { places, radii, size: Vector(width, 0.0), basis: Basis::Links };

        let (main, small) = match part.neighbourhoods {
            Some(_) => ((0..count).collect(), Vec::new()),
            None => split(part.graph.components()),
        };
        if !main.is_empty() {
            let (places, basis) = layout::lay_out(part, first, &main);
            arrangement.fill(&main, places, used, naming);
            arrangement.basis = basis;
        }
        arrangement.shelve(part, &small, naming);
        arrangement
    }

    /// Spreads the layout of the large components across `width`, and makes the panel as high.
    fn fill(&mut self, nodes: &[usize], places: Vec<Vector>, width: f64, naming: Naming) {
        let (aspects, breathing, border) = match naming {
            Naming::Inside(_) => (ASPECTS, BREATHING, Vector(0.0, 0.0)),
            Naming::Beside => (ROOMY_ASPECTS, ROOMY_BREATHING, Vector(BORDER, BORDER)),
            Naming::Hubs => (ASPECTS, BREATHING, Vector(0.0, BORDER)),
        };
        let [low, high] = bounds(&places);
        let aspect = ((high.1 - low.1) / (high.0 - low.0).max(1e-9)).clamp(aspects[0], aspects[1]);
        let width = width - 2.0 * border.0;
        let size = Vector(width, (aspect * width).min(TALLEST));
        let gap = (breathing * (size.0 * size.1 / nodes.len() as f64).sqrt()).min(WIDEST_GAP);
        self.fit(nodes, places, Vector((self.size.0 - width) / 2.0, 0.0), size, gap);

        let top = nodes.iter().map(|&k| self.places[k].1 - self.radii[k]).fold(f64::MAX, f64::min);
        for &node in nodes {
            self.places[node].1 += border.1 - top;
            self.size.1 = self.size.1.max(self.places[node].1 + self.radii[node] + border.1);
        }
    }

    /// Fits the layout of `nodes` into a box, and parts their dots.
    fn fit(
        &mut self,
        nodes: &[usize],
        mut places: Vec<Vector>,
        corner: Vector,
        size: Vector,
        gap: f64,
    ) {
        let room: Vec<f64> = nodes.iter().map(|&node| self.radii[node] + gap).collect();
        let ([low, high], edge) =
            (bounds(&places), 2.0 * room.iter().copied().fold(f64::MAX, f64::min));
        let scale = |size: f64, span: f64| (size - edge).max(0.0) / span.max(1e-9);
        let (x, y) = (scale(size.0, high.0 - low.0), scale(size.1, high.1 - low.1));
        for at in &mut places {
            let offset = *at - (low + high) * 0.5;
            *at = corner
                + size * 0.5
                + Vector(offset.0 * x.min(STRETCH * y), offset.1 * y.min(STRETCH * x));
        }
        spacing::separate(&mut places, &room, [corner, corner + size]);
        nodes.iter().zip(places).for_each(|(&node, at)| self.places[node] = at);
    }

    /// Adds the components in centred rows, each in a square of its own.
    fn shelve(&mut self, part: &Part, components: &[Vec<usize>], naming: Naming) {
        let width = self.size.0;
        let side = |nodes: &Vec<usize>| {
            let area: f64 = nodes.iter().map(|&node| self.radii[node] * self.radii[node]).sum();
            let side = area.sqrt() * if nodes.len() == 1 { 2.9 } else { 4.6 };
            (side * if naming == Naming::Beside { 2.5 } else { 1.0 }).min(width)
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
                let (places, gap) =
                    (forces::lay_out(&part.graph.among(nodes)), 0.1 * self.radii[nodes[0]]);
                // Upright, so that a row of pairs is not taken for a chain.
                let places = places.into_iter().map(|at| Vector(at.1, at.0)).collect();
                self.fit(nodes, places, corner, Vector(side, side) * 0.84, gap);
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
fn radii(degrees: &[usize], width: f64, naming: Naming) -> Vec<f64> {
    let count = degrees.len().max(1) as f64;
    let mean = (degrees.iter().sum::<usize>() as f64 / count).max(1.0);
    let (coverage, least) = match naming {
        Naming::Inside(least) => (COVERAGE, least),
        Naming::Beside => (COVERAGE / 2.0, 0.0),
        Naming::Hubs => (COVERAGE, 0.0),
    };
    let area = coverage * width * width / count;
    let typical = (area / std::f64::consts::PI).sqrt().min(LARGEST);
    let base = (0.4 * typical * typical).max(least * least);
    let radius = |&degree: &usize| {
        (base + 0.6 * typical * typical * (degree as f64 / mean).min(16.0)).sqrt()
    };
    degrees.iter().map(radius).collect()
}
