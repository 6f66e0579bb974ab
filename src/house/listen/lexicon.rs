//! The classes of words that the listener's rules read, and how a phrase is looked up.

use super::vocabulary::ENTRIES;
use crate::game::{Role, Seats};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

/// A class of words, named after a typical member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// A name, a list of names, or a pronoun once it is resolved.
    Player(Seats),
    /// The same, but possessive.
    Owner(Seats),
    I,
    Me,
    My,
    We,
    You,
    Your,
    He,
    His,
    Her,
    They,
    It,
    Someone,

    Is,
    Are,
    Was,
    Seems,
    Has,
    Do,
    Did,
    Will,
    Would,
    Maybe,
    Not,
    /// Denies a vote (`stop voting Cora`) but not a deed (`stop lying`).
    Cease,
    Makes,

    Card(Role),
    Clear,
    Honest,
    Shady,
    /// A deed that counts against the doer, whoever it is done to.
    Lying,
    /// Turns a role into conduct: `wolf move`.
    Conduct,
    Trust,
    Suspect,
    /// Either `Suspect` or `Not`: `I doubt Hugo`, `I doubt Hugo is a wolf`.
    Doubt,
    /// Takes the blame that a sentence builds up to: `points to Hugo`.
    PointsTo,

    Vote,
    Voted,
    Eliminated,
    MustGo,
    Pick,
    Mistake,

    Checked,
    /// A night check or a daytime observation; only context tells which.
    Saw,
    /// A check only if a seer did it by night.
    Chose,
    /// `Have the sight`: the seer's role by another name.
    Gifted,
    Vision,
    Shows,
    CameBack,
    Protected,
    Poisoned,
    Night,
    Yesterday,

    Says,
    Claim,
    Think,
    Agree,
    /// What follows in the clause is not asserted.
    Whether,
    Explain,
    HearFrom,
    Why,

    To,
    Of,
    From,
    As,
    Here,
    Too,

    And,
    Or,
    But,
    So,
    If,
    Then,
    Unless,
    Comma,
    Colon,
    Stop,
    Query,
    Quote,
    /// `'s`: either `is` or a possessive.
    Apostrophe,

    /// Dropped on reading, so that the rules see `I am seer` in `I'm actually the real seer`.
    Filler,
    Other,
}

use Word::*;

/// The phrases that open with one word: the rest of each, and its class. Longest first.
type Endings = Vec<(Vec<&'static str>, Word)>;

static PHRASES: LazyLock<HashMap<&str, Endings>> = LazyLock::new(|| {
    let mut phrases = HashMap::<_, Endings>::from([(",", vec![(Vec::new(), Comma)])]);
    for &(class, entries) in ENTRIES {
        for mut pieces in entries.split(',').map(str::split_whitespace) {
            if let Some(first) = pieces.next() {
                phrases.entry(first).or_default().push((pieces.collect(), class));
            }
        }
    }
    phrases.values_mut().for_each(|endings| endings.sort_by_key(|(rest, _)| Reverse(rest.len())));
    phrases
});

/// The class of the longest phrase that opens with `first`, and how much of `rest` it takes.
pub fn classify(first: &str, rest: &[&str]) -> (Word, usize) {
    let endings = PHRASES.get(first).into_iter().flatten();
    let mut matches = endings.filter(|(ending, _)| rest.starts_with(ending));
    matches.next().map_or((Other, 0), |(ending, class)| (*class, ending.len()))
}

impl Word {
    /// The players that this word names or that own the next.
    pub fn seats(self) -> Option<Seats> {
        match self {
            Player(seats) | Owner(seats) => Some(seats),
            _ => None,
        }
    }

    pub fn is_first_person(self) -> bool {
        matches!(self, I | My | We)
    }

    /// A name just before such a word is the subject of a new statement.
    pub fn is_verb(self) -> bool {
        matches!(self, Is | Are | Was | Seems | Has | Do | Did | Will | Would | Maybe | MustGo)
            || matches!(self, Lying | Voted | Says | Claim | CameBack | Checked | Makes)
    }

    pub fn starts_clause(self) -> bool {
        matches!(self, And | But | So | If | Unless | Comma | Colon)
    }

    pub fn ends_sentence(self) -> bool {
        matches!(self, Stop | Query)
    }
}
