//! What the record learns from the remarks of a public speech.
//!
//! Each kind of remark is weighed a bounded number of times, so nobody gains by repeating one.

use super::{Conduct, Record, Today};
use crate::game::{Remark, Role, Seat, Seats, Speech};
use crate::house::reasoner::evidence::{Cue, Deed, Timing};
use crate::house::reasoner::observation::Parties;
use crate::house::reasoner::weights::row;
use enum_map::EnumMap;

/// How many of a player's calls for a vote are evidence on one day.
const CALLS_WEIGHED: u8 = 2;

impl Record {
    pub(super) fn hear(&mut self, speaker: Seat, speech: &Speech) {
        let (before, reports_before) = (*self.of(speaker), self.reports_of(speaker));
        let claim = speech.remarks().find_map(|remark| match remark {
            Remark::Claims(role) if self.beliefs.dealt(role) > 0 => Some(role),
            _ => None,
        });
        // A power that calls itself a villager usually means its side.
        let is_new = |&role: &Role| {
            before
                .claim
                .is_none_or(|old| old != role && (role != Role::Villager || !old.is_power()))
        };
        if let Some(role) = claim.filter(is_new) {
            self.note_claim(speaker, role);
        }
        self.weigh_what_is_not_claimed(speaker);
        speech.remarks().for_each(|remark| self.note_use_of_power(speaker, remark));
        let has_reported = self.reports_of(speaker) != reports_before;
        self.count_reports(speaker, has_reported);
        if has_reported
            || (self.of(speaker).claim != before.claim && claim.is_some_and(Role::is_power))
        {
            self.conduct.iter_mut().for_each(|conduct| conduct.today.has_news = true);
            self.firm = Seats::NONE;
            self.update_odds();
        }
        self.note_opinions(speaker, speech, &before);
        self.note_statements(speaker, speech);

        (self.has_spoken, self.silent) =
            (self.has_spoken.with(speaker), self.silent.without(speaker));
        self.firm = self.firm.with(speaker);
        let today = self.today(speaker);
        (today.turns, today.unanswered, today.has_news) = (today.turns + 1, Seats::NONE, false);
    }

    pub(super) fn today(&mut self, seat: Seat) -> &mut Today {
        &mut self.conduct[seat.index()].today
    }

    fn timings(&self, speaker: Seat, role: Option<Role>) -> impl Iterator<Item = Timing> + use<> {
        let (conduct, is_alive) = (self.of(speaker), self.alive.contains(speaker));
        let timings: EnumMap<Timing, bool> = row! {
            Timing::Ever => true,
            Timing::Second => role.is_some_and(|it| !self.rivals_for(it, speaker).is_empty()),
            // Which round suits a claim is only the house's custom, so no guest is held to it.
            Timing::Late => role.is_none() && is_alive && conduct.today.turns > 0,
            Timing::AfterLettingStand => role.is_some_and(|it| conduct.let_stand[it]),
            Timing::UnderFire => self.is_under_fire(speaker),
            Timing::WhenFound => self.reported_to(speaker).wolves.contains(speaker),
            Timing::InLastWords => !is_alive,
        };
        timings.into_iter().filter(|it| it.1).map(|it| it.0)
    }

    fn note_claim(&mut self, speaker: Seat, role: Role) {
        let Conduct { claim: earlier, has_claimed, .. } = *self.of(speaker);
        if !has_claimed[role] {
            let parties = Parties::of(speaker).and(self.rivals_for(role, speaker).iter().next());
            let cues = self.timings(speaker, Some(role)).map(|timing| Cue::Claims(role, timing));
            let change = earlier.filter(|it| it.is_power()).map(|_| Cue::ChangesClaim);
            self.observe(parties.being(role), cues.chain(change));
        }
        self.claimants.values_mut().for_each(|seats| *seats = seats.without(speaker));
        self.claimants[role] = self.claimants[role].with(speaker);
        self.power_claimants =
            self.power_claimants.with(speaker).filter(|it| it != speaker || role.is_power());
        let conduct = &mut self.conduct[speaker.index()];
        (conduct.claim, conduct.has_claimed[role]) = (Some(role), true);
    }

    fn weigh_what_is_not_claimed(&mut self, speaker: Seat) {
        if self.of(speaker).claim.is_some_and(Role::is_power) {
            return;
        }
        if self.of(speaker).today.turns < 2 || !self.alive.contains(speaker) {
            self.observe(Parties::of(speaker), self.timings(speaker, None).map(Cue::ClaimsNothing));
        }
        for role in Role::ALL {
            if self.claimants(role).is_empty() {
                continue;
            }
            let claimant = self.claimants(role).among(self.rivals_for(role, speaker)).iter().next();
            if claimant.is_some() && !self.of(speaker).let_stand[role] {
                self.conduct[speaker.index()].let_stand[role] = true;
                let parties = Parties::of(speaker).and(claimant).being(role);
                self.observe(parties, [Cue::LetsStand(role)]);
            }
        }
    }

    /// Notes a report or a potion, if the speaker claims a role that has that power.
    fn note_use_of_power(&mut self, speaker: Seat, remark: Remark) {
        let Conduct { claim: Some(role), saved, poisoned, .. } = *self.of(speaker) else { return };
        let told = self.reports_of(speaker);
        let (target, cue, is_possible) = match (remark, role) {
            (Remark::Reports { target, is_wolf }, _) => {
                if role.checks() && !told.of(is_wolf).contains(target) {
                    if told.seats().len() < self.checks_so_far() {
                        let deed = if is_wolf { Deed::Finds } else { Deed::Clears };
                        self.observe_deed(deed, speaker, target, &self.pledges.clone());
                    }
                    self.beliefs.note_report(speaker, target, is_wolf);
                }
                return;
            }
            (Remark::Saved(target), Role::Doctor | Role::Witch) => {
                self.conduct[speaker.index()].saved = saved.with(target);
                // A doctor protects somebody every night, which says nothing unless nobody died.
                let is_spent = saved.len() >= self.quiet_nights.into();
                if saved.contains(target)
                    || (is_spent && (role == Role::Doctor || !saved.is_empty()))
                {
                    return;
                }
                (target, Cue::TellsOfSave, self.quiet_nights > 0)
            }
            (Remark::Poisoned(target), Role::Witch) if poisoned.is_empty() => {
                self.conduct[speaker.index()].poisoned = Seats::only(target);
                (target, Cue::TellsOfPoison, !self.alive.contains(target))
            }
            _ => return,
        };
        let cue = if is_possible { cue } else { Cue::TellsOfImpossiblePotion };
        self.observe(Parties::of(speaker).and(target).being(role), [cue]);
    }

    fn count_reports(&mut self, speaker: Seat, has_reported: bool) {
        let (told, checks) = (self.reports_of(speaker).seats().len(), self.checks_so_far());
        let is_due = has_reported || self.of(speaker).today.turns == 0;
        if self.of(speaker).claim == Some(Role::Seer) && is_due && told != checks {
            let cue = if told > checks { Cue::ReportsTooMany } else { Cue::ReportsTooFew };
            self.observe(Parties::of(speaker).being(Role::Seer), [cue]);
        }
    }

    fn note_opinions(&mut self, speaker: Seat, speech: &Speech, before: &Conduct) {
        let (mut call, mut accused, mut defended, mut asked) =
            (None, Seats::NONE, Seats::NONE, Seats::NONE);
        for remark in speech.remarks() {
            match remark {
                Remark::Votes(seat) if call.is_none() && self.alive.contains(seat) => {
                    (call, accused) = (Some(seat), accused.with(seat));
                }
                Remark::Votes(target)
                | Remark::Accuses(target)
                | Remark::Reports { target, is_wolf: true } => accused = accused.with(target),
                Remark::Defends(target) | Remark::Reports { target, .. } => {
                    defended = defended.with(target);
                }
                Remark::Asks(seat) => asked = asked.with(seat),
                _ => {}
            }
        }
        let weighed = self.reports_of(speaker).seats().or(Seats::from_iter(call));
        for (cue, seats) in [
            (Cue::Accuses, accused.except(before.accused)),
            (Cue::Defends, defended.except(before.defended)),
        ] {
            if let Some(target) = seats.except(weighed).iter().next() {
                self.observe(Parties::of(speaker).and(target), [cue]);
            }
        }
        let conduct = &mut self.conduct[speaker.index()];
        (conduct.accused, conduct.defended) =
            (before.accused.or(accused), before.defended.or(defended));
        self.first_named = self.first_named.or(call).or(accused.among(self.alive).iter().next());
        for seat in accused.or(defended).or(asked).iter() {
            let (today, by) = (self.today(seat), |seats: Seats| {
                Seats::only(speaker).filter(|_| seats.contains(seat))
            });
            let new = by(accused).except(today.accusers).or(by(asked).except(today.askers));
            today.unanswered = today.unanswered.or(new);
            today.accusers = today.accusers.or(by(accused)).except(by(defended));
            today.defenders = today.defenders.or(by(defended)).except(by(accused));
            today.askers = today.askers.or(by(asked));
        }
        let dropped = self.promises.target_of(speaker).is_some_and(|it| defended.contains(it));
        if call.is_some() || dropped {
            self.note_call(speaker, call);
        }
    }

    /// Notes whom the speaker now wants out. The dead have no vote to pledge.
    fn note_call(&mut self, speaker: Seat, call: Option<Seat>) {
        if let Some(target) = call.filter(|_| self.promises.target_of(speaker) != call) {
            if self.of(speaker).today.calls < CALLS_WEIGHED {
                self.today(speaker).calls += 1;
                self.observe_choice([Deed::Calls, Deed::PassesOver], speaker, target, self.pledges);
            }
            let is_hasty = !self.has_spoken.or(self.power_claimants).contains(speaker)
                && !self.caught.contains(target)
                && !self.reported_to(speaker).wolves.contains(target);
            self.hasty = self.hasty.or(Seats::only(speaker).filter(|_| is_hasty));
            self.today(target).first_caller.get_or_insert(speaker);
        }
        self.promises.cast(speaker, call);
        self.pledges.cast(speaker, call);
        self.pledges = self.pledges.by(self.alive);
    }
}
