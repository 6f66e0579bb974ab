//! The private thought behind a ballot, a night move or a bluff.

use super::pen::{Line, Slot, line};
use super::scene::Scene;
use crate::game::{Move, Power, Remark, Role, Seat, Side, Speech};
use crate::house::reasoner::Rationale;
use crate::house::reasoner::features::Mark;

/// Odds that are closer than this count as the same.
const CLOSE: f32 = 0.02;

impl Scene<'_> {
    pub fn thought(&self, role: Role, play: &Move, why: Option<Rationale>) -> Vec<Line> {
        match (play, why) {
            (Move::Speak(Some(speech)), _) => Vec::from_iter(self.bluff(role, speech)),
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

    /// The target and its odds, what decided it, and anyone likelier. A wolf knows the truth, so its
    /// odds are the table's.
    fn ballot(&self, role: Role, x: Seat, why: &Rationale) -> Vec<Line> {
        let own = why.odds.wolf(x);
        let odds = if role.is_in_pack() { self.record.odds_as_told(self.me) } else { why.odds };
        let key = match role.side() {
            _ if role.is_in_pack() && own > 0.5 => "ballot.packmate",
            _ if role.is_in_pack() => "ballot.wolf",
            Side::Wolves => "ballot.ally",
            Side::Village if own > 1.0 - CLOSE => "ballot.sure",
            Side::Village => "ballot.village",
        };
        let likeliest =
            why.alternatives.iter().max_by(|&a, &b| odds.wolf(a).total_cmp(&odds.wolf(b)));
        let likelier =
            likeliest.filter(|&y| role.side() == Side::Village && odds.wolf(y) > own + CLOSE);
        let cause = match self.cause(role, x, why) {
            _ if why.alternatives.is_empty() => line("cause.no_choice", [x]),
            Some(it) if it.key == "cause.odds" && likelier.is_some() => line("cause.guess", [x]),
            cause => cause.unwrap_or(line("cause.guess", [x])),
        };
        let ballot = line(key, [x]).with(Slot::Odds(odds.wolf(x))).why(cause);
        let likelier =
            likelier.map(|y| line("ballot.likelier", [y]).with(Slot::Odds(odds.wolf(y))));
        let promised =
            self.record.promises.target_of(self.me).filter(|&y| why.alternatives.contains(y));
        [ballot]
            .into_iter()
            .chain(likelier.or(promised.map(|y| line("ballot.unsaid", [y]))))
            .collect()
    }

    /// A night move that is only a guess has no thought, unless it takes a life on suspicion.
    fn night(&self, role: Role, power: Power, x: Seat, why: &Rationale) -> Option<Line> {
        let cause = match (power, self.cause(role, x, why)) {
            _ if x == self.me => return None,
            (Power::Save, _) => return Some(line("night.save", [x])),
            (Power::Poison | Power::Shoot, None) => line("cause.guess", [x]),
            (_, cause) => cause?,
        };
        let thought = line(&format!("night.{}", power.word()), [x]);
        Some(thought.with(Slot::Odds(why.odds.wolf(x))).why(cause))
    }

    fn cause(&self, role: Role, x: Seat, why: &Rationale) -> Option<Line> {
        Some(match why.mark? {
            Mark::Suspicion | Mark::LogSuspicion | Mark::Likeliest => {
                let is_sure = why.odds.wolf(x) > 1.0 - CLOSE;
                let odds = if is_sure { "cause.certain" } else { "cause.odds" };
                line(if role.is_in_pack() { "cause.suspected" } else { odds }, [x])
            }
            Mark::OldSupport => line("mark.Support", [x]),
            mark => line(&format!("mark.{mark:?}"), [x]),
        })
    }
}
