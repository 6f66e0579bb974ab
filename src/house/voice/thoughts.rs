//! The private thought behind a ballot, a night move, a bluff or a secret kept.

use super::pen::{Line, Slot, line};
use super::scene::{Said, Scene};
use crate::game::{Move, Power, Remark, Role, Seat, Side, Speech};
use crate::house::reasoner::Rationale;
use crate::house::reasoner::features::Mark;

/// Odds that are closer than this count as the same.
const CLOSE: f32 = 0.02;
/// Below these odds, it has all but cleared a player.
const CLEARED: f32 = 0.1;

impl Scene<'_> {
    pub fn thought(&self, role: Role, play: &Move, why: Option<Rationale>) -> Vec<Line> {
        match (play, why) {
            (Move::Speak(Some(speech)), Some(why)) => {
                Vec::from_iter(self.bluff(role, speech).or_else(|| self.secret(role, speech, &why)))
            }
            (&Move::Vote(Some(x)), Some(why)) => self.ballot(role, x, &why),
            (&Move::Use(power, x), Some(why)) => Vec::from_iter(self.night(role, power, x, &why)),
            _ => Vec::new(),
        }
    }

    fn bluff(&self, role: Role, speech: &Speech) -> Option<Line> {
        let Remark::Claims(claimed) = speech.remarks().next()? else { return None };
        let key = match self.record.rivals_for(claimed, self.me).is_empty() {
            _ if claimed == role || !claimed.is_power() => return None,
            _ if self.record.of(self.me).claim == Some(claimed) => "bluff.again",
            false => "bluff.counter",
            true if self.record.is_under_fire(self.me) => "bluff.pressed",
            true => "bluff.plain",
        };
        Some(line(key, []).role(claimed))
    }

    /// What the speaker knows and leaves unsaid, when that first matters on a day.
    fn secret(&self, role: Role, speech: &Speech, why: &Rationale) -> Option<Line> {
        let (record, mine) = (self.record, self.record.of(self.me));
        let said = Said { day: record.now.day, by: self.me, speech };
        let is_hidden =
            role.is_power() && mine.claim != Some(role) && !said.has(Remark::Claims(role));
        let wolves = why.alternatives.filter(|it| why.odds.wolf(it) > 1.0 - CLOSE);
        let is_named =
            |it| record.of(it).today.accusers.or(record.of(it).today.defenders).contains(self.me);
        let pack = wolves.filter(|it| role.is_in_pack() && !is_named(it));
        let seen = why.seen.among(why.alternatives).filter(|_| is_hidden);
        let rivals = record.rivals_for(role, self.me).filter(|_| is_hidden);
        let has_call = speech.remarks().any(|it| matches!(it, Remark::Votes(_)));
        let secrets = [
            ("secret.rival", rivals.filter(|_| !mine.let_stand[role])),
            ("secret.wolf", seen.among(wolves).filter(|_| mine.today.turns == 0)),
            ("secret.innocent", seen.except(wolves).filter(|it| record.is_under_fire(it))),
            ("secret.sinking", pack.filter(|it| said.accuses(it) && record.is_proven(it))),
            ("secret.distance", pack.filter(|it| said.accuses(it))),
            ("secret.cover", pack.filter(|it| said.has(Remark::Defends(it)))),
            ("secret.rescue", pack.filter(|it| has_call && record.is_under_fire(it))),
        ];
        secrets
            .into_iter()
            .find_map(|(key, seats)| Some(line(key, [seats.iter().next()?]).role(role)))
    }

    /// The target and its odds, what decided it, and anyone likelier. A wolf knows the truth, so its
    /// odds are the table's.
    fn ballot(&self, role: Role, x: Seat, why: &Rationale) -> Vec<Line> {
        let own = why.odds.wolf(x);
        let odds = if role.is_in_pack() { self.record.odds_as_told(self.me) } else { why.odds };
        let key = match role.side() {
            _ if role.is_in_pack()
                && own > 0.5
                && self.record.is_proven(self.me)
                && !self.record.is_proven(x) =>
            {
                "ballot.parting_gift"
            }
            _ if role.is_in_pack() && own > 0.5 => "ballot.packmate",
            _ if role.is_in_pack() && self.record.is_proven(self.me) => "ballot.doomed",
            _ if role.is_in_pack() => "ballot.wolf",
            Side::Wolves => "ballot.ally",
            Side::Village if own > 1.0 - CLOSE => "ballot.sure",
            Side::Village => "ballot.village",
        };
        let likeliest =
            why.alternatives.iter().max_by(|&a, &b| odds.wolf(a).total_cmp(&odds.wolf(b)));
        let likelier =
            likeliest.filter(|&y| role.side() == Side::Village && odds.wolf(y) > own + CLOSE);
        let promised = self.record.promises.target_of(self.me);
        let cause = match self.cause(role, x, why) {
            _ if why.alternatives.is_empty() => line("cause.no_choice", [x]),
            _ if why.seen.contains(x) && own > 1.0 - CLOSE => line("cause.seen", [x]),
            _ if likelier.is_some() && is_suspicion(why.mark) => line("cause.guess", [x]),
            cause => cause.unwrap_or(line("cause.guess", [x])),
        };
        // A ballot that follows its call against a caught wolf needs no more said.
        let is_plain = promised == Some(x) && !role.is_in_pack() && self.record.caught.contains(x);
        let ballot = line(if is_plain { "ballot.kept" } else { key }, [x]);
        let change = promised.filter(|&y| why.alternatives.contains(y)).map(|y| self.change(y, x));
        let likelier =
            likelier.map(|y| line("ballot.likelier", [y]).with(Slot::Odds(odds.wolf(y))));
        change
            .into_iter()
            .chain([ballot.with(Slot::Odds(odds.wolf(x))).why(cause)])
            .chain(likelier)
            .collect()
    }

    /// Why a ballot that was promised against `old` goes to `new`.
    fn change(&self, old: Seat, new: Seat) -> Line {
        let votes = |seat| self.record.pledges.against(seat).without(self.me).len();
        let mut since = self.today().rev().take_while(|it| it.by != self.me);
        let claim = |it: &&Said<'_>| {
            it.speech.remarks().any(|it| matches!(it, Remark::Claims(role) if role.is_power()))
        };
        match since.find(claim) {
            Some(it) if it.by == old => line("ballot.left_for_claim", [old]),
            Some(it) => line("ballot.left_on_news", [old, it.by]),
            None if votes(new) > votes(old) => line("ballot.left_for_numbers", [old]),
            None => line("ballot.left", [old]),
        }
    }

    /// A night move that is only a guess has no thought, unless it takes a life on suspicion.
    fn night(&self, role: Role, power: Power, x: Seat, why: &Rationale) -> Option<Line> {
        let seers = self.record.claimants(Role::Seer).among(self.record.trusted);
        // The wolves and the doctor each guess whether the other will go to the seer.
        let is_guessing = self.record.odds.among(self.record.alive, Role::Doctor) > 0.5;
        match (power, seers.among(why.alternatives).iter().find(|_| is_guessing)) {
            (Power::Kill, Some(y)) => return Some(line("night.feint", [x, y])),
            (Power::Protect, Some(y)) => return Some(line("night.gamble", [y])),
            _ => {}
        }
        let cause = match (power, self.cause(role, x, why)) {
            _ if x == self.me => return None,
            (Power::Save, _) => return Some(line("night.save", [x])),
            (Power::Kill | Power::Protect, _) if self.record.power_claimants.contains(x) => {
                line("cause.claim", [x]).role(self.record.of(x).claim?)
            }
            (Power::Kill | Power::Protect, _) if is_suspicion(why.mark) => {
                self.record.trusted.contains(x).then(|| line("cause.trusted", [x]))?
            }
            (Power::Poison | Power::Shoot, None) => line("cause.guess", [x]),
            (_, cause) => cause?,
        };
        let thought = line(&format!("night.{}", power.word()), [x]);
        Some(thought.with(Slot::Odds(why.odds.wolf(x))).why(cause))
    }

    fn cause(&self, role: Role, x: Seat, why: &Rationale) -> Option<Line> {
        let cleared = why.alternatives.filter(|it| why.odds.wolf(it) < CLEARED);
        let mut charges = self.charges(x);
        Some(match why.mark? {
            Mark::OldSupport => line("mark.Support", [x]),
            mark if !is_suspicion(Some(mark)) => line(&format!("mark.{mark:?}"), [x]),
            _ if role.is_in_pack() => line("cause.suspected", [x]),
            _ if !charges.is_empty() => charges.remove(0),
            _ if cleared.is_empty() => line("cause.odds", [x]),
            _ => line("cause.cleared", [x]).with(Slot::Them(cleared)),
        })
    }
}

fn is_suspicion(mark: Option<Mark>) -> bool {
    matches!(mark, Some(Mark::Suspicion | Mark::LogSuspicion | Mark::Likeliest))
}
