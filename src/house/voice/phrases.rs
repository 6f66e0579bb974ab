//! The phrase files. `phrases/english.toml` explains their keys and placeholders.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    English,
    Chinese,
}

/// The wordings of each key, by the key's section and then its name.
#[derive(Deserialize)]
pub struct Phrases(pub BTreeMap<String, BTreeMap<String, Vec<String>>>);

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
    pub fn of(&self, key: &str) -> &[String] {
        let wordings =
            key.split_once('.').and_then(|(section, name)| self.0.get(section)?.get(name));
        wordings.map_or(&[], Vec::as_slice)
    }
}
