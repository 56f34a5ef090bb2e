//! The marginals that BP begins from. Each node's first messages are its marginal.

use rand::{Rng, RngExt};

use crate::Marginals;
use crate::bp::Model;
use crate::{Group, Labels};

/// Where BP begins.
#[derive(Clone, Copy, Debug)]
pub enum Start<'a> {
    /// At random: what an algorithm can do.
    Random,
    /// At the true labels: whether an accurate fixed point exists at all.
    Planted(&'a Labels),
    /// This fraction of the nodes at their true labels, and the others at random: how much help
    /// it takes to reach that fixed point.
    Informed(&'a Labels, f64),
}

impl Start<'_> {
    pub(crate) fn marginals(self, nodes: usize, model: &Model, rng: &mut impl Rng) -> Marginals {
        let q = model.groups();
        let mut start = Marginals::new(q, vec![1.0 / q as f32; nodes * q]);
        if !matches!(self, Self::Planted(_)) {
            randomise(&mut start, &Vec::from_iter(0..q), model, rng);
        }
        let (truth, fraction) = match self {
            Self::Random => return start,
            Self::Planted(truth) => (truth, 1.0),
            Self::Informed(truth, fraction) => (truth, fraction),
        };
        assert_eq!(truth.as_slice().len(), nodes, "the labels are of another graph");
        for (psi, &a) in start.rows_mut().zip(truth.as_slice()) {
            if fraction == 1.0 || rng.random::<f64>() < fraction {
                make_certain(psi, a);
            }
        }
        start
    }
}

/// Has each node forget how it shares its probability among `groups`, and share it out at random
/// around its prior. Revealed nodes keep their labels.
pub(super) fn randomise(
    start: &mut Marginals,
    groups: &[usize],
    model: &Model,
    rng: &mut impl Rng,
) {
    for (node, psi) in start.rows_mut().enumerate() {
        if let Some(a) = model.prior.revealed.get(node) {
            make_certain(psi, a);
            continue;
        }
        let share = |psi: &[f32]| groups.iter().map(|&a| psi[a]).sum::<f32>();
        let before = share(psi);
        groups
            .iter()
            .for_each(|&a| psi[a] = model.prior.of(node, a) as f32 * (0.5 + rng.random::<f32>()));
        // A node's own prior may rule out all these groups.
        let scale = before / share(psi).max(f32::MIN_POSITIVE);
        groups.iter().for_each(|&a| psi[a] *= scale);
    }
}

fn make_certain(psi: &mut [f32], group: Group) {
    psi.fill(0.0);
    psi[usize::from(group)] = 1.0;
}
