//! How far a vector stands out from noise, whichever matrix it came from:
//!
//! ```text
//! κ(x) = r xᵀ(A + p)x / ( xᵀ(D + r² − 1)x √(1 − p) ),      r = √ρ,      p = c/(n − 1)
//! ```
//!
//! At p = 0, |κ| > 1 proves that the Bethe Hessian has a negative eigenvalue. On a dense graph the
//! entries of A have the variance p(1 − p), which narrows the bulk, and its empty diagonal moves
//! the bulk down by p. So at any density noise has |κ| up to 1, and a vector localised on a hub or
//! a tree has less. κ is positive for assortative groups and negative for disassortative ones.

use super::unit;
use crate::{Graph, Labels};

/// The edge of the bulk fluctuates by about n^(−2/3) of itself (Tracy and Widom). A vector must
/// pass it by this many times that, which is over three standard deviations of the outermost noise.
const MARGIN: f64 = 1.5;

/// Smoothed labels fall short of the outermost vector, so half as much does for them.
const LABELS_MARGIN: f64 = MARGIN / 2.0;

pub(super) struct Contrast<'a> {
    graph: &'a Graph,
    degrees: Vec<u32>,
    rho: f64,
}

/// A vector from one end of a spectrum, or anything that goes with it.
pub(super) struct Candidate<T> {
    pub item: T,
    /// Whether it stands out from noise.
    pub is_clear: bool,
    /// How well it parts the graph. Vectors of either end are compared by this.
    pub merit: f64,
}

/// Labels are rough, and so many steps of the lazy walk bring them near an eigenvector.
const SMOOTHING: usize = 16;

/// A strong eigenvector grows from any labels at all. It is theirs if it has this correlation with
/// them, which is half of what the labels of a cut through it have.
const LEAST_CORRELATION: f64 = 1.0 / 3.0;

/// Whether some group of these `labels` stands out from the noise of the graph, once smoothed.
/// A method that must return groups returns some on any graph, and this tells when they are noise.
pub fn stands_out(graph: &Graph, labels: &Labels) -> bool {
    let contrast = Contrast::new(graph, graph.excess_degree());
    (0..labels.groups()).any(|a| {
        let is_member = labels.as_slice().iter().map(|&own| f64::from(usize::from(own) == a));
        let share = is_member.clone().sum::<f64>() / graph.nodes() as f64;
        let group = unit(is_member.map(|x| x - share));
        let (mut x, sign) = (group.clone(), contrast.of(&group).signum());
        for _ in 0..SMOOTHING {
            x = unit(x.iter().zip(&contrast.step(&x)).map(|(x, y)| x + sign * y));
        }
        let correlation: f64 = x.iter().zip(&group).map(|(x, y)| x * y).sum();
        contrast.of(&x).abs() > contrast.edge(LABELS_MARGIN) && correlation > LEAST_CORRELATION
    })
}

impl<'a> Contrast<'a> {
    pub fn new(graph: &'a Graph, rho: f64) -> Self {
        Self { graph, degrees: graph.degrees(), rho: rho.max(1.0) }
    }

    /// κ(x). It is 0 on a complete graph, which has nothing to show.
    pub fn of(&self, x: &[f64]) -> f64 {
        let p = self.graph.density_as(false);
        let across = self.graph.edges().iter().map(|&[i, j]| 2.0 * x[i as usize] * x[j as usize]);
        let (mut square, mut weighted) = (0.0, 0.0);
        for (x_i, &d_i) in x.iter().zip(&self.degrees) {
            square += x_i * x_i;
            weighted += x_i * x_i * (f64::from(d_i) + self.rho - 1.0);
        }
        let noise = weighted * ((1.0 - p).max(0.0) / self.rho).sqrt();
        if noise > 0.0 { (across.sum::<f64>() + p * square) / noise } else { 0.0 }
    }

    /// κ after one step of the regularised walk, which gives each degree its due weight and
    /// leaves out the leading vector. It suits the vectors of other matrices than H.
    pub fn after_step(&self, x: &[f64]) -> f64 {
        self.of(&self.step(x))
    }

    /// r (D + r² − 1)⁻¹ (A − ddᵀ/2m) x.
    fn step(&self, x: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; x.len()];
        for [i, j] in self.graph.edges().iter().map(|edge| edge.map(|i| i as usize)) {
            sums[i] += x[j];
            sums[j] += x[i];
        }
        let mean = sums.iter().sum::<f64>() / (2 * self.graph.edges().len()).max(1) as f64;
        let entry = |(sum, d): (&f64, f64)| {
            self.rho.sqrt() * (sum - d * mean) / (d + self.rho - 1.0).max(1.0)
        };
        sums.iter().zip(self.degrees.iter().map(|&d| d.into())).map(entry).collect()
    }

    pub fn is_clear(&self, kappa: f64) -> bool {
        kappa.abs() > self.edge(MARGIN)
    }

    /// The edge of the bulk, and so many of its fluctuations more.
    fn edge(&self, margin: f64) -> f64 {
        1.0 + margin / libm::cbrt(self.graph.nodes() as f64).powi(2)
    }
}

/// The best `count` vectors of the assortative and the disassortative end.
///
/// Those that are clear of the noise come first, from either end. The others cannot be told from
/// noise one by one, and the outermost noise of one end would often displace a weak group of the
/// other. So they all come from one end: that which has more clear vectors, counting those that
/// are `known` already, or else more merit in all.
pub(super) fn choose<T>(ends: [Vec<Candidate<T>>; 2], known: [usize; 2], count: usize) -> Vec<T> {
    let promise = |end: usize| {
        let clear = ends[end].iter().filter(|candidate| candidate.is_clear).count();
        (known[end] + clear, ends[end].iter().map(|candidate| candidate.merit).sum::<f64>())
    };
    let favoured = usize::from(promise(1) > promise(0));
    let mut ranked = Vec::new();
    for (end, candidates) in ends.into_iter().enumerate() {
        ranked.extend(
            candidates.into_iter().map(|c| ((c.is_clear, c.is_clear || end == favoured), c)),
        );
    }
    ranked.sort_by(|(a, c), (b, d)| b.cmp(a).then(d.merit.total_cmp(&c.merit)));
    ranked.into_iter().take(count).map(|(_, candidate)| candidate.item).collect()
}
