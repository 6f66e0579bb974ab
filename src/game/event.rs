//! What can happen in a game, and who may know of it.

use super::{Answer, Move, Power, Role, Seat, Seats, Winner};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Always first. The names are in seat order.
    Seated {
        names: Vec<String>,
    },
    Dealt {
        seat: Seat,
        role: Role,
    },
    PackMet {
        pack: Seats,
    },
    NightFell {
        day: u8,
    },
    /// The next stage of the night opens for these seats.
    Woke {
        seats: Seats,
    },
    Chose {
        seat: Seat,
        power: Power,
        target: Seat,
        missed: bool,
    },
    PackChose {
        target: Seat,
    },
    Saw {
        seer: Seat,
        target: Seat,
        is_wolf: bool,
    },
    DayBroke,
    NobodyDied,
    /// `role` is present where death reveals it.
    Died {
        seat: Seat,
        cause: Cause,
        role: Option<Role>,
    },
    RoundOpened {
        round: u8,
        order: Vec<Seat>,
    },
    /// No text is silence.
    Spoke {
        seat: Seat,
        text: Option<Arc<str>>,
        missed: bool,
    },
    VoteOpened,
    /// A ballot while it is still hidden. No target is an abstention.
    Voted {
        seat: Seat,
        target: Option<Seat>,
        missed: bool,
    },
    BallotShown {
        seat: Seat,
        target: Option<Seat>,
    },
    /// Nobody is out. `tied` is empty if nobody got a vote.
    VoteFailed {
        tied: Seats,
    },
    Thought {
        seat: Seat,
        text: Arc<str>,
    },
    Ended {
        winner: Winner,
        ending: Ending,
    },
    RolesShown {
        roles: Vec<Role>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Wolves,
    Vote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    WolvesDead,
    Parity,
    Stalemate,
    /// It was not played out.
    Aborted,
}

/// Who may know of an event while the game runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Everyone,
    Wolves,
    Seat(Seat),
    Nobody,
}

impl Event {
    pub fn audience(&self) -> Audience {
        match *self {
            Self::Dealt { seat, .. }
            | Self::Chose { seat, .. }
            | Self::Saw { seer: seat, .. }
            | Self::Voted { seat, .. }
            | Self::Thought { seat, .. } => Audience::Seat(seat),
            Self::PackMet { .. } | Self::PackChose { .. } => Audience::Wolves,
            Self::Woke { .. } => Audience::Nobody,
            Self::Seated { .. }
            | Self::NightFell { .. }
            | Self::DayBroke
            | Self::NobodyDied
            | Self::Died { .. }
            | Self::RoundOpened { .. }
            | Self::Spoke { .. }
            | Self::VoteOpened
            | Self::BallotShown { .. }
            | Self::VoteFailed { .. }
            | Self::Ended { .. }
            | Self::RolesShown { .. } => Audience::Everyone,
        }
    }

    /// The turn that this event settles for `by`, if it settles one.
    pub(super) fn answer_by(&self, by: Seat) -> Option<Answer> {
        let (played, missed) = match *self {
            Self::Spoke { seat, ref text, missed } if seat == by => {
                (Move::Speak(text.clone()), missed)
            }
            Self::Voted { seat, target, missed } if seat == by => (Move::Vote(target), missed),
            Self::Chose { seat, power, target, missed } if seat == by => {
                (Move::Use(power, target), missed)
            }
            _ => return None,
        };
        Some(Answer { played, missed })
    }
}
