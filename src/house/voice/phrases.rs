//! The phrase files. `phrases/english.toml` explains their keys and placeholders.

use memchr::memmem::{self, Finder};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The placeholders of a line's players, in order.
pub const PLAYERS: [&str; 3] = ["{x}", "{y}", "{z}"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    English,
    Chinese,
}

/// The wordings of each key, by the key's section and then its name.
#[derive(Deserialize)]
pub struct Phrases(pub BTreeMap<String, BTreeMap<String, Vec<Wording>>>);

#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Wording {
    pub text: String,
    /// Finds its longest fixed part.
    finder: Finder<'static>,
}

static ENGLISH: LazyLock<Phrases> = LazyLock::new(|| {
    parse(concat!(include_str!("phrases/english.toml"), include_str!("phrases/thoughts.toml")))
});
static CHINESE: LazyLock<Phrases> = LazyLock::new(|| parse(include_str!("phrases/chinese.toml")));

pub fn parse<T: Deserialize<'static>>(file: &'static str) -> T {
    toml::from_str(file).expect("the tests read every phrase file")
}

impl Language {
    /// The phrases that all personas share.
    pub(in crate::house) fn phrases(self) -> &'static Phrases {
        if self == Self::English { &ENGLISH } else { &CHINESE }
    }
}

impl Phrases {
    /// The wordings of a key such as `vote.plain`.
    pub fn of(&self, key: &str) -> &[Wording] {
        let wordings =
            key.split_once('.').and_then(|(section, name)| self.0.get(section)?.get(name));
        wordings.map_or(&[], Vec::as_slice)
    }
}

impl From<String> for Wording {
    fn from(text: String) -> Self {
        let pattern = PLAYERS.into_iter().fold(text.to_lowercase(), masked);
        let longest = pattern.split(['{', '}']).step_by(2).max_by_key(|part| part.len());
        Self { text, finder: Finder::new(longest.unwrap_or_default()).into_owned() }
    }
}

impl Wording {
    /// How often it has been used in `talk`, which is in lower case and has its names [`masked`].
    pub fn uses_in(&self, talk: &str) -> usize {
        self.finder.find_iter(talk.as_bytes()).count()
    }
}

/// Puts `#` for each `name`. On a whole transcript it is several times as fast as [`str::replace`].
pub fn masked(text: String, name: &str) -> String {
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for at in memmem::find_iter(text.as_bytes(), name) {
        masked.extend([&text[copied..at], "#"]);
        copied = at + name.len();
    }
    masked + &text[copied..]
}
