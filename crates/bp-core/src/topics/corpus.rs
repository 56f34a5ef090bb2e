//! The words of the nodes' documents.

use rand::{Rng, RngExt, distr::weighted::WeightedIndex};

use crate::Labels;

/// The count C_dv of each word v in each node's document d.
#[derive(Clone, Debug, PartialEq)]
pub struct Corpus {
    vocabulary: usize,
    /// For each document, its words with their shares C_dv / L_d.
    documents: Vec<Vec<(u32, f32)>>,
    /// L_d
    lengths: Vec<f64>,
}

impl Corpus {
    /// No documents at all.
    pub const EMPTY: Self = Self { vocabulary: 0, documents: Vec::new(), lengths: Vec::new() };

    /// From each node's pairs of a word and its count. A node may have none.
    ///
    /// # Panics
    /// If a word is not in `0..vocabulary`.
    pub fn new(vocabulary: usize, counts: Vec<Vec<(u32, u32)>>) -> Self {
        assert!(
            counts.iter().flatten().all(|&(v, _)| (v as usize) < vocabulary),
            "a word is unknown"
        );
        let length =
            |words: &Vec<(u32, u32)>| words.iter().map(|&(_, c)| f64::from(c)).sum::<f64>();
        let lengths = counts.iter().map(length).collect();
        let shares = |words: Vec<(u32, u32)>| {
            let (all, used) = (length(&words), words.into_iter().filter(|&(_, c)| c > 0));
            used.map(|(v, c)| (v, (f64::from(c) / all) as f32)).collect()
        };
        Self { vocabulary, documents: counts.into_iter().map(shares).collect(), lengths }
    }

    /// Draws `length` words for each node. Their frequencies follow Zipf's law, and word v belongs to
    /// the topic v mod q. With probability `topicality` a word is one of the node's own topic, and
    /// otherwise any.
    ///
    /// # Panics
    /// If there are fewer words than groups.
    pub fn sample(
        labels: &Labels,
        vocabulary: usize,
        length: usize,
        topicality: f64,
        rng: &mut impl Rng,
    ) -> Self {
        let q = labels.groups();
        let ranks = WeightedIndex::new((1..=vocabulary / q).map(|rank| 1.0 / rank as f64));
        let ranks = ranks.expect("each topic has a word");
        let document = |&own: &crate::Group| {
            let mut words = Vec::from_iter((0..length).map(|_| {
                let topic =
                    if rng.random_bool(topicality) { own.into() } else { rng.random_range(0..q) };
                (rng.sample(&ranks) * q + topic) as u32
            }));
            words.sort_unstable();
            words.chunk_by(|v, w| v == w).map(|same| (same[0], same.len() as u32)).collect()
        };
        Self::new(vocabulary, labels.as_slice().iter().map(document).collect())
    }

    /// How many words there are to choose from.
    pub fn vocabulary(&self) -> usize {
        self.vocabulary
    }

    /// The mean L_d of the documents that have words.
    pub fn mean_length(&self) -> f64 {
        let written = self.lengths.iter().filter(|&&length| length > 0.0).count();
        self.lengths.iter().sum::<f64>() / written.max(1) as f64
    }

    /// Each node, word and count.
    pub fn counts(&self) -> impl Iterator<Item = [u32; 3]> {
        (0..).zip(self.documents.iter().zip(&self.lengths)).flat_map(|(node, (words, length))| {
            words
                .iter()
                .map(move |&(v, share)| [node, v, (f64::from(share) * length).round() as u32])
        })
    }

    /// A node's words, with their shares.
    pub fn of(&self, node: usize) -> &[(u32, f32)] {
        self.documents.get(node).map_or(&[], Vec::as_slice)
    }

    /// The topics β_vz, by words, if each document d belongs to topic z by `theta`'s share.
    pub(super) fn topics(&self, theta: &[f64], q: usize, pseudocount: f64) -> Vec<f64> {
        let mut beta = vec![pseudocount; self.vocabulary * q];
        for (words, theta) in self.documents.iter().zip(theta.chunks(q)) {
            for &(v, share) in words {
                (0..q).for_each(|z| beta[v as usize * q + z] += f64::from(share) * theta[z]);
            }
        }
        normalise_columns(&mut beta, q);
        beta
    }

    /// Σ_v (C_dv / L_d) log β_vz, for each of so many `nodes` and each topic.
    pub(super) fn fits(&self, beta: &[f64], q: usize, nodes: usize) -> Vec<f64> {
        let logs = Vec::from_iter(beta.iter().map(|&beta| libm::log(beta)));
        let mut fits = vec![0.0; nodes * q];
        for (words, fit) in self.documents.iter().zip(fits.chunks_mut(q)) {
            for &(v, share) in words {
                (0..q).for_each(|z| fit[z] += f64::from(share) * logs[v as usize * q + z]);
            }
        }
        fits
    }
}

pub(super) fn normalise_columns(values: &mut [f64], q: usize) {
    let mut totals = vec![f64::MIN_POSITIVE; q];
    values.chunks(q).for_each(|row| (0..q).for_each(|z| totals[z] += row[z]));
    values.chunks_mut(q).for_each(|row| (0..q).for_each(|z| row[z] /= totals[z]));
}
