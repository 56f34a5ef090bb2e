//! The Kesten–Stigum bound: the uniform fixed point of BP is unstable when c λ² > 1.
//!
//! λ is the eigenvalue of T_ab = n_a (c_ab / c − 1) that is largest in magnitude. For equal
//! groups λ = (c_in − c_out) / qc, and the bound reads |c_in − c_out| > q √c.
//!
//! On n nodes the absent edges carry a signal too, and the bound is c λ² > 1 − c/n.

mod recovery;
mod roots;

pub use recovery::chernoff_hellinger;
pub use roots::{Root, roots};

use faer::{Mat, Side};

use crate::model::WeightLaw;
use crate::{Affinity, BlockModel, Dynamics, Ensemble};

/// The two largest hubs may expect this many links to each other, of which a simple graph keeps one. With
/// more, hubs lose enough links to move the threshold.
const HUB_LINKS: f64 = 2.0;

/// The number c λ², if every group has the same mean degree. Otherwise the degrees already reveal
/// something about the groups, and there is no threshold. Arcs in and arcs out both count in c.
///
/// With marks it is Σ_l c_l λ_l², and snapshots multiply it by their [gain](crate::Dynamics::gain).
/// Where the degrees are not Poisson, their excess degree stands for c. That of a tail depends on the
/// number of nodes, and is left to [`kesten_stigum_if_sparse`].
pub fn kesten_stigum(ensemble: &dyn Ensemble) -> Option<f64> {
    let each = signals_by_mark(ensemble.parameters())?.into_iter();
    Some(each.map(|[c, signal]| c * signal * signal).sum::<f64>() * gain(ensemble))
}

/// The same for a sparse graph of so many `nodes`. A tail multiplies it by ⟨w²⟩, unless its hubs are too large for their
/// degrees to be c w.
pub fn kesten_stigum_if_sparse(ensemble: &dyn Ensemble, nodes: f64) -> Option<f64> {
    let model = ensemble.parameters();
    if model.tail().is_none() {
        return kesten_stigum(ensemble);
    }
    let weights = WeightLaw::of(model, nodes);
    let has_room = weights.largest().powi(2) * model.degree() <= HUB_LINKS * nodes;
    let light = kesten_stigum(&model.clone().with_tail(None)).filter(|_| has_room)?;
    Some(light * weights.mean_square())
}

/// The same at any density, c λ² / (1 − c/n). An absent edge counts as one more mark, whose rates are n − c_ab.
pub fn kesten_stigum_on(ensemble: &dyn Ensemble, nodes: f64) -> Option<f64> {
    let model = ensemble.parameters().clone().with_tail(None);
    let (c, ends) = (model.degree(), if model.is_directed() { 2.0 } else { 1.0 });
    let of_absent = match c < nodes {
        true => ends * (c * signal(&model)?).powi(2) / (nodes - c),
        false => 0.0,
    };
    Some(kesten_stigum_if_sparse(ensemble, nodes)? + of_absent * gain(ensemble))
}

/// The factor by which snapshots and the law of the degrees multiply c λ².
fn gain(ensemble: &dyn Ensemble) -> f64 {
    ensemble.parameters().dynamics().map_or(1.0, Dynamics::gain) * ensemble.relative_excess_degree()
}

/// What so many [`features`](crate::model::NodeFeatures) of `strength` μ add to c λ²: μ² P / n. Unless the two
/// groups are equal, the features' mean already tells them apart, and there is no threshold.
pub fn snr_of_features(
    model: &BlockModel,
    nodes: f64,
    features: f64,
    strength: f64,
) -> Option<f64> {
    (strength == 0.0 || model.sizes() == [0.5, 0.5]).then(|| strength * strength * features / nodes)
}

/// Whether the theory of sparse graphs holds on so many `nodes`: the density moves c λ² by at most 2%,
/// and no group is more than a fifth full.
pub fn is_sparse(model: &BlockModel, nodes: f64) -> bool {
    model.degree() <= 0.02 * nodes && model.affinity().range().1 <= 0.2 * nodes
}

/// The c and λ of the edges of each mark. With several marks, the groups must be all alike.
pub(crate) fn signals_by_mark(model: &BlockModel) -> Option<Vec<[f64; 2]>> {
    let of_mark = |rates: Affinity| {
        let is_mode_shared =
            model.mark_laws().is_empty() || matches!(rates, Affinity::Potts { .. });
        let part = model.clone().with_affinity(rates);
        Some([2.0 * part.links_per_node(), signal(&part).filter(|_| is_mode_shared)?])
    };
    model.kinds.rates_by_mark(model.affinity(), model.groups()).into_iter().map(of_mark).collect()
}

/// λ with its sign, if c_ab is symmetric and every node has the same mean degree.
pub fn signal(model: &BlockModel) -> Option<f64> {
    let (q, sizes, c) = (model.groups(), model.sizes(), model.degree());
    let is_one_way = model.is_directed() && model.affinity().transposed() != *model.affinity();
    if !model.has_equal_degrees() || is_one_way || model.tail().is_some() {
        return None;
    }
    Some(match model.affinity() {
        _ if c == 0.0 => 0.0,
        Affinity::Potts { within, between } => (within - between) / (q as f64 * c),
        Affinity::General(c_ab) => {
            // T has the eigenvalues of this symmetric matrix.
            let t =
                Mat::from_fn(q, q, |a, b| (sizes[a] * sizes[b]).sqrt() * (c_ab[a][b] / c - 1.0));
            let eigenvalues = t.self_adjoint_eigenvalues(Side::Lower).ok()?;
            eigenvalues.into_iter().max_by(|s, t| s.abs().total_cmp(&t.abs()))?
        }
    })
}

/// The free energy of the uniform fixed point at n = ∞, on a graph of the given mean degree 2m/n:
/// c/2 − (m/n) log c. With directions, m counts the arcs and the first term is c.
pub fn uniform_free_energy(model: &BlockModel, mean_degree: f64) -> f64 {
    match model.degree() {
        0.0 => 0.0,
        c => model.links_per_node() - mean_degree * libm::log(c) / 2.0,
    }
}
