//! What the record learns from ballots.

use super::Record;
use crate::game::{Event, Phase, Vote};
use crate::house::reasoner::evidence::{Cue, Deed};
use crate::house::reasoner::observation::Parties;

impl Record {
    /// Folds the event into the votes, and weighs a vote once it is both counted and shown.
    pub(super) fn follow_vote(&mut self, event: &Event) {
        Vote::follow(&mut self.votes, event, (self.now.day, self.now.phase == Phase::Night), 0);
        if let Event::BallotShown { seat, target } = *event {
            self.pledges.cast(seat, target);
            return self.firm = self.firm.with(seat);
        }
        let is_whole = |vote: &&Vote| vote.is_counted && !vote.ballots.voters().is_empty();
        let Some(&Vote { ballots, .. }) = self.votes.last().filter(is_whole) else { return };
        if std::mem::replace(&mut self.votes_weighed, self.votes.len()) == self.votes.len() {
            return;
        }
        for (voter, target) in ballots.iter() {
            if let Some(target) = target {
                self.observe_choice([Deed::Votes, Deed::Spares], voter, target, ballots);
            }
            // A player who missed the vote, or has heard a claim since it spoke, breaks no word.
            let is_bound = target.is_some() && !self.of(voter).today.has_news;
            let promised = self.promises.target_of(voter).filter(|&it| self.alive.contains(it));
            if let Some(promised) = promised.filter(|_| is_bound && promised != target) {
                self.conduct[voter.index()].let_off = self.of(voter).let_off.with(promised);
                self.observe(Parties::of(voter).and(promised), [Cue::BreaksWord]);
            }
        }
        // A run-off starts from nothing.
        self.pledges = Default::default();
    }
}
