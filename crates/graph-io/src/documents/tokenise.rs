//! Splits text into words, and drops the stop words.

use std::sync::LazyLock;

use hashbrown::HashSet;

use unicode_segmentation::UnicodeSegmentation;

use crate::limits::WORD;

const STOP_WORDS: &str = "about after all also am an and any are as at be because been before \
    being between both but by can could did do does each for from had has have he her here him \
    his how if in into is it it's its may me more most my no nor not of on only or other our out \
    over she should so some such than that the their them then there these they this those \
    through to too under up us very was we were what when where which while who why will with \
    would you your";

/// The words of lower-case text, without numbers, single letters and stop words.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    static STOPS: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    // Chinese has no spaces, so each of its characters comes as a word.
    let is_ideograph = |c| matches!(c, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}');
    let is_long = move |word: &str| word.chars().nth(1).is_some() || word.starts_with(is_ideograph);
    text.unicode_words().filter(move |word| {
        let has_letters = word.contains(char::is_alphabetic);
        word.len() <= WORD && has_letters && is_long(word) && !STOPS.contains(word)
    })
}

/// The number of all its words, up to a hundred.
pub fn length(text: &str) -> usize {
    text.unicode_words().take(100).count()
}
