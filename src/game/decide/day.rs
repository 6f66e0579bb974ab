//! Decides the day: the order of talk, the vote and what follows from it.

use super::Referee;
use crate::game::chance::{Chance, Draw};
use crate::game::rules::{Stall, Talk};
use crate::game::{BallotCount, Cause, Ending, Event};

impl<R: Chance> Referee<'_, R> {
    pub(super) fn open_talk(&mut self) {
        let alive = self.state.alive;
        let order = match self.state.rules.talk {
            Talk::Open(_) => return self.emit(Event::TalkOpened),
            Talk::Rounds(_) => self.rng.speaking_order(alive),
            Talk::Circle => {
                let last_victim = self.state.tonight.victims.iter().last();
                let start = last_victim.or_else(|| self.rng.seat(Draw::FirstSpeaker, alive));
                start.into_iter().flat_map(|start| alive.around_from(start)).collect()
            }
        };
        self.emit(Event::RoundOpened { round: 1, order });
    }

    pub(super) fn next_round(&mut self) {
        let round = self.state.now.round + 1;
        self.emit(match self.state.rules.talk {
            Talk::Rounds(rounds) if round <= rounds => Event::RoundOpened {
                round,
                order: self.state.order.into_iter().flatten().collect(),
            },
            _ => Event::VoteOpened,
        });
    }

    pub(super) fn count_ballots(&mut self) {
        let count = BallotCount::of(self.state.alive, |seat| self.state.targets[seat.index()]);
        let loser = count.voted_out();
        count.shown.into_iter().for_each(|ballot| self.emit(ballot));
        match loser {
            Some(loser) => self.kill(loser, Cause::Vote),
            None => self.emit(Event::VoteFailed { tied: count.leaders }),
        }
        self.give_strikes(false);
        if self.end_if_won() {
            return;
        }
        if self.has_stalled() {
            self.end(self.state.rules.stalemate, Ending::Stalemate);
        } else if let Some(loser) = loser.filter(|_| self.state.rules.last_words) {
            self.emit(Event::LastWordsOpened { order: vec![loser] });
        } else {
            self.nightfall(self.state.now.day + 1);
        }
    }

    fn has_stalled(&self) -> bool {
        let day = self.state.now.day;
        match self.state.rules.stall {
            Stall::AfterDay(last) => day >= last,
            Stall::QuietDays(days) => day - self.state.last_day_with_exit >= days,
        }
    }
}
