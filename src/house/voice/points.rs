//! Chooses the lines that say a speech's remarks, each with its ground.

use super::pen::{Line, Pen, Slot, line};
use super::scene::Scene;
use crate::game::{Act, Remark, Role, Seat, Statement};
use rand::RngExt;
use rand::seq::SliceRandom;

/// A speech with this many lines has no room for an aside.
const FULL: usize = 3;

impl Scene<'_> {
    /// The lines of a public speech.
    pub fn speech(&self, remarks: &[Remark], pen: &mut Pen<'_>) -> Vec<Line> {
        let mut lines = self.claim(remarks, pen.is_terse);
        let has_claimed = matches!(remarks, [Remark::Claims(role), ..] if role.is_power());
        let friends = self.record.alive.filter(|it| remarks.contains(&Remark::Defends(it)));
        if friends.len() > 1 {
            let rest = Slot::Count(self.record.alive.without(self.me).except(friends).len());
            lines.push(line("trust.list", []).with(Slot::Them(friends)).with(rest));
        }
        let mut ordered = remarks.to_vec();
        ordered
            .sort_by_key(|it| (matches!(it, Remark::Asks(_)), !matches!(it, Remark::Defends(_))));
        for remark in ordered {
            let stated = remarks.iter().find_map(|it| match *it {
                Remark::Recalls(it) if Some(it.about) == remark.target() => Some(it),
                _ => None,
            });
            let reason = stated.map(|it| self.fault(it));
            match remark {
                Remark::Defends(x) if friends.len() == 1 => {
                    lines.push(match fresh(self.merits(x), pen) {
                        Some(why) if self.first_accuser(x).is_none() => {
                            line("trust.unasked", [x]).why(why)
                        }
                        Some(why) => line("trust.because", [x]).why(why),
                        None => line("trust.plain", [x]),
                    })
                }
                Remark::Accuses(x) => {
                    lines.push(match reason.or_else(|| self.ground(x, true, pen)) {
                        Some(why) => line("suspect.because", [x]).why(why),
                        None if self.first_accuser(x).is_none() => line("suspect.guess", [x]),
                        None => line("suspect.plain", [x]),
                    })
                }
                Remark::Votes(x) => lines.push(self.call(x, reason, remarks, pen)),
                Remark::Asks(x) => lines.push(self.question(x, stated, pen)),
                _ => {}
            }
        }
        if !has_claimed && lines.len() < FULL && !pen.is_terse {
            lines.splice(..0, self.aside(remarks, pen));
        }
        if let ([Remark::Votes(x)], 1) = (remarks, lines.len()) {
            lines.extend(fresh(self.outlook(*x), pen));
        }
        if lines.is_empty() { vec![line("aside.idle", [])] } else { lines }
    }

    /// The lines of a wolf's word to its pack.
    pub fn plot(&self, remarks: &[Remark]) -> Vec<Line> {
        let is_agreed = |plan| self.today().any(|it| it.by != self.me && it.has(plan));
        let lines = remarks.iter().filter_map(|&remark| {
            let (x, conduct) = remark.target().map(|x| (x, self.record.of(x)))?;
            Some(match (remark, conduct.claim.filter(|role| role.is_power())) {
                (Remark::Votes(_), _) => line("pack.vote", [x]),
                _ if is_agreed(remark) => line("pack.agree", [x]),
                (_, Some(role)) => line("pack.kill_claimant", [x]).role(role),
                _ if conduct.accused.contains(self.me) => line("pack.kill_enemy", [x]),
                _ => line("pack.kill", [x]),
            })
        });
        lines.collect()
    }

    /// A claim, and what the speaker reports of its power.
    fn claim(&self, remarks: &[Remark], is_terse: bool) -> Vec<Line> {
        let (record, me) = (self.record, self.me);
        let Some(&Remark::Claims(role)) = remarks.first() else { return Vec::new() };
        let mut rivals = record.rivals_for(role, me).iter();
        let claim = match rivals.find(|&it| remarks.contains(&Remark::Votes(it))) {
            _ if is_terse => line("claim.plain", []),
            _ if role == Role::Villager => line("claim.villager", []),
            _ if record.of(me).claim == Some(role) => line("claim.again", []),
            Some(rival) => line("claim.counter", [rival]),
            _ if !record.alive.contains(me) => line("claim.last", []),
            _ if record.is_under_fire(me) => line("claim.pressed", []),
            _ if !role.checks() => line("claim.to_narrow", []),
            _ => line("claim.plain", []),
        };
        let is_medium = role == Role::Medium;
        let is_cleared = |target| remarks.contains(&Remark::Reports { target, is_wolf: false });
        let cleared = record.seats.filter(is_cleared);
        let key = match cleared.among(record.alive).is_empty() {
            _ if is_medium => "report.exile_clear",
            true => "report.clear_dead",
            false => "report.clear",
        };
        let clears = (!cleared.is_empty()).then(|| line(key, []).with(Slot::Them(cleared)));
        let deeds = remarks.iter().filter_map(|&remark| {
            let key = match remark {
                Remark::Reports { is_wolf: true, .. } if is_medium => "report.exile_wolf",
                Remark::Reports { is_wolf: true, .. } => "report.wolf",
                Remark::Saved(x) if x == me => "report.saved_self",
                Remark::Saved(_) if role == Role::Witch => "report.healed",
                Remark::Saved(_) => "report.protected",
                Remark::Poisoned(_) => "report.poisoned",
                _ => return None,
            };
            Some(line(key, [remark.target()?]))
        });
        [claim.role(role)].into_iter().chain(clears).chain(deeds).collect()
    }

    /// A call for a vote. It gives a ground that the table has not heard, or else is brief.
    fn call(&self, x: Seat, reason: Option<Line>, remarks: &[Remark], pen: &mut Pen<'_>) -> Line {
        let (record, me) = (self.record, self.me);
        let is_explained = remarks.iter().any(|&remark| match remark {
            Remark::Claims(role) => {
                record.of(me).claim != Some(role) && record.rivals_for(role, me).contains(x)
            }
            _ => remark == Remark::Reports { target: x, is_wolf: true },
        });
        let (is_alive, is_repeat) =
            (record.alive.contains(me), record.promises.target_of(me) == Some(x));
        let backers = record.pledges.against(x).without(me).len();
        let may_quibble = !is_repeat && pen.rng.random_range(0..4) >= backers;
        let is_settled = is_explained || (is_repeat && record.is_proven(x));
        let why = reason.or_else(|| self.ground(x, may_quibble, pen).filter(|_| !is_settled));
        let began_it = [self.first_accuser(x), record.of(x).today.first_caller].contains(&Some(me));
        let key = match why {
            Some(_) if is_alive => "vote.because",
            Some(_) => "vote.last_because",
            None if !is_alive => "vote.last",
            None if is_explained || pen.is_terse => "vote.plain",
            None if is_repeat => "vote.still",
            None if began_it || record.of(x).today.accusers.contains(me) => "vote.own",
            None if record.reasons.iter().any(|it| it.1.about == x) && pen.rng.random() => {
                "vote.convinced"
            }
            None if backers > 1 && pen.rng.random_bool(0.4) => "vote.count",
            None if backers > 1 && record.front_runners().contains(x) => "vote.join",
            None if !record.of(x).today.accusers.is_empty() => "vote.persuaded",
            None if self.charges(x).is_empty() => "vote.guess",
            None => "vote.plain",
        };
        why.into_iter().fold(line(key, [x]).with(Slot::Count(backers + 1)), Line::why)
    }

    /// A question about the stated deed, or else a request for a name.
    fn question(&self, x: Seat, stated: Option<Statement>, pen: &mut Pen<'_>) -> Line {
        let victims = self.victims().except(self.shown_wolves());
        match (stated.map(|it| it.act), victims.iter().next()) {
            (Some(Act::Voted(y)), _) => line("ask.ballot", [x, y]).with(self.ballot_day(x, y)),
            (Some(Act::Accused(y)), _) => line("ask.accusation", [x, y]),
            _ if !self.record.of(x).today.accusers.is_empty() => line("ask.accused", [x]),
            (_, Some(y)) if self.today().next().is_some() && pen.rng.random_bool(0.3) => {
                line("ask.victim", [x, y])
            }
            _ => line("ask.open", [x]),
        }
    }

    /// The best new ground for a suspicion. A small one is given only where there is no grave one.
    fn ground(&self, x: Seat, may_quibble: bool, pen: &mut Pen<'_>) -> Option<Line> {
        let charges = self.charges(x);
        let is_grave = !charges.is_empty()
            && (self.record.caught.contains(x) || !self.record.rivals_of(x).is_empty());
        let mut quibbles = self.quibbles(x);
        quibbles.retain(|_| may_quibble && charges.is_empty());
        quibbles.shuffle(&mut pen.rng);
        fresh(if is_grave { charges } else { [charges, self.doubts(x), quibbles].concat() }, pen)
    }
}

/// The first of the lines that has not been said today.
pub fn fresh(lines: Vec<Line>, pen: &mut Pen<'_>) -> Option<Line> {
    lines.into_iter().find(|it| !pen.is_terse && pen.is_news(it))
}
