//! The host of one game. It is handed events and the time, and writes what it signs into its
//! [`Ledger`], from which a new host can take over at any point.

use super::roster::{Roster, table_names};
use super::table::{Outcome, Table};
use super::wire::{
    self, Card, Closing, DM, Entrant, GameId, GameRef, NOTICE, Night, Notice, Open, Opening,
    Period, Reveal, SIGNUP, SKEW, Seconds, Secret, Start, VOTE,
};
use crate::arena::Blocklist;
use crate::game::{self, COMMONS, Move, Seat, Winner};
use crate::{house, store};
use nostr_sdk::{Event, EventId, Filter, Keys, PublicKey};
use rand::Rng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const LEDGER_FORMAT: u32 = 1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Terms {
    pub min: usize,
    pub max: usize,
    pub signup_secs: Seconds,
    pub phase_secs: Seconds,
    pub is_test: bool,
    /// How many reasoners the host brings along.
    pub house: usize,
}

/// All that a host must remember. It has no `Debug`, so its secrets cannot be logged.
#[derive(Serialize, Deserialize)]
pub struct Ledger {
    format: u32,
    host: PublicKey,
    id: GameId,
    pub terms: Terms,
    dm_secret: String,
    salt: String,
    signups: Vec<Event>,
    /// Empty until the deal.
    seats: Vec<(String, Card)>,
    /// The actions that counted in each closed phase, and those that count so far in the open one.
    closed: Vec<Vec<Event>>,
    open: Vec<Event>,
    /// `None` once the game is over.
    pub deadline: Option<Seconds>,
    /// In the order in which they are published.
    pub signed: Vec<Event>,
}

pub struct Host {
    pub ledger: Ledger,
    pub game: GameRef,
    keys: Keys,
    dm_keys: Keys,
    table: Option<Table>,
    nights: Vec<Night>,
}

impl Host {
    pub fn open(keys: Keys, terms: Terms, now: Seconds) -> Self {
        let (dm_keys, deadline) = (Keys::generate(), now + terms.signup_secs);
        let game = GameRef { host: keys.public_key(), id: GameId::random() };
        let ledger = Ledger {
            format: LEDGER_FORMAT,
            host: game.host,
            id: game.id.clone(),
            terms,
            dm_secret: dm_keys.secret_key().to_secret_hex(),
            salt: store::new_salt(),
            signups: Vec::new(),
            seats: Vec::new(),
            closed: Vec::new(),
            open: Vec::new(),
            deadline: Some(deadline),
            signed: Vec::new(),
        };
        let open = Open {
            moderator: game.host,
            dm_pubkey: dm_keys.public_key(),
            deadline,
            min: terms.min,
            max: terms.max,
            phase_secs: terms.phase_secs,
            test: terms.is_test,
        };
        let mut host = Self { ledger, game, keys, dm_keys, table: None, nights: Vec::new() };
        host.announce(Notice::Open(open), now);
        host
    }

    pub fn resume(keys: Keys, mut ledger: Ledger) -> Result<Self, &'static str> {
        if ledger.format != LEDGER_FORMAT {
            return Err("another version of wolfmoot wrote it");
        } else if ledger.host != keys.public_key() {
            return Err("it belongs to another key");
        }
        let dm_keys = Keys::parse(&ledger.dm_secret).or(Err("its DM key is damaged"))?;
        let game = GameRef { host: ledger.host, id: ledger.id.clone() };
        let (closed, open) = (std::mem::take(&mut ledger.closed), std::mem::take(&mut ledger.open));
        let mut host = Self { ledger, game, keys, dm_keys, table: None, nights: Vec::new() };
        if !host.ledger.seats.is_empty() {
            host.table = Some(host.lay_table().ok_or("its deal is damaged")?);
        }
        for actions in closed {
            host.ledger.open = actions;
            host.settle();
        }
        host.ledger.open = open;
        Ok(host)
    }

    pub fn winner(&self) -> Option<Winner> {
        self.table.as_ref()?.game.winner()
    }

    /// `None` before the deal and after the end.
    pub fn period(&self) -> Option<Period> {
        self.table.as_ref()?.period()
    }

    /// What the host is waiting for.
    pub fn filter(&self) -> Filter {
        let Some(table) = &self.table else { return self.game.filter(SIGNUP) };
        let filter = match table.period() {
            Some(period) if period.is_day => self.game.filter(VOTE),
            _ => Filter::new().kind(DM).pubkey(self.dm_keys.public_key()),
        };
        filter.authors(table.roster.keys_of(table.alive()))
    }

    /// The players' events that the published notices rest on.
    pub fn evidence(&self) -> impl Iterator<Item = &Event> {
        let signups = self.ledger.signups.iter().take(self.ledger.seats.len());
        signups.chain(self.ledger.closed.iter().flatten())
    }

    /// Whether the event counts. Past the deadline, as after a restart, it must be dated before it.
    pub fn hear(&mut self, event: &Event, now: Seconds) -> bool {
        let Some(deadline) = self.ledger.deadline else { return false };
        let dated = event.created_at.as_secs();
        let is_in_time = if now < deadline { dated <= deadline + SKEW } else { dated < deadline };
        // Relays discard an event that expires, and the game could then never be verified.
        if !is_in_time || wire::tag(event, "expiration").is_some() || self.has_everyone() {
            return false;
        }
        let is_new = |counted: &[Event]| counted.iter().all(|other| other.pubkey != event.pubkey);
        let (counts, counted) = match &self.table {
            Some(table) => (
                is_new(&self.ledger.open) && table.action(event, &self.dm_keys).is_some(),
                &mut self.ledger.open,
            ),
            None => (
                is_new(&self.ledger.signups)
                    && self.game.owns(event, SIGNUP)
                    && ![self.game.host, self.dm_keys.public_key()].contains(&event.pubkey),
                &mut self.ledger.signups,
            ),
        };
        counted.extend(counts.then(|| event.clone()));
        counts
    }

    /// The table is full, or every living player has acted.
    pub fn has_everyone(&self) -> bool {
        match &self.table {
            Some(table) => self.ledger.open.len() >= table.alive().len(),
            None => self.ledger.signups.len() >= self.ledger.terms.max,
        }
    }

    /// Closes the signup or the phase and opens what follows, if the time has come.
    pub fn advance(&mut self, now: Seconds, rng: &mut impl Rng) {
        if !self.ledger.deadline.is_some_and(|deadline| now >= deadline || self.has_everyone()) {
            return;
        }
        let (came, needed) = (self.ledger.signups.len(), self.ledger.terms.min);
        match self.period() {
            Some(period) => self.close(period, now),
            None if came >= needed => self.deal(now, rng),
            None => {}
        }
        self.ledger.deadline = None;
        let notices = match &self.table {
            None => vec![Notice::Cancel { reason: format!("{came} of {needed} players came") }],
            Some(table) => match (table.period(), table.game.winner()) {
                (Some(phase), _) => {
                    let deadline = now + self.ledger.terms.phase_secs;
                    self.ledger.deadline = Some(deadline);
                    let alive = table.roster.keys_of(table.alive());
                    vec![Notice::Phase(Opening { phase, deadline, alive })]
                }
                (None, winner) => vec![
                    Notice::End { winner: winner.unwrap_or(Winner::Draw).word().to_owned() },
                    Notice::Reveal(self.reveal(table)),
                ],
            },
        };
        notices.into_iter().for_each(|notice| self.announce(notice, now));
    }

    fn deal(&mut self, now: Seconds, rng: &mut impl Rng) {
        let wish = |signup: &Event| {
            let content: serde_json::Value = serde_json::from_str(&signup.content).ok()?;
            content["name"].as_str().map(str::to_owned)
        };
        let wishes = self.ledger.signups.iter().map(|signup| wish(signup).unwrap_or_default());
        let slurs = Blocklist::built_in();
        // A player called `wolf` or `abstain` would garble what everyone says.
        let names = table_names(&Vec::from_iter(wishes), |name| {
            !(game::is_answer_word(name) || house::is_game_word(name) || slurs.blocks_name(name))
        });
        let roles = COMMONS.deal(names.len()).iter().copied();
        let mut cards: Vec<Card> = roles.filter_map(Card::of).collect();
        cards.shuffle(rng);
        self.ledger.seats = names.into_iter().zip(cards).collect();
        let Some(table) = self.lay_table() else { return };

        let (letters, dms) = self.seal(table.role_secrets(), now);
        let entrant = |(signup, name): (&Event, &String)| Entrant {
            pubkey: signup.pubkey,
            name: Some(name.clone()),
            signup: signup.id,
        };
        let start = Start {
            players: self.ledger.signups.iter().zip(&table.roster.names).map(entrant).collect(),
            commit: wire::commit(&table.roles(), &self.ledger.salt),
            dm_pubkey: self.dm_keys.public_key(),
            dms,
        };
        self.announce(Notice::Start(start), now);
        self.ledger.signed.extend(letters);
        self.table = Some(table);
    }

    fn lay_table(&self) -> Option<Table> {
        let (names, cards): (Vec<_>, Vec<_>) = self.ledger.seats.iter().cloned().unzip();
        let seats = self.ledger.signups.iter().map(|signup| signup.pubkey).zip(names).collect();
        Table::deal(Roster::new(self.game.clone(), self.dm_keys.public_key(), seats)?, cards)
    }

    fn close(&mut self, phase: Period, now: Seconds) {
        let (Outcome { deaths, strikes, dawn }, listed) = self.settle();
        let (letters, dms) = self.seal(dawn, now);
        self.ledger.signed.extend(letters);
        let closing = Closing {
            phase,
            deaths,
            votes: phase.is_day.then_some(listed),
            strikes: phase.is_day.then_some(strikes),
            dms: (!phase.is_day).then_some(dms),
        };
        self.announce(Notice::Result(closing), now);
    }

    /// Plays the open phase's actions. A villager's `none` is not listed, to keep the reveal small.
    fn settle(&mut self) -> (Outcome, Vec<EventId>) {
        let Some(table) = &mut self.table else { return Default::default() };
        let (mut actions, mut listed) = (BTreeMap::<Seat, Move>::new(), Vec::new());
        for event in &self.ledger.open {
            let action = table.action(event, &self.dm_keys).filter(|it| it.1 != Move::Pass);
            listed.extend(action.as_ref().map(|_| event.id));
            actions.extend(action);
        }
        let night = table.period().filter(|period| !period.is_day);
        let outcome = table.close(&actions);
        self.nights.extend(night.map(|night| Night {
            n: night.day,
            actions: listed.clone(),
            strikes: outcome.strikes.clone(),
        }));
        self.ledger.closed.push(std::mem::take(&mut self.ledger.open));
        (outcome, listed)
    }

    fn reveal(&self, table: &Table) -> Reveal {
        let key =
            |player: &PublicKey| Some((*player, wire::conversation_key(&self.dm_keys, player)?));
        Reveal {
            salt: self.ledger.salt.clone(),
            roles: table.roles(),
            nights: self.nights.clone(),
            keys: table.roster.keys.iter().filter_map(key).collect(),
            dm_secret: self.ledger.dm_secret.clone(),
        }
    }

    fn seal(
        &self,
        secrets: impl IntoIterator<Item = (PublicKey, Secret)>,
        now: Seconds,
    ) -> (Vec<Event>, BTreeMap<PublicKey, EventId>) {
        let letters = secrets.into_iter().filter_map(|(to, secret)| {
            let letter = self.game.seal(&self.dm_keys, to, secret, now)?;
            let entry = (to, letter.id);
            Some((letter, entry))
        });
        letters.unzip()
    }

    fn announce(&mut self, notice: Notice, now: Seconds) {
        let seq = self.ledger.signed.iter().filter(|event| event.kind == NOTICE).count();
        self.ledger.signed.push(self.game.announce(&self.keys, seq, notice, now));
    }
}
