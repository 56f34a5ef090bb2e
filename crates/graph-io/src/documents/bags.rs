//! Builds a bag of words for each node.

use super::{Documents, tokenise};
use crate::error::{ParseError, Result, past_limit, quoted};
use crate::interner::Interner;
use crate::limits::{COUNTS, WORDS};
use crate::network::Network;
use crate::table::keywords::is_missing;
use crate::values::canonical;

pub struct Bags {
    words: Interner,
    /// `None` for a node with no document. A word may come several times.
    of_node: Vec<Option<Vec<(u32, u32)>>>,
    entries: usize,
    /// Whether the words came from tokenising text. Only then are rare words left out.
    is_tokenised: bool,
}

impl Bags {
    pub fn new(network: &Network) -> Self {
        let of_node = vec![None; network.names.len()];
        Self { words: Interner::default(), of_node, entries: 0, is_tokenised: false }
    }

    /// The number of a word.
    pub fn word(&mut self, word: &str) -> Result<u32> {
        match self.words.intern(word) {
            word if (word as usize) < WORDS => Ok(word),
            _ => Err(past_limit(None, WORDS, "distinct words")),
        }
    }

    pub fn add(&mut self, node: usize, word: u32, count: u32) -> Result<()> {
        let bag = self.of_node[node].get_or_insert_default();
        if count > 0 {
            bag.push((word, count));
            self.entries += 1;
        }
        if self.entries > COUNTS {
            Err(past_limit(None, COUNTS, "counts of words"))
        } else {
            Ok(())
        }
    }

    pub fn add_text(&mut self, node: usize, text: &str) -> Result<()> {
        self.is_tokenised = true;
        if is_missing(text.trim()) {
            return Ok(());
        }
        self.of_node[node].get_or_insert_default();
        let text = canonical(text.to_lowercase());
        let mut words: Vec<u32> =
            tokenise::words(&text).map(|w| self.word(w)).collect::<Result<_>>()?;
        words.sort_unstable();
        words.chunk_by(|a, b| a == b).try_for_each(|run| self.add(node, run[0], run.len() as u32))
    }

    pub fn finish(self, mut remarks: Vec<String>) -> Result<Documents> {
        let absent = self.of_node.iter().filter(|bag| bag.is_none()).count();
        let bags = self.of_node.into_iter().map(|bag| merged(bag.unwrap_or_default(), &self.words));
        let mut counts: Vec<_> = bags.collect::<Result<_>>()?;

        let mut document_frequency = vec![0u32; self.words.len()];
        counts.iter().flatten().for_each(|&(word, _)| document_frequency[word as usize] += 1);
        let is_kept = |&word: &u32| !self.is_tokenised || document_frequency[word as usize] > 1;
        let mut kept = Vec::from_iter((0..document_frequency.len() as u32).filter(is_kept));
        kept.sort_unstable_by_key(|&word| self.words.get(word));
        let mut new_index = vec![None; document_frequency.len()];
        kept.iter().zip(0..).for_each(|(&word, k)| new_index[word as usize] = Some(k));
        for bag in &mut counts {
            *bag =
                bag.iter().filter_map(|&(word, n)| Some((new_index[word as usize]?, n))).collect();
            bag.sort_unstable();
        }

        let empty = counts.iter().filter(|bag| bag.is_empty()).count();
        if empty == counts.len() {
            return Err(ParseError::new(if self.is_tokenised {
                "no words are left without numbers, single letters, stop words and words in only \
                 one document; give longer texts, or choose their column with FILE:COLUMN"
            } else {
                "no words are counted, since every count is 0; check that it is the right file"
            }));
        }
        let tallies = [
            (
                "words left out for being in only one document",
                document_frequency.len() - kept.len(),
            ),
            ("nodes with no document", absent),
            ("documents with no words left", empty - absent),
        ];
        let tallies = tallies.into_iter().filter(|&(_, count)| count > 0);
        remarks.extend(tallies.map(|(things, count)| format!("{things}: {count}")));
        let vocabulary = kept.into_iter().map(|word| self.words.get(word).to_owned()).collect();
        Ok(Documents { vocabulary, counts, remarks })
    }
}

/// The bag with each word once.
fn merged(mut bag: Vec<(u32, u32)>, words: &Interner) -> Result<Vec<(u32, u32)>> {
    bag.sort_unstable();
    let sum = |run: &[(u32, u32)]| {
        let (word, sum) = (run[0].0, run.iter().map(|&(_, count)| u64::from(count)).sum::<u64>());
        let things = || format!("uses of {} in a document", quoted(words.get(word)));
        Ok((word, u32::try_from(sum).map_err(|_| past_limit(None, u32::MAX, &things()))?))
    };
    bag.chunk_by(|a, b| a.0 == b.0).map(sum).collect()
}
