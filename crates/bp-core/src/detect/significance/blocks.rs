//! How the edges between each two groups depart from chance: in their number, and in the mean of their marks.

use super::Null;
use crate::{Graph, Group, Labels, Mark};

/// Each block is given so many edges more, just as chance would place and mark them.
const PRIOR_EDGES: f32 = 1.0;

pub struct Blocks {
    /// For each block: its arcs, those that chance would put there, and the sum of their marks in standard deviations.
    counts: Vec<[f32; 3]>,
    /// Each mark in standard deviations from the mean.
    scores: Vec<f32>,
    /// The nodes of each group that have an edge.
    sizes: Vec<f64>,
    arcs_per_link: f64,
    density: f64,
}

impl Blocks {
    pub fn new(graph: &Graph, labels: &Labels, null: Null) -> Self {
        let (q, by_mark) = (labels.groups(), graph.edges_by_mark());
        let links = by_mark.iter().sum::<f64>().max(1.0);
        let moment = |k| {
            by_mark.iter().enumerate().map(|(l, m_l)| (l as f64).powi(k) * m_l).sum::<f64>() / links
        };
        let deviation = (moment(2) - moment(1).powi(2)).max(1e-9).sqrt();
        let scores =
            Vec::from_iter((0..by_mark.len()).map(|l| ((l as f64 - moment(1)) / deviation) as f32));

        let (mut counts, mut ends, mut sizes) =
            (vec![[0.0; 3]; q * q], [vec![0.0; q], vec![0.0; q]], vec![0.0; q]);
        let ways = if graph.is_directed() { 1 } else { 2 };
        for (link, mark) in graph.marked_edges() {
            let [a, b] = link.map(|node| usize::from(labels.as_slice()[node as usize]));
            for [a, b] in [[a, b], [b, a]].into_iter().take(ways) {
                counts[a * q + b][0] += 1.0;
                counts[a * q + b][2] += scores[usize::from(mark)];
                (ends[0][a], ends[1][b]) = (ends[0][a] + 1.0, ends[1][b] + 1.0);
            }
        }
        let degrees = graph.degrees().into_iter().zip(labels.as_slice());
        degrees
            .filter(|&(degree, _)| degree > 0 || null == Null::Density)
            .for_each(|(_, &a)| sizes[usize::from(a)] += 1.0);
        let (arcs, [from, to]) = (
            links * ways as f64,
            if null == Null::Density { [&sizes; 2] } else { [&ends[0], &ends[1]] },
        );
        let scale = arcs / from.iter().sum::<f64>().max(1.0).powi(2);
        counts
            .iter_mut()
            .enumerate()
            .for_each(|(k, count)| count[1] = (from[k / q] * to[k % q] * scale) as f32);
        Self { counts, scores, sizes, arcs_per_link: ways as f64, density: graph.density() }
    }

    /// How much likelier than chance a link between two groups is, with its mark, as a logarithm.
    pub fn surplus(self) -> impl Fn([Group; 2], Mark) -> f32 + use<> {
        let of_block = |&[arcs, chance, score]: &[f32; 3]| {
            [
                libm::logf((arcs + PRIOR_EDGES) / (chance + PRIOR_EDGES)),
                score / (arcs + PRIOR_EDGES),
            ]
        };
        let (blocks, q) = (Vec::from_iter(self.counts.iter().map(of_block)), self.sizes.len());
        move |[a, b], mark| {
            let [of_link, of_mark] = blocks[usize::from(a) * q + usize::from(b)];
            of_link + self.scores[usize::from(mark)] * of_mark
        }
    }

    /// The log-likelihood that the groups gain, less half of what it costs to state them. The whole cost would leave
    /// nothing to choose between the groups of two small graphs, and none would always favour more groups.
    pub fn fit(&self) -> f64 {
        let gain = |count: &[f32; 3]| {
            let [arcs, chance, score] = count.map(f64::from);
            arcs * libm::log(arcs / chance) / (1.0 - self.density).max(0.1)
                + score * score / (2.0 * arcs)
        };
        let gain = self.counts.iter().filter(|count| count[0] > 0.0).map(gain).sum::<f64>()
            / self.arcs_per_link;
        let n: f64 = self.sizes.iter().sum();
        let entropy: f64 = self
            .sizes
            .iter()
            .filter(|&&size| size > 0.0)
            .map(|size| size * libm::log(n / size))
            .sum();
        let parameters =
            self.counts.len() as f64 / self.arcs_per_link * self.scores.len().min(2) as f64;
        gain - (entropy + parameters) / 2.0
    }
}
