//! The labels that are scored for a run. One that finds nothing scores as naming the largest
//! group, since leaving it out would bias every mean and threshold. The true labels play no part.

use bp_core::{Graph, Labels, spectral};

/// Labels that cannot be told from noise gain about this much overlap if they are right after all.
const DOUBTFUL_GAIN: f64 = 0.15;

/// Every node in one group, which the best matching takes for the largest.
pub fn largest_group(graph: &Graph, groups: usize) -> Labels {
    Labels::new(groups, vec![0; graph.nodes()])
}

/// Whether a method that splits any graph has found nothing here.
///
/// Among equal groups, noise scores the same as naming one group, so doubtful labels are kept for
/// what they may hold. Among unequal ones noise scores far below that, and they must stand out.
pub fn is_noise(graph: &Graph, labels: &Labels, sizes: &[f64]) -> bool {
    graph.snapshots() == 1
        && overlap_by_chance(labels, sizes) < -DOUBTFUL_GAIN
        && !spectral::stands_out(graph, labels)
}

/// The overlap of these labels if they are independent of true groups of those `sizes`.
fn overlap_by_chance(labels: &Labels, sizes: &[f64]) -> f64 {
    let mut found = vec![0.0; labels.groups()];
    let share = 1.0 / labels.as_slice().len() as f64;
    labels.as_slice().iter().for_each(|&a| found[usize::from(a)] += share);
    let [found, sizes] = [found, sizes.to_vec()].map(|mut shares| {
        shares.sort_by(|x, y| y.total_cmp(x));
        shares
    });
    let accuracy: f64 = found.iter().zip(&sizes).map(|(x, y)| x * y).sum();
    (accuracy - sizes[0]) / (1.0 - sizes[0])
}
