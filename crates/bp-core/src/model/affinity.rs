//! Matrices indexed by groups, such as the c_ab of a block model.

/// A q × q matrix, which is symmetric unless its model is directed.
#[derive(Clone, Debug, PartialEq)]
pub enum Affinity {
    /// One value on the diagonal and one off it, so that products cost O(q).
    Potts {
        /// The diagonal, c_in.
        within: f64,
        /// Every other entry, c_out.
        between: f64,
    },
    /// Any matrix, by rows.
    General(Vec<Vec<f64>>),
}

impl Affinity {
    /// The entry c_ab.
    pub fn get(&self, a: usize, b: usize) -> f64 {
        match self {
            Self::Potts { within, .. } if a == b => *within,
            Self::Potts { between, .. } => *between,
            Self::General(rows) => rows[a][b],
        }
    }

    /// The vector Σ_b c_ab x_b.
    pub fn times(&self, x: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; x.len()];
        self.multiply(x, &mut product);
        product
    }

    /// Writes that vector to the start of `product`.
    #[inline(always)]
    pub(crate) fn multiply(&self, x: &[f64], product: &mut [f64]) {
        match self {
            Self::Potts { within, between } => {
                let total: f64 = x.iter().sum();
                let entry = |x_a: &f64| between * total + (within - between) * x_a;
                product.iter_mut().zip(x).for_each(|(y_a, x_a)| *y_a = entry(x_a));
            }
            Self::General(rows) => {
                product.iter_mut().zip(rows).for_each(|(y_a, row)| *y_a = dot(row, x));
            }
        }
    }

    /// The matrix with `f` applied to each entry.
    pub(crate) fn map(&self, f: impl Fn(f64) -> f64) -> Self {
        match self {
            Self::Potts { within, between } => {
                Self::Potts { within: f(*within), between: f(*between) }
            }
            Self::General(rows) => {
                Self::General(rows.iter().map(|row| row.iter().map(|&c| f(c)).collect()).collect())
            }
        }
    }

    /// The matrix whose entries are `entry(a, b)`.
    pub fn from_fn(groups: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Self {
        Self::General((0..groups).map(|a| (0..groups).map(|b| entry(a, b)).collect()).collect())
    }

    /// The matrix c_ba.
    pub(crate) fn transposed(&self) -> Self {
        match self {
            Self::Potts { .. } => self.clone(),
            Self::General(rows) => Self::from_fn(rows.len(), |a, b| rows[b][a]),
        }
    }

    /// The matrix c_ab c′_ba, where c′ is that of the way `back`.
    pub(crate) fn both_ways(&self, back: &Self, groups: usize) -> Self {
        let entry = |a: usize, b: usize| self.get(a, b) * back.get(b, a);
        match (self, back) {
            (Self::Potts { .. }, Self::Potts { .. }) => {
                Self::Potts { within: entry(0, 0), between: entry(0, 1) }
            }
            _ => Self::from_fn(groups, entry),
        }
    }

    /// The matrix c_ab p_ab.
    pub(crate) fn entrywise(&self, p: &Self, groups: usize) -> Self {
        Self::from_fn(groups, |a, b| self.get(a, b) * p.get(a, b)).simplified(groups)
    }

    /// The number Σ_ab c_ab x_a x_b.
    pub(crate) fn quadratic_form(&self, x: &[f64]) -> f64 {
        dot(x, &self.times(x))
    }

    /// The smallest entry and the largest.
    pub fn range(&self) -> (f64, f64) {
        match self {
            Self::Potts { within, between } => (within.min(*between), within.max(*between)),
            Self::General(rows) => (rows.iter().flatten())
                .fold((f64::MAX, f64::MIN), |(low, high), &c| (low.min(c), high.max(c))),
        }
    }

    /// Whether renaming groups of these `sizes` leaves both them and the matrix as they are.
    pub(crate) fn treats_groups_alike(&self, sizes: &[f64]) -> bool {
        matches!(self, Self::Potts { .. }) && sizes.iter().all(|&n_a| n_a == sizes[0])
    }

    /// The same matrix, in the Potts form if it has one.
    pub(crate) fn simplified(self, groups: usize) -> Self {
        let potts = Self::Potts { within: self.get(0, 0), between: self.get(0, 1) };
        let same = |a| (0..groups).all(|b| self.get(a, b) == potts.get(a, b));
        if self == potts || (0..groups).all(same) { potts } else { self }
    }
}

fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}
