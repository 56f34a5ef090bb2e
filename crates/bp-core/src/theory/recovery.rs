//! Exact recovery, which needs degrees that grow as log n (Abbe and Sandon, 2015).
//!
//! A node of group a is taken for one of group b with probability about exp(−D_ab), where
//!
//! ```text
//! D_ab = max_t Σ_k n_k ( t c_ak + (1 − t) c_bk − c_ak^t c_bk^(1−t) )
//! ```
//!
//! So about n exp(−D) nodes are wrong, and none is once D > log n. For q equal groups,
//! D = (√c_in − √c_out)² / q.

use crate::BlockModel;
use crate::partition::renaming::pairs;

/// The least Chernoff–Hellinger divergence D between two groups of a plain block model.
pub fn chernoff_hellinger(model: &BlockModel) -> Option<f64> {
    let (q, c) = (model.groups(), model.affinity());
    let divergence = |[a, b]: [usize; 2]| {
        let at = |t: f64| -> f64 {
            let term =
                |x: f64, y: f64| t * x + (1.0 - t) * y - libm::pow(x, t) * libm::pow(y, 1.0 - t);
            (0..q).map(|k| model.sizes()[k] * term(c.get(a, k), c.get(b, k))).sum()
        };
        // It is concave in t, so a ternary search finds its top.
        let [mut low, mut high] = [0.0, 1.0];
        while high - low > 1e-7 {
            let third = (high - low) / 3.0;
            if at(low + third) < at(high - third) { low += third } else { high -= third }
        }
        at(f64::midpoint(low, high))
    };
    let distinct = if model.has_alike_groups() { 2 } else { q };
    pairs(distinct).filter(|_| model.is_plain()).map(divergence).reduce(f64::min)
}
