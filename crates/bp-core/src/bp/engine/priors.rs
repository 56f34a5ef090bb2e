//! The nodes' priors, as factors on n_a in the kernel's layout.

use super::Engine;
use super::block::LANES;
use super::message::Floats;
use crate::numeric::buffer::Buffer;

/// No factor exp(−2|b|) is below this power of e, so that a field never rules out a revealed label.
const LEAST_EXPONENT: f32 = -60.0;

impl Engine<'_> {
    /// Lays out the model's priors, times those of the features as they now stand.
    pub(super) fn set_priors(&mut self) {
        let (prior, q) = (&self.model.prior, self.model.groups());
        if prior.is_shared() {
            return;
        }
        if self.priors.is_empty() {
            self.priors = Buffer::zeroed(self.layout.blocks.len() * q);
        }
        let lanes: &mut [Floats] = &mut self.priors;
        lanes.fill([1.0; LANES]);
        self.layout.for_each_node(|node, block, lane| {
            if prior.is_own(node) {
                for (a, factor) in prior.factors(node).enumerate() {
                    lanes[block * q + a][lane] = factor as f32;
                }
            }
            if let Some(b) = self.amp.as_ref().map(|amp| amp.fields[node]) {
                let disfavoured = &mut lanes[block * q + usize::from(b > 0.0)][lane];
                *disfavoured *= libm::expf((-2.0 * b.abs()).max(LEAST_EXPONENT));
            }
        });
    }

    /// What those factors leave out of log Z.
    pub(super) fn log_z_of_priors(&self) -> f64 {
        let of_features = self.amp.as_ref().map_or(0.0, |amp| {
            amp.log_z + amp.fields.iter().map(|b| f64::from(b.abs())).sum::<f64>()
        });
        self.model.prior.log_scale(self.graph.nodes()) + of_features
    }
}
