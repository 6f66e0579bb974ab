//! Decides the night: who wakes when, whom the wolves attack and who dies at dawn.

use super::Referee;
use crate::game::chance::{Chance, Draw};
use crate::game::counting::most_chosen;
use crate::game::rules::{NightStep, PackRule};
use crate::game::{Cause, Event, Role, Seat, Seats};

impl<R: Chance> Referee<'_, R> {
    pub(super) fn nightfall(&mut self, day: u8) {
        self.emit(Event::NightFell { day });
        self.next_night_step();
    }

    pub(super) fn next_night_step(&mut self) {
        match self.state.rules.night_steps(self.state.now.day).get(self.state.tonight.steps_opened)
        {
            None => return self.dawn(),
            Some(NightStep::PackTalk) => self.open_pack_talk(),
            Some(NightStep::Wake(roles)) => {
                if roles.contains(&Role::Witch) {
                    self.show_victim();
                }
                self.emit(Event::Woke { seats: self.state.living(roles) });
            }
        }
        self.move_on();
    }

    fn open_pack_talk(&mut self) {
        let pack = self.state.living(&[Role::Werewolf]);
        let opener = (pack.len() > 1).then(|| self.rng.seat(Draw::Opener, pack)).flatten();
        self.emit(match opener {
            Some(opener) => Event::Conferred { order: pack.around_from(opener).collect() },
            None => Event::Woke { seats: Seats::NONE },
        });
    }

    fn show_victim(&mut self) {
        let victim = self.decide_pack_target();
        for witch in self.state.living(&[Role::Witch]).filter(|_| self.state.has_antidote).iter() {
            self.emit(Event::VictimShown { witch, victim });
        }
    }

    fn dawn(&mut self) {
        let pack_target = self.state.tonight.pack_target.or_else(|| self.decide_pack_target());
        self.tell_seers();
        self.emit(Event::DayBroke);
        let tonight = self.state.tonight;
        let victims = Seats::from_iter(pack_target).except(tonight.shielded).or(tonight.poisoned);
        victims.iter().for_each(|victim| self.kill(victim, Cause::Night));
        if victims.is_empty() {
            self.emit(Event::NobodyDied);
        }
        self.give_strikes(true);
        if self.end_if_won() {
            return;
        }
        if self.state.rules.last_words && self.state.now.day == 1 && !victims.is_empty() {
            self.emit(Event::LastWordsOpened { order: victims.iter().collect() });
        } else {
            self.open_talk();
        }
    }

    fn decide_pack_target(&mut self) -> Option<Seat> {
        let (state, pack) = (&self.state, self.state.living(&[Role::Werewolf]));
        let mut named = pack.iter().filter_map(|wolf| state.valid_target(wolf));
        let target = match state.rules.pack {
            PackRule::Chance => self.rng.seat(Draw::PackTarget, most_chosen(named)),
            PackRule::LowestTarget => named.min(),
            rule @ (PackRule::Opener | PackRule::FirstWolf) => {
                let deciding = rule.deciding_wolf(pack, state.tonight.opener);
                deciding.and_then(|wolf| state.valid_target(wolf)).or(named.next())
            }
        }?;
        self.emit(Event::PackChose { target });
        Some(target)
    }

    fn tell_seers(&mut self) {
        for seer in self.state.living(&[Role::Seer]).iter() {
            if let Some(target) = self.state.valid_target(seer) {
                self.emit(Event::Saw { seer, target, is_wolf: self.state.wolves.contains(target) });
            }
        }
    }
}
