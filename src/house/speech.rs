//! Builds a speech out of points: a claim, an answer, a case, a question and a vote.
//!
//! Every role takes the same path through here, so style and length give nothing away.

use super::Decision;
use super::beliefs::best;
use super::case::{self, Fact};
use super::cover::{self, Claim};
use super::memory::guard;
use super::mind::Mind;
use super::phrases;
use crate::game::{Cause, Move, Power, Role, Seat, Seats};
use rand::{Rng, RngExt};
use std::borrow::Cow;

/// Below this chance of being a wolf, a player is worth vouching for.
const TRUSTED: f32 = 0.12;
/// Above it, a suspect is spoken of as a wolf and not as a hunch.
const CONFIDENT: f32 = 0.6;
const DRAFTS: usize = 50;

pub fn compose(mind: &Mind<'_>, rng: &mut impl Rng) -> Decision {
    let claim = cover::claim(mind);
    let mut text = String::new();
    for _ in 0..DRAFTS {
        text = Draft { mind, rng, points: Vec::new() }.write(claim.as_ref());
        if !mind.memory.said.lines().any(|said| said == text) {
            break;
        }
    }
    let bluff = claim.filter(|claim| claim.role != mind.role);
    Decision {
        play: Move::Speak(Some(text.into())),
        thought: bluff
            .map(|claim| format!("A bluff. Let them take me for {}.", claim.role.with_article())),
    }
}

/// The facts, a sentence each, with nothing added.
pub fn plainly(mind: &Mind<'_>, facts: &[Fact], rng: &mut impl Rng) -> String {
    let mut draft = Draft { mind, rng, points: Vec::new() };
    facts.iter().for_each(|&fact| draft.must_say(fact));
    draft.finish()
}

struct Draft<'a, R> {
    mind: &'a Mind<'a>,
    rng: &'a mut R,
    points: Vec<Point>,
}

struct Point {
    sentence: String,
    /// The rest are dropped, last first, if the speech runs long.
    is_essential: bool,
}

impl<R: Rng> Draft<'_, R> {
    fn write(mut self, claim: Option<&Claim>) -> String {
        let mind = self.mind;
        let found = claim.and_then(|claim| {
            claim.reports.iter().find(|&&(seat, is_wolf)| is_wolf && mind.others.contains(seat))
        });
        let cleared: Seats = claim
            .iter()
            .flat_map(|claim| &claim.reports)
            .filter(|report| !report.1)
            .map(|report| report.0)
            .collect();
        // A dead wolf has no trust left to buy with its partner.
        let spared = if mind.is_dead() { cleared.or(mind.partners) } else { cleared };
        let suspect = found.map(|report| report.0).or_else(|| mind.suspect_except(spared));
        match claim {
            Some(claim) => self.claim(claim),
            None if mind.is_dead() => self.take_leave(),
            None => {
                self.remark_on_the_dawn();
                self.answer(suspect);
                self.vouch(suspect);
            }
        }
        if mind.is_dead() {
            if let Some(suspect) = suspect {
                case::against(mind, suspect).into_iter().any(|fact| self.say(fact));
                self.must_say(Fact::new(phrases::LAST_WISH, suspect));
            }
            return self.finish();
        }
        if let Some(suspect) = suspect {
            if found.is_none() {
                self.make_case(suspect);
            }
            self.ask(suspect);
            let is_final =
                found.is_some() || mind.round() > 1 || mind.professed.wolf(suspect) > CONFIDENT;
            let own_words = Fact::new(
                if is_final { mind.persona.votes() } else { mind.persona.leans() },
                suspect,
            );
            let has_own_words = self.fresh(own_words).is_some();
            self.must_say(if has_own_words {
                own_words
            } else {
                Fact::new(phrases::VOTE, suspect)
            });
        }
        if self.feels_like(0.22) {
            self.say(Fact::new(mind.persona.asides(), mind.me));
        }
        self.finish()
    }

    fn claim(&mut self, claim: &Claim) {
        let mind = self.mind;
        let is_new = mind.memory.of(mind.me).claim != Some(claim.role);
        let opening = match mind.memory.claimants(claim.role).among(mind.others).iter().next() {
            Some(rival) if is_new => Fact::new(phrases::COUNTERCLAIM, rival),
            _ if !is_new => Fact::new(phrases::ANOTHER_VISION, mind.me),
            _ if mind.is_dead() => Fact::new(phrases::LAST_CLAIM, mind.me),
            _ if mind.front_runner() == Some(mind.me) => {
                Fact::new(phrases::CLAIM_UNDER_FIRE, mind.me)
            }
            _ => Fact::new(phrases::CLAIM, mind.me),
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
                Power::Save if target == mind.me => phrases::SAVED_MYSELF,
                Power::Save => phrases::SAVED,
                _ => phrases::POISONED,
            };
            self.must_say(Fact::new(phrases, target));
        }
        if is_new
            && claim.role == Role::Seer
            && guard(mind.view) == Some(Role::Doctor)
            && mind.shown_as(Role::Doctor).is_empty()
        {
            self.say(Fact::new(phrases::GUARD_ME, mind.me));
        }
    }

    fn take_leave(&mut self) {
        let mind = self.mind;
        self.must_say(match mind.memory.of(mind.me).claim.filter(|&role| role != Role::Villager) {
            Some(role) => Fact::new(phrases::LAST_CLAIM, mind.me).being(role),
            None => Fact::new(phrases::FAREWELL, mind.me),
        });
    }

    /// Only the first few speakers of a day do, or the table would say nothing else.
    fn remark_on_the_dawn(&mut self) {
        let mind = self.mind;
        let spoken = mind.view.alive().filter(|seat| mind.memory.of(seat).today.turns > 0).len();
        let most = if mind.is_short_of_room() { 0 } else { 2 };
        let has_spoken = mind.memory.of(mind.me).today.turns > 0;
        if spoken > most || has_spoken || (spoken > 0 && !self.feels_like(0.5)) {
            return;
        }
        let yesterday = case::voted_out(mind, mind.view.day - 1).filter(|_| spoken > 0);
        let victims = case::died(mind, Cause::Night, |day| day == mind.view.day);
        let mut victims = victims.iter().map(|seat| (seat, mind.shown(seat)));
        self.say(match (yesterday, victims.next(), victims.next()) {
            _ if mind.a_tie_loses() => Fact::new(phrases::NO_MORE_TIES, mind.me),
            (Some((x, Role::Werewolf)), ..) => Fact::new(phrases::GOT_A_WOLF, x),
            (Some((x, role)), ..) => Fact::new(phrases::GOT_IT_WRONG, x).being(role),
            (None, Some((x, _)), Some((y, _))) => Fact::new(phrases::TWO_DEAD, x).and(y),
            (None, Some((x, None | Some(Role::Villager))), _) => {
                Fact::new(mind.persona.mourns(), x)
            }
            (None, Some((x, Some(role))), _) => Fact::new(phrases::LOST_A_POWER, x).being(role),
            (None, None, _) => Fact::new(
                match guard(mind.view) {
                    Some(Role::Doctor) => phrases::QUIET_NIGHT,
                    Some(_) => phrases::ANTIDOTE_NIGHT,
                    None => phrases::FIRST_MORNING,
                },
                mind.me,
            ),
        });
    }

    fn answer(&mut self, suspect: Option<Seat>) {
        let mind = self.mind;
        let [accuser, asker] = [mind.memory.accusers, mind.memory.askers]
            .map(|seats| seats.among(mind.others).draw(self.rng));
        let newsmaker =
            mind.memory.newsmaker.filter(|&seat| mind.is_on_open_floor() && seat != mind.me);
        if let Some(newsmaker) = newsmaker.filter(|_| accuser.is_none()) {
            self.say(Fact::new(phrases::WEIGHING_A_CLAIM, newsmaker));
        }
        if let Some(accuser) = accuser {
            if !self.say(Fact::new(mind.persona.denies(), accuser)) {
                self.must_say(Fact::new(phrases::DENIAL, accuser));
            }
            let own = mind.memory.of(mind.me);
            if let Some(role) = own.claim.filter(|&role| role != Role::Villager) {
                self.say(Fact::new(phrases::STAND_BY_CLAIM, mind.me).being(role));
            } else if let Some((wolf, day)) = case::good_ballot(mind, mind.me) {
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
        let mind = self.mind;
        let unsaid = mind.others.except(mind.memory.of(mind.me).today.defended);
        let trusted = unsaid
            .filter(|seat| Some(seat) != suspect && mind.professed.wolf(seat) < 2.0 * TRUSTED);
        let has_case = trusted.filter(|seat| !case::in_favour(mind, seat).is_empty());
        let need =
            |seat| mind.memory.backers(seat).len() as f32 + mind.professed.of(seat, Role::Seer);
        if let Some(friend) = best(has_case, need).filter(|_| self.feels_like(0.7))
            && case::in_favour(mind, friend).into_iter().any(|fact| self.say(fact))
            && mind.professed.wolf(friend) < TRUSTED
        {
            self.say(Fact::new(mind.persona.trusts(), friend));
        }
    }

    fn make_case(&mut self, suspect: Seat) {
        let mind = self.mind;
        let earlier = mind.memory.of(mind.me).today.plan;
        if let Some(earlier) = earlier.filter(|&earlier| earlier != suspect) {
            self.must_say(Fact::new(mind.persona.turns(), earlier));
        }
        let mut facts = case::against(mind, suspect).into_iter();
        let has_reason = facts.by_ref().any(|fact| self.say(fact));
        if has_reason && self.feels_like(0.5) {
            facts.any(|fact| self.say(fact));
        }
        let backers = mind.memory.backers(suspect).among(mind.others);
        let leader = best(backers, |seat| -(mind.memory.of(seat).today.planned_at as f32));
        if earlier == Some(suspect) {
            self.say(Fact::new(phrases::UNMOVED, suspect));
        } else if has_reason && (leader.is_none() || self.rng.random_bool(0.5)) {
            self.say(Fact::new(mind.persona.accuses(), suspect));
        } else if let Some(leader) = leader {
            let is_crowd = backers.len() >= 3
                && mind.view.wolves() > 1
                && mind.professed.wolf(suspect) < CONFIDENT;
            self.say(
                Fact::new(if is_crowd { phrases::JOIN_THE_CROWD } else { phrases::AGREE }, suspect)
                    .and(leader),
            );
        } else {
            let is_unheard = mind.memory.of(suspect).today.turns == 0;
            self.say(Fact::new(
                if is_unheard { phrases::UNHEARD } else { phrases::HUNCH },
                suspect,
            ));
        }
    }

    /// Asks only someone who has a turn left in which to answer, and whom nobody has asked.
    fn ask(&mut self, suspect: Seat) {
        let mind = self.mind;
        let is_asked = |seat| {
            mind.view.alive().iter().any(|asker| mind.memory.of(asker).today.asked.contains(seat))
        };
        let able = mind.others.filter(|seat| {
            mind.memory.of(seat).today.turns < mind.turns_a_day() && !is_asked(seat)
        });
        let target = if able.contains(suspect) {
            Some(suspect)
        } else {
            able.filter(|seat| mind.memory.of(seat).today.plan.is_none()).draw(self.rng)
        };
        if let Some(target) = target.filter(|_| self.feels_like(0.5)) {
            self.say(Fact::new(mind.persona.asks(), target));
        }
    }

    fn feels_like(&mut self, usually: f32) -> bool {
        self.rng.random::<f32>() < usually * self.mind.persona.wordiness
    }

    /// Adds the point unless it would only repeat what the table has heard.
    fn say(&mut self, fact: Fact) -> bool {
        let sentence = self.fresh(fact);
        let is_said = sentence.is_some();
        self.points.extend(sentence.map(|sentence| Point { sentence, is_essential: false }));
        is_said
    }

    fn must_say(&mut self, fact: Fact) {
        let wordings = self.mind.language.wordings(fact.phrases);
        let any = wordings[self.rng.random_range(0..wordings.len())];
        let sentence = self.fresh(fact).unwrap_or_else(|| fill(self.mind, any, fact));
        self.points.push(Point { sentence, is_essential: true });
    }

    /// A wording that is new to this game, or else one that is new today and about somebody else.
    fn fresh(&mut self, fact: Fact) -> Option<String> {
        let memory = self.mind.memory;
        let wordings = self.mind.language.wordings(fact.phrases);
        let start = self.rng.random_range(0..wordings.len());
        let phrases = wordings[start..].iter().chain(&wordings[..start]);
        let is_new = |phrase: &str, said: &str| {
            let longest_part =
                phrase.split(['{', '}']).max_by_key(|part| part.len()).unwrap_or(phrase);
            !said.contains(longest_part)
                && !self.points.iter().any(|point| point.sentence.contains(longest_part))
        };
        let unused = phrases.clone().filter(|phrase| is_new(phrase, &memory.said));
        let rested = phrases.filter(|phrase| is_new(phrase, memory.said_today()));
        unused
            .chain(rested)
            .map(|phrase| fill(self.mind, phrase, fact))
            .find(|sentence| !memory.said.contains(sentence))
    }

    fn finish(mut self) -> String {
        let rules = self.mind.view.rules;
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
        sentences.join(self.mind.language.between_sentences())
    }
}

fn fill(mind: &Mind<'_>, phrase: &str, fact: Fact) -> String {
    let language = mind.language;
    let pieces = phrase.split(['{', '}']).map(|piece| match piece {
        "x" => language.name(mind.view.name(fact.about)),
        "y" => language.name(mind.view.name(fact.other)),
        "role" => language.role(fact.role).into(),
        "day" => language.day(fact.day, mind.view.day).into(),
        words => Cow::from(words),
    });
    pieces.collect()
}
