//! What the public record holds against a player, and for one. Each ground is a true clause.

use super::pen::{Line, Slot, line};
use super::scene::Scene;
use crate::game::{Act, Remark, Role, Seat, Seats, Statement};
use crate::house::reasoner::evidence::{Cue, Timing};

impl Scene<'_> {
    /// What counts heavily against `x`, gravest first.
    pub fn charges(&self, x: Seat) -> Vec<Line> {
        let (record, me) = (self.record, self.me);
        let (conduct, reports) = (record.of(x), record.reports_of(x));
        let slandered = reports
            .wolves
            .iter()
            .find_map(|y| Some(line("against.false_report", [x, y]).role(self.shown_innocent(y)?)));
        let found = self.reporter(x, true).map(|y| match record.known.role_of(y) {
            Some(_) => line("against.found_by_the_dead", [x, y]),
            None => line("against.found", [x, y]),
        });
        let cues = Vec::from_iter(
            record.observations.iter().filter(|it| it.parties.actor == x).map(|it| it.cue),
        );
        let rival = record.rivals_of(x).iter().next().zip(conduct.claim).map(|(y, role)| {
            let caught = record.reports_of(y).wolves.among(self.shown_wolves()).iter().next();
            let key = match cues.contains(&Cue::Claims(role, Timing::Second)) {
                _ if y == me => "against.my_rival",
                _ if record.known.role_of(y) == Some(role) => "against.impostor",
                _ if caught.is_some() && !record.caught.contains(y) => "against.outshone",
                true => "against.second_claim",
                false => "against.contested",
            };
            line(key, [x, y, caught.unwrap_or(y)]).role(role)
        });
        let last_speech =
            |y| self.speeches.iter().rfind(|it| it.by == y && it.day + 1 == record.now.day);
        let silenced =
            self.victims().without(me).filter(|y| last_speech(y).is_some_and(|it| it.accuses(x)));
        let friends = self.shown_wolves().filter(|y| record.of(y).defended.contains(x));
        let grounds = [
            slandered,
            reports.wolves.contains(me).then(|| line("against.framed_me", [x])),
            found,
            record.reports_of(me).wolves.contains(x).then(|| line("against.my_report", [x])),
            rival,
            (self.in_doubt() == Seats::only(x)).then(|| line("against.last_left", [x])),
            self.correction(x),
            record.reason_against(x, me).map(|it| self.fault(it)),
            silenced.iter().next().map(|y| line("against.silenced", [x, y])),
            friends.iter().next().map(|y| line("against.wolfs_friend", [x, y])),
        ];
        let of_claim = cues.into_iter().filter_map(|cue| match cue {
            Cue::ChangesClaim => Some(line("against.changed_claim", [x])),
            Cue::Claims(role, Timing::UnderFire | Timing::WhenFound) if role.is_power() => {
                Some(line("against.cornered_claim", [x]).role(role))
            }
            Cue::Survives(Role::Seer, _)
                if record.claimants(Role::Seer).among(record.alive).len() == 1 =>
            {
                Some(line("against.survivor", [x]))
            }
            _ => None,
        });
        grounds.into_iter().flatten().chain(of_claim).collect()
    }

    /// What the ballots and the clearing of others hold against `x`, short of a charge.
    pub fn doubts(&self, x: Seat) -> Vec<Line> {
        let (record, me, in_doubt) = (self.record, self.me, self.in_doubt().with(x));
        let ballot = record.votes_by(x).rfind(|it| it.is_counted).and_then(|vote| {
            let (y, day) = (vote.ballots.target_of(x)?, Slot::Day(vote.day));
            let with = vote.ballots.against(y).without(x);
            Some(match with.among(self.shown_wolves()).iter().next() {
                _ if y == me => line("against.voted_me", [x]).with(day),
                _ if with.contains(me) || self.shown_wolves().contains(y) => return None,
                Some(z) => line("against.voted_with_wolf", [x, y, z]).with(day),
                None if with.is_empty() => line("against.lone_ballot", [x, y]).with(day),
                None if vote.out == Some(y) => line("against.voted_out", [x, y]).with(day),
                None => return None,
            })
        });
        let deserted = self.shown_wolves().iter().find(|&y| {
            let day = self.day_of_ballot(x, y);
            let calls =
                self.speeches.iter().filter(|it| Some(it.day) == day && it.has(Remark::Votes(y)));
            let earlier = Seats::from_iter(calls.map(|it| it.by).take_while(|&it| it != x));
            earlier.len() > 2 && earlier.contains(me)
        });
        let doomed = record.alive.without(x).iter().find(|&y| record.is_proven(y));
        let calls = self.today().filter(|it| doomed.is_some_and(|y| it.has(Remark::Votes(y))));
        let tie = doomed.and_then(|y| match calls.map(|it| it.by).position(|it| it == x) {
            _ if record.of(y).defended.contains(x) => Some(line("against.liars_friend", [x, y])),
            Some(3..) => Some(line("against.last_aboard", [x, y])),
            _ => None,
        });
        let grounds = [
            tie,
            deserted.map(|y| line("against.late_on_wolf", [x, y])),
            (in_doubt.len() > 1 && in_doubt.len() + 2 < record.alive.len())
                .then(|| line("against.who_else", [x]).with(Slot::Count(in_doubt.len()))),
            ballot,
        ];
        grounds.into_iter().flatten().collect()
    }

    /// The small things that `x` has done, which are all that a first day has to go on.
    pub fn quibbles(&self, x: Seat) -> Vec<Line> {
        let (record, me) = (self.record, self.me);
        let mine = record.of(me);
        // It blames nobody for a view that it shares.
        let others = record.alive.without(me).without(x);
        let named = others.filter(|y| self.today().any(|it| it.by == x && it.accuses(y)));
        let accusations = named.except(mine.accused).iter().map(|y| match self.first_accuser(y) {
            Some(z) if z != x => line("against.echo", [x, y, z]),
            _ if self.first_accuser(x) == Some(y) => line("against.hit_back", [x, y]),
            _ if record.first_named == Some(y) => line("against.first_stone", [x, y]),
            _ => line("against.new_name", [x, y]),
        });
        let friends = others.except(mine.defended.or(record.power_claimants)).filter(|y| {
            record.of(y).today.defenders.contains(x) && self.reporter(y, false).is_none()
        });
        let grounds = [
            mine.today.accusers.contains(x).then(|| line("against.accused_me", [x])),
            (named.len() > 1).then(|| line("against.scattered", [x]).with(Slot::Them(named))),
            friends.iter().next().map(|y| line("against.vouched", [x, y])),
        ];
        accusations.chain(grounds.into_iter().flatten()).collect()
    }

    /// What counts for `x`, best first. The speaker has phrases of its own.
    pub fn merits(&self, x: Seat) -> Vec<Line> {
        let (record, me) = (self.record, self.me);
        let merit =
            |name, y| line(&format!("{}.{name}", if x == me { "me" } else { "for" }), [x, y]);
        let ballot = |name, voter, target, y| {
            Some(merit(name, y).with(Slot::Day(self.day_of_ballot(voter, target)?)))
        };
        let wolves = || self.shown_wolves().iter();
        let accusers = record.of(x).today.accusers.without(me);
        let claim = record.of(x).claim.filter(|role| role.is_power());
        let claimed = if record.rivals_of(x).is_empty() {
            merit("sole_claim", x)
        } else {
            merit("better_claim", x)
        };
        let stayed_out = record.votes_by(x).rev().find_map(|vote| {
            let y = vote.out.filter(|&y| y != me && self.shown_innocent(y).is_some())?;
            self.day_of_ballot(x, y).is_none().then(|| merit("spared_innocent", y))
        });
        let is_early =
            record.votes.is_empty() && !accusers.is_empty() && self.reporter(x, true).is_none();
        let is_unheard = !record.has_spoken.or(record.silent).contains(x);
        let grounds = [
            self.reporter(x, false).map(|y| merit("cleared", y)),
            claim.map(|role| claimed.role(role)),
            wolves().find_map(|y| ballot("voted_wolf", x, y, y)),
            wolves().find_map(|y| ballot("wolfs_target", y, x, y)),
            stayed_out,
            (is_early && is_unheard).then(|| merit("unheard", x)),
            (is_early && accusers.len() > 2)
                .then(|| merit("crowded", x).with(Slot::Count(accusers.len()))),
            (is_early && record.reported_to(me).seats().is_empty()).then(|| merit("too_early", x)),
        ];
        grounds.into_iter().flatten().collect()
    }

    /// A true statement, put so that it tells against its subject.
    pub fn fault(&self, Statement { about: x, act }: Statement) -> Line {
        let Some(y) = act.object() else { return line("against.silent", [x]) };
        let innocent = self.shown_innocent(y).filter(|_| y != self.me);
        let key = match (act, innocent.is_some(), self.shown_wolves().contains(y)) {
            (Act::Voted(_), ..) if y == self.me => "against.voted_me",
            (Act::Voted(_), true, _) => "against.voted_innocent",
            (Act::Voted(_), ..) => "against.voted",
            (Act::Spared(_), ..) if self.record.of(x).let_off.contains(y) => "against.broke_word",
            (Act::Spared(_), _, true) => "against.spared_wolf",
            (Act::Spared(_), ..) => "against.spared",
            (Act::Defended(_), _, true) => "against.defended_wolf",
            (Act::Defended(_), ..) => "against.vouched",
            (_, true, _) => "against.accused_innocent",
            _ => "against.accused",
        };
        line(key, [x, y]).with(self.ballot_day(x, y)).role(innocent.unwrap_or(Role::Villager))
    }

    /// What `x` has said that the record refutes, and what the record says.
    pub fn correction(&self, x: Seat) -> Option<Line> {
        let Statement { about, act } = self.record.of(x).today.false_statement?;
        let was = |role| line("fact.was", [about]).role(role);
        let truth = || Some(was(self.record.known.role_of(about)?));
        let (quote, fact) = match act {
            Act::Voted(y) => (line("fact.voted", [about, y]), line("fact.never_voted", [about, y])),
            Act::Spared(y) => {
                (line("fact.never_voted", [about, y]), line("fact.voted", [about, y]))
            }
            Act::DiedAs(role) => (was(role), truth()?),
            _ => (line("fact.was_innocent", [about]), truth()?),
        };
        Some(line("against.misspoke", [x]).with(Slot::Quote(quote)).why(fact))
    }

    pub fn ballot_day(&self, voter: Seat, target: Seat) -> Slot {
        Slot::Day(self.day_of_ballot(voter, target).unwrap_or_default())
    }
}
