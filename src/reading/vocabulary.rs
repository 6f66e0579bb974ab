//! The kinds of word that an answer is made of. `vocabulary.toml` has the phrases of each.

use super::pieces::Pieces;
use crate::game::{Question, Seat, Seats};
use foldhash::fast::RandomState;
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::LazyLock;

/// What a word or a fixed phrase does in a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum Word {
    #[serde(skip)]
    Seat(Seat),
    /// The player who is answering.
    Oneself,
    Nobody,
    /// A verb that chooses nobody.
    Abstain,
    /// A third person who may be a verb's object.
    Pronoun,
    /// A third person who is spoken of: `he`, `their`.
    He,
    Anyone,
    /// The name of the potion that saves.
    Antidote,
    /// Leaves a potion unused.
    Keep,
    Not,
    /// The first person, as the one who chooses.
    Subject,
    /// May stand before a verb, or between it and its object.
    Link,
    /// A link that can also start what is said of a subject: `is`, `will`.
    Auxiliary,
    /// A link before the object, and the start of a reason after it.
    For,
    /// A link that lets the object come before its verb: `对3号用毒`.
    Toward,
    /// Makes a choice one that a later `but` takes back.
    Wish,
    /// Changes nothing, wherever it stands.
    Aside,
    /// Follows a name and makes it the choice: `gets my vote`.
    Verdict,
    /// May only close a clause: `vote Cora out`.
    Closing,
    /// Marks what follows as the answer, whatever came before.
    Boxed,
    /// Starts a reason, which runs to the end of the clause.
    Because,
    /// Like [`Self::Because`], and may also open a sentence: `given all that I vote Cora`.
    Given,
    Who,
    /// Starts a reason only after a verb that says what is done: `check Cora to see`.
    Purpose,
    /// Makes the rest of the sentence depend on something, or puts it off.
    Condition,
    /// May start a change of mind.
    SecondThought,
    /// Withdraws what came before.
    Retraction,
    /// Introduces somebody else's words.
    Said,
    /// Speaks well of a player, which is no reason to vote for them.
    Praise,
    /// Is praise where it is said of a player: `honest`, `seer`.
    Virtue,
    /// Speaks ill of a player.
    Blame,
    /// Shows that a name before it was called, not chosen.
    Address,
    /// Starts what is said of a subject, and cannot be part of an answer.
    Predicate,
    /// A verb that chooses nothing, but makes a number after it a seat: `checked 3`.
    Concerning,
    /// Of another language, or a sign that may mean no. It may say anything of a name.
    Foreign,
    /// Markdown, quotation marks and emoji, which may wrap an answer and mean nothing.
    Decoration,
    Other,
    #[serde(untagged)]
    Verb(Verb),
    #[serde(untagged)]
    Break(Break),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum Verb {
    /// Fits any question.
    Choose,
    /// Uses a potion or a power, without saying which.
    Use,
    Vote,
    Remove,
    Kill,
    Shoot,
    Check,
    Protect,
    Save,
    Poison,
}

/// What parts two clauses. Where several meet, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord, Hash, Deserialize)]
pub enum Break {
    /// Nothing does: a negation starts the second clause, as in `vote Cora not Hugo`.
    Unmarked,
    ClosingBracket,
    Comma,
    Dash,
    Colon,
    And,
    So,
    But,
    Or,
    Line,
    Stop,
    QuestionMark,
}

impl Word {
    pub fn seat(self) -> Option<Seat> {
        if let Self::Seat(seat) = self { Some(seat) } else { None }
    }

    pub fn is_among(self, seats: Seats) -> bool {
        self.seat().is_some_and(|seat| seats.contains(seat))
    }

    /// Whether it plays no part in the grammar of an answer.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Other | Self::Virtue | Self::Blame)
    }

    pub fn as_break(self) -> Option<Break> {
        if let Self::Break(kind) = self { Some(kind) } else { None }
    }
}

impl Verb {
    /// The verb of a question's own word.
    pub fn of(question: Question) -> Self {
        match phrase(&[question.word()]) {
            Some((Word::Verb(verb), _)) => verb,
            _ => Self::Choose,
        }
    }

    /// Whether only a suspect would be chosen with it.
    pub fn condemns(self) -> bool {
        matches!(self, Self::Vote | Self::Shoot)
    }

    /// Whether it may answer the question whose own verb is `asked`.
    pub fn fits(self, asked: Self) -> bool {
        self == asked
            || match self {
                Self::Choose | Self::Use => true,
                Self::Remove => !matches!(asked, Self::Check | Self::Protect),
                Self::Kill => matches!(asked, Self::Shoot | Self::Use),
                Self::Vote => asked == Self::Kill,
                Self::Save => matches!(asked, Self::Protect | Self::Use),
                Self::Poison => asked == Self::Use,
                Self::Shoot | Self::Check | Self::Protect => false,
            }
    }
}

/// Every phrase by its pieces. The start of a phrase is here too, with no meaning, so that a search
/// knows when to stop.
static PHRASES: LazyLock<HashMap<Vec<&str>, Option<Word>, RandomState>> = LazyLock::new(|| {
    let mut known = HashMap::default();
    for (word, phrases) in kinds() {
        for phrase in phrases.split('|') {
            let pieces = Box::leak(Box::new(Pieces::of(phrase))).texts();
            for length in 1..pieces.len() {
                known.entry(pieces[..length].to_vec()).or_default();
            }
            known.insert(pieces, Some(word));
        }
    }
    known
});

fn kinds() -> HashMap<Word, String> {
    toml::from_str(include_str!("vocabulary.toml")).expect("a test reads the vocabulary")
}

/// The longest phrase that `pieces` start with: its meaning, and how many pieces it takes.
pub fn phrase(pieces: &[&str]) -> Option<(Word, usize)> {
    let starts = (1..=pieces.len()).map_while(|n| Some((*PHRASES.get(&pieces[..n])?, n)));
    starts.filter_map(|(word, length)| Some((word?, length))).last()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_can_be_found_and_has_one_meaning() {
        for (word, phrases) in kinds() {
            for text in phrases.split('|') {
                let pieces = Pieces::of(text);
                assert_eq!(phrase(&pieces.texts()), Some((word, pieces.spans.len())), "{text}");
            }
        }
    }
}
