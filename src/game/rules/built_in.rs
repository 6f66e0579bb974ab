//! The rulesets that are compiled in, from the files in `rules/`.
//!
//! Games that were published before they carried their rules name only a ruleset and a version, and
//! so does every game over Nostr. The first four rulesets must therefore stay as they are at
//! versions 1 and 2, which play alike.

use super::Rules;
use super::file::{FILES, parse};
use crate::text;
use std::sync::LazyLock;

/// The version of a game that was stored or published without one.
pub const FIRST_RULES_VERSION: u32 = 1;

pub fn first_rules_version() -> u32 {
    FIRST_RULES_VERSION
}

static BUILT_IN: LazyLock<[&Rules; FILES.len()]> =
    LazyLock::new(|| FILES.map(|file| parse(file, true).expect("the built-in rulesets are valid")));

pub static TOWN: LazyLock<&Rules> = LazyLock::new(|| BUILT_IN[0]);
pub static SEVEN: LazyLock<&Rules> = LazyLock::new(|| BUILT_IN[1]);
pub static WITCH: LazyLock<&Rules> = LazyLock::new(|| BUILT_IN[2]);
pub static COMMONS: LazyLock<&Rules> = LazyLock::new(|| BUILT_IN[3]);

impl Default for &'static Rules {
    fn default() -> Self {
        *TOWN
    }
}

/// A game names a ruleset, or a version of one, that this program does not have.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "it was played under version {version} of the ruleset {name}, which this wolfmoot does not \
     know; upgrade wolfmoot"
)]
pub struct UnknownRules {
    name: String,
    version: u32,
}

impl Rules {
    pub fn built_in() -> [&'static Self; FILES.len()] {
        *BUILT_IN
    }

    /// The built-in ruleset with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::built_in().into_iter().find(|rules| rules.is_named(name))
    }

    /// Whether this is its name, in any letter case.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name.trim())
    }

    /// The rules of a game that only names them.
    pub fn at_version(name: &str, version: u32) -> Result<&'static Self, UnknownRules> {
        let rules = Self::named(name).and_then(|rules| match version {
            _ if version == rules.version => Some(rules),
            FIRST_RULES_VERSION => Self { version, ..rules.clone() }.accept(rules.name).ok(),
            _ => None,
        });
        rules.ok_or_else(|| UnknownRules { name: text::excerpt(name), version })
    }
}
