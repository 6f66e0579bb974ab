//! What one player knows: the public events and its own DMs, in whatever order they came, folded
//! into a [`Game`] that holds nothing else.
//!
//! Notices are read leniently, so that a host without `ext` needs only what `ww-2` describes.

use super::roster::{Roster, Speech};
use super::wire::{
    DM, Fate, Finding, GameRef, NOTICE, Period, RULESET, SIGNUP, SPEECH, Seconds, Secret, VOTE,
};
use crate::game::{COMMONS, Cause, Event, Game, MAX_SEATS, Move, Power, Role, Seat, Seats};
use crate::text;
use nostr_sdk::{EventId, Filter, Keys, PublicKey};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// A role and ten dawns, with room to spare.
const MAX_SECRETS: usize = 32;
/// From one player in one phase. Only one counts, but the host says which.
const MAX_ACTIONS: usize = 4;

/// A notice of any layout.
pub struct Bulletin {
    id: EventId,
    content: Value,
    pub at: Seconds,
    period: Option<Period>,
}

impl Bulletin {
    pub fn read(event: &nostr_sdk::Event) -> Option<Self> {
        let content: Value = serde_json::from_str(&event.content).ok()?;
        let period = content["phase"].as_str().and_then(Period::named).or(Period::of(event));
        let at = event.created_at.as_secs();
        (content["ruleset"] == RULESET).then_some(Self { id: event.id, content, at, period })
    }

    pub fn kind(&self) -> &str {
        self.content["type"].as_str().unwrap_or_default()
    }

    pub fn field<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Option<T> {
        T::deserialize(self.content.get(name)?).ok()
    }

    /// A list of players, each a key or an object that has one.
    pub fn people(&self, name: &str) -> impl Iterator<Item = (PublicKey, &Value)> {
        let entries = self.content[name].as_array().into_iter().flatten().take(MAX_SEATS + 1);
        entries.filter_map(|entry| {
            Some((PublicKey::deserialize(entry.get("pubkey").unwrap_or(entry)).ok()?, entry))
        })
    }

    /// Whether it vouches for this DM. A host without `ext` names none.
    fn names_dm(&self, to: PublicKey, id: EventId) -> bool {
        self.content.get("ext").is_none() || self.content["dms"][to.to_hex()] == id.to_hex()
    }
}

pub struct Knowledge {
    pub game: GameRef,
    pub keys: Keys,
    pub open: Option<Bulletin>,
    start: Option<Bulletin>,
    pub roster: Option<Roster>,
    pub has_signed_up: bool,
    openings: BTreeMap<Period, Bulletin>,
    closings: BTreeMap<Period, Bulletin>,
    /// Results that name no phase, by date. The first is that of the first phase, and so on.
    unlabelled: Vec<Bulletin>,
    /// How the game ended, in words.
    pub ending: Option<String>,
    secrets: BTreeMap<EventId, Secret>,
    speeches: BTreeSet<Speech>,
    /// Everyone's votes, and this player's night actions.
    actions: BTreeMap<(Period, Seat), Vec<(EventId, Move)>>,
}

/// An open phase in which the player is alive and has yet to act.
pub struct Turn {
    pub period: Period,
    pub seat: Seat,
    pub deadline: Option<Seconds>,
    /// All that the player knows, as the engine's events.
    pub log: Vec<Event>,
    /// False while the seer waits to be told of the night's check.
    pub is_informed: bool,
    pub speeches_today: usize,
}

impl Turn {
    pub fn game(&self) -> Game {
        let mut game = Game::new(&COMMONS);
        game.extend(self.log.iter().cloned());
        game
    }
}

impl Knowledge {
    pub fn new(game: GameRef, keys: Keys) -> Self {
        Self {
            game,
            keys,
            open: None,
            start: None,
            roster: None,
            has_signed_up: false,
            openings: BTreeMap::new(),
            closings: BTreeMap::new(),
            unlabelled: Vec::new(),
            ending: None,
            secrets: BTreeMap::new(),
            speeches: BTreeSet::new(),
            actions: BTreeMap::new(),
        }
    }

    /// There are more once the roster is known.
    pub fn filters(&self) -> Vec<Filter> {
        let (me, notices) = (self.keys.public_key(), self.game.filter(NOTICE));
        let Some(roster) = &self.roster else {
            return vec![notices, self.game.filter(SIGNUP).author(me)];
        };
        let ends = [me, roster.dm_pubkey];
        let public = |kind| self.game.filter(kind).authors(roster.keys.clone());
        let letters = Filter::new().kind(DM).authors(ends).pubkeys(ends);
        vec![notices, letters, public(VOTE), public(SPEECH)]
    }

    pub fn seat(&self) -> Option<Seat> {
        self.roster.as_ref()?.seat(&self.keys.public_key())
    }

    pub fn learn(&mut self, event: &nostr_sdk::Event) {
        let is_mine = event.pubkey == self.keys.public_key();
        self.has_signed_up |= is_mine && self.game.owns(event, SIGNUP);
        if self.game.owns(event, NOTICE) {
            return Bulletin::read(event).into_iter().for_each(|bulletin| self.file(bulletin));
        }
        let Some(roster) = &self.roster else { return };
        if event.pubkey == roster.dm_pubkey {
            let secret = self.game.unseal(&self.keys, event);
            let secret = secret.filter(|_| self.secrets.len() < MAX_SECRETS);
            self.secrets.extend(secret.map(|secret| (event.id, secret)));
        } else if let Some(speech) = roster.read_speech(event) {
            let by_author = |it: &&Speech| (it.period, it.seat) == (speech.period, speech.seat);
            let limit = COMMONS.open_talk().map_or(0, |talk| talk.chats.into());
            if self.speeches.iter().filter(by_author).count() < limit {
                self.speeches.insert(speech);
            }
        } else if let Some((period, seat, play)) = roster.read_action(event, &self.keys) {
            let is_listed = self.listed(period).is_some_and(|ids| ids.contains(&event.id));
            let known = self.actions.entry((period, seat)).or_default();
            let room = MAX_ACTIONS + usize::from(is_listed);
            if known.len() < room && known.iter().all(|(id, _)| *id != event.id) {
                known.push((event.id, play));
            }
        }
    }

    /// A host's first word on anything stands.
    fn file(&mut self, bulletin: Bulletin) {
        let quoted = |field| text::excerpt(bulletin.field(field).unwrap_or("not given"));
        match (bulletin.kind(), bulletin.period) {
            ("end", _) => self.ending = Some(format!("ended; winner: {}", quoted("winner"))),
            ("cancel", _) => self.ending = Some(format!("was cancelled: {}", quoted("reason"))),
            ("open", _) => _ = self.open.get_or_insert(bulletin),
            ("start", _) => _ = self.start.get_or_insert(bulletin),
            ("phase", Some(period)) => _ = self.openings.entry(period).or_insert(bulletin),
            ("result", Some(period)) => _ = self.closings.entry(period).or_insert(bulletin),
            ("result", None) if self.unlabelled.iter().all(|other| other.id != bulletin.id) => {
                self.unlabelled.push(bulletin);
                self.unlabelled.sort_by_key(|result| result.at);
                self.unlabelled.truncate(Period::all().count());
            }
            _ => {}
        }
        if let (None, Some(open), Some(start)) = (&self.roster, &self.open, &self.start) {
            let name = |entry: &Value| entry["name"].as_str().unwrap_or_default().to_owned();
            let seats = start.people("players").map(|(key, entry)| (key, name(entry))).collect();
            let dm_pubkey = open.field("dm_pubkey");
            self.roster = dm_pubkey.and_then(|key| Roster::new(self.game.clone(), key, seats));
        }
    }

    fn closing(&self, period: Period) -> Option<&Bulletin> {
        let by_date = || self.unlabelled.get(Period::all().position(|it| it == period)?);
        self.closings.get(&period).or_else(by_date)
    }

    fn listed(&self, period: Period) -> Option<Vec<EventId>> {
        self.closing(period)?.field("votes")
    }

    fn action(&self, period: Period, seat: Seat) -> Option<&Move> {
        let listed = self.listed(period);
        let counts = |id| listed.as_ref().is_none_or(|ids| ids.contains(id));
        self.actions.get(&(period, seat))?.iter().find(|(id, _)| counts(id)).map(|(_, play)| play)
    }

    fn told<'a>(&'a self, notice: &'a Bulletin) -> impl Iterator<Item = &'a Secret> {
        let me = self.keys.public_key();
        self.secrets.iter().filter(move |(id, _)| notice.names_dm(me, **id)).map(|entry| entry.1)
    }

    /// `None` also while the role or an earlier result has yet to arrive.
    pub fn turn(&self) -> Option<Turn> {
        let (roster, seat) = (self.roster.as_ref()?, self.seat()?);
        let (&period, opening) = self.openings.last_key_value()?;
        if self.closing(period).is_some() || self.actions.contains_key(&(period, seat)) {
            return None;
        }
        let (role, wolves) = self.told(self.start.as_ref()?).find_map(|secret| match secret {
            Secret::Role { role, wolves } => Some((role.role(), wolves)),
            _ => None,
        })?;
        let pack = wolves.iter().filter_map(|key| roster.seat(key)).collect::<Seats>().with(seat);
        let log = vec![Event::Seated { names: roster.names.clone() }, Event::Dealt { seat, role }];
        let alive = roster.seats();
        let mut story =
            Story { known: self, roster, seat, role, pack, alive, log, is_informed: true };
        story.log.extend((role == Role::Werewolf).then_some(Event::PackMet { pack }));
        for past in Period::all().take_while(|&past| past < period) {
            story.open(past);
            story.close(past, self.closing(past)?);
        }
        story.open(period);
        story.alive.contains(seat).then(|| Turn {
            period,
            seat,
            deadline: opening.field("deadline"),
            log: story.log,
            is_informed: story.is_informed,
            speeches_today: self.speeches.iter().filter(|it| it.period == period).count(),
        })
    }
}

/// Tells a game as one seat saw it.
struct Story<'a> {
    known: &'a Knowledge,
    roster: &'a Roster,
    seat: Seat,
    role: Role,
    pack: Seats,
    alive: Seats,
    log: Vec<Event>,
    is_informed: bool,
}

impl Story<'_> {
    fn open(&mut self, period: Period) {
        if period.is_day {
            let heard = self.known.speeches.iter();
            let heard = heard.filter(|it| it.period == period && self.alive.contains(it.seat));
            self.log.push(Event::TalkOpened);
            self.log.extend(heard.map(|speech| Event::Spoke {
                seat: speech.seat,
                text: Some(speech.text.clone()),
                missed: false,
            }));
        } else {
            let seats = Seats::only(self.seat).filter(|_| self.role.night_question().is_some());
            self.log.extend([Event::NightFell { day: period.day }, Event::Woke { seats }]);
        }
    }

    fn close(&mut self, period: Period, closing: &Bulletin) {
        let usual = if period.is_day { Fate::Vote } else { Fate::Kill };
        let deaths = closing.people("deaths").filter_map(|(key, entry)| {
            let cause = Fate::deserialize(&entry["cause"]).unwrap_or(usual).cause();
            Some((self.roster.seat(&key).filter(|&seat| self.alive.contains(seat))?, cause))
        });
        let deaths: Vec<(Seat, Cause)> = deaths.collect();
        let took_nobody = deaths.iter().all(|death| death.1 != usual.cause());
        if period.is_day {
            let tied = self.show_ballots(period);
            self.log.extend(took_nobody.then_some(Event::VoteFailed { tied }));
        } else {
            self.recall_night(period, closing);
            self.log.push(Event::DayBroke);
            self.log.extend(took_nobody.then_some(Event::NobodyDied));
        }
        let struck = closing.people("strikes").filter_map(|(key, _)| self.roster.seat(&key));
        self.log.extend(struck.map(|seat| Event::Struck { seat, at_night: false }));
        for (seat, cause) in deaths {
            self.alive = self.alive.without(seat);
            self.log.push(Event::Died { seat, cause, role: None });
        }
    }

    /// Returns who got the most votes.
    fn show_ballots(&mut self, period: Period) -> Seats {
        let mut counts = [0; MAX_SEATS];
        for seat in self.alive.iter() {
            let target = self.known.action(period, seat).and_then(Move::target);
            let target = target.filter(|&target| self.alive.without(seat).contains(target));
            target.into_iter().for_each(|target| counts[target.index()] += 1);
            self.log.push(Event::BallotShown { seat, target });
        }
        let most = counts.into_iter().fold(1, u8::max);
        self.alive.filter(|seat| counts[seat.index()] == most)
    }

    fn recall_night(&mut self, period: Period, closing: &Bulletin) {
        let seat = self.seat;
        let Some(&Move::Use(power, target)) = self.known.action(period, seat) else {
            self.is_informed = true;
            return;
        };
        self.log.push(Event::Chose { seat, power, target, missed: false });
        // Only the wolf whose word counts knows the prey.
        if power == Power::Kill && self.pack.among(self.alive).iter().next() == Some(seat) {
            self.log.push(Event::PackChose { target });
        }
        self.is_informed = power != Power::Peek;
        for secret in self.known.told(closing) {
            match *secret {
                Secret::Noop { n } if n == period.day => self.is_informed = true,
                Secret::SeerResult { n, target, result } if n == period.day => {
                    let is_wolf = result == Finding::Wolf;
                    let saw = |target| Event::Saw { seer: seat, target, is_wolf };
                    self.log.extend(self.roster.seat(&target).map(saw));
                    self.is_informed = true;
                }
                _ => {}
            }
        }
    }
}

/// The signup of a player who may have a wish for a name.
pub fn signup(game: &GameRef, keys: &Keys, name: Option<&str>, at: Seconds) -> nostr_sdk::Event {
    let content = name.map(|name| serde_json::json!({"name": name}).to_string());
    game.sign(keys, SIGNUP, &[], &content.unwrap_or_default(), at)
}
