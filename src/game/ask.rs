//! What the game asks of a seat, and what a seat can answer.

use super::{Power, Seat, Seats};
use std::sync::Arc;

/// The one thing due from a seat. Every option it offers is accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ask {
    pub turn: u16,
    pub question: Question,
    pub targets: Seats,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Speak,
    Vote,
    Use(Power),
}

impl Question {
    pub fn word(self) -> &'static str {
        match self {
            Self::Speak => "speak",
            Self::Vote => "vote",
            Self::Use(power) => power.word(),
        }
    }

    /// What to do, as an instruction.
    pub fn task(self) -> &'static str {
        match self {
            Self::Speak => "speak to the table",
            Self::Vote => "vote someone out",
            Self::Use(Power::Kill) => "choose whom the wolves kill tonight",
            Self::Use(Power::Peek) => "choose whom to check tonight",
            Self::Use(Power::Protect) => "choose whom to protect tonight",
        }
    }

    pub fn aimed_at(self, target: Seat) -> Option<Move> {
        match self {
            Self::Speak => None,
            Self::Vote => Some(Move::Vote(Some(target))),
            Self::Use(power) => Some(Move::Use(power, target)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    /// No text passes the turn.
    Speak(Option<Arc<str>>),
    /// No target abstains.
    Vote(Option<Seat>),
    Use(Power, Seat),
}

impl Move {
    pub fn question(&self) -> Question {
        match *self {
            Self::Speak(_) => Question::Speak,
            Self::Vote(_) => Question::Vote,
            Self::Use(power, _) => Question::Use(power),
        }
    }

    pub fn target(&self) -> Option<Seat> {
        match *self {
            Self::Speak(_) => None,
            Self::Vote(target) => target,
            Self::Use(_, target) => Some(target),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Play {
        seat: Seat,
        play: Move,
        /// Why, in the player's words. Private until the game ends.
        thought: Option<Arc<str>>,
    },
    /// The seat's deadline passed: play the ruleset's default for it.
    Miss { seat: Seat },
    /// Ends the game where it stands, with no winner.
    Abort,
}

/// How a past turn was settled.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub played: Move,
    /// The seat was late, and `played` is the default.
    pub missed: bool,
}
