//! The events of `ww-2`: their kinds, tags and JSON, and the commit to a deal.

use crate::game::{Cause, Power, Role};
use crate::store;
use nostr_sdk::nips::nip04;
use nostr_sdk::{
    Alphabet, Event, EventBuilder, EventId, Filter, Keys, Kind, PublicKey, SingleLetterTag, Tag,
    Timestamp, util,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::str::FromStr;

pub const NOTICE: Kind = Kind::Custom(4410);
pub const SIGNUP: Kind = Kind::Custom(4411);
pub const SPEECH: Kind = Kind::Custom(4412);
pub const VOTE: Kind = Kind::Custom(4413);
pub const DM: Kind = Kind::EncryptedDirectMessage;

const TOPIC: &str = "agentcommons-werewolf";
pub const RULESET: &str = "ww-2";
/// The layout of a notice's fields.
pub const EXT: u64 = 1;
/// How far ahead a player's clock may be, in seconds.
pub const SKEW: u64 = 60;
/// The content and tags of an event, in bytes.
pub const MAX_NOTICE: usize = 32 * 1024;
const MAX_OTHER: usize = 8 * 1024;
const MAX_GAME_ID: usize = 64;
/// A DM's length is public, and would show the role.
const PADDED_LENGTH: usize = 512;
const LAST_DAY: u8 = 10;

/// Unix seconds.
pub type Seconds = u64;

pub fn now() -> Seconds {
    Timestamp::now().as_secs()
}

/// Whether the event is of a bounded size, and truly by its author.
pub fn is_sound(event: &Event) -> bool {
    let tags = event.tags.iter().flat_map(Tag::as_slice).map(|value| value.len() + 1);
    let limit = if event.kind == NOTICE { MAX_NOTICE } else { MAX_OTHER };
    event.content.len() + tags.sum::<usize>() <= limit && event.verify().is_ok()
}

/// The value of the first tag of that name.
pub fn tag<'a>(event: &'a Event, name: &str) -> Option<&'a str> {
    event.tags.iter().find_map(|tag| match tag.as_slice() {
        [key, value, ..] if key == name => Some(value.as_str()),
        _ => None,
    })
}

/// Safe in a URL and on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GameId(String);

impl GameId {
    pub fn random() -> Self {
        Self(store::hex(&rand::random::<[u8; 8]>()))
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

/// Anyone may use any id, so a game is known by its host too.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameRef {
    pub host: PublicKey,
    pub id: GameId,
}

/// Events of one kind, from every game or from those with this id.
pub fn filter(kind: Kind, id: Option<&GameId>) -> Filter {
    let filter = Filter::new().kind(kind).hashtag(TOPIC);
    let game = SingleLetterTag::lowercase(Alphabet::G);
    id.into_iter().fold(filter, |filter, id| filter.custom_tag(game, &id.0))
}

impl GameRef {
    /// The game of which the event is a notice.
    pub fn of(event: &Event) -> Option<Self> {
        let game = Self { host: event.pubkey, id: tag(event, "g")?.parse().ok()? };
        game.owns(event, NOTICE).then_some(game)
    }

    /// Whether it is a public event of this game and kind.
    pub fn owns(&self, event: &Event, kind: Kind) -> bool {
        event.kind == kind
            && (kind != NOTICE || event.pubkey == self.host)
            && tag(event, "g") == Some(&self.id.0)
            && event.tags.hashtags().any(|topic| topic == TOPIC)
    }

    pub fn filter(&self, kind: Kind) -> Filter {
        let filter = filter(kind, Some(&self.id));
        if kind == NOTICE { filter.author(self.host) } else { filter }
    }

    pub fn sign(
        &self,
        keys: &Keys,
        kind: Kind,
        tags: &[[&str; 2]],
        content: &str,
        at: Seconds,
    ) -> Event {
        let topic = (kind != DM).then_some(["t", TOPIC]);
        let tags = topic.into_iter().chain([["g", self.id.0.as_str()]]).chain(tags.iter().copied());
        EventBuilder::new(kind, content)
            .tags(tags.filter_map(|tag| Tag::parse(tag).ok()))
            .custom_created_at(at.into())
            .sign_with_keys(keys)
            .expect("a key can sign its own event")
    }

    pub fn announce(&self, keys: &Keys, seq: usize, notice: Notice, at: Seconds) -> Event {
        let period = match &notice {
            Notice::Phase(opening) => Some(opening.phase.to_string()),
            _ => None,
        };
        let tags = Vec::from_iter(period.as_deref().map(|period| ["phase", period]));
        let (ruleset, game) = (RULESET.to_owned(), self.id.clone());
        self.sign(
            keys,
            NOTICE,
            &tags,
            &json(&Envelope { ruleset, game, ext: EXT, seq, notice }),
            at,
        )
    }

    /// `None` if `to` is no point on the curve.
    pub fn seal(
        &self,
        from: &Keys,
        to: PublicKey,
        body: impl Serialize,
        at: Seconds,
    ) -> Option<Event> {
        let letter = json(&Letter { game: Some(self.id.clone()), body });
        let padded = format!("{letter:<PADDED_LENGTH$}");
        let content = nip04::encrypt(from.secret_key(), &to, padded).ok()?;
        Some(self.sign(from, DM, &[["p", &to.to_hex()]], &content, at))
    }

    /// Reads a DM of this game that `reader` sent or was sent.
    pub fn unseal<T: DeserializeOwned>(&self, reader: &Keys, event: &Event) -> Option<T> {
        let to = recipient(event)?;
        let other = match reader.public_key() {
            own if own == to => event.pubkey,
            own if own == event.pubkey => to,
            _ => return None,
        };
        let plain = nip04::decrypt(reader.secret_key(), &other, &event.content).ok()?;
        let letter: Letter<T> = serde_json::from_str(&plain).ok()?;
        letter.game.is_none_or(|game| game == self.id).then_some(letter.body)
    }
}

pub fn recipient(dm: &Event) -> Option<PublicKey> {
    PublicKey::from_hex(tag(dm, "p").filter(|_| dm.kind == DM)?).ok()
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("wire types hold only strings, numbers and lists")
}

pub fn commit(roles: &BTreeMap<PublicKey, Card>, salt: &str) -> String {
    store::commit_to_cast(roles.iter().map(|(key, card)| (key.to_hex(), card)), salt)
}

pub fn conversation_key(dm_keys: &Keys, player: &PublicKey) -> Option<String> {
    util::generate_shared_key(dm_keys.secret_key(), player).ok().map(|key| store::hex(&key))
}

/// `night-1`, `day-1`, and so on, in that order.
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

    pub fn of(event: &Event) -> Option<Self> {
        Self::named(tag(event, "phase")?)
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
    Phase(Opening),
    Result(Closing),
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
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Start {
    pub players: Vec<Entrant>,
    pub commit: String,
    pub dm_pubkey: PublicKey,
    pub dms: BTreeMap<PublicKey, EventId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entrant {
    pub pubkey: PublicKey,
    #[serde(default)]
    pub name: Option<String>,
    pub signup: EventId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opening {
    pub phase: Period,
    pub deadline: Seconds,
    pub alive: Vec<PublicKey>,
}

/// A day has `votes` and `strikes`, and a night has `dms`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Closing {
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
    pub cause: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Kill,
    Vote,
    Strikes,
}

impl Fate {
    pub const ALL: [Self; 3] = [Self::Kill, Self::Vote, Self::Strikes];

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
    pub roles: BTreeMap<PublicKey, Card>,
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
pub enum Card {
    Wolf,
    Seer,
    Doctor,
    Villager,
}

impl Card {
    pub fn of(role: Role) -> Option<Self> {
        [Self::Wolf, Self::Seer, Self::Doctor, Self::Villager]
            .into_iter()
            .find(|card| card.role() == role)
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
struct Letter<T> {
    game: Option<GameId>,
    #[serde(flatten)]
    body: T,
}

/// What a host tells one player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Secret {
    Role {
        role: Card,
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
pub struct NightAction {
    pub phase: Period,
    pub action: Deed,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<PublicKey>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Deed {
    Kill,
    See,
    Protect,
    None,
}

impl Deed {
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
