//! What the table has heard, so that the reasoner does not repeat it.

use crate::game::View;
use foldhash::fast::FixedState;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hasher};

/// Only this many sentences of one speech are remembered. The reasoner's own have fewer.
const SENTENCES_KEPT: usize = 16;

/// The share of games in which a showy wording may be used.
const SHOWY_SHARE: f64 = 0.15;

/// Hashes of the speeches, sentences and wordings of one game. A wording is a sentence without its
/// names.
#[derive(Clone, Default)]
pub struct Said {
    /// The last day on which each was heard.
    days: HashMap<u64, u8, FixedState>,
    /// A hash of the game's first speech, which picks its showy wordings.
    style: Option<u64>,
}

impl Said {
    pub fn add(&mut self, view: &View<'_>, speech: &str, day: u8) {
        self.style.get_or_insert_with(|| exact(speech));
        self.days.insert(exact(speech), day);
        for sentence in sentences(speech).take(SENTENCES_KEPT) {
            self.days.insert(exact(sentence), day);
            self.days.insert(wording(view, sentence), day);
        }
    }

    /// Whether exactly this was a whole speech or a whole sentence.
    pub fn has(&self, text: &str) -> bool {
        self.days.contains_key(&exact(text))
    }

    /// Whether a showy wording may be used in this game. None may before the first speech.
    pub fn allows_showy(&self, wording: &str) -> bool {
        let draw = |style| foldhash::quality::FixedState::with_seed(style).hash_one(wording);
        self.style.is_some_and(|style| (draw(style) as f64) < SHOWY_SHARE * u64::MAX as f64)
    }

    /// Returns the last day on which `sentence` was said, of anybody.
    pub fn wording_last_used(&self, view: &View<'_>, sentence: &str) -> Option<u8> {
        self.days.get(&wording(view, sentence)).copied()
    }
}

/// Returns the longest sentence of `text`, which stands for all of it.
pub fn main_sentence(text: &str) -> &str {
    sentences(text).max_by_key(|sentence| sentence.len()).unwrap_or(text)
}

/// Splits text after each closing mark. The stop in `No.3` closes nothing.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let marks = text.match_indices(['.', '!', '?', '。', '！', '？']);
    let ends = marks.filter_map(|(at, mark)| {
        let end = at + mark.len();
        (mark != "." || !text[end..].starts_with(|c: char| c.is_ascii_digit())).then_some(end)
    });
    ends.scan(0, |start, end| Some(text[std::mem::replace(start, end)..end].trim_start()))
}

fn exact(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}

/// Hashes the words of a sentence, without names, numbers or punctuation.
fn wording(view: &View<'_>, sentence: &str) -> u64 {
    let is_name = |word: &[u8]| {
        word[0].is_ascii_uppercase() && view.players.iter().any(|it| it.name.as_bytes() == word)
    };
    let words = sentence.as_bytes().split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let mut hasher = FixedState::with_seed(1).build_hasher();
    words.filter(|word| !word.is_empty() && !is_name(word)).for_each(|word| hasher.write(word));
    hasher.finish()
}
