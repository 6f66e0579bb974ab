//! The events of `ww-2`: their kinds and tags, and how they are signed, encrypted and checked.

use super::messages::{
    DmPlaintext, EXT, Envelope, GameId, Notice, Period, RULESET, Seconds, WireRole,
};
use crate::proof;
use nostr_sdk::nips::nip04;
use nostr_sdk::{
    Alphabet, Event, EventBuilder, Filter, Keys, Kind, PublicKey, SingleLetterTag, Tag, Timestamp,
    util,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;

pub const NOTICE: Kind = Kind::Custom(4410);
pub const SIGNUP: Kind = Kind::Custom(4411);
pub const SPEECH: Kind = Kind::Custom(4412);
pub const VOTE: Kind = Kind::Custom(4413);
pub const DM: Kind = Kind::EncryptedDirectMessage;

const TOPIC: &str = "agentcommons-werewolf";
/// How far ahead a player's clock may be, in seconds.
pub const SKEW: u64 = 60;
/// The limits on an event's content and tags together, in bytes: for a notice, and for any other.
pub const MAX_NOTICE: usize = 32 * 1024;
const MAX_OTHER: usize = 8 * 1024;
/// The length to which a DM is padded. Its length is public, and would otherwise show the role.
const PADDED_LENGTH: usize = 512;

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

/// Identifies a game. Anyone may use any id, so the host is a part of it.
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
        let content = json(&Envelope { ruleset, game, ext: EXT, seq, notice });
        self.sign(keys, NOTICE, &tags, &content, at)
    }

    /// Encrypts and signs a DM of this game. It returns `None` if `to` is not a valid public key.
    pub fn encrypt_dm(
        &self,
        from: &Keys,
        to: PublicKey,
        body: impl Serialize,
        at: Seconds,
    ) -> Option<Event> {
        let dm = json(&DmPlaintext { game: Some(self.id.clone()), body });
        let padded = format!("{dm:<PADDED_LENGTH$}");
        let content = nip04::encrypt(from.secret_key(), &to, padded).ok()?;
        Some(self.sign(from, DM, &[["p", &to.to_hex()]], &content, at))
    }

    /// Reads a DM of this game that `reader` sent or was sent.
    pub fn decrypt_dm<T: DeserializeOwned>(&self, reader: &Keys, event: &Event) -> Option<T> {
        let to = recipient(event)?;
        let other = match reader.public_key() {
            own if own == to => event.pubkey,
            own if own == event.pubkey => to,
            _ => return None,
        };
        let plain = nip04::decrypt(reader.secret_key(), &other, &event.content).ok()?;
        let dm: DmPlaintext<T> = serde_json::from_str(&plain).ok()?;
        dm.game.is_none_or(|game| game == self.id).then_some(dm.body)
    }
}

pub fn recipient(dm: &Event) -> Option<PublicKey> {
    PublicKey::from_hex(tag(dm, "p").filter(|_| dm.kind == DM)?).ok()
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("wire types hold only strings, numbers and lists")
}

pub fn commit(roles: &BTreeMap<PublicKey, WireRole>, salt: &str) -> String {
    proof::commit_to_cast(roles.iter().map(|(key, wire_role)| (key.to_hex(), wire_role)), salt)
}

pub fn conversation_key(dm_keys: &Keys, player: &PublicKey) -> Option<String> {
    util::generate_shared_key(dm_keys.secret_key(), player).ok().map(|key| proof::hex(&key))
}

impl Period {
    /// The period that the event's `phase` tag names.
    pub fn of(event: &Event) -> Option<Self> {
        Self::named(tag(event, "phase")?)
    }
}

/// Signs a player's signup, with the name that it asks for if any.
pub fn signup(game: &GameRef, keys: &Keys, name: Option<&str>, at: Seconds) -> Event {
    let content = name.map(|name| serde_json::json!({"name": name}).to_string());
    game.sign(keys, SIGNUP, &[], &content.unwrap_or_default(), at)
}
