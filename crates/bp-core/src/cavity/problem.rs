//! What the cavity equations need to know of an ensemble, and of the metadata on its nodes.

use crate::model::{Degrees, WeightLaw};
use crate::{Affinity, Ensemble, theory};

/// The time of a sweep grows with the degrees, and no graph's size bounds them.
const MAX_DEGREE: f64 = 1e4;

/// An inference problem at n = ∞.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub(super) sizes: Vec<f64>,
    pub(super) edges: Edges,
    /// The fraction of the labels that are revealed.
    pub(super) alpha: f64,
    /// The probability that the label which a node shows is wrong, if labels say anything.
    pub(super) label_noise: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Edges {
    Sparse(Sparse),
    /// So many that their sum is Gaussian, with `snr` = c λ².
    Gaussian {
        snr: f64,
        features: Option<Features>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sparse {
    /// The c_ab of each kind of arc: a mark, a direction, or both.
    pub rates: Vec<Affinity>,
    /// A node of weight w has a Poisson degree of mean w c_a. With none, the graph is regular.
    pub weights: Option<WeightLaw>,
}

/// Those of the contextual model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Features {
    /// μ² P / n
    pub snr: f64,
    /// μ
    pub strength: f64,
}

/// Why the cavity method cannot solve a model.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is the documentation")]
pub enum Unsolvable {
    #[error("the theory is for static graphs")]
    Snapshots,
    #[error("the largest weights of a tail grow with the graph, so the theory needs its size")]
    TailWithoutSize,
    #[error("the theory takes degrees up to {MAX_DEGREE}, and some nodes would have {0:.0}")]
    TooDense(f64),
    #[error("the degree of a regular graph is a whole number, and not {0}")]
    FractionalDegree(f64),
    #[error("with features, the theory is for two equal groups of one mean degree")]
    Features,
}

impl Problem {
    /// With no metadata. Only a tail depends on the number of `nodes`.
    pub fn new(ensemble: &dyn Ensemble, nodes: Option<f64>) -> Result<Self, Unsolvable> {
        let edges = match ensemble.degrees() {
            Degrees::Infinite => {
                let snr = theory::kesten_stigum(ensemble).expect("its degrees are equal");
                Edges::Gaussian { snr, features: None }
            }
            _ => Edges::Sparse(Sparse::new(ensemble, nodes)?),
        };
        let sizes = ensemble.parameters().sizes().to_vec();
        Ok(Self { sizes, edges, alpha: 0.0, label_noise: None })
    }

    /// The contextual model, with so many features `per_node`, P/n, of `strength` μ. Its edges are taken to be
    /// Gaussian, as they are at large degree, with the ensemble's c λ².
    pub fn contextual(
        ensemble: &dyn Ensemble,
        per_node: f64,
        strength: f64,
    ) -> Result<Self, Unsolvable> {
        let model = ensemble.parameters();
        let of_features = theory::snr_of_features(model, 1.0, per_node, strength);
        let is_symmetric = model.sizes() == [0.5, 0.5];
        let both = theory::kesten_stigum(ensemble).zip(of_features).filter(|_| is_symmetric);
        let (snr, of_features) = both.ok_or(Unsolvable::Features)?;
        let edges =
            Edges::Gaussian { snr, features: Some(Features { snr: of_features, strength }) };
        Ok(Self { sizes: model.sizes().to_vec(), edges, alpha: 0.0, label_noise: None })
    }

    /// The same, with a fraction `alpha` of the labels revealed.
    ///
    /// # Panics
    /// Unless it is from 0 to 1.
    pub fn revealing(self, alpha: f64) -> Self {
        assert!((0.0..=1.0).contains(&alpha), "{alpha} is not a fraction");
        Self { alpha, ..self }
    }

    /// The same, if each node shows a label that is wrong with the probability `noise`.
    pub fn with_noisy_labels(self, noise: f64) -> Self {
        let says_something = ((1.0 - noise) * self.groups() as f64 - 1.0).abs() > 1e-9;
        Self { label_noise: says_something.then_some(noise), ..self }
    }

    /// The fractions n_a.
    pub fn sizes(&self) -> &[f64] {
        &self.sizes
    }

    /// The fraction of the labels that are revealed.
    pub fn alpha(&self) -> f64 {
        self.alpha
    }

    /// Whether one number describes its messages, so that it is solved by quadrature and not by sampling.
    pub fn is_deterministic(&self) -> bool {
        matches!(self.edges, Edges::Gaussian { .. }) && self.has_one_mode()
    }

    /// Whether ψ_a = n_a is a fixed point. It is not if labels or degrees say anything of the groups.
    pub fn has_uniform_point(&self) -> bool {
        let has_equal_degrees = |rates: &Affinity| {
            let degrees = rates.times(&self.sizes);
            degrees.iter().all(|c_a| (c_a - degrees[0]).abs() <= 1e-9 * c_a)
        };
        self.alpha == 0.0
            && self.label_noise.is_none()
            && self.rates().iter().all(has_equal_degrees)
    }

    /// The free energy per node of the uniform point, Σ (c/2)(1 − log c) over the marks. It is infinite at
    /// infinite degree.
    pub fn uniform_free_energy(&self) -> Option<f64> {
        let of_kind = |rates: &Affinity| {
            let c = rates.quadratic_form(&self.sizes);
            (c - x_log_y(c, c)) / 2.0
        };
        matches!(self.edges, Edges::Sparse(_)).then(|| self.rates().iter().map(of_kind).sum())
    }

    /// The mutual information per node between the labels and the graph, in nats, if the likeliest fixed point
    /// has this free energy.
    pub fn mutual_information(&self, excess_free_energy: f64) -> Option<f64> {
        let has_features = matches!(self.edges, Edges::Gaussian { features: Some(_), .. });
        (!has_features).then(|| (excess_free_energy + self.information_in_edges()).max(0.0))
    }

    /// About how many factors one sweep multiplies for each message.
    pub fn work(&self) -> f64 {
        let q = self.groups() as f64;
        match &self.edges {
            Edges::Sparse(sparse) => {
                let excess = sparse.weights.as_ref().map_or(1.0, WeightLaw::mean_square);
                let passes = if sparse.is_poisson() { 1.0 } else { 1.0 + excess };
                q * (passes * sparse.degree(&self.sizes) + 10.0 * sparse.rates.len() as f64)
            }
            Edges::Gaussian { .. } => q * (q + 100.0),
        }
    }

    /// About the most bytes that a `population` of its messages needs.
    pub fn memory(&self, population: f64) -> f64 {
        let kinds = self.rates().len() as f64;
        let urn = 4.0 * kinds * (1.0 + (self.work() / self.groups() as f64).sqrt());
        population * (16.0 + urn + self.groups() as f64 * (16.0 + 16.0 * kinds))
    }

    pub(super) fn groups(&self) -> usize {
        self.sizes.len()
    }

    pub(super) fn rates(&self) -> &[Affinity] {
        if let Edges::Sparse(sparse) = &self.edges { &sparse.rates } else { &[] }
    }

    /// Whether renaming the groups leaves it as it is.
    pub(super) fn is_symmetric(&self) -> bool {
        self.sizes.iter().all(|&n_a| n_a == self.sizes[0])
            && self.rates().iter().all(|rates| rates.treats_groups_alike(&self.sizes))
    }

    /// Whether the messages can leave the prior in only one way, but for a renaming.
    pub(super) fn has_one_mode(&self) -> bool {
        self.groups() == 2 || self.is_symmetric()
    }

    /// The order parameter below which the equations are nearly linear. It is small if a group is, or if a few hubs
    /// receive most messages.
    pub(super) fn linear_range(&self) -> f64 {
        let smallest = self.sizes.iter().copied().fold(1.0, f64::min);
        match &self.edges {
            Edges::Sparse(Sparse { weights: Some(w), .. }) => {
                smallest / 2.0 * w.mean_square() / w.largest()
            }
            _ => smallest / 2.0,
        }
    }

    /// The probability that a node of group `a` shows the label `shown`.
    pub(super) fn chance_of_label(&self, shown: usize, a: usize) -> f64 {
        let q = self.groups() as f64;
        self.label_noise
            .map_or(1.0 / q, |noise| if shown == a { 1.0 - noise } else { noise / (q - 1.0) })
    }

    /// The prior π of a node that shows that label.
    pub(super) fn prior(&self, shown: usize) -> Vec<f64> {
        let joint = |a: usize| self.sizes[a] * self.chance_of_label(shown, a);
        let total: f64 = (0..self.groups()).map(joint).sum();
        (0..self.groups()).map(|a| joint(a) / total).collect()
    }

    /// Roughly what the data say of a node's group if every other label is known, in nats. It shows which way along
    /// an axis the groups grow stronger.
    pub(super) fn strength(&self) -> f64 {
        let q = self.groups();
        let of_label = |shown: usize| -> f64 {
            let prior = self.prior(shown);
            let joint = |a: usize| self.sizes[a] * self.chance_of_label(shown, a);
            (0..q).map(|a| x_log_y(joint(a), prior[a] / self.sizes[a])).sum()
        };
        let of_labels = self.label_noise.map_or(0.0, |_| (0..q).map(of_label).sum());
        let of_features = match self.edges {
            Edges::Gaussian { features: Some(features), .. } => features.snr / 2.0,
            _ => 0.0,
        };
        2.0 * self.information_in_edges() + of_labels + of_features + self.alpha
    }

    /// ½ Σ_ab n_a n_b c_ab log(c_ab / c) over the kinds of arc, which tends to (q − 1) c λ² / 4.
    fn information_in_edges(&self) -> f64 {
        let of_kind = |rates: &Affinity| {
            let c = rates.quadratic_form(&self.sizes);
            rates.map(|c_ab| x_log_y(c_ab, c_ab / c)).quadratic_form(&self.sizes) / 2.0
        };
        match &self.edges {
            Edges::Sparse(sparse) => sparse.rates.iter().map(of_kind).sum(),
            Edges::Gaussian { snr, .. } => (self.groups() - 1) as f64 * snr / 4.0,
        }
    }
}

impl Sparse {
    fn new(ensemble: &dyn Ensemble, nodes: Option<f64>) -> Result<Self, Unsolvable> {
        let (model, is_regular) = (ensemble.parameters(), ensemble.degrees() == Degrees::Regular);
        let c = model.degree();
        match () {
            () if model.dynamics().is_some() => return Err(Unsolvable::Snapshots),
            () if model.tail().is_some() && nodes.is_none() => {
                return Err(Unsolvable::TailWithoutSize);
            }
            () if is_regular && (c - c.round()).abs() > 1e-9 => {
                return Err(Unsolvable::FractionalDegree(crate::rounded(c, 9)));
            }
            () => {}
        }
        let mut rates = model.kinds.rates_by_mark(model.affinity(), model.groups());
        if model.is_directed() {
            rates.extend(Vec::from_iter(rates.iter().map(Affinity::transposed)));
        }
        let weights = WeightLaw::of(model, nodes.unwrap_or(0.0));
        match 2.0 * model.links_per_node() * weights.largest() {
            ..=MAX_DEGREE => Ok(Self { rates, weights: (!is_regular).then_some(weights) }),
            degree => Err(Unsolvable::TooDense(degree)),
        }
    }

    /// Whether the end of an edge has as many further neighbours as any node has. Then a message has the law of a
    /// marginal.
    pub fn is_poisson(&self) -> bool {
        self.weights.as_ref().is_some_and(|weights| weights.0.len() == 1)
    }

    /// The mean degree c_a of each group.
    pub fn degrees(&self, sizes: &[f64]) -> Vec<f64> {
        let each = Vec::from_iter(self.rates.iter().map(|rates| rates.times(sizes)));
        (0..sizes.len()).map(|a| each.iter().map(|degrees| degrees[a]).sum()).collect()
    }

    pub fn degree(&self, sizes: &[f64]) -> f64 {
        self.rates.iter().map(|rates| rates.quadratic_form(sizes)).sum()
    }
}

/// x log y, which is 0 where x is.
pub(super) fn x_log_y(x: f64, y: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x * libm::log(y) }
}
