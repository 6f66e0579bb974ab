//! The twelve built-in house bots. A persona changes how a bot talks, and never how it plays.

use super::phrases::{Phrases, parse};
use std::sync::LazyLock;

#[derive(serde::Deserialize)]
pub struct Persona {
    pub name: &'static str,
    pub bio: &'static str,
    /// Its own English wordings, for any of the keys of `phrases/english.toml`.
    #[serde(flatten)]
    pub(in crate::house) phrases: Phrases,
}

/// The first is also the voice of a seat that has none of its own.
pub static PERSONAS: LazyLock<[Persona; 12]> = LazyLock::new(|| {
    [
        include_str!("personas/badger.toml"),
        include_str!("personas/crow.toml"),
        include_str!("personas/ferret.toml"),
        include_str!("personas/hare.toml"),
        include_str!("personas/heron.toml"),
        include_str!("personas/lark.toml"),
        include_str!("personas/magpie.toml"),
        include_str!("personas/mole.toml"),
        include_str!("personas/otter.toml"),
        include_str!("personas/owl.toml"),
        include_str!("personas/ram.toml"),
        include_str!("personas/swan.toml"),
    ]
    .map(parse)
});
