//! Whom to accuse and vote for.

use super::beliefs::best;
use super::mind::Mind;
use crate::game::{Seat, Seats};
use crate::text::listed;

/// Above this chance of being a wolf, a partner is given up. A bold wolf holds on longer.
const LOST_CAUSE: f32 = 0.25;
/// How much a reasoner prefers to keep its word.
const INERTIA: f32 = 0.04;
/// How far a private hunch about a player can outweigh the evidence.
const GUT: f32 = 0.05;
/// How much a wolf prefers its partner's target.
const PACK_PULL: f32 = 0.12;
/// How much it prefers the target that the pack has agreed on in secret.
const PLAN_PULL: f32 = 0.3;

impl Mind<'_> {
    /// Suspicion, plus the pull of the table: a split village loses to two wolves who vote together.
    fn appeal(&self, target: Seat) -> f32 {
        let backers = self.memory.firm_backers(self.view, target).among(self.others);
        let support: f32 = backers.iter().map(|backer| 1.0 - self.professed.wolf(backer)).sum();
        let pull = self.persona.conformity * f32::from(self.round()).powi(2);
        let suspicion = self.professed.wolf(target);
        let keeps_word = f32::from(self.memory.of(self.me).today.plan == Some(target));
        let joins_pack = f32::from(!backers.among(self.partners).is_empty());
        // No crowd makes a player worth voting for who cannot be a wolf.
        let doubt = (5.0 * suspicion).min(1.0);
        suspicion
            + doubt
                * (pull * support / self.others.len() as f32
                    + INERTIA * keeps_word
                    + PACK_PULL * joins_pack
                    + PLAN_PULL * f32::from(self.planned_vote() == Some(target)))
            + GUT * doubt * self.whim((self.me.index(), target))
    }

    /// Whom it wants out today, as it tells the table.
    pub fn suspect_except(&self, spared: Seats) -> Option<Seat> {
        let suspects = self.others.except(spared);
        let plainest = best(suspects, |seat| self.appeal(seat))?;
        let is_lost = self.professed.wolf(plainest) > LOST_CAUSE + 0.4 * self.nerve
            || 2 * self.memory.backers(plainest).len() > self.others.len();
        if self.partners.contains(plainest) && !is_lost {
            return best(suspects.except(self.partners), |seat| self.appeal(seat))
                .or(Some(plainest));
        }
        Some(plainest)
    }

    pub fn ballot(&self) -> Option<Seat> {
        if self.is_wolf() {
            return self.planned_vote().or_else(|| self.best_for_the_pack());
        }
        // When a tie would lose the game, any vote that may hit a wolf is better.
        let may_be_wolf = |&seat: &Seat| self.a_tie_loses() && self.known.wolf(seat) > 0.0;
        self.front_runner().filter(may_be_wolf).or_else(|| self.suspect_except(Seats::NONE))
    }

    /// Whom the pack has agreed to vote for, if it can still be done.
    pub fn planned_vote(&self) -> Option<Seat> {
        self.memory
            .secrets
            .plan
            .vote
            .filter(|&seat| self.others.except(self.partners).contains(seat))
    }

    /// A wolf's ballot, if nothing has been agreed.
    pub fn best_for_the_pack(&self) -> Option<Seat> {
        let pack = self.partners.with(self.me);
        let pledged = |seat| self.memory.firm_backers(self.view, seat).except(pack).len();
        let latest = best(pack, |wolf| self.memory.of(wolf).today.planned_at as f32);
        let packs_plan = latest.and_then(|wolf| self.memory.of(wolf).today.plan);
        let prey = best(self.others.except(pack), |seat| {
            pledged(seat) as f32
                + 0.5 * f32::from(packs_plan == Some(seat))
                + 0.1 * self.whim((usize::MAX, seat))
        })?;
        let threat = pack.iter().map(pledged).max().unwrap_or(0);
        let promised = self.memory.of(self.me).today.plan;
        let is_urgent = self.is_last_chance()
            || promised.is_some_and(|seat| pledged(seat) + pack.len() <= threat + 1);
        let is_worth_a_lie =
            is_urgent || promised.is_none_or(|seat| pack.contains(seat) || pledged(seat) == 0);
        let can_win = pledged(prey) + pack.len() + usize::from(self.a_tie_loses()) > threat;
        if can_win && is_worth_a_lie { Some(prey) } else { promised.or(Some(prey)) }
    }

    pub fn suspicions(&self) -> Vec<(Seat, f32)> {
        let mut odds: Vec<_> =
            self.others.iter().map(|seat| (seat, self.known.wolf(seat))).collect();
        odds.sort_by(|a, b| b.1.total_cmp(&a.1));
        odds
    }

    /// What is behind its ballot.
    pub fn reckoning(&self) -> String {
        let percent =
            |(seat, odds): (Seat, f32)| format!("{} {:.0}%", self.view.name(seat), 100.0 * odds);
        match self.ballot() {
            Some(seat) if self.partners.contains(seat) => {
                format!("{} is lost. Voting with the table buys me trust.", self.view.name(seat))
            }
            Some(seat) if self.is_wolf() => {
                format!("{} is the easiest innocent to be rid of.", self.view.name(seat))
            }
            _ => format!(
                "Likeliest wolves: {}.",
                listed(
                    self.suspicions().into_iter().take(3).filter(|odds| odds.1 > 0.0).map(percent)
                )
            ),
        }
    }
}
