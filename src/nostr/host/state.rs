//! The host of one game. It is handed events and the time, and writes what it signs into its
//! [`SavedGame`], from which a new host can take over at any point.

use crate::game::{COMMONS, Move, Rules, Seat, Winner};
use crate::moderation::Blocklist;
use crate::nostr::phases::{PhaseOutcome, PhasedGame};
use crate::nostr::wire::{
    self, DM, GameId, GameRef, NOTICE, Night, Notice, Open, Period, PhaseResult, PhaseStart,
    Reveal, Roster, SIGNUP, SKEW, SeatedPlayer, Seconds, Secret, Start, VOTE, WireRole,
    table_names,
};
use crate::{proof, reading};
use nostr_sdk::{Event, EventId, Filter, Keys, PublicKey};
use rand::Rng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const SAVED_GAME_FORMAT: u32 = 1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct GameSettings {
    pub min: usize,
    pub max: usize,
    pub signup_secs: Seconds,
    pub phase_secs: Seconds,
    pub is_test: bool,
    /// How many seats the host fills with built-in reasoners.
    pub house: usize,
}

/// All that a host must remember. It has no `Debug`, so its secrets cannot be logged.
#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    format: u32,
    host: PublicKey,
    id: GameId,
    #[serde(default = "crate::game::first_rules_version")]
    rules_version: u32,
    #[serde(rename = "terms")]
    pub settings: GameSettings,
    dm_secret: String,
    salt: String,
    signups: Vec<Event>,
    /// Each seat's name and role. It is empty until the deal.
    seats: Vec<(String, WireRole)>,
    /// The actions that counted in each closed phase, and those that count so far in the open one.
    closed: Vec<Vec<Event>>,
    open: Vec<Event>,
    /// When the signup or the open phase ends. It is `None` once the game is over.
    pub deadline: Option<Seconds>,
    /// Every event that the host has signed, in the order in which they are published.
    pub signed: Vec<Event>,
}

pub struct Host {
    pub saved: SavedGame,
    pub game: GameRef,
    rules: &'static Rules,
    keys: Keys,
    dm_keys: Keys,
    engine: Option<PhasedGame>,
    nights: Vec<Night>,
}

impl Host {
    pub fn open(keys: Keys, settings: GameSettings, now: Seconds) -> Self {
        let (dm_keys, deadline) = (Keys::generate(), now + settings.signup_secs);
        let game = GameRef { host: keys.public_key(), id: GameId::random() };
        let rules = &COMMONS;
        let saved = SavedGame {
            format: SAVED_GAME_FORMAT,
            host: game.host,
            id: game.id.clone(),
            rules_version: rules.version,
            settings,
            dm_secret: dm_keys.secret_key().to_secret_hex(),
            salt: proof::new_salt(),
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
            min: settings.min,
            max: settings.max,
            phase_secs: settings.phase_secs,
            test: settings.is_test,
            rules_version: rules.version,
        };
        let mut host = Self { saved, game, rules, keys, dm_keys, engine: None, nights: Vec::new() };
        host.announce(Notice::Open(open), now);
        host
    }

    pub fn resume(keys: Keys, mut saved: SavedGame) -> Result<Self, &'static str> {
        if saved.format != SAVED_GAME_FORMAT {
            return Err("another version of wolfmoot wrote it");
        } else if saved.host != keys.public_key() {
            return Err("it belongs to another key");
        }
        let rules = wire::rules_at(saved.rules_version)
            .or(Err("its version of the rules is unknown; upgrade wolfmoot"))?;
        let dm_keys = Keys::parse(&saved.dm_secret).or(Err("its DM key is damaged"))?;
        let game = GameRef { host: saved.host, id: saved.id.clone() };
        let (closed, open) = (std::mem::take(&mut saved.closed), std::mem::take(&mut saved.open));
        let mut host = Self { saved, game, rules, keys, dm_keys, engine: None, nights: Vec::new() };
        if !host.saved.seats.is_empty() {
            host.engine = Some(host.deal_saved_seats().ok_or("its deal is damaged")?);
        }
        for actions in closed {
            host.saved.open = actions;
            host.settle();
        }
        host.saved.open = open;
        Ok(host)
    }

    pub fn winner(&self) -> Option<Winner> {
        self.engine.as_ref()?.game.winner()
    }

    /// The open phase. It is `None` before the deal and after the end.
    pub fn period(&self) -> Option<Period> {
        self.engine.as_ref()?.period()
    }

    /// The filter for the events that the host is waiting for.
    pub fn filter(&self) -> Filter {
        let Some(engine) = &self.engine else { return self.game.filter(SIGNUP) };
        let filter = match engine.period() {
            Some(period) if period.is_day => self.game.filter(VOTE),
            _ => Filter::new().kind(DM).pubkey(self.dm_keys.public_key()),
        };
        filter.authors(engine.roster.keys_of(engine.alive()))
    }

    /// The players' signups and actions that the published notices refer to.
    pub fn evidence(&self) -> impl Iterator<Item = &Event> {
        let signups = self.saved.signups.iter().take(self.saved.seats.len());
        signups.chain(self.saved.closed.iter().flatten())
    }

    /// Takes in a player's event, and returns whether it counts. Past the deadline, as after a
    /// restart, it must be dated before the deadline.
    pub fn hear(&mut self, event: &Event, now: Seconds) -> bool {
        let Some(deadline) = self.saved.deadline else { return false };
        let dated = event.created_at.as_secs();
        let is_in_time = if now < deadline { dated <= deadline + SKEW } else { dated < deadline };
        // Relays discard an event that expires, and the game could then never be verified.
        if !is_in_time || wire::tag(event, "expiration").is_some() || self.has_everyone() {
            return false;
        }
        let is_player = ![self.game.host, self.dm_keys.public_key()].contains(&event.pubkey);
        let counted =
            if self.engine.is_some() { &mut self.saved.open } else { &mut self.saved.signups };
        let counts = counted.iter().all(|other| other.pubkey != event.pubkey)
            && match &self.engine {
                Some(engine) => engine.action(event, &self.dm_keys).is_some(),
                None => is_player && self.game.owns(event, SIGNUP),
            };
        counted.extend(counts.then(|| event.clone()));
        counts
    }

    /// Whether there is nobody left to wait for: every seat is taken, or every living player has
    /// acted.
    pub fn has_everyone(&self) -> bool {
        match &self.engine {
            Some(engine) => self.saved.open.len() >= engine.alive().len(),
            None => self.saved.signups.len() >= self.saved.settings.max,
        }
    }

    /// Closes the signup or the phase and opens what follows, if the time has come.
    pub fn advance(&mut self, now: Seconds, rng: &mut impl Rng) {
        if !self.saved.deadline.is_some_and(|deadline| now >= deadline || self.has_everyone()) {
            return;
        }
        let (came, needed) = (self.saved.signups.len(), self.saved.settings.min);
        match self.period() {
            Some(period) => self.close(period, now),
            None if came >= needed => self.deal(now, rng),
            None => {}
        }
        self.saved.deadline = None;
        let notices = match &self.engine {
            None => vec![Notice::Cancel { reason: format!("{came} of {needed} players came") }],
            Some(engine) => match (engine.period(), engine.game.winner()) {
                (Some(phase), _) => {
                    let deadline = now + self.saved.settings.phase_secs;
                    self.saved.deadline = Some(deadline);
                    let alive = engine.roster.keys_of(engine.alive());
                    vec![Notice::Phase(PhaseStart { phase, deadline, alive })]
                }
                (None, winner) => vec![
                    Notice::End { winner: winner.unwrap_or(Winner::Draw).word().to_owned() },
                    Notice::Reveal(self.reveal(engine)),
                ],
            },
        };
        notices.into_iter().for_each(|notice| self.announce(notice, now));
    }

    fn deal(&mut self, now: Seconds, rng: &mut impl Rng) {
        let requested = |signup: &Event| {
            let content: serde_json::Value = serde_json::from_str(&signup.content).ok()?;
            content["name"].as_str().map(str::to_owned)
        };
        let requested_names =
            self.saved.signups.iter().map(|signup| requested(signup).unwrap_or_default());
        let slurs = Blocklist::built_in();
        // A player called `wolf` or `abstain` would garble what everyone says.
        let names = table_names(&Vec::from_iter(requested_names), |name| {
            !(reading::is_reserved(name) || slurs.blocks_name(name))
        });
        let roles = self.rules.deal(names.len()).iter().copied();
        let mut wire_roles: Vec<WireRole> = roles.filter_map(WireRole::of).collect();
        wire_roles.shuffle(rng);
        self.saved.seats = names.into_iter().zip(wire_roles).collect();
        let Some(engine) = self.deal_saved_seats() else { return };

        let (dm_events, dms) = self.encrypt_dms(engine.role_secrets(), now);
        let seated = |(signup, name): (&Event, &String)| SeatedPlayer {
            pubkey: signup.pubkey,
            name: Some(name.clone()),
            signup: signup.id,
        };
        let start = Start {
            players: self.saved.signups.iter().zip(&engine.roster.names).map(seated).collect(),
            commit: wire::commit(&engine.roles(), &self.saved.salt),
            dm_pubkey: self.dm_keys.public_key(),
            dms,
        };
        self.announce(Notice::Start(start), now);
        self.saved.signed.extend(dm_events);
        self.engine = Some(engine);
    }

    fn deal_saved_seats(&self) -> Option<PhasedGame> {
        let (names, wire_roles): (Vec<_>, Vec<_>) = self.saved.seats.iter().cloned().unzip();
        let seats = self.saved.signups.iter().map(|signup| signup.pubkey).zip(names).collect();
        let roster = Roster::new(self.game.clone(), self.rules, self.dm_keys.public_key(), seats)?;
        PhasedGame::deal(roster, wire_roles)
    }

    fn close(&mut self, phase: Period, now: Seconds) {
        let (PhaseOutcome { deaths, strikes, dawn_secrets }, listed) = self.settle();
        let (dm_events, dms) = self.encrypt_dms(dawn_secrets, now);
        self.saved.signed.extend(dm_events);
        let closing = PhaseResult {
            phase,
            deaths,
            votes: phase.is_day.then_some(listed),
            strikes: phase.is_day.then_some(strikes),
            dms: (!phase.is_day).then_some(dms),
        };
        self.announce(Notice::Result(closing), now);
    }

    /// Plays the open phase's actions. A villager's `none` is not listed, to keep the reveal small.
    fn settle(&mut self) -> (PhaseOutcome, Vec<EventId>) {
        let Some(engine) = &mut self.engine else { return Default::default() };
        let (mut actions, mut listed) = (BTreeMap::<Seat, Move>::new(), Vec::new());
        for event in &self.saved.open {
            let action = engine.action(event, &self.dm_keys).filter(|it| it.1 != Move::Pass);
            listed.extend(action.as_ref().map(|_| event.id));
            actions.extend(action);
        }
        let night = engine.period().filter(|period| !period.is_day);
        let outcome = engine.close(&actions);
        self.nights.extend(night.map(|night| Night {
            n: night.day,
            actions: listed.clone(),
            strikes: outcome.strikes.clone(),
        }));
        self.saved.closed.push(std::mem::take(&mut self.saved.open));
        (outcome, listed)
    }

    fn reveal(&self, engine: &PhasedGame) -> Reveal {
        let key =
            |player: &PublicKey| Some((*player, wire::conversation_key(&self.dm_keys, player)?));
        Reveal {
            salt: self.saved.salt.clone(),
            roles: engine.roles(),
            nights: self.nights.clone(),
            keys: engine.roster.keys.iter().filter_map(key).collect(),
            dm_secret: self.saved.dm_secret.clone(),
        }
    }

    fn encrypt_dms(
        &self,
        secrets: impl IntoIterator<Item = (PublicKey, Secret)>,
        now: Seconds,
    ) -> (Vec<Event>, BTreeMap<PublicKey, EventId>) {
        let dm_events = secrets.into_iter().filter_map(|(to, secret)| {
            let dm = self.game.encrypt_dm(&self.dm_keys, to, secret, now)?;
            let entry = (to, dm.id);
            Some((dm, entry))
        });
        dm_events.unzip()
    }

    fn announce(&mut self, notice: Notice, now: Seconds) {
        let seq = self.saved.signed.iter().filter(|event| event.kind == NOTICE).count();
        self.saved.signed.push(self.game.announce(&self.keys, seq, notice, now));
    }
}
