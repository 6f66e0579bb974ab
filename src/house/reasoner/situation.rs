//! What one seat knows and believes at one moment. Every choice is made from it.

use super::beliefs::{Deal, Odds, best};
use super::memory::Memory;
use super::persona::Persona;
use super::phrases::Language;
use crate::game::{Cause, Floor, Names, Role, Seat, Seats, Stall, Talk, View};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// A speech limit, in characters, below which small talk is left out.
const SHORT_SPEECH_LIMIT: usize = 300;

/// The traits that a reasoner keeps through a game.
#[derive(Clone, Copy)]
pub struct Traits {
    pub persona: &'static Persona,
    /// How willing it is to take risks in this game, from 0 to 1.
    pub boldness: f32,
    pub seed: u64,
    pub language: Language,
}

/// A seat's view and memory, with the odds that follow from them.
pub struct Situation<'a> {
    pub view: &'a View<'a>,
    pub memory: &'a Memory,
    pub persona: &'a Persona,
    pub boldness: f32,
    pub language: Language,
    seed: u64,
    pub me: Seat,
    pub role: Role,
    /// Living fellow wolves.
    pub partners: Seats,
    /// Every living player but this seat, partners included.
    pub others: Seats,
    /// The odds given everything that this seat knows.
    pub private_odds: Odds,
    /// The odds that it argues from in public. For a wolf they are what an innocent player in its
    /// seat would believe, and for anyone else they equal `private_odds`.
    pub public_odds: Odds,
}

impl<'a> Situation<'a> {
    /// Works out the odds for the view's seat. It is `None` for a spectator's view.
    pub fn new(view: &'a View<'a>, memory: &'a Memory, traits: Traits) -> Option<Self> {
        let (me, secrets) = (view.me.as_ref()?, &memory.secrets);
        let agrees = |deal: &Deal, visions: &[(Seat, bool)]| {
            visions.iter().all(|&(seat, is_wolf)| deal.is_wolf(seat) == is_wolf)
        };
        let fits = |deal: &Deal| {
            deal.role(me.seat) == me.role
                && me.pack.iter().all(|seat| deal.is_wolf(seat))
                && agrees(deal, &secrets.visions)
        };
        // An attacked player is taken to be innocent. Some rulesets let the wolves attack their
        // own, so the assumption is dropped if no deal fits it.
        let prey = secrets.saved.or(secrets.attacked);
        let private_odds = memory.beliefs.odds(|deal| fits(deal) && deal.wolves_among(prey) == 0);
        let private_odds = private_odds.or_else(|| memory.beliefs.odds(fits)).unwrap_or_default();
        let mut public_odds = private_odds;
        if me.role == Role::Werewolf {
            let own = memory.of(me.seat);
            let story =
                |deal: &Deal| Some(deal.role(me.seat)) == own.claim && agrees(deal, &own.reports);
            let innocent = || memory.beliefs.odds(|deal| !deal.is_wolf(me.seat));
            public_odds = own
                .claim
                .and_then(|_| memory.beliefs.odds(story))
                .or_else(innocent)
                .unwrap_or_default();
        }
        let others = view.alive().without(me.seat);
        let Traits { persona, boldness, seed, language } = traits;
        Some(Self {
            view,
            memory,
            persona,
            boldness,
            language,
            seed,
            me: me.seat,
            role: me.role,
            partners: me.pack.among(others),
            others,
            private_odds,
            public_odds,
        })
    }

    /// Returns how often a player usually speaks in a day.
    pub fn turns_a_day(&self) -> u8 {
        match self.view.rules.talk {
            Talk::Rounds(rounds) => rounds,
            Talk::Circle => 1,
            Talk::Open(_) => 2,
        }
    }

    /// Returns the round of today's talk: 1 while opinions are tentative, and 2 when it is time to
    /// choose. Where each player speaks only once, it is always 2.
    pub fn round(&self) -> u8 {
        match self.view.rules.talk {
            Talk::Rounds(_) => self.view.round.max(1),
            Talk::Circle => 2,
            Talk::Open(_) => 1 + u8::from(self.memory.of(self.me).today.turns > 0),
        }
    }

    /// Whether this may be the seat's last speech before the vote.
    pub fn is_final_speech(&self) -> bool {
        self.round() >= self.turns_a_day()
    }

    pub fn is_on_open_floor(&self) -> bool {
        self.view.floor == Some(Floor::Open)
    }

    pub fn has_short_speeches(&self) -> bool {
        self.view.rules.speech_limit < SHORT_SPEECH_LIMIT || self.view.rules.word_limit().is_some()
    }

    pub fn is_wolf(&self) -> bool {
        self.role == Role::Werewolf
    }

    /// Whether this seat is dead, in which case a speech is its last words.
    pub fn is_dead(&self) -> bool {
        !self.view.alive().contains(self.me)
    }

    /// Returns the seat's role if its death has shown it.
    pub fn shown(&self, seat: Seat) -> Option<Role> {
        self.view.players.get(seat.index())?.role
    }

    pub fn shown_as(&self, role: Role) -> Seats {
        Seats::first(self.view.players.len()).filter(|seat| self.shown(seat) == Some(role))
    }

    /// Returns how many wolves are alive, as this seat would say in public. Where deaths show no
    /// role, it is an estimate.
    pub fn wolves_left(&self) -> usize {
        if self.view.rules.death_reveals_role {
            return self.view.wolves().saturating_sub(self.shown_as(Role::Werewolf).len());
        }
        self.public_odds.among(self.view.alive(), Role::Werewolf).round() as usize
    }

    /// Whether voting out an innocent today would let the wolves win by the next dawn.
    pub fn is_last_chance(&self) -> bool {
        let wolves = if self.is_wolf() { 1 + self.partners.len() } else { self.wolves_left() };
        self.view.alive().len() <= 2 * wolves + 2
    }

    /// Whether the wolves win if nobody is voted out today.
    pub fn a_tie_loses(&self) -> bool {
        let Stall::QuietDays(days) = self.view.rules.stall else { return false };
        let deaths = self.view.players.iter().filter_map(|player| player.death);
        let losses = deaths.filter(|death| death.cause != Cause::Night).map(|death| death.day);
        self.view.day >= days + losses.max().unwrap_or(0)
    }

    /// Returns the player with the most votes pledged against them, if there are at least two.
    pub fn front_runner(&self) -> Option<Seat> {
        let pledged = |seat| self.memory.backers(seat).len();
        best(self.view.alive(), |seat| pledged(seat) as f32).filter(|&seat| pledged(seat) >= 2)
    }

    /// Returns a pseudo-random number from 0 to 1 that stays the same for `topic` all day.
    ///
    /// Where names are drawn, it is a hash of the names. It then differs between games but is the
    /// same for every seat, so wolves who cannot talk still choose alike. Numbered seats have the
    /// same names in every game, so there it is a hash of this reasoner's seed.
    pub fn noise(&self, topic: (usize, Seat)) -> f32 {
        let (hasher, day) = (BuildHasherDefault::<DefaultHasher>::default(), self.view.day);
        let hash = match self.view.rules.names {
            Names::Village => {
                let table = Vec::from_iter(self.view.players.iter().map(|player| player.name));
                hasher.hash_one((table, day, topic))
            }
            Names::Numbered { .. } => hasher.hash_one((self.seed, day, topic)),
        };
        (hash % 1024) as f32 / 1024.0
    }
}
