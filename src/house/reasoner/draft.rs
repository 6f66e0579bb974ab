//! Puts facts into words that the table has not heard, and fits them to the rules' limits.

use super::arguments::Fact;
use super::phrases::Language;
use super::said::main_sentence;
use super::situation::Situation;
use rand::{Rng, RngExt};
use std::borrow::Cow;

/// A speech as it is being written.
pub struct Draft<'a, R> {
    pub situation: &'a Situation<'a>,
    pub rng: &'a mut R,
    points: Vec<Point>,
}

struct Point {
    /// The wording, with its placeholders.
    phrase: &'static str,
    text: String,
    /// Whether the point must stay. If the speech is too long, the other points are dropped, last
    /// first.
    is_essential: bool,
}

/// Writes one sentence for each fact, and nothing else.
pub fn state_facts(situation: &Situation<'_>, facts: &[Fact], rng: &mut impl Rng) -> String {
    let mut draft = Draft::new(situation, rng);
    facts.iter().for_each(|&fact| draft.must_say(fact));
    draft.finish()
}

impl<'a, R: Rng> Draft<'a, R> {
    pub fn new(situation: &'a Situation<'a>, rng: &'a mut R) -> Self {
        Self { situation, rng, points: Vec::new() }
    }

    /// Adds an optional point and returns true, unless it would only repeat what the table has
    /// heard.
    pub fn say(&mut self, fact: Fact) -> bool {
        let point = self.unused_wording(fact);
        let is_said = point.is_some();
        self.points.extend(point);
        is_said
    }

    /// Adds an optional point, repeating a plain wording if no unused one is left.
    pub fn say_anyway(&mut self, fact: Fact) {
        let point = self.unused_wording(fact).unwrap_or_else(|| {
            let wordings = self.situation.language.plain(fact.phrases);
            let any = self.rng.random_range(0..wordings.len());
            self.point(wordings[any], fact)
        });
        self.points.push(point);
    }

    /// Adds a point that stays even if the speech is too long.
    pub fn must_say(&mut self, fact: Fact) {
        self.say_anyway(fact);
        if let Some(point) = self.points.last_mut() {
            point.is_essential = true;
        }
    }

    /// Whether the table has heard this very fact in a plain wording.
    pub fn was_said(&self, fact: Fact) -> bool {
        let mut wordings = self.situation.language.plain(fact.phrases).iter();
        wordings.any(|phrase| self.situation.record.said.has(&self.point(phrase, fact).text))
    }

    /// Words the fact in a way that is new to this game, and showy if it can. Failing that, it
    /// reuses a plain wording from an earlier day, as long as the whole sentence is new.
    fn unused_wording(&mut self, fact: Fact) -> Option<Point> {
        let Situation { view, record, language, .. } = *self.situation;
        let plain = language.plain(fact.phrases);
        let (later, earlier) = plain.split_at(self.rng.random_range(0..=plain.len()));
        let showy = fact
            .phrases
            .showy
            .iter()
            .filter(|phrase| language == Language::English && record.said.allows_showy(phrase));
        let mut reused = None;
        for phrase in showy.chain(earlier).chain(later) {
            if self.points.iter().any(|point| point.phrase == *phrase) {
                continue;
            }
            let point = self.point(phrase, fact);
            let sentence = main_sentence(&point.text);
            let Some(day) = record.said.wording_last_used(view, sentence) else {
                return Some(point);
            };
            let may_reuse = reused.is_none() && day < view.day && plain.contains(phrase);
            if may_reuse && !record.said.has(sentence) {
                reused = Some(point);
            }
        }
        reused
    }

    fn point(&self, phrase: &'static str, fact: Fact) -> Point {
        let Situation { view, language, .. } = *self.situation;
        let mut text = String::with_capacity(2 * phrase.len());
        for piece in phrase.split(['{', '}']) {
            text += &match piece {
                "x" => language.name(view.name(fact.about)),
                "y" => language.name(view.name(fact.other)),
                "role" => language.role(fact.role).into(),
                "day" => language.day(fact.day, view.day).into(),
                words => Cow::from(words),
            };
        }
        Point { phrase, text, is_essential: false }
    }

    pub fn finish(mut self) -> String {
        let rules = self.situation.view.rules;
        let is_too_long = |points: &[Point]| {
            let total =
                |size: fn(&str) -> usize| points.iter().map(|it| size(&it.text)).sum::<usize>();
            total(|text| text.chars().count() + 1) > rules.speech_limit
                || rules
                    .word_limit()
                    .is_some_and(|limit| total(|text| text.split(' ').count()) > limit)
        };
        while is_too_long(&self.points) {
            self.points
                .remove(self.points.iter().rposition(|point| !point.is_essential).unwrap_or(0));
        }
        let texts = Vec::from_iter(self.points.into_iter().map(|point| point.text));
        texts.join(self.situation.language.between_sentences())
    }
}
