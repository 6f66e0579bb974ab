//! Hears what an English speech says has happened: who voted for whom, who accused, defended or
//! claimed what, who kept silent, and who died as what.
//!
//! A false statement counts against its speaker, so only plain forms in the past tense are heard.
//! The rules read the words themselves, since word classes do not tell these verbs apart.

use super::lexicon;
use super::remarks::{Act, Heard, Remark, Statement, When};
use super::seat_names::SeatNames;
use super::word_class::Word;
use crate::game::Seat;

/// Whether the rest of a sentence after this word is supposed, doubted or somebody else's.
fn ends_assertion(word: &str) -> bool {
    matches!(word, "if" | "unless" | "whether" | "suppose" | "imagine" | "assuming" | "pretend")
        || matches!(word, "maybe" | "perhaps" | "probably" | "wish" | "doubt" | "thought")
        || matches!(word, "say" | "says" | "said" | "saying" | "told" | "thinks" | "according")
        || matches!(word, "claim" | "claims" | "claimed" | "claiming")
        || matches!(word, "not" | "nobody" | "neither")
}

/// Words that may stand between a subject and its verb.
const ADVERBS: [&str; 16] = [
    "has",
    "have",
    "had",
    "did",
    "also",
    "just",
    "already",
    "even",
    "actually",
    "then",
    "both",
    "still",
    "only",
    "quickly",
    "literally",
    "clearly",
];
/// Words that may stand between a verb and its object.
const LINKS: [&str; 16] = [
    "for",
    "against",
    "on",
    "out",
    "off",
    "to",
    "be",
    "as",
    "a",
    "an",
    "the",
    "our",
    "eliminate",
    "hang",
    "lynch",
    "hard",
];

/// Takes the speech as lower-case words and punctuation.
pub fn hear(pieces: &[&str], seat_names: &SeatNames, heard: &mut Heard) {
    let mut reader = Reader { seat_names, speaker: heard.speaker, topic: None, is_quoting: false };
    for sentence in pieces.split_inclusive(|piece| matches!(*piece, "." | "!" | "?" | ";" | "\n")) {
        reader.read_sentence(sentence, heard);
    }
}

struct Reader<'a> {
    seat_names: &'a SeatNames,
    speaker: Seat,
    /// Whom `he`, `she` and `you` mean. It is `None` once that could be either of two players.
    topic: Option<Seat>,
    is_quoting: bool,
}

impl Reader<'_> {
    fn read_sentence(&mut self, sentence: &[&str], heard: &mut Heard) {
        let mut is_asserted = sentence.last() != Some(&"?");
        let opening_day = when(sentence);
        // The subject of the last statement, and the last name, in this sentence.
        let (mut last_subject, mut last_named) = (None, None);
        let mut rest = sentence;
        while let [word, after @ ..] = rest {
            let named = self.seat_names.seat(word);
            let subject = match *word {
                "i" => Some(self.speaker),
                "he" | "she" | "you" => self.topic,
                "who" => last_named,
                "and" | "but" => last_subject,
                _ => named,
            };
            self.is_quoting ^= matches!(*word, "\"" | "“" | "”");
            is_asserted &= !ends_assertion(word);
            if named.is_some() {
                self.topic = named.filter(|_| last_named.is_none() || last_named == named);
                last_named = named;
            }
            rest = after;
            let Some(about) = subject.filter(|_| is_asserted && !self.is_quoting) else { continue };
            let Some((act, is_denied, after)) = self.predicate(after) else { continue };
            let when = when(after).or(opening_day).unwrap_or(When::Ever);
            heard.add(Remark::Recalls(Statement { about, act, when, is_denied }));
            if let Act::Voted(object) | Act::Accused(object) | Act::Defended(object) = act {
                (last_named, self.topic) = (Some(object), None);
            }
            (last_subject, rest) = (Some(about), after);
        }
    }

    /// Reads the verb and object that `words` open with. It returns the act, whether it is denied,
    /// and the words after it.
    fn predicate<'w>(&self, words: &'w [&'w str]) -> Option<(Act, bool, &'w [&'w str])> {
        let is_negative = |word: &&str| matches!(*word, "not" | "never");
        let verb = words.iter().position(|word| !ADVERBS.contains(word) && !is_negative(word))?;
        let (is_denied, has_did) = (words[..verb].iter().any(is_negative), words[0] == "did");
        let (act, after) = match &words[verb..] {
            ["voted", rest @ ..] => self.player(rest, Act::Voted)?,
            ["vote", rest @ ..] if has_did => self.player(rest, Act::Voted)?,
            ["accused" | "pushed" | "suspected", rest @ ..]
            | ["went", "after", rest @ ..]
            | ["led" | "started", "the", "push" | "vote" | "charge" | "wagon", rest @ ..]
            | ["promised", "to", "vote", rest @ ..]
            | ["said", "he" | "she" | "they", "would", "vote", rest @ ..] => {
                self.player(rest, Act::Accused)?
            }
            ["defended" | "vouched", rest @ ..] | ["spoke" | "stood", "up", rest @ ..] => {
                self.player(rest, Act::Defended)?
            }
            ["claimed", rest @ ..] | ["said", "he" | "she", "was" | "is", rest @ ..] => {
                match side_or_role(rest)? {
                    (Word::RoleName(role), after) => (Act::Claimed(role), after),
                    _ => return None,
                }
            }
            ["was", "revealed", rest @ ..] | ["was" | "died" | "flipped" | "turned", rest @ ..] => {
                match side_or_role(rest)? {
                    (Word::RoleName(role), after) => (Act::DiedAs(role), after),
                    (_, after) => (Act::DiedInnocent, after),
                }
            }
            ["said", "nothing", after @ ..] | ["been" | "stayed", "silent", after @ ..] => {
                (Act::KeptSilent, after)
            }
            ["spoken", after @ ..] | ["said", "a", "word", after @ ..] if is_denied => {
                return ends_phrase(after).then_some((Act::KeptSilent, false, after));
            }
            _ => return None,
        };
        (act != Act::KeptSilent || ends_phrase(after)).then_some((act, is_denied, after))
    }

    /// Reads the player that a verb is aimed at. A possessive, as in `Hugo's plan`, is no player.
    fn player<'w>(
        &self,
        words: &'w [&'w str],
        act: fn(Seat) -> Act,
    ) -> Option<(Act, &'w [&'w str])> {
        let [name, after @ ..] = skip_links(words) else { return None };
        let seat = if *name == "me" { self.speaker } else { self.seat_names.seat(name)? };
        (!matches!(after, ["'s" | "or", ..])).then_some((act(seat), after))
    }
}

fn skip_links<'w>(words: &'w [&'w str]) -> &'w [&'w str] {
    &words[words.iter().take_while(|word| LINKS.contains(word)).count()..]
}

/// Reads a role or `innocent`, unless it only describes the next word, as in `a wolf target`.
fn side_or_role<'w>(words: &'w [&'w str]) -> Option<(Word, &'w [&'w str])> {
    let [word, after @ ..] = skip_links(words) else { return None };
    let class = lexicon::classify(word, &[]).0;
    let is_role = matches!(class, Word::RoleName(_)) || *word == "innocent";
    (is_role && ends_phrase(after)).then_some((class, after))
}

fn ends_phrase(after: &[&str]) -> bool {
    let is_end = |word: &&str| {
        !word.starts_with(|c: char| c.is_alphanumeric() || c == '\'')
            || matches!(*word, "and" | "but" | "so" | "yet" | "all" | "only" | "after" | "too")
    };
    after.first().is_none_or(is_end) || when(after).is_some()
}

/// Reads the day that `words` open with, if they open with one.
fn when(words: &[&str]) -> Option<When> {
    const NUMBERS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
    match *words {
        ["today", ..] => Some(When::Today),
        ["yesterday", ..] => Some(When::Yesterday),
        ["on", "day", number, ..] | ["day", number, ..] => {
            let spelt = || (1..).zip(NUMBERS).find(|it| it.1 == number).map(|it| it.0);
            number.parse().ok().or_else(spelt).map(When::Day)
        }
        _ => None,
    }
}
