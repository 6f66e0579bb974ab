//! Decides the night: who wakes when, whom the wolves attack and who dies at dawn.

use super::Referee;
use crate::game::chance::{Chance, Draw};
use crate::game::rules::{PackRule, Voting};
use crate::game::{Cause, Event, Role, Seat, Seats};

impl<R: Chance> Referee<'_, R> {
    pub(super) fn nightfall(&mut self, day: u8) {
        self.emit(Event::NightFell { day });
        self.next_night_step();
    }

    /// Opens the next round of the pack's talk, or else the next step that wakes a role tonight.
    pub(super) fn next_night_step(&mut self) {
        let (rules, opened) = (self.state.rules, self.state.tonight.steps_opened);
        let mut steps = rules.night.iter().filter(|step| step.iter().any(|&it| self.wakes(it)));
        match opened.checked_sub(rules.pack_talk.into()).map(|step| steps.nth(step)) {
            None => self.open_pack_talk(),
            Some(Some(roles)) => self.wake(roles),
            Some(None) => return self.dawn(),
        }
        self.move_on();
    }

    fn wakes(&self, role: Role) -> bool {
        self.state.now.day >= self.state.rules.first_night_of(role)
    }

    fn open_pack_talk(&mut self) {
        let pack = self.state.living_pack();
        if pack.len() < 2 {
            return self.emit(Event::Woke { seats: Seats::NONE });
        }
        let opener = self.state.tonight.opener.or_else(|| self.rng.seat(Draw::Opener, pack));
        let order = opener.into_iter().flat_map(|opener| pack.around_from(opener)).collect();
        self.emit(Event::Conferred { order });
    }

    fn wake(&mut self, roles: &[Role]) {
        if roles.contains(&Role::Witch) && self.wakes(Role::Witch) {
            let victim = self.decide_pack_target();
            for witch in self.state.living(Role::Witch).except(self.state.used_antidote).iter() {
                self.emit(Event::VictimShown { witch, victim });
            }
        }
        let is_woken = |role| roles.contains(&role) && self.wakes(role);
        let seats = self.state.alive.filter(|seat| is_woken(self.state.role(seat)));
        self.emit(Event::Woke { seats });
        let pack = seats.among(self.state.wolves);
        if self.state.rules.pack_ballots.is_open() && pack.len() > 1 {
            let order = self.rng.order(pack);
            self.emit(Event::TurnsDrawn { order, at_night: true });
        }
    }

    fn dawn(&mut self) {
        // A witch's step has settled the pack's target already.
        if self.state.rules.step_of(Role::Witch).is_none() {
            self.decide_pack_target();
        }
        self.tell_what_was_learnt();
        self.show_held_ballots();
        self.emit(Event::DayBroke);
        let tonight = self.state.tonight;
        let attacked = Seats::from_iter(tonight.pack_target).except(tonight.shielded);
        let victims = attacked.or(tonight.poisoned).among(self.state.alive);
        victims.iter().for_each(|victim| self.kill(victim, Cause::Night));
        if victims.is_empty() {
            self.emit(Event::NobodyDied);
        }
        self.give_strikes(true);
        self.follow_deaths();
    }

    fn decide_pack_target(&mut self) -> Option<Seat> {
        let (state, pack) = (&self.state, self.state.living_pack());
        let ballots = state.tonight.choices.by(pack);
        let mut named = pack.iter().filter_map(|wolf| state.valid_target(wolf));
        let leaders = ballots.leaders(state.alive);
        let target = match state.rules.pack {
            PackRule::Plurality => {
                let most = ballots.against(leaders.iter().next()?).len();
                let passes = pack.except(state.late).filter(|it| ballots.target_of(it).is_none());
                if passes.len() > most || (passes.len() == most && self.rng.spares(leaders.len())) {
                    return None;
                }
                self.rng.seat(Draw::PackTarget, leaders)
            }
            PackRule::ClearPlurality => leaders.iter().next().filter(|_| leaders.len() == 1),
            PackRule::LowestTarget => named.min(),
            rule @ (PackRule::Opener | PackRule::FirstWolf) => {
                let deciding = rule.deciding_wolf(pack, state.tonight.opener);
                deciding
                    .and_then(|wolf| ballots.target_of(wolf))
                    .filter(|&it| state.alive.contains(it))
                    .or(named.next())
            }
        }?;
        self.emit(Event::PackChose { target });
        Some(target)
    }

    fn tell_what_was_learnt(&mut self) {
        let (rules, tonight) = (self.state.rules, self.state.tonight);
        let pack = tonight.choices.by(self.state.wolves);
        if rules.pack_ballots == Voting::ShownAtDawn && pack.voters().len() > 1 {
            pack.iter()
                .for_each(|(seat, target)| self.emit(Event::PackBallotShown { seat, target }));
        }
        for seat in self.state.alive.iter() {
            let (role, chosen) = (self.state.role(seat), self.state.valid_target(seat));
            match (role, if role == Role::Medium { self.state.exiled } else { chosen }) {
                (Role::Seer | Role::Medium, Some(target)) => {
                    let seen = self.state.role(target);
                    let role = (role == Role::Seer && rules.seer_sees_role).then_some(seen);
                    self.emit(Event::Saw {
                        seer: seat,
                        target,
                        is_wolf: seen.looks_like_wolf(),
                        role,
                    });
                }
                (Role::Doctor, Some(target))
                    if rules.doctor_learns_of_save && chosen == tonight.pack_target =>
                {
                    self.emit(Event::Saved { doctor: seat, target });
                }
                _ => {}
            }
        }
    }
}
