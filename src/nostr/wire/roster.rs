//! Who sits where and under what name, and their moves as events.

use super::events::{self, GameRef, SPEECH, VOTE};
use super::messages::{NightAction, NightMessage, Period, Seconds};
use crate::game::{ABSTAIN, Move, Rules, Seat, Seats, VILLAGE_NAMES};
use crate::text;
use nostr_sdk::{Event, EventId, Keys, PublicKey};
use std::ops::RangeInclusive;
use std::sync::Arc;

const NAME_LENGTH: RangeInclusive<usize> = 2..=16;

#[derive(Clone, Debug)]
pub struct Roster {
    pub game: GameRef,
    pub rules: &'static Rules,
    pub dm_pubkey: PublicKey,
    /// The players' keys in seat order, which is also the order of `names`.
    pub keys: Vec<PublicKey>,
    pub names: Vec<String>,
}

/// Gives each seat a name of one ASCII word, no two alike. A requested name that cannot be made
/// into one is replaced by a village name. Running this on its own result changes nothing, so every
/// reader arrives at the host's names.
pub fn table_names(requested_names: &[String], is_allowed: impl Fn(&str) -> bool) -> Vec<String> {
    let is_free =
        |name: &str, taken: &[String]| !taken.iter().any(|other| other.eq_ignore_ascii_case(name));
    let mut names = Vec::new();
    for requested in requested_names {
        let letters = requested.chars().filter(char::is_ascii_alphanumeric);
        let name: String =
            letters.skip_while(char::is_ascii_digit).take(*NAME_LENGTH.end()).collect();
        let fits = NAME_LENGTH.contains(&name.len()) && is_free(&name, &names) && is_allowed(&name);
        names.push(if fits { name } else { String::new() });
    }
    for seat in 0..names.len() {
        if names[seat].is_empty() {
            let spares = VILLAGE_NAMES.into_iter().filter(|name| is_free(name, &names));
            let spare = spares.min_by_key(|name| !is_allowed(name));
            names[seat] = spare.unwrap_or_default().to_owned();
        }
    }
    names
}

/// A speech, fitted to the ruleset's limit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Speech {
    pub period: Period,
    pub at: Seconds,
    /// How many speeches its author had heard that day, which orders those of one second.
    heard: usize,
    id: EventId,
    pub seat: Seat,
    pub text: Arc<str>,
}

impl Roster {
    /// Builds a roster. It returns `None` unless the players are all different, and as many as the
    /// rules allow.
    pub fn new(
        game: GameRef,
        rules: &'static Rules,
        dm_pubkey: PublicKey,
        seats: Vec<(PublicKey, String)>,
    ) -> Option<Self> {
        let (keys, requested_names): (Vec<_>, Vec<_>) = seats.into_iter().unzip();
        let is_table =
            rules.has_size(keys.len()) && (0..keys.len()).all(|at| !keys[..at].contains(&keys[at]));
        let names = is_table.then(|| table_names(&requested_names, |_| true))?;
        Some(Self { game, rules, dm_pubkey, keys, names })
    }

    pub fn seat(&self, key: &PublicKey) -> Option<Seat> {
        Seat::new(self.keys.iter().position(|seated| seated == key)?)
    }

    pub fn key(&self, seat: Seat) -> PublicKey {
        self.keys[seat.index()]
    }

    pub fn keys_of(&self, seats: Seats) -> Vec<PublicKey> {
        seats.iter().map(|seat| self.key(seat)).collect()
    }

    pub fn seats(&self) -> Seats {
        Seats::first(self.keys.len())
    }

    /// Reads a vote or a night DM, with `none` as a pass. Whether it is legal is judged later.
    pub fn read_action(&self, event: &Event, reader: &Keys) -> Option<(Period, Seat, Move)> {
        let seat = self.seat(&event.pubkey)?;
        if self.game.owns(event, VOTE) {
            let target = match events::tag(event, "p")? {
                ABSTAIN => None,
                key => Some(self.seat(&PublicKey::from_hex(key).ok()?)?),
            };
            return Some((Period::of(event).filter(|it| it.is_day)?, seat, Move::Vote(target)));
        }
        events::recipient(event).filter(|&to| to == self.dm_pubkey)?;
        let NightMessage { phase, action, target } = self.game.decrypt_dm(reader, event)?;
        let play = match action.power() {
            Some(power) => Move::Use(power, self.seat(&target?)?),
            None => Move::Pass,
        };
        (!phase.is_day).then_some((phase, seat, play))
    }

    /// The inverse of [`Self::read_action`].
    pub fn write_action(
        &self,
        keys: &Keys,
        phase: Period,
        play: &Move,
        at: Seconds,
    ) -> Option<Event> {
        let target = play.target().map(|seat| self.key(seat));
        let power = match *play {
            Move::Vote(_) => {
                let target = target.map_or(ABSTAIN.to_owned(), |key| key.to_hex());
                let tags: &[[&str; 2]] = &[["phase", &phase.to_string()], ["p", &target]];
                return Some(self.game.sign(keys, VOTE, tags, "", at));
            }
            Move::Use(power, _) => Some(power),
            _ => None,
        };
        let action = NightAction::ALL.into_iter().find(|action| action.power() == power)?;
        self.game.encrypt_dm(keys, self.dm_pubkey, NightMessage { phase, action, target }, at)
    }

    pub fn read_speech(&self, event: &Event) -> Option<Speech> {
        let seat = self.seat(&event.pubkey).filter(|_| self.game.owns(event, SPEECH))?;
        let text = text::one_line(&event.content, self.rules.speech_limit).text;
        Some(Speech {
            period: Period::of(event).filter(|period| period.is_day && !text.is_empty())?,
            at: event.created_at.as_secs(),
            heard: events::tag(event, "heard").and_then(|count| count.parse().ok()).unwrap_or(0),
            id: event.id,
            seat,
            text: text.into(),
        })
    }

    pub fn write_speech(
        &self,
        keys: &Keys,
        period: Period,
        heard: usize,
        text: &str,
        at: Seconds,
    ) -> Event {
        let tags: &[[&str; 2]] = &[["phase", &period.to_string()], ["heard", &heard.to_string()]];
        self.game.sign(keys, SPEECH, tags, text, at)
    }
}
