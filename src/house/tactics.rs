//! Whom to accuse, vote for, kill, check and protect.

use super::Persona;
use super::beliefs::{Odds, World, best};
use super::memory::Memory;
use crate::game::{Power, Role, Seat, Seats, Talk, View};
use crate::text::listed;
use rand::{Rng, RngExt};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// Above this chance of being a wolf, a partner is given up. A bold wolf holds on longer.
const LOST_CAUSE: f32 = 0.25;
/// How much a reasoner prefers to keep its word.
const INERTIA: f32 = 0.04;
/// How far a private hunch about a player can outweigh the evidence.
const GUT: f32 = 0.05;
/// How much a wolf prefers its partner's target.
const PACK_PULL: f32 = 0.12;
/// How often the pack goes for a known seer although the doctor may be there.
const GAMBLE: f32 = 0.3;

/// One seat's reading of the game at one moment.
pub struct Mind<'a> {
    pub view: &'a View<'a>,
    pub memory: &'a Memory,
    pub persona: &'a Persona,
    pub nerve: f32,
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
    pub fn new(
        view: &'a View<'a>,
        memory: &'a Memory,
        persona: &'a Persona,
        nerve: f32,
    ) -> Option<Self> {
        let me = view.me.as_ref()?;
        let agrees = |world: &World, visions: &[(Seat, bool)]| {
            visions.iter().all(|&(seat, is_wolf)| world.is_wolf(seat) == is_wolf)
        };
        let known = memory.beliefs.odds(|world| {
            world.role(me.seat) == me.role
                && me.pack.iter().all(|seat| world.is_wolf(seat))
                && memory.saved.iter().all(|seat| !world.is_wolf(seat))
                && agrees(world, &memory.visions)
        });
        let known = known.unwrap_or_default();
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
        let partners = me.pack.among(others);
        Some(Self {
            view,
            memory,
            persona,
            nerve,
            me: me.seat,
            role: me.role,
            partners,
            others,
            known,
            professed,
        })
    }

    /// How often it speaks in a day.
    pub fn turns_a_day(&self) -> u8 {
        match self.view.rules.talk {
            Talk::Rounds(rounds) => rounds,
            Talk::Circle => 1,
            Talk::Open(_) => 2,
        }
    }

    pub fn is_wolf(&self) -> bool {
        self.role == Role::Werewolf
    }

    /// The role that a death has shown.
    pub fn shown(&self, seat: Seat) -> Option<Role> {
        self.view.players.get(seat.index())?.role
    }

    pub fn shown_as(&self, role: Role) -> Seats {
        Seats::first(self.view.players.len()).filter(|seat| self.shown(seat) == Some(role))
    }

    pub fn wolves_left(&self) -> usize {
        self.view.wolves().saturating_sub(self.shown_as(Role::Werewolf).len())
    }

    /// One more wrong vote, and the next dawn ends the game.
    pub fn is_last_chance(&self) -> bool {
        self.view.alive().len() <= 2 * self.wolves_left() + 2
    }

    /// The player with most votes pledged, once there are at least two.
    pub fn front_runner(&self) -> Option<Seat> {
        let pledged = |seat| self.memory.backers(seat).len();
        best(self.view.alive(), |seat| pledged(seat) as f32).filter(|&seat| pledged(seat) >= 2)
    }

    /// A number from 0 to 1 that is the same for everyone who passes the same `topic`. It lets
    /// wolves agree without a word, and stays put from one speech to the next.
    pub fn whim(&self, topic: (usize, Seat)) -> f32 {
        let table: Vec<&str> = self.view.players.iter().map(|player| player.name).collect();
        let hash =
            BuildHasherDefault::<DefaultHasher>::default().hash_one((table, self.view.day, topic));
        (hash % 1024) as f32 / 1024.0
    }

    /// Suspicion, plus the pull of the table: a split village loses to two wolves who vote together.
    fn appeal(&self, target: Seat) -> f32 {
        let backers = self.memory.backers(target).among(self.others);
        let support: f32 = backers.iter().map(|backer| 1.0 - self.professed.wolf(backer)).sum();
        let pull = self.persona.conformity * f32::from(self.view.round.max(1)).powi(2);
        let suspicion = self.professed.wolf(target);
        let keeps_word = f32::from(self.memory.of(self.me).today.plan == Some(target));
        let joins_pack = f32::from(!backers.among(self.partners).is_empty());
        // No crowd makes a player worth voting for who cannot be a wolf.
        let doubt = (5.0 * suspicion).min(1.0);
        suspicion
            + doubt
                * (pull * support / self.others.len() as f32
                    + INERTIA * keeps_word
                    + PACK_PULL * joins_pack)
            + GUT * doubt * self.whim((self.me.index(), target))
    }

    /// Whom it wants out today, as it tells the table.
    pub fn suspect_except(&self, spared: Seats) -> Option<Seat> {
        let suspects = self.others.except(spared);
        let plainest = best(suspects, |seat| self.appeal(seat))?;
        let is_lost = self.professed.wolf(plainest) > LOST_CAUSE + 0.4 * self.nerve
            || 2 * self.memory.backers(plainest).len() > self.others.len();
        if self.partners.contains(plainest) && !is_lost {
            return best(suspects.except(self.partners), |seat| self.appeal(seat))
                .or(Some(plainest));
        }
        Some(plainest)
    }

    pub fn ballot(&self) -> Option<Seat> {
        if !self.is_wolf() {
            return self.suspect_except(Seats::NONE);
        }
        let pack = self.partners.with(self.me);
        let pledged = |seat| self.memory.backers(seat).except(pack).len();
        let latest = best(pack, |wolf| self.memory.of(wolf).today.planned_at as f32);
        let packs_plan = latest.and_then(|wolf| self.memory.of(wolf).today.plan);
        let prey = best(self.others.except(pack), |seat| {
            pledged(seat) as f32
                + 0.5 * f32::from(packs_plan == Some(seat))
                + 0.1 * self.whim((usize::MAX, seat))
        })?;
        let threat = pack.iter().map(pledged).max().unwrap_or(0);
        let promised = self.memory.of(self.me).today.plan;
        let is_urgent = self.is_last_chance()
            || promised.is_some_and(|seat| pledged(seat) + pack.len() <= threat + 1);
        let is_worth_a_lie =
            is_urgent || promised.is_none_or(|seat| pack.contains(seat) || pledged(seat) == 0);
        if pledged(prey) + pack.len() > threat && is_worth_a_lie {
            Some(prey)
        } else {
            promised.or(Some(prey))
        }
    }

    /// The target, and why.
    pub fn night_target(
        &self,
        power: Power,
        targets: Seats,
        rng: &mut impl Rng,
    ) -> Option<(Seat, String)> {
        let target = match power {
            Power::Kill => self.prey(targets.except(self.partners.with(self.me))),
            Power::Peek => best(targets, |seat| {
                let odds = self.known.wolf(seat);
                let is_new = !self.memory.visions.iter().any(|&(seen, _)| seen == seat);
                f32::from(is_new) + odds * (1.0 - odds) + 0.01 * rng.random::<f32>()
            }),
            Power::Poison => best(targets, |seat| self.known.wolf(seat)),
            Power::Protect | Power::Save => best(targets, |seat| {
                let is_known_seer = f32::from(self.memory.of(seat).claim == Some(Role::Seer))
                    * self.known.of(seat, Role::Seer);
                let is_exposed =
                    f32::from(seat == self.me && self.memory.of(seat).claim == Some(Role::Doctor));
                2.0 * is_known_seer
                    + 0.8 * is_exposed
                    + 0.3 * (1.0 - self.known.wolf(seat))
                    + 0.2 * rng.random::<f32>()
            }),
        }?;
        let (role, name) = (
            if power == Power::Peek { Role::Werewolf } else { Role::Seer },
            self.view.name(target),
        );
        let why = match self.known.of(target, role) {
            _ if target == self.me => "I am no use to anyone dead.".to_owned(),
            _ if self.view.day == 1 => {
                format!("With nothing to go on, {name} is as good a guess as any.")
            }
            odds if odds > 0.1 || power == Power::Peek => {
                format!("I put {name} at {:.0}% to be {}.", 100.0 * odds, role.with_article())
            }
            _ => format!("Nobody will vote {name} out, so that is where the wolves must strike."),
        };
        Some((target, why))
    }

    /// Uses only what both wolves know, so two reasoners choose alike.
    fn prey(&self, targets: Seats) -> Option<Seat> {
        let pack = self.partners.with(self.me);
        let public = self.memory.beliefs.odds(|_| true).unwrap_or_default();
        let doctor_lives =
            self.shown_as(Role::Doctor).is_empty() && self.view.deal().contains(&Role::Doctor);
        // The doctor reasons as the pack does, so the obvious victim is often a guarded one.
        let caprice = if doctor_lives { 0.6 } else { 0.1 };
        best(targets, |seat| {
            let claim = self.memory.of(seat).claim;
            let whim = self.whim((usize::MAX, seat));
            let is_guarded = doctor_lives
                && claim == Some(Role::Seer)
                && (self.memory.saved.contains(seat) || whim > GAMBLE);
            // Killing a rival would show whose claim was true.
            let is_rival = claim.is_some_and(|role| {
                role != Role::Villager && !self.memory.claimants(role).among(pack).is_empty()
            });
            let is_on_to_us = !self.memory.of(seat).today.accused.among(pack).is_empty();
            let worth = 3.0 * self.known.of(seat, Role::Seer) + self.known.of(seat, Role::Doctor)
                - public.wolf(seat);
            if is_guarded || is_rival {
                -1.0
            } else {
                worth + 0.1 * f32::from(is_on_to_us) + caprice * whim
            }
        })
    }

    pub fn suspicions(&self) -> Vec<(Seat, f32)> {
        let mut odds: Vec<_> =
            self.others.iter().map(|seat| (seat, self.known.wolf(seat))).collect();
        odds.sort_by(|a, b| b.1.total_cmp(&a.1));
        odds
    }

    /// What is behind its ballot.
    pub fn reckoning(&self) -> String {
        let percent =
            |(seat, odds): (Seat, f32)| format!("{} {:.0}%", self.view.name(seat), 100.0 * odds);
        match self.ballot() {
            Some(seat) if self.partners.contains(seat) => {
                format!("{} is lost. Voting with the table buys me trust.", self.view.name(seat))
            }
            Some(seat) if self.is_wolf() => {
                format!("{} is the easiest innocent to be rid of.", self.view.name(seat))
            }
            _ => format!(
                "Likeliest wolves: {}.",
                listed(
                    self.suspicions().into_iter().take(3).filter(|odds| odds.1 > 0.0).map(percent)
                )
            ),
        }
    }
}
