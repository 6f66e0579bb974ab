//! What one seat knows and believes at one moment. Every choice is made from it.

use super::beliefs::{Knowledge, Odds, best};
use super::persona::Persona;
use super::phrases::Language;
use super::record::Record;
use super::secrets::Secrets;
use crate::game::{Cause, Floor, MAX_SEATS, Role, Seat, Seats, Stall, Talk, View};
use rand::{Rng, RngExt};

/// A speech limit, in characters, below which small talk is left out.
const SHORT_SPEECH_LIMIT: usize = 300;

/// A seat's view, the public record and its own secrets, with the odds that follow from them.
pub struct Situation<'a> {
    pub view: &'a View<'a>,
    pub record: &'a Record,
    pub secrets: &'a Secrets,
    pub persona: &'a Persona,
    pub language: Language,
    /// How willing it is to take a risk in this turn, from 0 to 1.
    pub boldness: f32,
    hunches: [f32; MAX_SEATS],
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
    /// Works out the odds for the view's seat, and draws its boldness and hunches. It is `None` for
    /// a spectator's view.
    pub fn new(
        view: &'a View<'a>,
        record: &'a Record,
        secrets: &'a Secrets,
        persona: &'a Persona,
        language: Language,
        rng: &mut impl Rng,
    ) -> Option<Self> {
        let (me, beliefs) = (view.me.as_ref()?, secrets.beliefs(record));
        let known = Knowledge::of_role(me.seat, me.role)
            .with_wolves(me.pack)
            .with_visions(&secrets.visions);
        // An attacked player is taken to be innocent. Some rulesets let the wolves attack their
        // own, so the assumption is dropped if no deal fits it.
        let private_odds = beliefs.odds(known.with_innocents(secrets.saved.or(secrets.attacked)));
        let private_odds = private_odds.or_else(|| beliefs.odds(known)).unwrap_or_default();
        let mut public_odds = private_odds;
        if me.role == Role::Werewolf {
            let own = record.of(me.seat);
            let story = |role| Knowledge::of_role(me.seat, role).with_visions(&own.reports);
            let innocent = Knowledge::default().with_innocents(Seats::only(me.seat));
            public_odds = own
                .claim
                .and_then(|role| beliefs.odds(story(role)))
                .or_else(|| beliefs.odds(innocent))
                .unwrap_or_default();
        }
        let others = view.alive().without(me.seat);
        Some(Self {
            view,
            record,
            secrets,
            persona,
            language,
            boldness: 0.7 * rng.random::<f32>() + 0.3 * persona.daring,
            // Nine are drawn at any smaller table, so that a seed's game does not depend on the
            // size of the largest.
            hunches: std::array::from_fn(|at| {
                if at < view.players.len().max(9) { rng.random() } else { 0.0 }
            }),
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
            Talk::Rounds | Talk::Circle => self.view.rules.speeches,
            Talk::Open | Talk::OpenUntilVoted => 2,
        }
    }

    /// Returns the round of today's talk: 1 while opinions are tentative, and 2 when it is time to
    /// choose. Where each player speaks only once, it is always 2.
    pub fn round(&self) -> u8 {
        match self.view.rules.talk {
            Talk::Rounds => self.view.round.max(1),
            Talk::Circle => 2,
            Talk::Open | Talk::OpenUntilVoted => {
                1 + u8::from(self.record.of(self.me).today.turns > 0)
            }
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
        self.record.shown_as(role)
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
        let pledged = |seat| self.record.backers(seat).len();
        best(self.view.alive(), |seat| pledged(seat) as f32).filter(|&seat| pledged(seat) >= 2)
    }

    /// Returns this turn's random number for a seat, from 0 to 1. It settles what the evidence
    /// leaves open.
    pub fn hunch(&self, seat: Seat) -> f32 {
        self.hunches[seat.index()]
    }
}
