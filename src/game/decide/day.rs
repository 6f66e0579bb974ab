//! Decides the day: the order of talk, the vote and what follows from it.

use super::Referee;
use crate::game::chance::{Chance, Draw};
use crate::game::rules::{Stall, Talk, Tie, Voting};
use crate::game::{Cause, Event};

impl<R: Chance> Referee<'_, R> {
    pub(super) fn open_talk(&mut self) {
        let alive = self.state.alive;
        let order = match self.state.rules.talk {
            Talk::Open | Talk::OpenUntilVoted => return self.emit(Event::TalkOpened),
            Talk::Rounds => self.rng.order(alive),
            Talk::Circle => {
                let last_victim = self.state.tonight.victims.iter().last();
                let start = last_victim.or_else(|| self.rng.seat(Draw::FirstSpeaker, alive));
                start.into_iter().flat_map(|start| alive.around_from(start)).collect()
            }
        };
        self.emit(Event::RoundOpened { round: 1, order });
    }

    pub(super) fn next_round(&mut self) {
        let (rules, now) = (self.state.rules, self.state.now);
        if !rules.has_open_floor() && now.round < rules.speeches {
            self.emit(Event::RoundOpened { round: now.round + 1, order: self.state.same_order() });
        } else if now.day < rules.first_vote {
            self.nightfall(now.day + 1);
        } else {
            self.emit(Event::VoteOpened);
            if rules.ballots.is_open() {
                let order = self.rng.order(self.state.waiting);
                self.emit(Event::TurnsDrawn { order, at_night: false });
            }
            // Everyone who could vote in a run-off may have resigned.
            self.move_on();
        }
    }

    pub(super) fn count_ballots(&mut self) {
        let (rules, alive) = (self.state.rules, self.state.alive);
        let tied = self.state.ballots.leaders(alive);
        let is_tie = tied.len() > 1;
        let runs_off =
            is_tie && rules.tie == Tie::Runoff && self.state.tied.is_empty() && tied != alive;
        if rules.ballots == Voting::Hidden || (rules.ballots == Voting::ShownAtDawn && runs_off) {
            self.show_ballots();
        }
        if runs_off || (is_tie && rules.tie == Tie::Lot) {
            self.emit(Event::Tied { tied });
        }
        if runs_off {
            let round = self.state.now.round + 1;
            return self.emit(Event::RoundOpened { round, order: tied.iter().collect() });
        }
        let is_decided = !is_tie || rules.tie == Tie::Lot;
        match is_decided.then(|| self.rng.seat(Draw::Lot, tied)).flatten() {
            Some(loser) => self.kill(loser, Cause::Vote),
            None => self.emit(Event::VoteFailed { tied }),
        }
        self.give_strikes(false);
        self.follow_deaths();
    }

    fn show_ballots(&mut self) {
        for (seat, target) in self.state.ballots.iter() {
            self.emit(Event::BallotShown { seat, target });
        }
    }

    /// Shows the ballots that the rules hold back until dawn, or until the end if that comes first.
    pub(super) fn show_held_ballots(&mut self) {
        if self.state.rules.ballots == Voting::ShownAtDawn {
            self.show_ballots();
        }
    }

    pub(super) fn has_stalled(&self) -> bool {
        let day = self.state.now.day;
        match self.state.rules.stall {
            Stall::AfterDay(last) => day >= last,
            Stall::QuietDays(days) => day - self.state.last_day_with_exit >= days,
        }
    }
}
