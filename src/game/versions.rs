//! Finds a ruleset by its name and version.
//!
//! New games are dealt under the current version. A stored or published game names its own, and
//! is resumed, replayed and verified by that version alone.
//!
//! To change a rule:
//!
//! 1. Add the ruleset as it is now to [`EARLIER`], giving the old value of each field that will
//!    change: `&Rules { version: 2, talk: Talk::Rounds(2), ..TOWN }`. Give its earlier versions
//!    that value too.
//! 2. Change the field in `rulesets.rs`, and raise `version` there.
//! 3. Add the new version's digest to the test `no_version_of_the_rules_ever_changes`.
//!
//! To change what the engine does, first make the choice a field of [`Rules`]. The engine never
//! looks at the version number. That test fails if a change reaches any version that has a digest.

use super::rules::Rules;
use super::rulesets::{COMMONS, SEVEN, TOWN, WITCH};
use crate::text;

/// The version of a game that was stored or published without one.
pub const FIRST_RULES_VERSION: u32 = 1;

/// The versions that are no longer dealt. Games were played under them, so none is ever removed.
static EARLIER: &[&Rules] = &[
    &Rules { version: 1, tells_of_misses: false, ..TOWN },
    &Rules { version: 1, tells_of_misses: false, ..SEVEN },
    &Rules { version: 1, tells_of_misses: false, ..WITCH },
    &Rules { version: 1, tells_of_misses: false, ..COMMONS },
    #[cfg(test)]
    &TOWN_WITH_ONE_ROUND,
];

/// An earlier version that exists only in tests, so that they can play a game under one.
#[cfg(test)]
pub static TOWN_WITH_ONE_ROUND: Rules =
    Rules { version: 0, talk: super::rules::Talk::Rounds(1), ..TOWN };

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
    /// The current version of every ruleset.
    pub const ALL: [&'static Self; 4] = [&TOWN, &SEVEN, &WITCH, &COMMONS];

    /// The current version of the ruleset with this name, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.into_iter().find(|rules| rules.is_named(name))
    }

    /// The rules that a stored or published game names.
    pub fn at_version(name: &str, version: u32) -> Result<&'static Self, UnknownRules> {
        Self::every_version()
            .find(|rules| rules.is_named(name) && rules.version == version)
            .ok_or_else(|| UnknownRules { name: text::excerpt(name), version })
    }

    /// Every version of every ruleset, the current ones first.
    pub fn every_version() -> impl Iterator<Item = &'static Self> {
        Self::ALL.into_iter().chain(EARLIER.iter().copied())
    }

    fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name.trim())
    }
}
