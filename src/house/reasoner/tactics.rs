//! Whom to accuse and vote for.

use super::beliefs::best;
use super::situation::Situation;
use crate::game::{Seat, Seats};

/// Above this public chance of being a wolf, a wolf stops sparing its partner. Boldness raises the
/// threshold.
const ABANDON_PARTNER: f32 = 0.25;
/// The bonus for the target that the reasoner has already said it will vote for.
const KEPT_WORD_BONUS: f32 = 0.06;
/// The most that a hunch adds to a target's score, until the reasoner has named one.
const HUNCH_WEIGHT: f32 = 0.05;
/// The bonus for each true reason given against the target by a player who is surely innocent.
const REASON_BONUS: f32 = 0.3;
/// More reasons than this against one target add nothing.
const REASONS_COUNTED: usize = 2;
/// The bonus, for a wolf, for the target that its partner has named in public.
const PARTNER_BONUS: f32 = 0.12;
/// The bonus, for a wolf, for the target that the pack has agreed on in secret.
const PLAN_BONUS: f32 = 0.3;

impl Situation<'_> {
    /// Scores `target` as today's vote: its chance of being a wolf, plus the reasons given
    /// against it and the support that it has from others. Support
    /// counts because a split village loses to two wolves who vote together.
    fn vote_score(&self, target: Seat) -> f32 {
        let backers = self.record.firm_backers(self.view, target).among(self.others);
        let credit = |seat| match self.record.of(seat).today.false_statement {
            Some(_) => 0.0,
            None => 1.0 - self.public_odds.wolf(seat),
        };
        let support: f32 = backers.iter().map(credit).sum();
        let reasons: f32 = self.record.arguers(target).take(REASONS_COUNTED).map(credit).sum();
        let conformity = self.persona.conformity * f32::from(self.round()).powi(2);
        let suspicion = self.public_odds.wolf(target);
        let leaning = match self.record.of(self.me).today.plan {
            Some(plan) => KEPT_WORD_BONUS * f32::from(plan == target),
            None => HUNCH_WEIGHT * self.hunch(target),
        };
        let joins_pack = f32::from(!backers.among(self.partners).is_empty());
        // The bonuses shrink with suspicion, so a player who cannot be a wolf gets none.
        let plausibility = (5.0 * suspicion).min(1.0);
        suspicion
            + plausibility
                * (conformity * support / self.others.len() as f32
                    + REASON_BONUS * reasons
                    + leaning
                    + PARTNER_BONUS * joins_pack
                    + PLAN_BONUS * f32::from(self.planned_vote() == Some(target)))
    }

    /// Returns the player, other than those in `spared`, whom this seat publicly wants voted out
    /// today. A wolf names its partner only once the partner cannot be saved.
    pub fn suspect_except(&self, spared: Seats) -> Option<Seat> {
        let suspects = self.others.except(spared);
        let top_suspect = best(suspects, |seat| self.vote_score(seat))?;
        let is_lost = self.public_odds.wolf(top_suspect) > ABANDON_PARTNER + 0.4 * self.boldness
            || self.record.of(self.me).today.plan == Some(top_suspect)
            || 2 * self.record.backers(top_suspect).len() > self.others.len();
        if self.partners.contains(top_suspect) && !is_lost {
            return best(suspects.except(self.partners), |seat| self.vote_score(seat))
                .or(Some(top_suspect));
        }
        Some(top_suspect)
    }

    /// Returns whom this seat votes for. A wolf's ballot may differ from what it has said.
    pub fn ballot(&self) -> Option<Seat> {
        if self.is_wolf() {
            return self.planned_vote().or_else(|| self.best_for_the_pack());
        }
        // When a tie would lose the game, any vote that may hit a wolf is better.
        let may_be_wolf = |&seat: &Seat| self.a_tie_loses() && self.private_odds.wolf(seat) > 0.0;
        self.front_runner().filter(may_be_wolf).or_else(|| self.suspect_except(Seats::NONE))
    }

    /// Returns whom the pack has agreed to vote for, unless that player is dead or a wolf.
    pub fn planned_vote(&self) -> Option<Seat> {
        self.secrets.plan.vote.filter(|&seat| self.others.except(self.partners).contains(seat))
    }

    /// Returns a wolf's ballot when the pack has agreed on nothing. It breaks its word only when
    /// that could decide the vote.
    pub fn best_for_the_pack(&self) -> Option<Seat> {
        let pack = self.partners.with(self.me);
        let pledged = |seat| self.record.firm_backers(self.view, seat).except(pack).len();
        let plan_of = |wolf| self.record.of(wolf).today.plan.filter(|&seat| !pack.contains(seat));
        let planners = pack.filter(|wolf| plan_of(wolf).is_some());
        let packs_plan =
            best(planners, |wolf| self.record.of(wolf).today.planned_at as f32).and_then(plan_of);
        let innocent = best(self.others.except(pack), |seat| {
            pledged(seat) as f32
                + 0.5 * f32::from(packs_plan == Some(seat))
                + 0.1 * self.hunch(seat)
        })?;
        let threat = pack.iter().map(pledged).max().unwrap_or(0);
        let promised = self.record.of(self.me).today.plan;
        let is_urgent = self.is_last_chance()
            || promised.is_some_and(|seat| pledged(seat) + pack.len() <= threat + 1);
        let is_worth_a_lie =
            is_urgent || promised.is_none_or(|seat| pack.contains(seat) || pledged(seat) == 0);
        let can_win = pledged(innocent) + pack.len() + usize::from(self.a_tie_loses()) > threat;
        if can_win && is_worth_a_lie { Some(innocent) } else { promised.or(Some(innocent)) }
    }

    pub fn suspicions(&self) -> Vec<(Seat, f32)> {
        let mut odds: Vec<_> =
            self.others.iter().map(|seat| (seat, self.private_odds.wolf(seat))).collect();
        odds.sort_by(|a, b| b.1.total_cmp(&a.1));
        odds
    }
}
