//! From the first word of a day to its verdict.

use super::Referee;
use crate::game::chance::{Chance, Draw};
use crate::game::rules::{Stall, Talk};
use crate::game::{Cause, Ending, Event};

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
        for seat in self.state.alive.iter() {
            self.emit(Event::BallotShown { seat, target: self.state.targets[seat.index()] });
        }
        let leaders = self.most_chosen(self.state.alive);
        let loser = leaders.iter().next().filter(|_| leaders.len() == 1);
        match loser {
            Some(loser) => self.kill(loser, Cause::Vote),
            None => self.emit(Event::VoteFailed { tied: leaders }),
        }
        self.strike_the_late(false);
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
            Stall::QuietDays(days) => day - self.state.last_loss >= days,
        }
    }
}
