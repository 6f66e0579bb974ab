//! Looks up the class of an English word or phrase in the vocabulary.

use super::vocabulary::ENTRIES;
use super::word_class::Word::{self, Comma, Other};
use foldhash::fast::FixedState;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

/// The phrases that open with one word: the rest of each, and its class. Longest first.
type Endings = Vec<(Vec<&'static str>, Word)>;

static PHRASES: LazyLock<HashMap<&str, Endings, FixedState>> = LazyLock::new(|| {
    let mut phrases = HashMap::<_, Endings, _>::from_iter([(",", vec![(Vec::new(), Comma)])]);
    for &(class, entries) in ENTRIES {
        for mut pieces in entries.split(',').map(str::split_whitespace) {
            if let Some(first) = pieces.next() {
                phrases.entry(first).or_default().push((pieces.collect(), class));
            }
        }
    }
    phrases.values_mut().for_each(|endings| endings.sort_by_key(|(rest, _)| Reverse(rest.len())));
    phrases
});

/// Returns the class of the longest phrase that opens with `first`, and how many pieces of `rest`
/// it takes. An unknown word is `Other`.
pub fn classify(first: &str, rest: &[&str]) -> (Word, usize) {
    let endings = PHRASES.get(first).into_iter().flatten();
    let mut matches = endings.filter(|(ending, _)| rest.starts_with(ending));
    matches.next().map_or((Other, 0), |(ending, class)| (*class, ending.len()))
}
