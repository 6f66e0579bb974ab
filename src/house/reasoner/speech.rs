//! Builds a speech out of points: a claim, an answer, reasons, a question and a vote.
//!
//! Every role uses the same code, so style and length do not reveal a role.

use super::arguments::{self, Fact};
use super::beliefs::{best, protector_among};
use super::decision::Decision;
use super::phrases;
use super::role_claims::{self, Claim};
use super::said::main_sentence;
use super::situation::Situation;
use crate::game::{Cause, Move, Power, Role, Seat, Seats};
use rand::{Rng, RngExt};
use std::borrow::Cow;

/// Below this chance of being a wolf, a player is worth vouching for.
const TRUSTED: f32 = 0.12;
/// Above this chance of being a wolf, a suspect is called a wolf outright.
const CONFIDENT: f32 = 0.6;
/// How many drafts are tried in search of a speech that nobody has made in this game.
const DRAFTS: usize = 50;

/// Writes a public speech. If it holds a false claim, the private thought says so.
pub fn compose(situation: &Situation<'_>, rng: &mut impl Rng) -> Decision {
    let claim = role_claims::claim(situation);
    let mut text = String::new();
    for _ in 0..DRAFTS {
        text = Draft { situation, rng, points: Vec::new() }.write(claim.as_ref());
        if !situation.record.said.has(&text) {
            break;
        }
    }
    let bluff = claim.filter(|claim| claim.role != situation.role);
    Decision {
        play: Move::Speak(Some(text.into())),
        thought: bluff
            .map(|claim| format!("A bluff. Let them take me for {}.", claim.role.with_article())),
    }
}

/// Writes one sentence for each fact, and nothing else.
pub fn state_facts(situation: &Situation<'_>, facts: &[Fact], rng: &mut impl Rng) -> String {
    let mut draft = Draft { situation, rng, points: Vec::new() };
    facts.iter().for_each(|&fact| draft.must_say(fact));
    draft.finish()
}

struct Draft<'a, R> {
    situation: &'a Situation<'a>,
    rng: &'a mut R,
    points: Vec<Point>,
}

struct Point {
    /// The wording, with its placeholders.
    phrase: &'static str,
    sentence: String,
    /// Whether the point must stay. If the speech is too long, the other points are dropped, last
    /// first.
    is_essential: bool,
}

impl<R: Rng> Draft<'_, R> {
    fn write(mut self, claim: Option<&Claim>) -> String {
        let situation = self.situation;
        let found = claim.and_then(|claim| {
            claim
                .reports
                .iter()
                .find(|&&(seat, is_wolf)| is_wolf && situation.others.contains(seat))
        });
        let cleared: Seats = claim
            .iter()
            .flat_map(|claim| &claim.reports)
            .filter(|report| !report.1)
            .map(|report| report.0)
            .collect();
        // A dead wolf gains no trust by accusing its partner, so it never does.
        let spared = if situation.is_dead() { cleared.or(situation.partners) } else { cleared };
        let suspect = found.map(|report| report.0).or_else(|| situation.suspect_except(spared));
        match claim {
            Some(claim) => self.claim(claim),
            None if situation.is_dead() => self.say_last_words(),
            None => {
                self.open_the_day();
                self.answer(suspect);
                self.vouch(suspect);
            }
        }
        if situation.is_dead() {
            if let Some(suspect) = suspect {
                arguments::against(situation, suspect).into_iter().any(|fact| self.say(fact));
                self.must_say(Fact::new(phrases::LAST_WISH, suspect));
            }
            return self.finish();
        }
        if let Some(suspect) = suspect {
            if found.is_none() {
                self.argue_against(suspect);
            }
            self.ask(suspect);
            let is_final = found.is_some()
                || situation.round() > 1
                || situation.public_odds.wolf(suspect) > CONFIDENT;
            let own_words = Fact::new(
                if is_final { situation.persona.votes() } else { situation.persona.leans() },
                suspect,
            );
            let has_own_words = self.unused_wording(own_words).is_some();
            self.must_say(if has_own_words {
                own_words
            } else {
                Fact::new(phrases::VOTE, suspect)
            });
        }
        if self.wants_optional_point(0.22) {
            self.say(Fact::new(situation.persona.asides(), situation.me));
        }
        self.finish()
    }

    fn claim(&mut self, claim: &Claim) {
        let situation = self.situation;
        let is_new = situation.record.of(situation.me).claim != Some(claim.role);
        let opening =
            match situation.record.claimants(claim.role).among(situation.others).iter().next() {
                Some(rival) if is_new => Fact::new(phrases::COUNTERCLAIM, rival),
                _ if !is_new => Fact::new(phrases::ANOTHER_VISION, situation.me),
                _ if situation.is_dead() => Fact::new(phrases::LAST_CLAIM, situation.me),
                _ if situation.front_runner() == Some(situation.me) => {
                    Fact::new(phrases::CLAIM_UNDER_FIRE, situation.me)
                }
                _ => Fact::new(phrases::CLAIM, situation.me),
            };
        self.must_say(opening.being(claim.role));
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
                    Some(Role::Doctor) => phrases::QUIET_NIGHT,
                    Some(_) => phrases::ANTIDOTE_NIGHT,
                    None => phrases::FIRST_MORNING,
                },
                situation.me,
            ),
        });
    }

    fn answer(&mut self, suspect: Option<Seat>) {
        let situation = self.situation;
        let today = situation.record.of(situation.me).today;
        let [accuser, asker] = [today.accusers, today.askers]
            .map(|seats| seats.among(situation.others).draw(self.rng));
        let latest_claimant = situation
            .record
            .latest_claimant
            .filter(|&seat| situation.is_on_open_floor() && seat != situation.me);
        if let Some(latest_claimant) = latest_claimant.filter(|_| accuser.is_none()) {
            self.say(Fact::new(phrases::WEIGHING_A_CLAIM, latest_claimant));
        }
        if let Some(accuser) = accuser {
            if !self.say(Fact::new(situation.persona.denies(), accuser)) {
                self.must_say(Fact::new(phrases::DENIAL, accuser));
            }
            let own = situation.record.of(situation.me);
            if let Some(role) = own.claim.filter(|&role| role != Role::Villager) {
                self.say(Fact::new(phrases::STAND_BY_CLAIM, situation.me).being(role));
            } else if let Some((wolf, day)) =
                arguments::ballot_against_wolf(situation, situation.me)
            {
                self.say(Fact::new(phrases::MY_RECORD, wolf).on(day));
            }
        }
        if let Some((asker, suspect)) = asker.filter(|_| asker != accuser).zip(suspect) {
            self.must_say(Fact::new(
                if asker == suspect { phrases::ANSWER_TURNED } else { phrases::ANSWER },
                asker,
            ));
        }
    }

    fn vouch(&mut self, suspect: Option<Seat>) {
        let situation = self.situation;
        let unsaid = situation.others.except(situation.record.of(situation.me).today.defended);
        let trusted = unsaid.filter(|seat| {
            Some(seat) != suspect && situation.public_odds.wolf(seat) < 2.0 * TRUSTED
        });
        let has_case = trusted.filter(|seat| !arguments::in_favour(situation, seat).is_empty());
        let need = |seat| {
            situation.record.backers(seat).len() as f32 + situation.public_odds.of(seat, Role::Seer)
        };
        if let Some(friend) = best(has_case, need).filter(|_| self.wants_optional_point(0.7))
            && arguments::in_favour(situation, friend).into_iter().any(|fact| self.say(fact))
            && situation.public_odds.wolf(friend) < TRUSTED
        {
            self.say(Fact::new(situation.persona.trusts(), friend));
        }
    }

    fn argue_against(&mut self, suspect: Seat) {
        let situation = self.situation;
        let earlier = situation.record.of(situation.me).today.plan;
        if let Some(earlier) = earlier.filter(|&earlier| earlier != suspect) {
            self.must_say(Fact::new(situation.persona.retracts(), earlier));
        }
        let mut facts = arguments::against(situation, suspect).into_iter();
        let has_reason = facts.by_ref().any(|fact| self.say(fact));
        if has_reason && self.wants_optional_point(0.5) {
            facts.any(|fact| self.say(fact));
        }
        let backers = situation.record.backers(suspect).among(situation.others);
        let leader = best(backers, |seat| -(situation.record.of(seat).today.planned_at as f32));
        if earlier == Some(suspect) {
            self.say(Fact::new(phrases::UNMOVED, suspect));
        } else if has_reason && (leader.is_none() || self.rng.random_bool(0.5)) {
            self.say(Fact::new(situation.persona.accuses(), suspect));
        } else if let Some(leader) = leader {
            let is_crowd = backers.len() >= 3
                && situation.view.wolves() > 1
                && situation.public_odds.wolf(suspect) < CONFIDENT;
            self.say(
                Fact::new(if is_crowd { phrases::JOIN_THE_CROWD } else { phrases::AGREE }, suspect)
                    .and(leader),
            );
        } else {
            let is_unheard = situation.record.of(suspect).today.turns == 0;
            self.say(Fact::new(
                if is_unheard { phrases::UNHEARD } else { phrases::HUNCH },
                suspect,
            ));
        }
    }

    /// May ask a player a question. It asks only someone who has a turn left in which to answer,
    /// and whom nobody has asked today.
    fn ask(&mut self, suspect: Seat) {
        let situation = self.situation;
        let is_asked = |seat| {
            situation
                .view
                .alive()
                .iter()
                .any(|asker| situation.record.of(asker).today.asked.contains(seat))
        };
        let able = situation.others.filter(|seat| {
            situation.record.of(seat).today.turns < situation.turns_a_day() && !is_asked(seat)
        });
        let target = if able.contains(suspect) {
            Some(suspect)
        } else {
            able.filter(|seat| situation.record.of(seat).today.plan.is_none()).draw(self.rng)
        };
        if let Some(target) = target.filter(|_| self.wants_optional_point(0.5)) {
            self.say(Fact::new(situation.persona.asks(), target));
        }
    }

    /// Draws whether to make an optional point, with the chance `usually` scaled by the persona's
    /// wordiness.
    fn wants_optional_point(&mut self, usually: f32) -> bool {
        self.rng.random::<f32>() < usually * self.situation.persona.wordiness
    }

    /// Adds an optional point and returns true, unless it would only repeat what the table has
    /// heard.
    fn say(&mut self, fact: Fact) -> bool {
        let sentence = self.unused_wording(fact);
        let is_said = sentence.is_some();
        self.points.extend(sentence.map(|(phrase, sentence)| Point {
            phrase,
            sentence,
            is_essential: false,
        }));
        is_said
    }

    /// Adds an essential point, repeating a wording if no unused one is left.
    fn must_say(&mut self, fact: Fact) {
        let wordings = self.situation.language.wordings(fact.phrases);
        let any = wordings[self.rng.random_range(0..wordings.len())];
        let (phrase, sentence) =
            self.unused_wording(fact).unwrap_or_else(|| (any, fill(self.situation, any, fact)));
        self.points.push(Point { phrase, sentence, is_essential: true });
    }

    /// Words the fact in a way that is new to this game. Failing that, it reuses a wording from an
    /// earlier day, as long as the whole sentence is new.
    fn unused_wording(&mut self, fact: Fact) -> Option<(&'static str, String)> {
        let Situation { view, record, language, .. } = *self.situation;
        let wordings = language.wordings(fact.phrases);
        let start = self.rng.random_range(0..wordings.len());
        let mut reused = None;
        for phrase in wordings[start..].iter().chain(&wordings[..start]) {
            let text = fill(self.situation, phrase, fact);
            if self.points.iter().any(|point| point.phrase == *phrase) {
                continue;
            }
            let sentence = main_sentence(&text);
            match record.said.wording_last_used(view, sentence) {
                None => return Some((phrase, text)),
                Some(day) if day < view.day && reused.is_none() && !record.said.has(sentence) => {
                    reused = Some((*phrase, text));
                }
                Some(_) => {}
            }
        }
        reused
    }

    fn finish(mut self) -> String {
        let rules = self.situation.view.rules;
        let is_too_long = |points: &[Point]| {
            let total = |size: fn(&str) -> usize| {
                points.iter().map(|point| size(&point.sentence)).sum::<usize>()
            };
            total(|sentence| sentence.chars().count() + 1) > rules.speech_limit
                || rules
                    .word_limit()
                    .is_some_and(|limit| total(|sentence| sentence.split(' ').count()) > limit)
        };
        while is_too_long(&self.points) {
            self.points
                .remove(self.points.iter().rposition(|point| !point.is_essential).unwrap_or(0));
        }
        let sentences = Vec::from_iter(self.points.into_iter().map(|point| point.sentence));
        sentences.join(self.situation.language.between_sentences())
    }
}

fn fill(situation: &Situation<'_>, phrase: &str, fact: Fact) -> String {
    let language = situation.language;
    let mut sentence = String::with_capacity(2 * phrase.len());
    for piece in phrase.split(['{', '}']) {
        sentence += &match piece {
            "x" => language.name(situation.view.name(fact.about)),
            "y" => language.name(situation.view.name(fact.other)),
            "role" => language.role(fact.role).into(),
            "day" => language.day(fact.day, situation.view.day).into(),
            words => Cow::from(words),
        };
    }
    sentence
}
