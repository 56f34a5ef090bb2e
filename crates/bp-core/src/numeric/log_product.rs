//! Sums of logarithms, computed as products.

/// A long product, which takes a logarithm only when it nears the ends of a float's range.
#[derive(Clone, Copy)]
pub(crate) struct LogProduct {
    log: f64,
    rest: f64,
}

impl LogProduct {
    pub const ONE: Self = Self { log: 0.0, rest: 1.0 };

    #[inline(always)]
    pub fn times(&mut self, factor: f64) {
        self.rest *= factor;
        if !(1e-50..1e50).contains(&self.rest) {
            *self = Self { log: self.log(), rest: 1.0 };
        }
    }

    pub fn log(self) -> f64 {
        self.log + libm::log(self.rest)
    }
}
