//! Builds a speech out of points: a claim, an answer, reasons, a question and a vote.
//!
//! Every role uses the same code, so style and length do not reveal a role. The points of the
//! [`Intent`] are always made. The rest explain them, and must be heard as no further remark.

use super::arguments::{self, Fact};
use super::beliefs::protector_among;
use super::decision::{Decision, Motive};
use super::draft::Draft;
use super::intent::Intent;
use super::phrases;
use super::role_claims::Claim;
use super::situation::Situation;
use crate::game::{Cause, Move, Power, Role, Seat};
use crate::house::listen::{Act, Statement};
use rand::{Rng, RngExt};

/// Above this chance of being a wolf, a suspect is called a wolf outright.
const CONFIDENT: f32 = 0.6;
/// How many drafts are tried in search of a speech that nobody has made in this game.
const DRAFTS: usize = 50;
/// From this draft on, a speech ends with an aside, which gives it more ways to differ.
const DRAFTS_BEFORE_AN_ASIDE: usize = 10;

/// Writes a public speech. If it holds a false claim, the private thought says so.
pub fn compose(situation: &Situation<'_>, rng: &mut impl Rng) -> Decision {
    let intent = Intent::choose(situation, rng);
    let mut text = String::new();
    for attempt in 0..DRAFTS {
        let mut draft = Draft::new(situation, rng);
        draft.write(&intent);
        if attempt >= DRAFTS_BEFORE_AN_ASIDE {
            draft.say_anyway(Fact::new(situation.persona.asides(), situation.me));
        }
        text = draft.finish();
        if !situation.record.said.has(&text) {
            break;
        }
    }
    let bluff = intent.claim.filter(|claim| claim.role != situation.role);
    Decision {
        play: Move::Speak(Some(text.into())),
        thought: bluff
            .map(|claim| format!("A bluff. Let them take me for {}.", claim.role.with_article())),
    }
}

impl<R: Rng> Draft<'_, R> {
    fn write(&mut self, intent: &Intent) {
        let (situation, persona) = (self.situation, self.situation.persona);
        let today = situation.record.of(situation.me).today;
        let asker = today.askers.among(situation.others).draw(self.rng);
        match &intent.claim {
            Some(claim) => self.claim(claim, intent.rival),
            None if situation.is_dead() => self.say_last_words(),
            None => {
                self.correct_the_record();
                if !self.raise_rival_seers() && !self.is_accused() {
                    self.open_the_day();
                }
                self.answer_accuser(asker);
            }
        }
        if let Some(friend) = intent.friend {
            arguments::in_favour(situation, friend).into_iter().any(|fact| self.say(fact));
            self.must_say(Fact::new(persona.trusts(), friend));
        }
        let Some(suspect) = intent.suspect else { return };
        if situation.is_dead() {
            arguments::against(situation, suspect).into_iter().any(|fact| self.say(fact));
            return self.must_say(Fact::new(phrases::LAST_WISH, suspect));
        }
        if !intent.has_found_suspect {
            self.argue_against(suspect, intent.reason, asker);
        }
        if let Some(asked) = intent.asked {
            self.must_say(Fact::new(persona.asks(), asked));
        }
        let is_final = intent.has_found_suspect
            || situation.round() > 1
            || situation.public_odds.wolf(suspect) > CONFIDENT;
        self.must_say(Fact::new(if is_final { persona.votes() } else { persona.leans() }, suspect));
        if !self.is_accused() && self.wants_optional_point(0.2) {
            self.say(Fact::new(persona.asides(), situation.me));
        }
    }

    fn claim(&mut self, claim: &Claim, rival: Option<Seat>) {
        let situation = self.situation;
        let is_new = situation.record.of(situation.me).claim != Some(claim.role);
        let opening = match rival {
            Some(_) => phrases::COUNTERCLAIM,
            None if !is_new => phrases::ANOTHER_VISION,
            None if situation.is_dead() => phrases::LAST_CLAIM,
            None if situation.front_runner() == Some(situation.me) => phrases::CLAIM_UNDER_FIRE,
            None => phrases::CLAIM,
        };
        self.must_say(Fact::new(opening, rival.unwrap_or(situation.me)).being(claim.role));
        for &(target, is_wolf) in &claim.reports {
            self.must_say(Fact::new(
                if is_wolf { phrases::SAW_A_WOLF } else { phrases::SAW_AN_INNOCENT },
                target,
            ));
        }
        for &(power, target) in &claim.potions {
            let phrases = match power {
                Power::Save if target == situation.me => phrases::SAVED_MYSELF,
                Power::Save => phrases::SAVED,
                _ => phrases::POISONED,
            };
            self.must_say(Fact::new(phrases, target));
        }
        if is_new
            && claim.role == Role::Seer
            && protector_among(situation.view.deal()) == Some(Role::Doctor)
            && situation.shown_as(Role::Doctor).is_empty()
        {
            self.say(Fact::new(phrases::GUARD_ME, situation.me));
        }
    }

    fn say_last_words(&mut self) {
        let situation = self.situation;
        self.must_say(
            match situation.record.of(situation.me).claim.filter(|&role| role != Role::Villager) {
                Some(role) => Fact::new(phrases::LAST_CLAIM, situation.me).being(role),
                None => Fact::new(phrases::FAREWELL, situation.me),
            },
        );
    }

    /// Points out a false statement of today that nobody has corrected yet.
    fn correct_the_record(&mut self) {
        let (situation, record) = (self.situation, self.situation.record);
        for speaker in situation.others.iter() {
            let Some(statement) = record.of(speaker).today.false_statement else { continue };
            let Statement { about, act, .. } = statement;
            let phrases = match act {
                _ if about == situation.me => phrases::WRONG_ABOUT_ME,
                Act::Voted(_) => phrases::WRONG_BALLOT,
                Act::DiedAs(_) | Act::DiedInnocent => phrases::WRONG_ROLE,
                _ => phrases::WRONG_WORDS,
            };
            let correction = Fact::new(phrases, speaker).and(about);
            if self.was_said(correction) {
                continue;
            }
            self.say_anyway(correction);
            let ballots = record.ballots_of(statement, situation.view.day);
            let last =
                ballots.last().filter(|_| matches!(act, Act::Voted(_)) && about != situation.me);
            if let Some((target, day)) = last.and_then(|it| Some((it.target?, it.day))) {
                self.say_anyway(Fact::new(phrases::TRUE_BALLOT, about).and(target).on(day));
            }
            return;
        }
    }

    /// Brings up two living players who both claim to be the seer, and returns whether there are.
    fn raise_rival_seers(&mut self) -> bool {
        let situation = self.situation;
        let mut seers = situation.record.claimants(Role::Seer).among(situation.others).iter();
        let rivals = seers.next().zip(seers.next());
        if let Some((one, other)) = rivals {
            self.say(Fact::new(phrases::TWO_SEERS, one).and(other));
        }
        rivals.is_some()
    }

    /// Comments on the night or on yesterday's vote. Only the first few speakers of a day do, so
    /// that the table does not repeat itself.
    fn open_the_day(&mut self) {
        let situation = self.situation;
        let spoken =
            situation.view.alive().filter(|seat| situation.record.of(seat).today.turns > 0).len();
        let most = if situation.has_short_speeches() { 0 } else { 2 };
        let has_spoken = situation.record.of(situation.me).today.turns > 0;
        if spoken > most || has_spoken || (spoken > 0 && !self.wants_optional_point(0.5)) {
            return;
        }
        let yesterday =
            arguments::voted_out(situation, situation.view.day - 1).filter(|_| spoken > 0);
        let victims = arguments::died(situation, Cause::Night, |day| day == situation.view.day);
        let mut victims = victims.iter().map(|seat| (seat, situation.shown(seat)));
        self.say(match (yesterday, victims.next(), victims.next()) {
            _ if situation.a_tie_loses() => Fact::new(phrases::NO_MORE_TIES, situation.me),
            (Some((x, Role::Werewolf)), ..) => Fact::new(phrases::GOT_A_WOLF, x),
            (Some((x, role)), ..) => Fact::new(phrases::GOT_IT_WRONG, x).being(role),
            (None, Some((x, _)), Some((y, _))) => Fact::new(phrases::TWO_DEAD, x).and(y),
            (None, Some((x, None | Some(Role::Villager))), _) => {
                Fact::new(situation.persona.mourns(), x)
            }
            (None, Some((x, Some(role))), _) => Fact::new(phrases::LOST_A_POWER, x).being(role),
            (None, None, _) => Fact::new(
                match protector_among(situation.view.deal()) {
                    Some(role) if !situation.shown_as(role).is_empty() => phrases::NO_VICTIM,
                    Some(Role::Doctor) => phrases::QUIET_NIGHT,
                    Some(_) => phrases::ANTIDOTE_NIGHT,
                    None if situation.view.day == 1 => phrases::FIRST_MORNING,
                    None => phrases::NO_VICTIM,
                },
                situation.me,
            ),
        });
    }

    /// Answers an accuser, unless that is `asker`, whose question gets the answer.
    fn answer_accuser(&mut self, asker: Option<Seat>) {
        let situation = self.situation;
        let own = situation.record.of(situation.me);
        let Some(accuser) = own.today.accusers.among(situation.others).draw(self.rng) else {
            let is_news = |&seat: &Seat| situation.is_on_open_floor() && seat != situation.me;
            if let Some(claimant) = situation.record.latest_claimant.filter(is_news) {
                self.say(Fact::new(phrases::WEIGHING_A_CLAIM, claimant));
            }
            return;
        };
        if asker != Some(accuser) {
            self.say_anyway(Fact::new(situation.persona.denies(), accuser));
        }
        if let Some(role) = own.claim.filter(|&role| role != Role::Villager) {
            self.say(Fact::new(phrases::STAND_BY_CLAIM, situation.me).being(role));
        } else if let Some((wolf, day)) = arguments::ballot_against_wolf(situation, situation.me) {
            self.say(Fact::new(phrases::MY_RECORD, wolf).on(day));
        }
    }

    fn argue_against(&mut self, suspect: Seat, reason: Option<Fact>, asker: Option<Seat>) {
        let situation = self.situation;
        let earlier = situation.record.of(situation.me).today.plan;
        if let Some(earlier) = earlier.filter(|&earlier| earlier != suspect) {
            self.say_anyway(Fact::new(situation.persona.retracts(), earlier));
        }
        if let Some(asker) = asker {
            self.answer(asker, suspect, reason.is_some());
        }
        if let Some(reason) = reason {
            self.must_say(reason);
        }
        if asker.is_some() {
            return;
        }
        let has_reason = reason.is_some()
            || arguments::against(situation, suspect).into_iter().any(|fact| self.say(fact));
        let backers = situation.record.backers(suspect).among(situation.others);
        let leader = situation.record.first_to_call(situation.view.day, suspect);
        let has_spoken = situation.record.of(suspect).last_spoke_on.is_some();
        self.say(match leader.filter(|&leader| backers.contains(leader)) {
            _ if self.is_accused() && (has_reason || earlier == Some(suspect)) => return,
            _ if earlier == Some(suspect) => Fact::new(phrases::UNMOVED, suspect),
            _ if has_reason && has_spoken => Fact::new(situation.persona.accuses(), suspect),
            _ if has_reason => return,
            Some(_) if backers.len() >= 3 && situation.motive(suspect) != Motive::Evidence => {
                Fact::new(phrases::JOIN_THE_CROWD, suspect)
            }
            Some(leader) => Fact::new(phrases::AGREE, suspect).and(leader),
            None if situation.motive(suspect) != Motive::Hunch => return,
            None if has_spoken => Fact::new(phrases::HUNCH, suspect),
            None => Fact::new(phrases::UNHEARD, suspect),
        });
    }

    /// Whether it has an accuser to answer. It then leaves out small talk, since wolves are accused
    /// more often and would otherwise make longer speeches.
    fn is_accused(&self) -> bool {
        !self.situation.record.of(self.situation.me).today.accusers.is_empty()
    }

    /// Draws whether to make an optional point, with the chance `usually` scaled by the persona's
    /// wordiness.
    fn wants_optional_point(&mut self, usually: f32) -> bool {
        self.rng.random::<f32>() < usually * self.situation.persona.wordiness
    }
}
