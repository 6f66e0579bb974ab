//! Whom to kill, check, protect, save, poison and shoot, and what a wolf says to its pack.

use super::features::{Aim, Step};
use super::situation::Situation;
use crate::game::{Ask, Move, Power, Remark, Seat, Seats};
use rand::rngs::SmallRng;

impl Aim {
    /// How the target of a power is chosen.
    pub fn of(power: Power) -> Self {
        match power {
            Power::Kill => Self::Kill,
            Power::Peek => Self::Check,
            Power::Protect | Power::Save => Self::Protect,
            Power::Poison | Power::Shoot => Self::Strike,
        }
    }
}

impl Situation<'_> {
    /// Uses a power on one of `targets`, or passes.
    pub fn use_power(&self, power: Power, targets: Seats, rng: &mut SmallRng) -> Move {
        let strike = |step, rng: &mut _| {
            let suspect = self.aim(Aim::Strike, self.suspects(targets), rng)?;
            self.takes(step, Some(suspect), rng).then_some(suspect)
        };
        let target = match power {
            Power::Kill => {
                let planned = self.secrets.plan.kill.filter(|&seat| targets.contains(seat));
                planned.or_else(|| self.victim(None, rng))
            }
            Power::Peek => {
                let unknown = targets.except(self.secrets.visions.seats());
                self.aim(Aim::Check, if unknown.is_empty() { targets } else { unknown }, rng)
            }
            Power::Protect | Power::Save => self.aim(Aim::Protect, targets, rng),
            Power::Poison => strike(Step::Poison, rng),
            Power::Shoot => strike(Step::Shoot, rng),
        };
        target.map_or(Move::Pass, |target| Move::Use(power, target))
    }

    pub fn use_potion(&self, ask: Ask, rng: &mut SmallRng) -> Move {
        match ask.victim.filter(|_| self.takes(Step::Save, ask.victim, rng)) {
            Some(victim) => Move::Use(Power::Save, victim),
            None => self.use_power(Power::Poison, ask.targets, rng),
        }
    }

    /// Draws a victim from outside the pack, other than one who is to be voted out.
    fn victim(&self, voted_out: Option<Seat>, rng: &mut SmallRng) -> Option<Seat> {
        self.aim(Aim::Kill, self.others.except(self.partners.or(Seats::from_iter(voted_out))), rng)
    }

    /// What it says in the pack's talk. It has one say, and then follows its partners' last word.
    pub fn confer(&self, rng: &mut SmallRng) -> Vec<Remark> {
        let plan = self.secrets.plan;
        let victim = match plan.times_spoken {
            0 => self.victim(None, rng),
            _ => plan.kill.filter(|_| plan.is_unanswered),
        };
        Vec::from_iter(victim.map(Remark::Kills))
    }

    /// What it whispers to a partner by day: the plan as it stands, with its gaps filled.
    pub fn whisper(&self, rng: &mut SmallRng) -> Vec<Remark> {
        let (plan, is_living) = (self.secrets.plan, |&seat: &Seat| self.others.contains(seat));
        let outsiders = self.others.except(self.partners);
        let vote =
            plan.vote.filter(is_living).or_else(|| self.aim(Aim::Vote(self.camp), outsiders, rng));
        let kill = plan.kill.filter(is_living).or_else(|| self.victim(vote, rng));
        vote.map(Remark::Votes).into_iter().chain(kill.map(Remark::Kills)).collect()
    }
}
