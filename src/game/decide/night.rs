//! From nightfall to dawn.

use super::Referee;
use crate::game::chance::{Chance, Draw};
use crate::game::rules::{PackRule, Stage};
use crate::game::{Cause, Event, Role, Seat, Seats};

impl<R: Chance> Referee<'_, R> {
    pub(super) fn nightfall(&mut self, day: u8) {
        self.emit(Event::NightFell { day });
        self.next_night_stage();
    }

    pub(super) fn next_night_stage(&mut self) {
        match self.state.rules.stages(self.state.now.day).get(self.state.tonight.stages) {
            None => return self.dawn(),
            Some(Stage::Confer) => self.confer(),
            Some(Stage::Wake(roles)) => {
                if roles.contains(&Role::Witch) {
                    self.show_victim();
                }
                self.emit(Event::Woke { seats: self.state.living(roles) });
            }
        }
        self.move_on();
    }

    fn confer(&mut self) {
        let pack = self.state.living(&[Role::Werewolf]);
        let opener = (pack.len() > 1).then(|| self.rng.seat(Draw::Opener, pack)).flatten();
        self.emit(match opener {
            Some(opener) => Event::Conferred { order: pack.around_from(opener).collect() },
            None => Event::Woke { seats: Seats::NONE },
        });
    }

    fn show_victim(&mut self) {
        let victim = self.settle_on_prey();
        for witch in self.state.living(&[Role::Witch]).filter(|_| self.state.has_antidote).iter() {
            self.emit(Event::VictimShown { witch, victim });
        }
    }

    fn dawn(&mut self) {
        let prey = self.state.tonight.prey.or_else(|| self.settle_on_prey());
        self.grant_visions();
        self.emit(Event::DayBroke);
        let tonight = self.state.tonight;
        let victims = Seats::from_iter(prey).except(tonight.shielded).or(tonight.poisoned);
        victims.iter().for_each(|victim| self.kill(victim, Cause::Night));
        if victims.is_empty() {
            self.emit(Event::NobodyDied);
        }
        self.strike_the_late(true);
        if self.end_if_won() {
            return;
        }
        if self.state.rules.last_words && self.state.now.day == 1 && !victims.is_empty() {
            self.emit(Event::LastWordsOpened { order: victims.iter().collect() });
        } else {
            self.open_talk();
        }
    }

    fn settle_on_prey(&mut self) -> Option<Seat> {
        let (state, pack) = (&self.state, self.state.living(&[Role::Werewolf]));
        let mut named = pack.iter().filter_map(|wolf| state.standing_target(wolf));
        let target = match state.rules.pack {
            PackRule::Chance => self.rng.seat(Draw::Prey, self.most_chosen(pack)),
            PackRule::LowestTarget => named.min(),
            PackRule::Opener => {
                state.tonight.opener.and_then(|wolf| state.standing_target(wolf)).or(named.next())
            }
            PackRule::FirstWolf => named.next(),
        }?;
        self.emit(Event::PackChose { target });
        Some(target)
    }

    fn grant_visions(&mut self) {
        for seer in self.state.living(&[Role::Seer]).iter() {
            if let Some(target) = self.state.standing_target(seer) {
                self.emit(Event::Saw { seer, target, is_wolf: self.state.wolves.contains(target) });
            }
        }
    }
}
