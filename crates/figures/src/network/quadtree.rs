//! The repulsion Σ m (x − y) / |x − y|² at x from masses m at positions y, by the Barnes–Hut
//! approximation: a distant cell acts as one mass at its centre.

use super::vector::{Vector, bounds};

/// A cell is distant when its diagonal is less than this many times its distance.
const OPENING_ANGLE: f64 = 1.0;

/// Keeps the force finite between masses that coincide. It is a squared length.
const SOFTENING: f64 = 1e-6;

/// Masses that this many halvings do not separate stay in one cell.
const MAX_DEPTH: usize = 48;

/// A position and its mass.
type Body = (Vector, f64);

struct Cell {
    centre: Vector,
    mass: f64,
    /// The squared distance within which it must be opened.
    near: f64,
    /// The first cell after those inside it.
    after: usize,
}

/// Each cell is followed by the cells inside it.
pub(super) struct Quadtree(Vec<Cell>);

impl Quadtree {
    pub fn new(positions: &[Vector], masses: &[f64]) -> Self {
        let mut tree = Self(Vec::with_capacity(2 * positions.len()));
        tree.add(&mut Vec::from_iter(positions.iter().copied().zip(masses.iter().copied())), 0);
        tree
    }

    fn add(&mut self, bodies: &mut [Body], depth: usize) {
        if bodies.is_empty() {
            return;
        }
        let (index, [low, high]) = (self.0.len(), bounds(bodies.iter().map(|(at, _)| at)));
        let (mass, diagonal) = (bodies.iter().map(|(_, m)| m).sum::<f64>(), high - low);
        let moment = bodies.iter().fold(Vector::default(), |sum, &(at, m)| sum + (at - low) * m);
        let near = diagonal.dot(diagonal) / (OPENING_ANGLE * OPENING_ANGLE);
        self.0.push(Cell { centre: low + moment * (1.0 / mass), mass, near, after: 0 });
        if near > 0.0 && depth < MAX_DEPTH {
            let middle = (low + high) * 0.5;
            for bodies in split(bodies, |at| at.0 < middle.0) {
                for bodies in split(bodies, |at| at.1 < middle.1) {
                    self.add(bodies, depth + 1);
                }
            }
        }
        self.0[index].after = self.0.len();
    }

    pub fn repulsion(&self, at: Vector) -> Vector {
        let (mut force, mut index) = (Vector::default(), 0);
        while let Some(cell) = self.0.get(index) {
            let away = at - cell.centre;
            let squared = away.dot(away);
            if squared < cell.near {
                index += 1;
            } else {
                force += away * (cell.mass / (squared + SOFTENING));
                index = cell.after;
            }
        }
        force
    }
}

fn split(bodies: &mut [Body], is_first: impl Fn(Vector) -> bool) -> [&mut [Body]; 2] {
    let mut count = 0;
    for k in 0..bodies.len() {
        if is_first(bodies[k].0) {
            bodies.swap(k, count);
            count += 1;
        }
    }
    bodies.split_at_mut(count).into()
}

#[cfg(test)]
mod tests {
    use super::super::rng::SplitMix64;
    use super::*;

    #[test]
    fn the_repulsion_is_near_the_exact_sum() {
        let mut rng = SplitMix64(1);
        let positions: Vec<Vector> = (0..500).map(|_| rng.in_disc()).collect();
        let masses: Vec<f64> = (0..500).map(|k| f64::from(1 + k % 5)).collect();
        let tree = Quadtree::new(&positions, &masses);
        let (mut error, mut total) = (0.0, 0.0);
        for &at in &positions {
            let exact =
                positions.iter().zip(&masses).fold(Vector::default(), |sum, (&from, mass)| {
                    sum + (at - from) * (mass / ((at - from).dot(at - from) + SOFTENING))
                });
            error += (tree.repulsion(at) - exact).length();
            total += exact.length();
        }
        assert!(error < 0.03 * total, "{error} of {total}");
    }
}
