//! What the game asks of a seat, and what a seat can answer.

use super::{Power, Role, Seat, Seats, Speech};
use rand::Rng;
use rand::seq::IteratorRandom;
use std::sync::Arc;

/// What a seat is asked to do now. Every option that it offers is accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ask {
    pub turn: u16,
    pub question: Question,
    /// Who hears a speech and how long the seat may go on. Other questions ignore it.
    pub floor: Floor,
    /// The seats that may be chosen. For a potion, these are the ones that may be poisoned.
    pub targets: Seats,
    /// The seat that the antidote may save.
    pub victim: Option<Seat>,
    /// Whether an action may be left undone, or a voter may abstain.
    pub may_pass: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Speak,
    Vote,
    Use(Power),
    /// The witch may save, poison, or do neither.
    Potion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Floor {
    Turn,
    /// Only the wolves hear.
    Pack,
    LastWords,
    /// The seat stays asked until it ends its talk.
    Open,
}

impl Floor {
    pub fn word(self) -> &'static str {
        self.into()
    }
}

impl Ask {
    /// Builds an `Ask` that offers no target yet.
    pub(super) fn bare(turn: u16, question: Question) -> Self {
        Self {
            turn,
            question,
            floor: Floor::Turn,
            targets: Seats::NONE,
            victim: None,
            may_pass: false,
        }
    }

    /// What to do, as an instruction.
    pub fn task(self) -> &'static str {
        match (self.question, self.floor) {
            (Question::Speak, Floor::Pack) => "speak to your pack in secret",
            (Question::Speak, Floor::LastWords) => "speak your last words to the table",
            (question, _) => question.task(),
        }
    }

    /// Lists every move on offer. For a speech it lists only silence, though any text is accepted
    /// too.
    pub fn options(self) -> impl Iterator<Item = Move> {
        let save = self.victim.map(|victim| Move::Use(Power::Save, victim));
        let aimed = self.targets.iter().filter_map(move |seat| self.question.aimed_at(seat));
        let nothing = match self.question {
            Question::Speak => Some(Move::Speak(None)),
            Question::Vote => self.may_pass.then_some(Move::Vote(None)),
            Question::Use(_) | Question::Potion => self.may_pass.then_some(Move::Pass),
        };
        save.into_iter().chain(aimed).chain(nothing)
    }

    /// Picks uniformly among the targets, or among all of a witch's options. It never speaks, and
    /// abstains or passes only if it must.
    pub fn blind_move(self, rng: &mut impl Rng) -> Option<Move> {
        match self.targets.draw(rng).filter(|_| self.question != Question::Potion) {
            Some(target) => self.question.aimed_at(target),
            None => self.options().choose(rng),
        }
    }
}

impl Role {
    /// What a player of this role is asked when its power is due.
    pub fn question(self) -> Option<Question> {
        self.power().map(Power::question)
    }

    /// What a player of this role is asked at night, if anything.
    pub fn night_question(self) -> Option<Question> {
        self.question().filter(|_| self.power() != Some(Power::Shoot))
    }
}

impl Power {
    fn question(self) -> Question {
        if matches!(self, Self::Save | Self::Poison) {
            Question::Potion
        } else {
            Question::Use(self)
        }
    }
}

impl Question {
    pub fn word(self) -> &'static str {
        match self {
            Self::Speak => "speak",
            Self::Vote => "vote",
            Self::Use(power) => power.word(),
            Self::Potion => "potion",
        }
    }

    pub fn task(self) -> &'static str {
        match self {
            Self::Speak => "speak to the table",
            Self::Vote => "vote someone out",
            Self::Use(Power::Kill) => "choose whom the wolves kill tonight",
            Self::Use(Power::Peek) => "choose whom to check tonight",
            Self::Use(Power::Protect) => "choose whom to protect tonight",
            Self::Use(Power::Shoot) => "choose whom to shoot as you die",
            Self::Potion | Self::Use(Power::Save | Power::Poison) => {
                "use a potion tonight, or pass"
            }
        }
    }

    /// Whether only some roles are asked this, so that being asked is a secret. The hunter's shot
    /// counts, although it comes by day.
    pub fn is_night_action(self) -> bool {
        matches!(self, Self::Use(_) | Self::Potion)
    }

    pub fn aimed_at(self, target: Seat) -> Option<Move> {
        match self {
            Self::Speak => None,
            Self::Vote => Some(Move::Vote(Some(target))),
            Self::Use(power) => Some(Move::Use(power, target)),
            Self::Potion => Some(Move::Use(Power::Poison, target)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    /// Says something. Without text it passes the turn, or on an open floor ends the seat's talk.
    Speak(Option<Speech>),
    Whisper(Seat, Speech),
    /// Casts a ballot. Without a target it abstains.
    Vote(Option<Seat>),
    Use(Power, Seat),
    /// Leaves a power unused.
    Pass,
    Resign,
}

impl Move {
    /// The question that this move answers. It is `None` for a pass or a resignation.
    pub fn question(&self) -> Option<Question> {
        Some(match *self {
            Self::Speak(_) | Self::Whisper(..) => Question::Speak,
            Self::Vote(_) => Question::Vote,
            Self::Use(power, _) => power.question(),
            Self::Pass | Self::Resign => return None,
        })
    }

    /// Whether it is a speech, a whisper or a silence.
    pub fn is_talk(&self) -> bool {
        matches!(self, Self::Speak(_) | Self::Whisper(..))
    }

    pub fn speech(&self) -> Option<&Speech> {
        match self {
            Self::Speak(Some(speech)) | Self::Whisper(_, speech) => Some(speech),
            _ => None,
        }
    }

    pub fn target(&self) -> Option<Seat> {
        match *self {
            Self::Speak(_) | Self::Pass | Self::Resign => None,
            Self::Vote(target) => target,
            Self::Use(_, target) | Self::Whisper(target, _) => Some(target),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// The seat's player has come to a table that is gathering.
    Arrive { seat: Seat },
    Play {
        seat: Seat,
        play: Move,
        /// The player's reason for the move. It is private until the game ends.
        thought: Option<Arc<str>>,
    },
    /// The built-in reasoner moves in the place of the seat's model. `why` is kept as its thought.
    StandIn { seat: Seat, play: Move, why: Arc<str> },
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

/// What the seats that are due are being timed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timer {
    /// A number that changes whenever the deadline should start again. It counts secret steps too,
    /// so it must not be published.
    pub serial: u16,
    pub kind: TimerKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimerKind {
    Arrival,
    Talk,
    Action,
}
