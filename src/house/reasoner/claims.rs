//! When to claim a role, truly or not, and which checks and potions to report with it.

use super::beliefs::Verdicts;
use super::features::{Aim, Camp, Step};
use super::situation::Situation;
use crate::game::{Cause, Remark, Role, Seat, Seats};
use rand::rngs::SmallRng;

impl Situation<'_> {
    /// The claim to make in this speech, and the checks and potions that the table has not heard.
    /// A player keeps to the first role that it claims.
    pub fn claim(&self, rng: &mut SmallRng) -> Vec<Remark> {
        let conduct = self.record.of(self.me);
        let kept = conduct.claim.filter(|role| role.is_power());
        let Some(role) = kept.or_else(|| self.new_claim(rng)) else { return Vec::new() };
        let told = self.record.reports_of(self.me);
        let visions = match role {
            _ if role == self.role => self.secrets.visions,
            _ if self.is_disproved(role) => told,
            Role::Seer => self.invented_visions(rng),
            Role::Medium => self.invented_seances(rng),
            _ => told,
        };
        let mut remarks = vec![Remark::Claims(role)];
        for is_wolf in [false, true] {
            let untold = visions.of(is_wolf).except(told.seats()).iter();
            remarks.extend(untold.map(|target| Remark::Reports { target, is_wolf }));
        }
        // A wolf knows as well as a protector who was saved.
        if role == Role::Doctor || (role == Role::Witch && conduct.saved.is_empty()) {
            remarks
                .extend(self.secrets.saved.except(conduct.saved).iter().take(1).map(Remark::Saved));
        }
        remarks.extend(self.secrets.poisoned.except(conduct.poisoned).iter().map(Remark::Poisoned));
        if kept.is_some() && remarks.len() == 1 { Vec::new() } else { remarks }
    }

    /// The village tells only the truth. Nobody bothers to claim villager until it is accused.
    fn new_claim(&self, rng: &mut SmallRng) -> Option<Role> {
        let Situation { record, me, camp, .. } = *self;
        let is_accused = record.is_under_fire(me) || record.reported_to(me).wolves.contains(me);
        let may_claim = |&role: &Role| match role {
            _ if record.of(me).claim.is_some() => false,
            _ if camp == Camp::Village && role != self.role => false,
            Role::Villager => is_accused,
            _ => role.is_power() && (role == self.role || !self.is_disproved(role)),
        };
        let roles = Role::ALL.into_iter().filter(may_claim);
        roles.clone().next()?;
        let common = self.circumstances(None);
        let options =
            roles.map(|role| (Step::Claim(camp, role), self.circumstances_of_claim(role, common)));
        match self.step_among(options, rng)? {
            Step::Claim(_, role) => Some(role),
            _ => None,
        }
    }

    /// Whether everyone knows that this seat cannot have the role.
    fn is_disproved(&self, role: Role) -> bool {
        let (record, known) = (self.record, &self.record.known);
        known.holders(role).len() >= record.beliefs.dealt(role) || known.role_of(self.me).is_some()
    }

    /// Adds a made-up check for each night that a false seer has not reported. No shown role
    /// contradicts one, its target was alive on its night, and it clears no rival.
    fn invented_visions(&self, rng: &mut SmallRng) -> Verdicts {
        let (record, mut told) = (self.record, self.record.reports_of(self.me));
        for check in told.seats().len()..record.checks_so_far() {
            let night = check + usize::from(record.rules.first_peek);
            let was_alive =
                |seat| record.of(seat).death.is_none_or(|it| usize::from(it.0) >= night);
            let unchecked = record.seats.without(self.me).except(told.seats()).filter(was_alive);
            let shown = record.known.verdicts;
            let has_room =
                told.wolves.or(shown.wolves).len() < record.beliefs.dealt(Role::Werewolf);
            let suspects =
                unchecked.except(shown.humans).filter(|it| has_room || shown.wolves.contains(it));
            let is_wolf = !suspects.is_empty()
                && (told.wolves.is_empty() || told.wolves.among(self.others).is_empty())
                && self.takes(Step::InventWolf(self.camp), None, rng);
            let innocents =
                unchecked.except(shown.wolves.or(record.rivals_for(Role::Seer, self.me)));
            let target = match is_wolf {
                true => self.aim(Aim::Frame(self.camp), suspects, rng),
                false => self.aim(Aim::Vouch(self.camp), innocents, rng),
            };
            target.into_iter().for_each(|target| told.add(target, is_wolf));
        }
        told
    }

    /// Adds a made-up result for each player who was voted out before today.
    fn invented_seances(&self, rng: &mut SmallRng) -> Verdicts {
        let (record, mut told) = (self.record, self.record.reports_of(self.me));
        let is_exiled = |seat: Seat| {
            record
                .of(seat)
                .death
                .is_some_and(|(day, cause)| cause == Cause::Vote && day < record.now.day)
        };
        let exiles: Seats = record.seats.except(told.seats()).filter(is_exiled);
        for exile in exiles.iter() {
            let invent = |rng| self.takes(Step::InventExiledWolf(self.camp), Some(exile), rng);
            let has_room = told.wolves.len() + 1 < record.beliefs.dealt(Role::Werewolf);
            let shown = record.known.role_of(exile).map(Role::looks_like_wolf);
            told.add(exile, shown.unwrap_or_else(|| has_room && invent(rng)));
        }
        told
    }
}
