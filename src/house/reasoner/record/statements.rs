//! Checks a statement against the record, and judges whether it is a reason for a vote.

use super::Record;
use crate::game::{Act, Heard, Remark, Role, Seat, Speech, Statement, Vote};
use crate::house::reasoner::evidence::Cue;
use crate::house::reasoner::observation::Parties;

impl Record {
    /// Whether a statement is true, or `None` if the record cannot tell.
    ///
    /// Only ballots and deaths can refute one. The listener may have missed a remark, so nothing
    /// that is said about talk is ever false. No day is heard, so it is true if it holds of any.
    pub fn check(&self, Statement { about, act }: Statement) -> Option<bool> {
        let (conduct, shown) = (self.of(about), self.known.role_of(about));
        let ballots = || self.votes_by(about).map(|vote| vote.ballots.target_of(about));
        let is_heard = match act {
            Act::Voted(target) if ballots().any(|it| it == Some(target)) => true,
            Act::Voted(target) => {
                // "Voted" is often said of a vote that has only been announced.
                let may_be_announced = self.alive.contains(target)
                    && conduct.today.turns > 0
                    && self.promises.target_of(about).is_none();
                let is_open = may_be_announced || conduct.accused.contains(target);
                return ballots().next().filter(|_| !is_open).map(|_| false);
            }
            Act::Spared(target) if ballots().any(|it| it != Some(target)) => true,
            Act::Spared(target) => {
                return ballots().next().filter(|_| !self.alive.contains(target)).map(|_| false);
            }
            // "A villager" often means only "not a wolf".
            Act::DiedAs(Role::Villager) | Act::DiedInnocent => return Some(!shown?.is_in_pack()),
            Act::DiedAs(role) => return Some(shown? == role),
            Act::Accused(target) => conduct.accused.contains(target),
            Act::Defended(target) => conduct.defended.contains(target),
            Act::Claimed(role) => conduct.has_claimed[role],
            Act::KeptSilent => !self.has_spoken.contains(about),
        };
        is_heard.then_some(true)
    }

    /// Whether a true statement tells against the player whom it is about.
    fn is_incriminating(&self, Statement { about, act }: Statement) -> bool {
        let wolves_out = |vote: &Vote| vote.out.filter(|&it| self.caught.contains(it));
        let missed =
            |vote: &Vote| wolves_out(vote).filter(|&it| vote.ballots.target_of(about) != Some(it));
        let voted_for = |vote: &&Vote, target| vote.ballots.target_of(about) == Some(target);
        let mut votes = self.votes_by(about);
        match act {
            Act::Voted(target) => {
                self.trusted.contains(target)
                    || (!self.caught.contains(target)
                        && votes.any(|vote| voted_for(&vote, target) && missed(vote).is_some()))
            }
            Act::Spared(target) => {
                self.of(about).let_off.contains(target)
                    || votes.any(|it| missed(it) == Some(target))
            }
            Act::Accused(target) => self.trusted.contains(target),
            Act::Defended(target) => self.caught.contains(target),
            Act::KeptSilent => self.silent.contains(about),
            Act::Claimed(_) | Act::DiedAs(_) | Act::DiedInnocent => false,
        }
    }

    /// Whether a statement is true, tells against its subject, and has not been made today.
    fn is_new_reason(&self, statement: Statement) -> bool {
        self.is_incriminating(statement)
            && self.check(statement) == Some(true)
            && !self.was_cited(statement)
    }

    pub fn was_cited(&self, statement: Statement) -> bool {
        self.reasons.iter().any(|reason| reason.1 == statement)
    }

    /// The best new reason that `speaker` can give against `suspect`. It blames nobody for what the
    /// speaker did too, and none is needed against a player who is as good as proven.
    pub fn reason_against(&self, suspect: Seat, speaker: Seat) -> Option<Statement> {
        if self.is_proven(suspect) {
            return None;
        }
        let of_votes = self.votes_by(suspect).rev().flat_map(|vote| {
            [vote.out.map(Act::Spared), vote.ballots.target_of(suspect).map(Act::Voted)]
        });
        let conduct = self.of(suspect);
        let of_talk = (conduct.defended.among(self.caught).iter().map(Act::Defended))
            .chain(conduct.let_off.without(speaker).iter().map(Act::Spared))
            .chain(
                conduct
                    .accused
                    .among(self.known.verdicts.humans)
                    .without(speaker)
                    .iter()
                    .map(Act::Accused),
            );
        let is_own_fault = |act| {
            self.is_incriminating(Statement { about: speaker, act })
                && self.check(Statement { about: speaker, act }) == Some(true)
        };
        let acts = of_votes.flatten().chain(of_talk).chain([Act::KeptSilent]);
        let mut statements = acts.map(|act| Statement { about: suspect, act });
        statements.find(|&it| self.is_new_reason(it) && !is_own_fault(it.act))
    }

    /// Counts a false statement against its speaker, once a day. Each speaker may also add one
    /// reason against each player whom it accuses.
    pub(super) fn note_statements(&mut self, speaker: Seat, speech: &Speech) {
        for &Heard { remark, is_sure } in speech.heard().unwrap_or_default() {
            let Remark::Recalls(statement @ Statement { about, .. }) = remark else { continue };
            let has_argued = self.reasons.iter().any(|it| it.0 == speaker && it.1.about == about);
            if self.check(statement) == Some(false) {
                if is_sure && self.of(speaker).today.false_statement.is_none() {
                    self.today(speaker).false_statement = Some(statement);
                    self.observe(Parties::of(speaker).and(about), [Cue::Misspeaks]);
                }
            } else if self.of(about).today.accusers.contains(speaker)
                && !has_argued
                && self.is_new_reason(statement)
            {
                self.reasons.push((speaker, statement));
            }
        }
    }

    /// The votes in which a player's ballot has been shown, oldest first.
    pub fn votes_by(&self, voter: Seat) -> impl DoubleEndedIterator<Item = &Vote> {
        self.votes.iter().filter(move |vote| vote.ballots.voters().contains(voter))
    }
}
