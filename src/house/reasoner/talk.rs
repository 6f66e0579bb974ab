//! The remarks of a speech, which are a claim, a call and its reason, and the ballot that follows.

use super::features::{Aim, Camp, Step};
use super::situation::Situation;
use crate::game::{Remark, Seat, Seats, Statement};
use rand::rngs::SmallRng;

impl Situation<'_> {
    /// The remarks of its next public speech.
    pub fn speech(&self, rng: &mut SmallRng) -> Vec<Remark> {
        let (record, me) = (self.record, self.me);
        let mut remarks = self.claim(rng);
        let mut told = record.reports_of(me);
        let mut rivals = record.rivals_of(me);
        for &remark in &remarks {
            match remark {
                Remark::Claims(role) => rivals = record.rivals_for(role, me),
                Remark::Reports { target, is_wolf } => told.add(target, is_wolf),
                _ => {}
            }
        }
        // Its call must fit its story: against a player whom that makes a wolf or a liar, and never
        // against one whom it has cleared.
        let framers = self.others.filter(|it| record.reports_of(it).wolves.contains(me));
        let exposed = told.wolves.or(rivals.or(framers).except(told.humans)).among(self.others);
        let suspects = if exposed.is_empty() {
            self.suspects(self.others.except(told.humans))
        } else {
            exposed
        };
        let suspect = self.name_vote(suspects, rng);
        let promised = record.promises.target_of(me);
        let is_proven = suspect.is_some_and(|it| record.is_proven(it));
        let is_last_left = self.others.except(record.trusted.or(told.humans)).len() == 1;
        let is_due = self.is_final_speech()
            || promised.is_some()
            || is_last_left
            || is_proven
            || !record.alive.contains(me);
        let has_vote = record.now.day >= record.rules.first_vote;
        // A call against a proven wolf is not repeated while its partner is still to be found.
        let is_settled = is_proven && promised == suspect && record.looks_ahead();
        let call = suspect.filter(|_| {
            has_vote
                && !is_settled
                && (is_due
                    || !exposed.is_empty()
                    || self.takes(Step::Commit(self.camp), suspect, rng))
        });
        if let Some(suspect) = call {
            let reason = self.opening_reason(suspect).filter(|_| remarks.is_empty());
            remarks.extend(reason.map(Remark::Recalls).into_iter().chain([Remark::Votes(suspect)]));
        }
        let unnamed = self.others.except(told.seats().or(Seats::from_iter(call)));
        // A proven wolf never goes unmentioned, whoever the vote is for.
        let is_overlooked = |it| record.is_proven(it) && record.of(it).today.accusers.is_empty();
        match unnamed.filter(is_overlooked).iter().next() {
            Some(wolf) if !matches!(remarks[..], [Remark::Claims(_), ..]) => {
                remarks.push(Remark::Accuses(wolf))
            }
            _ if record.alive.contains(me) => {
                self.add_small_points(&mut remarks, unnamed, call, rng)
            }
            _ => {}
        }
        remarks
    }

    /// Draws its ballot. Unless its pack has a plan, it leaves its call only for a cause that the
    /// table can see: a claim or a report since, a true reason, or the count.
    pub fn ballot(&self, targets: Seats, rng: &mut SmallRng) -> Option<Seat> {
        let (record, suspects) = (self.record, self.suspects(targets));
        let is_bound = !record.of(self.me).today.has_news && self.secrets.plan.vote.is_none();
        let call =
            record.promises.target_of(self.me).filter(|&it| is_bound && suspects.contains(it));
        let argued = Seats::from_iter(record.reasons.iter().map(|it| it.1.about));
        let open = call.map_or(suspects, |it| record.front_runners().or(argued).with(it));
        self.aim(Aim::Vote(self.camp), suspects.among(open), rng)
    }

    /// The reason from the record with which it would start a push. Those who join one give none.
    pub fn opening_reason(&self, suspect: Seat) -> Option<Statement> {
        let is_new = self.record.of(suspect).today.first_caller.is_none();
        is_new.then(|| self.record.reason_against(suspect, self.me))?
    }

    /// Those of `targets` whom it would vote for. The village spares those it knows to be human.
    pub fn suspects(&self, targets: Seats) -> Seats {
        let possible =
            targets.filter(|seat| self.camp != Camp::Village || self.own_odds().wolf(seat) > 0.0);
        if possible.is_empty() { targets } else { possible }
    }
}
