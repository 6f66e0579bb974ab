//! What one player knows: the public events and its own DMs, in whatever order they came, folded
//! into a [`Game`] that holds nothing else.

use crate::game::{self, Ballots, Cause, Event, Game, Move, Power, Role, Seat, Seats};
use crate::nostr::wire::{
    DM, DeathCause, Finding, GameRef, LenientNotice, NOTICE, Period, Roster, SIGNUP, SPEECH,
    Seconds, Secret, Speech, VOTE,
};
use crate::text;
use nostr_sdk::{EventId, Filter, Keys};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// The most DMs that are kept from the host. A game sends one for the role and at most ten at dawn.
const MAX_SECRETS: usize = 32;
/// The most actions that are kept from one player in one phase. Only one counts, but the host says
/// which.
const MAX_ACTIONS: usize = 4;

pub struct Knowledge {
    pub game: GameRef,
    pub keys: Keys,
    pub open: Option<LenientNotice>,
    start: Option<LenientNotice>,
    pub roster: Option<Roster>,
    pub has_signed_up: bool,
    openings: BTreeMap<Period, LenientNotice>,
    closings: BTreeMap<Period, LenientNotice>,
    /// Results that name no phase, by date. The first is that of the first phase, and so on.
    unlabelled: Vec<LenientNotice>,
    /// How the game ended, in words.
    pub ending: Option<String>,
    secrets: BTreeMap<EventId, Secret>,
    /// Each with its words as the engine carries them, which keep what is heard in them.
    speeches: BTreeMap<Speech, game::Speech>,
    /// Everyone's votes, and this player's night actions.
    actions: BTreeMap<(Period, Seat), Vec<(EventId, Move)>>,
}

/// An open phase in which the player is alive and has yet to act.
pub struct Turn {
    pub period: Period,
    pub seat: Seat,
    pub deadline: Option<Seconds>,
    /// All that the player knows.
    pub game: Game,
    /// False while the seer waits to be told of the night's check.
    pub is_informed: bool,
    pub speeches_today: usize,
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
            speeches: BTreeMap::new(),
            actions: BTreeMap::new(),
        }
    }

    /// The filters for the events that this player needs. There are more once the roster is known.
    pub fn filters(&self) -> Vec<Filter> {
        let (me, notices) = (self.keys.public_key(), self.game.filter(NOTICE));
        let Some(roster) = &self.roster else {
            return vec![notices, self.game.filter(SIGNUP).author(me)];
        };
        let ends = [me, roster.dm_pubkey];
        let public = |kind| self.game.filter(kind).authors(roster.keys.clone());
        let dm_events = Filter::new().kind(DM).authors(ends).pubkeys(ends);
        vec![notices, dm_events, public(VOTE), public(SPEECH)]
    }

    pub fn seat(&self) -> Option<Seat> {
        self.roster.as_ref()?.seat(&self.keys.public_key())
    }

    pub fn learn(&mut self, event: &nostr_sdk::Event) {
        let is_mine = event.pubkey == self.keys.public_key();
        self.has_signed_up |= is_mine && self.game.owns(event, SIGNUP);
        if self.game.owns(event, NOTICE) {
            let Some(notice) = LenientNotice::read(event) else { return };
            return self.learn_notice(notice);
        }
        let Some(roster) = &self.roster else { return };
        if event.pubkey == roster.dm_pubkey {
            let secret = self.game.decrypt_dm(&self.keys, event);
            let secret = secret.filter(|_| self.secrets.len() < MAX_SECRETS);
            self.secrets.extend(secret.map(|secret| (event.id, secret)));
        } else if let Some(speech) = roster.read_speech(event) {
            let by_author = |it: &&Speech| (it.period, it.seat) == (speech.period, speech.seat);
            let limit = roster.rules.speeches.into();
            if self.speeches.keys().filter(by_author).count() < limit {
                self.speeches.entry(speech).or_insert_with_key(|it| game::Speech::from(&*it.text));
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

    /// Records a notice. If the host opens, starts or closes the same thing twice, the first notice
    /// is kept.
    fn learn_notice(&mut self, notice: LenientNotice) {
        let quoted = |field| text::excerpt(notice.field(field).unwrap_or("not given"));
        match (notice.kind(), notice.period) {
            ("end", _) => self.ending = Some(format!("ended; winner: {}", quoted("winner"))),
            ("cancel", _) => self.ending = Some(format!("was cancelled: {}", quoted("reason"))),
            ("open", _) => _ = self.open.get_or_insert(notice),
            ("start", _) => _ = self.start.get_or_insert(notice),
            ("phase", Some(period)) => _ = self.openings.entry(period).or_insert(notice),
            ("result", Some(period)) => _ = self.closings.entry(period).or_insert(notice),
            ("result", None) if self.unlabelled.iter().all(|other| other.id != notice.id) => {
                self.unlabelled.push(notice);
                self.unlabelled.sort_by_key(|result| result.at);
                self.unlabelled.truncate(Period::all().count());
            }
            _ => {}
        }
        if let (None, Some(open), Some(start)) = (&self.roster, &self.open, &self.start) {
            let name = |entry: &Value| entry["name"].as_str().unwrap_or_default().to_owned();
            let seats = start.people("players").map(|(key, entry)| (key, name(entry))).collect();
            let dm_pubkey = open.field("dm_pubkey");
            let known = open.rules().ok().zip(dm_pubkey);
            self.roster =
                known.and_then(|(rules, key)| Roster::new(self.game.clone(), rules, key, seats));
        }
    }

    fn closing(&self, period: Period) -> Option<&LenientNotice> {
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

    fn told<'a>(&'a self, notice: &'a LenientNotice) -> impl Iterator<Item = &'a Secret> {
        let me = self.keys.public_key();
        self.secrets.iter().filter(move |(id, _)| notice.names_dm(me, **id)).map(|entry| entry.1)
    }

    /// The player's open turn, if it has one. It is also `None` while the role or an earlier result
    /// has yet to arrive.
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
        let mut builder =
            LogBuilder { known: self, roster, seat, role, pack, alive, log, is_informed: true };
        builder.log.extend(role.is_in_pack().then_some(Event::PackMet { pack }));
        for past in Period::all().take_while(|&past| past < period) {
            builder.open(past);
            builder.close(past, self.closing(past)?);
        }
        builder.open(period);
        let mut game = Game::new(roster.rules);
        game.extend(builder.log);
        builder.alive.contains(seat).then(|| Turn {
            period,
            seat,
            deadline: opening.field("deadline"),
            game,
            is_informed: builder.is_informed,
            speeches_today: self.speeches.keys().filter(|it| it.period == period).count(),
        })
    }
}

/// Builds the log of the engine's events that one seat has seen.
struct LogBuilder<'a> {
    known: &'a Knowledge,
    roster: &'a Roster,
    seat: Seat,
    role: Role,
    pack: Seats,
    alive: Seats,
    log: Vec<Event>,
    is_informed: bool,
}

impl LogBuilder<'_> {
    fn open(&mut self, period: Period) {
        if period.is_day {
            let heard = self.known.speeches.iter();
            let heard = heard.filter(|(it, _)| it.period == period && self.alive.contains(it.seat));
            self.log.push(Event::TalkOpened);
            self.log.extend(heard.map(|(speech, words)| Event::Spoke {
                seat: speech.seat,
                text: Some(words.clone()),
                missed: false,
            }));
        } else {
            let seats = Seats::only(self.seat).filter(|_| self.role.night_question().is_some());
            self.log.extend([Event::NightFell { day: period.day }, Event::Woke { seats }]);
        }
    }

    fn close(&mut self, period: Period, closing: &LenientNotice) {
        let usual = if period.is_day { DeathCause::Vote } else { DeathCause::Kill };
        let deaths = closing.people("deaths").filter_map(|(key, entry)| {
            let cause = DeathCause::deserialize(&entry["cause"]).unwrap_or(usual).cause();
            Some((self.roster.seat(&key).filter(|&seat| self.alive.contains(seat))?, cause))
        });
        let deaths: Vec<(Seat, Cause)> = deaths.collect();
        let took_nobody = deaths.iter().all(|death| death.1 != usual.cause());
        if period.is_day {
            let ballots = self.ballots(period);
            self.log
                .extend(ballots.iter().map(|(seat, target)| Event::BallotShown { seat, target }));
            let tied = ballots.leaders(self.alive);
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

    /// The day's ballots that this player has seen. An illegal one is an abstention.
    fn ballots(&self, period: Period) -> Ballots {
        let mut ballots = Ballots::default();
        for seat in self.alive.iter() {
            let target = self.known.action(period, seat).and_then(Move::target);
            ballots.cast(seat, target.filter(|&target| self.alive.without(seat).contains(target)));
        }
        ballots
    }

    fn recall_night(&mut self, period: Period, closing: &LenientNotice) {
        let seat = self.seat;
        let Some(&Move::Use(power, target)) = self.known.action(period, seat) else {
            self.is_informed = true;
            return;
        };
        self.log.push(Event::Chose { seat, power, target, missed: false });
        // Wolves do not see each other's choices, so only the deciding wolf knows the pack's
        // target.
        let deciding = self.roster.rules.pack.deciding_wolf(self.pack.among(self.alive), None);
        if power == Power::Kill && deciding == Some(seat) {
            self.log.push(Event::PackChose { target });
        }
        self.is_informed = power != Power::Peek;
        for secret in self.known.told(closing) {
            match *secret {
                Secret::Noop { n } if n == period.day => self.is_informed = true,
                Secret::SeerResult { n, target, result } if n == period.day => {
                    let is_wolf = result == Finding::Wolf;
                    let saw = |target| Event::Saw { seer: seat, target, is_wolf, role: None };
                    self.log.extend(self.roster.seat(&target).map(saw));
                    self.is_informed = true;
                }
                _ => {}
            }
        }
    }
}
