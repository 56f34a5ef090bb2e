//! A band scale: each part of an axis is as long as its size, but has a minimum length.

pub(crate) struct Bands {
    /// From 0 to the whole length: one more than there are parts.
    pub bounds: Vec<f64>,
    /// Whether any part is given more than its share.
    pub is_floored: bool,
}

impl Bands {
    /// No part is shorter than `floor`, or than 0.7 of an equal share if that is less. A size
    /// that is not a positive number counts as none.
    pub fn new(sizes: &[f64], length: f64, floor: f64) -> Self {
        let floor = floor.min(0.7 * length / sizes.len() as f64);
        let clean = |&size: &f64| if size > 0.0 { size.min(f64::MAX) } else { 0.0 };
        let largest = sizes.iter().map(clean).fold(0.0, f64::max);
        let relative = |size| if largest > 0.0 { clean(size) / largest } else { 1.0 };
        let sizes: Vec<f64> = sizes.iter().map(relative).collect();

        // From the smallest up, each part that is raised to the floor leaves less for the rest.
        let mut ascending = sizes.clone();
        ascending.sort_by(f64::total_cmp);
        let (mut left, mut total) = (length, sizes.iter().sum::<f64>());
        for size in ascending {
            if size * left < floor * total {
                (left, total) = (left - floor, total - size);
            }
        }
        let mut bounds = vec![0.0];
        for (k, size) in sizes.iter().enumerate() {
            bounds.push(bounds[k] + (size * left / total).max(floor));
        }
        Self { bounds, is_floored: left < length }
    }

    /// The two ends of a part.
    pub fn ends(&self, part: usize) -> [f64; 2] {
        [self.bounds[part], self.bounds[part + 1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_parts_share_what_the_floor_leaves() {
        let bands = Bands::new(&[3e300, 0.0, 1e300, f64::NAN], 100.0, 10.0);
        let rounded: Vec<f64> = bands.bounds.iter().map(|bound| bound.round()).collect();
        assert_eq!(rounded, [0.0, 60.0, 70.0, 90.0, 100.0]);
        assert!(bands.is_floored);
        assert_eq!(Bands::new(&[0.0; 2], 100.0, 10.0).bounds, [0.0, 50.0, 100.0]);
    }
}
