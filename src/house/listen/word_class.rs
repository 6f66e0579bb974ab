//! The classes of English words that the listener's rules read.

use crate::game::{Role, Seats};

/// A class of words, named after a typical member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// A name, a list of names, or a pronoun once it is resolved.
    Player(Seats),
    /// A possessive name, list of names or resolved pronoun.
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
    /// This and the next two point back to one of a pair, and are replaced on reading.
    First,
    Second,
    Respectively,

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
    /// A word that negates a vote (`stop voting Cora`) but not an accusation (`stop lying`).
    Cease,
    Makes,

    RoleName(Role),
    Clear,
    /// An image of a wolf, which means one only as the result of a check: `I saw fangs`.
    Fangs,
    Honest,
    Shady,
    /// An action that makes its subject suspicious, whoever its object is.
    Lying,
    /// A noun that makes the role before it describe behaviour: `wolf move`.
    Conduct,
    Trust,
    Suspect,
    /// Either `Suspect` or `Not`: `I doubt Hugo`, `I doubt Hugo is a wolf`.
    Doubt,
    /// A phrase that accuses the name after it: `points to Hugo`.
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
    /// A verb that means a check only if a seer did it by night.
    Chose,
    /// A phrase that claims the seer's role without naming it: `have the sight`.
    HasSight,
    /// The seer's power, whoever has it.
    Sight,
    Vision,
    /// What a check reveals of a player: `Hugo's role`.
    Nature,
    Shows,
    CameBack,
    Protected,
    Poisoned,
    Night,
    Yesterday,

    Says,
    Claim,
    Think,
    Know,
    /// A ground for an opinion that is not knowledge: `my gut`.
    Hunch,
    /// A phrase that disowns any special knowledge: `no powers`, `just kidding`.
    Disclaimer,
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
    FullStop,
    QuestionMark,
    Quote,
    /// `'s`: either `is` or a possessive.
    Apostrophe,

    /// Dropped on reading, so that the rules see `I am seer` in `I'm actually the real seer`.
    Filler,
    Other,
}

use Word::*;

impl Word {
    /// Returns the players that this word names, whether or not it is possessive.
    pub fn seats(self) -> Option<Seats> {
        match self {
            Player(seats) | Owner(seats) => Some(seats),
            _ => None,
        }
    }

    /// Returns the players that this word names, unless it is possessive.
    pub fn player(self) -> Option<Seats> {
        if let Player(seats) = self { Some(seats) } else { None }
    }

    pub fn is_first_person(self) -> bool {
        matches!(self, I | My | We)
    }

    /// Whether the word is a verb, so that a name just before it is the subject of a new statement.
    pub fn is_verb(self) -> bool {
        matches!(self, Is | Are | Was | Seems | Has | Do | Did | Will | Would | Maybe | MustGo)
            || matches!(self, Lying | Voted | Says | Claim | CameBack | Checked | Makes)
    }

    /// Whether the word names a side, as the result of a check does.
    pub fn is_side(self) -> bool {
        matches!(self, RoleName(Role::Werewolf | Role::Villager) | Clear)
    }

    pub fn starts_clause(self) -> bool {
        matches!(self, And | But | So | If | Unless | Comma | Colon)
    }

    pub fn ends_sentence(self) -> bool {
        matches!(self, FullStop | QuestionMark)
    }
}
