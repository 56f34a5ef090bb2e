//! Points and displacements in the plane.

use std::ops::{Add, AddAssign, Mul, Sub};

use crate::draw::Position;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Vector(pub f64, pub f64);

impl Vector {
    pub fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    pub fn cross(self, other: Self) -> f64 {
        self.0 * other.1 - self.1 * other.0
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The nearest point of the box with these corners.
    pub fn clamp(self, [low, high]: [Self; 2]) -> Self {
        Self(self.0.min(high.0).max(low.0), self.1.min(high.1).max(low.1))
    }

    pub fn position(self) -> Position {
        (self.0, self.1)
    }
}

pub(super) fn mean(points: &[Vector]) -> Vector {
    points.iter().fold(Vector::default(), |sum, &at| sum + at) * (1.0 / points.len().max(1) as f64)
}

/// The lowest and highest corners of the box around the points.
pub(super) fn bounds<'a>(points: impl IntoIterator<Item = &'a Vector>) -> [Vector; 2] {
    let mut points = points.into_iter();
    let first = points.next().copied().unwrap_or_default();
    points.fold([first; 2], |[low, high], at| {
        [Vector(low.0.min(at.0), low.1.min(at.1)), Vector(high.0.max(at.0), high.1.max(at.1))]
    })
}

/// Whether two segments cross. Those that only share an end do not.
pub(super) fn segments_cross(one: [Vector; 2], other: [Vector; 2]) -> bool {
    let separates = |[a, b]: [Vector; 2], [c, d]: [Vector; 2]| {
        (b - a).cross(c - a) * (b - a).cross(d - a) < 0.0
    };
    separates(one, other) && separates(other, one)
}

/// Moves the points' mean to the origin, and turns their principal axis horizontal. Power
/// iteration finds the axis.
pub(super) fn align_principal_axis(points: &mut [Vector]) {
    let (centre, mut axis) = (mean(points), Vector(0.8, 0.6));
    points.iter_mut().for_each(|at| *at = *at - centre);
    for _ in 0..40 {
        let next = points.iter().fold(axis * 1e-9, |sum, &at| sum + at * at.dot(axis));
        axis = next * (1.0 / next.length());
    }
    points.iter_mut().for_each(|at| *at = Vector(axis.dot(*at), axis.cross(*at)));
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}
