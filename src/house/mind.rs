//! One seat's reading of the game at one moment, from which every choice is made.

use super::beliefs::{Odds, World, best};
use super::memory::Memory;
use super::{Language, Persona};
use crate::game::{Cause, Floor, Names, Role, Seat, Seats, Stall, Talk, View};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// A speech limit, in characters, below which small talk is left out.
const ROOMY: usize = 300;

/// What a reasoner brings to a game.
#[derive(Clone, Copy)]
pub struct Character {
    pub persona: &'static Persona,
    /// How bold it feels in this game, from 0 to 1.
    pub nerve: f32,
    pub seed: u64,
    pub language: Language,
}

pub struct Mind<'a> {
    pub view: &'a View<'a>,
    pub memory: &'a Memory,
    pub persona: &'a Persona,
    pub nerve: f32,
    pub language: Language,
    seed: u64,
    pub me: Seat,
    pub role: Role,
    /// Living fellow wolves.
    pub partners: Seats,
    /// Everyone else who lives.
    pub others: Seats,
    /// What it really thinks.
    pub known: Odds,
    /// What it lets on: for a wolf, what an innocent in its seat would think.
    pub professed: Odds,
}

impl<'a> Mind<'a> {
    pub fn new(view: &'a View<'a>, memory: &'a Memory, character: Character) -> Option<Self> {
        let (me, secrets) = (view.me.as_ref()?, &memory.secrets);
        let agrees = |world: &World, visions: &[(Seat, bool)]| {
            visions.iter().all(|&(seat, is_wolf)| world.is_wolf(seat) == is_wolf)
        };
        let fits = |world: &World| {
            world.role(me.seat) == me.role
                && me.pack.iter().all(|seat| world.is_wolf(seat))
                && agrees(world, &secrets.visions)
        };
        // Some rulesets let the wolves attack their own, so this is given up if nothing fits it.
        let prey = secrets.saved.or(secrets.attacked);
        let known = memory.beliefs.odds(|world| fits(world) && world.wolves_among(prey) == 0);
        let known = known.or_else(|| memory.beliefs.odds(fits)).unwrap_or_default();
        let mut professed = known;
        if me.role == Role::Werewolf {
            let own = memory.of(me.seat);
            let story = |world: &World| {
                Some(world.role(me.seat)) == own.claim && agrees(world, &own.reports)
            };
            let innocent = || memory.beliefs.odds(|world| !world.is_wolf(me.seat));
            professed = own
                .claim
                .and_then(|_| memory.beliefs.odds(story))
                .or_else(innocent)
                .unwrap_or_default();
        }
        let others = view.alive().without(me.seat);
        let Character { persona, nerve, seed, language } = character;
        Some(Self {
            view,
            memory,
            persona,
            nerve,
            language,
            seed,
            me: me.seat,
            role: me.role,
            partners: me.pack.among(others),
            others,
            known,
            professed,
        })
    }

    /// How often a player usually speaks in a day.
    pub fn turns_a_day(&self) -> u8 {
        match self.view.rules.talk {
            Talk::Rounds(rounds) => rounds,
            Talk::Circle => 1,
            Talk::Open(_) => 2,
        }
    }

    /// 1 while the table sounds itself out, and 2 once it is time to settle on a name.
    pub fn round(&self) -> u8 {
        match self.view.rules.talk {
            Talk::Rounds(_) => self.view.round.max(1),
            Talk::Circle => 2,
            Talk::Open(_) => 1 + u8::from(self.memory.of(self.me).today.turns > 0),
        }
    }

    /// It cannot count on another speech before the vote.
    pub fn is_last_word(&self) -> bool {
        self.round() >= self.turns_a_day()
    }

    pub fn is_on_open_floor(&self) -> bool {
        self.view.floor == Some(Floor::Open)
    }

    pub fn is_short_of_room(&self) -> bool {
        self.view.rules.speech_limit < ROOMY || self.view.rules.word_limit().is_some()
    }

    pub fn is_wolf(&self) -> bool {
        self.role == Role::Werewolf
    }

    /// Then a speech is its last words.
    pub fn is_dead(&self) -> bool {
        !self.view.alive().contains(self.me)
    }

    /// The role that a death has shown.
    pub fn shown(&self, seat: Seat) -> Option<Role> {
        self.view.players.get(seat.index())?.role
    }

    pub fn shown_as(&self, role: Role) -> Seats {
        Seats::first(self.view.players.len()).filter(|seat| self.shown(seat) == Some(role))
    }

    /// As far as it lets on. Where deaths show no role, that is an estimate.
    pub fn wolves_left(&self) -> usize {
        if self.view.rules.death_reveals_role {
            return self.view.wolves().saturating_sub(self.shown_as(Role::Werewolf).len());
        }
        self.professed.among(self.view.alive(), Role::Werewolf).round() as usize
    }

    /// One more wrong vote, and the next dawn ends the game.
    pub fn is_last_chance(&self) -> bool {
        let wolves = if self.is_wolf() { 1 + self.partners.len() } else { self.wolves_left() };
        self.view.alive().len() <= 2 * wolves + 2
    }

    /// The wolves win if nobody is out today.
    pub fn a_tie_loses(&self) -> bool {
        let Stall::QuietDays(days) = self.view.rules.stall else { return false };
        let deaths = self.view.players.iter().filter_map(|player| player.death);
        let losses = deaths.filter(|death| death.cause != Cause::Night).map(|death| death.day);
        self.view.day >= days + losses.max().unwrap_or(0)
    }

    /// The player with most votes pledged, once there are at least two.
    pub fn front_runner(&self) -> Option<Seat> {
        let pledged = |seat| self.memory.backers(seat).len();
        best(self.view.alive(), |seat| pledged(seat) as f32).filter(|&seat| pledged(seat) >= 2)
    }

    /// A number from 0 to 1 for a `topic`, which stays put from one speech to the next.
    ///
    /// Drawn names make it differ by game yet be the same for everyone, so wolves agree without a
    /// word. Numbered seats are alike in every game; there it is private, and the wolves can talk.
    pub fn whim(&self, topic: (usize, Seat)) -> f32 {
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
