//! What the record learns from deaths, and from the game going on.

use super::Record;
use crate::game::{Cause, Role, Seat, Seats};
use crate::house::reasoner::evidence::{Cue, Night};
use crate::house::reasoner::observation::Parties;
use std::iter::repeat_n;

impl Record {
    pub(super) fn note_death(&mut self, seat: Seat, cause: Cause, role: Option<Role>) {
        self.conduct[seat.index()].death = Some((self.now.day, cause));
        self.alive = self.alive.without(seat);
        self.pledges = self.pledges.by(self.alive);
        self.known = role.map_or(self.known, |role| self.known.with_role(seat, role));
        match cause {
            Cause::Night => self.dawn = self.dawn.map(|victims| victims.with(seat)),
            Cause::Shot => self.observe(Parties::of(seat), [Cue::IsShot]),
            _ => {}
        }
    }

    /// Draws the conclusions of a dawn or a vote, once it is clear that the game goes on.
    pub(super) fn take_stock(&mut self) {
        if let Some(victims) = self.dawn.take().filter(|_| self.now.day >= self.rules.first_kill) {
            self.weigh_night(victims);
        }
        let (rules, alive, known) = (self.rules, self.alive, self.known.verdicts);
        // The humans are taken to be a mix of villagers and powers, which ends the fewest games.
        let humans = || [Role::Villager, Role::Seer].into_iter().cycle();
        let living = |wolves| repeat_n(Role::Werewolf, wolves).chain(humans()).take(alive.len());
        let wolves = 0..=self.beliefs.dealt(Role::Werewolf);
        let goes_on = Vec::from_iter(wolves.map(|it| rules.decided(living(it)).is_none()));
        self.beliefs.rule_out(|pack| !known.fit(pack) || !goes_on[pack.among(alive).len()]);
        self.update_odds();
    }

    fn weigh_night(&mut self, victims: Seats) {
        let may_live =
            |role| self.beliefs.dealt(role) > self.known.holders(role).except(victims).len();
        let night = match victims.len() {
            0 => Night::Quiet,
            1 if may_live(Role::Doctor) => Night::Guarded,
            1 if may_live(Role::Witch) => Night::Bewitched,
            1 => Night::Unguarded,
            _ => Night::SeveralDied,
        };
        let protector = if may_live(Role::Doctor) { Role::Doctor } else { Role::Witch };
        self.quiet_nights += u8::from(night == Night::Quiet);
        for seat in self.seats.iter() {
            let claim = self.of(seat).claim.filter(|role| role.is_power());
            let parties = Parties::of(seat).being(claim);
            if victims.contains(seat) {
                let suspect = self.promises.target_of(seat);
                let cues = [suspect.map(|_| Cue::DiesAfterCalling), claim.map(Cue::DiesClaiming)];
                let cues = cues.into_iter().flatten().chain([Cue::DiesAtNight(night)]);
                self.observe(parties.and(suspect), cues);
            } else if let Some(role) = claim.filter(|_| self.alive.contains(seat)) {
                self.observe(parties, [Cue::Survives(role, night)]);
            } else if night == Night::Quiet && !self.alive.contains(seat) {
                self.observe(parties.being(protector), [Cue::DeadOnQuietNight]);
            }
        }
    }
}
