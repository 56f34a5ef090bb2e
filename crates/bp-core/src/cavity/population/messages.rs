//! A weighted sample that stands for the distribution of the messages.
//!
//! A message ψ comes from a node of group b with probability ψ_b, so no label is kept beside it. That holds the sample
//! on the Nishimori line: however weak a signal is, the sample's own noise cannot drown it.
//!
//! Each group sends as many messages, however small it is, so a message has the weight 1 / Σ_a (ψ_a / n_a). If the
//! problem is symmetric, only the first group sends, and each message stands for all its renamings.

use faer::Mat;

use crate::cavity::{Problem, State};

/// A message may be written with this many numbers after its own, which the next one writes over.
pub(super) const PADDING: usize = 8;

#[derive(Clone)]
pub struct Messages {
    /// The n_a, which are also the means of the ψ_a.
    pub(super) sizes: Vec<f64>,
    pub(super) is_symmetric: bool,
    /// q probabilities for each message, those of each sending group in turn, and then the padding.
    pub(super) values: Vec<f64>,
    /// They add up to 1.
    pub(super) weights: Vec<f64>,
}

impl Messages {
    /// About `size` messages. A fraction `informed` of them are certain of the truth, and the others lean a fraction
    /// `bias` of the way from the prior towards it.
    pub(super) fn new(
        problem: &Problem,
        is_symmetric: bool,
        size: usize,
        informed: f64,
        bias: f64,
    ) -> Self {
        let (q, sizes) = (problem.groups(), problem.sizes().to_vec());
        let senders = if is_symmetric { 1 } else { q };
        let (each, mut values, mut weights) = (size.div_ceil(senders), Vec::new(), Vec::new());
        for (a, k) in (0..senders).flat_map(|a| (0..each).map(move |k| (a, k))) {
            let lean = if (k as f64 + 0.5) < informed * each as f64 { 1.0 } else { bias };
            values.extend((0..q).map(|b| (1.0 - lean) * sizes[b] + lean * f64::from(a == b)));
            weights.push(if is_symmetric { 1.0 } else { sizes[a] } / each as f64);
        }
        values.extend([0.0; PADDING]);
        Self { sizes, is_symmetric, values, weights }
    }

    /// How many groups send, and how many messages each does.
    pub(super) fn senders(&self) -> [usize; 2] {
        let groups = if self.is_symmetric { 1 } else { self.sizes.len() };
        [groups, self.weights.len() / groups]
    }

    /// Each message, with its weight.
    #[inline(always)]
    pub(super) fn iter(&self, q: usize) -> impl Iterator<Item = (&[f64], f64)> {
        self.values.chunks_exact(q).zip(self.weights.iter().copied())
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = (&mut [f64], &mut f64)> {
        self.values.chunks_exact_mut(self.sizes.len()).zip(&mut self.weights)
    }

    /// Gives new messages their weights.
    pub(super) fn weigh(&mut self, sizes: &[f64]) {
        if !self.is_symmetric {
            let per_size = Vec::from_iter(sizes.iter().map(|n_a| 1.0 / n_a));
            for (psi, weight) in self.iter_mut() {
                *weight = 1.0 / psi.iter().zip(&per_size).map(|(psi, x)| psi * x).sum::<f64>();
            }
            self.centre(sizes);
        }
    }

    /// Scales each ψ_a so that its mean is the given n_a, as the field does on a graph.
    pub(super) fn centre(&mut self, sizes: &[f64]) {
        if self.is_symmetric {
            return;
        }
        let mut means = vec![0.0; sizes.len()];
        for (psi, weight) in self.iter(sizes.len()) {
            means.iter_mut().zip(psi).for_each(|(mean, psi)| *mean += weight * psi);
        }
        let scales = Vec::from_iter(sizes.iter().zip(means).map(|(n_a, mean)| n_a / mean));
        for (psi, weight) in self.iter_mut() {
            let total: f64 = psi.iter().zip(&scales).map(|(psi, scale)| psi * scale).sum();
            let per_total = 1.0 / total;
            psi.iter_mut().zip(&scales).for_each(|(psi, scale)| *psi *= scale * per_total);
            *weight *= total;
        }
        self.sizes = sizes.to_vec();
    }

    /// Moves every message a fraction `bias` of the way towards its sender's group.
    pub(super) fn lean(&mut self, bias: f64) {
        let ([_, each], sizes) = (self.senders(), self.sizes.clone());
        for (k, (psi, _)) in self.iter_mut().enumerate() {
            (0..psi.len()).for_each(|b| psi[b] += bias * (f64::from(b == k / each) - psi[b]));
        }
        self.centre(&sizes);
    }

    /// Multiplies every ψ − n by `factor`, as far as leaves ψ positive.
    pub(super) fn stretch(&mut self, factor: f64) {
        let sizes = self.sizes.clone();
        for (psi, _) in self.iter_mut() {
            for (psi, n_a) in psi.iter_mut().zip(&sizes) {
                *psi = (n_a + factor * (*psi - n_a)).max(*psi / 2.0 * f64::from(factor > 1.0));
            }
            let per_total = 1.0 / psi.iter().sum::<f64>();
            psi.iter_mut().for_each(|psi| *psi *= per_total);
        }
        self.centre(&sizes);
    }

    /// The averages that need only these messages, with a fraction `alpha` of the nodes revealed.
    #[inline(always)]
    pub(super) fn averages(&self, q: usize, alpha: f64) -> State {
        let (sizes, mut state) = (&self.sizes[..q], State::default());
        let per_size = &Vec::from_iter(sizes.iter().map(|n_a| 1.0 / n_a))[..q];
        let greater = |x: f64, y: f64| if x > y { x } else { y };
        for (psi, weight) in self.iter(q) {
            let [mut best, mut balanced, mut squares, mut order] = [0.0; 4];
            for a in 0..q {
                let square = (psi[a] - sizes[a]) * (psi[a] - sizes[a]);
                (best, balanced) = (greater(best, psi[a]), greater(balanced, psi[a] * per_size[a]));
                (squares, order) = (squares + square, order + square * per_size[a]);
            }
            state.accuracy += weight * best;
            state.balanced_accuracy += weight * balanced;
            state.confidence += weight * squares;
            state.order += weight * order;
        }
        let certain = 1.0 - sizes.iter().map(|n_a| n_a * n_a).sum::<f64>();
        state.confidence = alpha * certain + (1.0 - alpha) * state.confidence;
        state.balanced_accuracy /= q as f64;
        state.order /= (q - 1) as f64;
        state
    }

    /// Cov(ψ_a, ψ_b) / √(n_a n_b), for a problem that is not symmetric.
    pub(super) fn covariance(&self) -> Mat<f64> {
        let (q, sizes) = (self.sizes.len(), &self.sizes);
        let centred = Mat::from_fn(self.weights.len(), q, |k, a| {
            (self.values[k * q + a] - sizes[a]) * (self.weights[k] / sizes[a]).sqrt()
        });
        centred.transpose() * &centred
    }
}
