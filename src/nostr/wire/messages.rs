//! The JSON that hosts and players put in their events.

use crate::game::{COMMONS, Cause, Power, Role, Rules, UnknownRules};
use crate::proof;
use nostr_sdk::{EventId, PublicKey};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::str::FromStr;

pub const RULESET: &str = "ww-2";
/// The layout of a notice's fields.
pub const EXT: u64 = 1;
const MAX_GAME_ID: usize = 64;
const LAST_DAY: u8 = 10;

/// Unix seconds.
pub type Seconds = u64;

/// A game's id, which is safe to put in a URL and on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GameId(pub(super) String);

impl GameId {
    pub fn random() -> Self {
        Self(proof::hex(&rand::random::<[u8; 8]>()))
    }
}

impl FromStr for GameId {
    type Err = &'static str;

    fn from_str(id: &str) -> Result<Self, Self::Err> {
        let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        (is_plain && (1..=MAX_GAME_ID).contains(&id.len()))
            .then(|| Self(id.to_owned()))
            .ok_or("a game's id is 1 to 64 letters, digits, dashes or underscores")
    }
}

impl Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A night or a day. They are written and ordered as `night-1`, `day-1`, `night-2` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Period {
    pub day: u8,
    pub is_day: bool,
}

impl Period {
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=LAST_DAY).flat_map(|day| [false, true].map(|is_day| Self { day, is_day }))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|period| period.to_string() == name)
    }
}

impl Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", if self.is_day { "day" } else { "night" }, self.day)
    }
}

impl From<Period> for String {
    fn from(period: Period) -> Self {
        period.to_string()
    }
}

impl TryFrom<String> for Period {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::named(&name).ok_or("no such phase")
    }
}

#[derive(Serialize, Deserialize)]
pub struct Envelope {
    pub ruleset: String,
    pub game: GameId,
    pub ext: u64,
    pub seq: usize,
    #[serde(flatten)]
    pub notice: Notice,
}

/// What a host says in public.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Notice {
    Open(Open),
    Start(Start),
    Phase(PhaseStart),
    Result(PhaseResult),
    End { winner: String },
    Reveal(Reveal),
    Cancel { reason: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Open {
    pub moderator: PublicKey,
    pub dm_pubkey: PublicKey,
    pub deadline: Seconds,
    pub min: usize,
    pub max: usize,
    pub phase_secs: Seconds,
    pub test: bool,
    /// The version of `commons` that the game is played under.
    #[serde(default = "crate::game::first_rules_version")]
    pub rules_version: u32,
}

/// The rules of a game over Nostr, which are always a version of `commons`.
pub fn rules_at(version: u32) -> Result<&'static Rules, UnknownRules> {
    Rules::at_version(COMMONS.name, version)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Start {
    pub players: Vec<SeatedPlayer>,
    pub commit: String,
    pub dm_pubkey: PublicKey,
    pub dms: BTreeMap<PublicKey, EventId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SeatedPlayer {
    pub pubkey: PublicKey,
    #[serde(default)]
    pub name: Option<String>,
    pub signup: EventId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PhaseStart {
    pub phase: Period,
    pub deadline: Seconds,
    pub alive: Vec<PublicKey>,
}

/// The result of a phase. A day has `votes` and `strikes`, and a night has `dms`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PhaseResult {
    pub phase: Period,
    pub deaths: Vec<Death>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub votes: Option<Vec<EventId>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strikes: Option<Vec<PublicKey>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dms: Option<BTreeMap<PublicKey, EventId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Death {
    pub pubkey: PublicKey,
    pub cause: DeathCause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeathCause {
    Kill,
    Vote,
    Strikes,
}

impl DeathCause {
    pub fn of(cause: Cause) -> Option<Self> {
        [Self::Kill, Self::Vote, Self::Strikes].into_iter().find(|it| it.cause() == cause)
    }

    pub fn cause(self) -> Cause {
        match self {
            Self::Kill => Cause::Night,
            Self::Vote => Cause::Vote,
            Self::Strikes => Cause::Strikes,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reveal {
    pub salt: String,
    pub roles: BTreeMap<PublicKey, WireRole>,
    pub nights: Vec<Night>,
    pub keys: BTreeMap<PublicKey, String>,
    pub dm_secret: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Night {
    pub n: u8,
    pub actions: Vec<EventId>,
    pub strikes: Vec<PublicKey>,
}

/// A role as the wire spells it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WireRole {
    Wolf,
    Seer,
    Doctor,
    Villager,
}

impl WireRole {
    pub fn of(role: Role) -> Option<Self> {
        let all = [Self::Wolf, Self::Seer, Self::Doctor, Self::Villager];
        all.into_iter().find(|it| it.role() == role)
    }

    pub fn role(self) -> Role {
        match self {
            Self::Wolf => Role::Werewolf,
            Self::Seer => Role::Seer,
            Self::Doctor => Role::Doctor,
            Self::Villager => Role::Villager,
        }
    }
}

/// A DM's plaintext. The description's `seer-result` names no game.
#[derive(Serialize, Deserialize)]
pub(super) struct DmPlaintext<T> {
    pub game: Option<GameId>,
    #[serde(flatten)]
    pub body: T,
}

/// What a host tells one player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Secret {
    Role {
        role: WireRole,
        #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
        wolves: BTreeSet<PublicKey>,
    },
    SeerResult {
        n: u8,
        target: PublicKey,
        result: Finding,
    },
    Noop {
        n: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    Wolf,
    NotWolf,
}

/// What a player tells the host at night.
#[derive(Serialize, Deserialize)]
pub struct NightMessage {
    pub phase: Period,
    pub action: NightAction,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<PublicKey>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NightAction {
    Kill,
    See,
    Protect,
    None,
}

impl NightAction {
    pub const ALL: [Self; 4] = [Self::Kill, Self::See, Self::Protect, Self::None];

    pub fn power(self) -> Option<Power> {
        match self {
            Self::Kill => Some(Power::Kill),
            Self::See => Some(Power::Peek),
            Self::Protect => Some(Power::Protect),
            Self::None => None,
        }
    }
}
