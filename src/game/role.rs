//! What each role is, and the sides. The words are those that clients see and that games store.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use strum::VariantArray;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    VariantArray,
    enum_map::Enum,
)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Werewolf,
    Seer,
    Doctor,
    Witch,
    Hunter,
    Medium,
    Possessed,
    #[default]
    Villager,
}

/// One row of the table of roles.
struct Traits {
    /// The role's word after its article, and its plural.
    words: [&'static str; 2],
    side: Side,
    /// It knows the wolves and is known to them.
    is_in_pack: bool,
    /// The seer and the medium see a werewolf.
    looks_like_wolf: bool,
    /// The village must kill it to win.
    counts_as_wolf: bool,
    /// What it may aim at another player. The witch also has her antidote.
    power: Option<Power>,
}

/// A role of the village.
const fn row(words: [&'static str; 2], power: Option<Power>) -> Traits {
    let (is_in_pack, looks_like_wolf, counts_as_wolf) = (false, false, false);
    Traits { words, side: Side::Village, is_in_pack, looks_like_wolf, counts_as_wolf, power }
}

impl Role {
    pub const COUNT: usize = Self::VARIANTS.len();
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.first_chunk().unwrap();

    /// The role that a person means by this word, in any letter case.
    pub fn named(word: &str) -> Option<Self> {
        match word.trim().to_ascii_lowercase().as_str() {
            "wolf" => Some(Self::Werewolf),
            "bodyguard" => Some(Self::Doctor),
            word => Self::ALL.into_iter().find(|role| role.word() == word),
        }
    }

    /// The table of roles.
    fn traits(self) -> &'static Traits {
        const WEREWOLF: Traits = Traits {
            side: Side::Wolves,
            is_in_pack: true,
            looks_like_wolf: true,
            counts_as_wolf: true,
            ..row(["a werewolf", "werewolves"], Some(Power::Kill))
        };
        const POSSESSED: Traits =
            Traits { side: Side::Wolves, ..row(["the possessed", "possessed"], None) };
        match self {
            Self::Werewolf => &WEREWOLF,
            Self::Seer => &const { row(["the seer", "seers"], Some(Power::Peek)) },
            Self::Doctor => &const { row(["the doctor", "doctors"], Some(Power::Protect)) },
            Self::Witch => &const { row(["the witch", "witches"], Some(Power::Poison)) },
            Self::Hunter => &const { row(["the hunter", "hunters"], Some(Power::Shoot)) },
            Self::Medium => &const { row(["the medium", "mediums"], None) },
            Self::Possessed => &POSSESSED,
            Self::Villager => &const { row(["a villager", "villagers"], None) },
        }
    }

    /// The side that it wins with.
    pub fn side(self) -> Side {
        self.traits().side
    }

    pub fn is_in_pack(self) -> bool {
        self.traits().is_in_pack
    }

    pub fn looks_like_wolf(self) -> bool {
        self.traits().looks_like_wolf
    }

    pub fn counts_as_wolf(self) -> bool {
        self.traits().counts_as_wolf
    }

    pub fn power(self) -> Option<Power> {
        self.traits().power
    }

    /// Whether it is one of the village's roles that is more than a villager.
    pub fn is_power(self) -> bool {
        self.side() == Side::Village && self != Self::Villager
    }

    /// Whether it learns if other players are wolves.
    pub fn checks(self) -> bool {
        matches!(self, Self::Seer | Self::Medium)
    }

    pub fn word(self) -> &'static str {
        self.with_article().split_once(' ').map_or("", |(_, word)| word)
    }

    /// The role with its article, as in `a werewolf` or `the seer`.
    pub fn with_article(self) -> &'static str {
        self.traits().words[0]
    }

    pub fn plural(self) -> &'static str {
        self.traits().words[1]
    }
}

impl<'de> Deserialize<'de> for Role {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        Self::named(&word).ok_or_else(|| D::Error::custom(format!("there is no role {word:?}")))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Power {
    Kill,
    Peek,
    Protect,
    Save,
    Poison,
    Shoot,
}

impl Power {
    pub fn word(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Village,
    Wolves,
}

impl Side {
    /// The side as an adjective, as in `wolf rating`.
    pub fn word(self) -> &'static str {
        if self == Self::Wolves { "wolf" } else { "village" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", expecting = "there is no such winner")]
pub enum Winner {
    Draw,
    #[serde(untagged)]
    Side(Side),
}

impl Winner {
    pub fn word(self) -> &'static str {
        match self {
            Self::Side(Side::Village) => "village",
            Self::Side(Side::Wolves) => "wolves",
            Self::Draw => "draw",
        }
    }

    pub fn headline(self) -> &'static str {
        match self {
            Self::Side(Side::Village) => "The village wins",
            Self::Side(Side::Wolves) => "The wolves win",
            Self::Draw => "It is a draw",
        }
    }

    pub fn is(self, side: Side) -> bool {
        self == Self::Side(side)
    }

    /// Whether a player on `side` has won: its side won, and it did not resign. Every rating,
    /// record and reply that credits a win asks this function.
    pub fn is_win_for(self, side: Side, has_resigned: bool) -> bool {
        self.is(side) && !has_resigned
    }
}
