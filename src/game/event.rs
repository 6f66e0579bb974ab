//! What can happen in a game, and who may know of it.

use super::{Answer, Move, Power, Role, Seat, Seats, Speech, Winner};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The first event of every game. The names are in seat order.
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
    /// At this table the witch may not save herself.
    SelfSaveBanned,
    /// Play waits until every seat has come.
    Gathering,
    Arrived {
        seat: Seat,
    },
    NeverCame {
        seats: Seats,
    },
    NightFell {
        day: u8,
    },
    /// The next step of the night is the wolves' talk, in this order.
    Conferred {
        order: Vec<Seat>,
    },
    PackSpoke {
        seat: Seat,
        text: Option<Speech>,
        missed: bool,
    },
    /// The next step of the night opens for these seats.
    Woke {
        seats: Seats,
    },
    /// Open ballots are cast in this order: the pack's at night, and otherwise the table's.
    TurnsDrawn {
        order: Vec<Seat>,
        at_night: bool,
    },
    Chose {
        seat: Seat,
        power: Power,
        target: Seat,
        missed: bool,
    },
    /// A power left unused.
    Passed {
        seat: Seat,
        missed: bool,
    },
    /// The pack is shown one wolf's choice.
    PackBallotShown {
        seat: Seat,
        target: Option<Seat>,
    },
    PackChose {
        target: Seat,
    },
    VictimShown {
        witch: Seat,
        victim: Option<Seat>,
    },
    /// The seer learns about its target, or the medium about the player who was voted out. `role`
    /// is present if the rules show it.
    Saw {
        seer: Seat,
        target: Seat,
        is_wolf: bool,
        role: Option<Role>,
    },
    /// The doctor learns that it has stopped an attack.
    Saved {
        doctor: Seat,
        target: Seat,
    },
    DayBroke,
    NobodyDied,
    /// A player has left the game. `role` is present if the rules reveal it at death.
    Died {
        seat: Seat,
        cause: Cause,
        role: Option<Role>,
    },
    /// A hunter who has died is asked whom to shoot.
    Armed {
        hunter: Seat,
    },
    /// The hunter fires, which shows everyone its role. The target's death follows.
    Shot {
        hunter: Seat,
        target: Seat,
    },
    /// A player got a strike for a missed turn. One at night is secret, since it shows that the
    /// player has a night role.
    Struck {
        seat: Seat,
        at_night: bool,
    },
    LastWordsOpened {
        order: Vec<Seat>,
    },
    RoundOpened {
        round: u8,
        order: Vec<Seat>,
    },
    /// A player spoke to the table, or stayed silent if there is no text.
    Spoke {
        seat: Seat,
        text: Option<Speech>,
        missed: bool,
    },
    /// Anyone alive may speak, in any order.
    TalkOpened,
    Whispered {
        seat: Seat,
        to: Seat,
        text: Speech,
    },
    TalkEnded {
        seat: Seat,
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
    /// The vote is tied, and a lot or a run-off follows.
    Tied {
        tied: Seats,
    },
    /// Nobody is out. `tied` is empty if nobody got a vote.
    VoteFailed {
        tied: Seats,
    },
    /// The reason for the move that follows.
    Thought {
        seat: Seat,
        text: Arc<str>,
        /// The built-in reasoner made that move in a model's place.
        stand_in: bool,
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
    /// The wolves or the witch's poison killed the player. Nobody is told which.
    Night,
    Vote,
    Shot,
    Resigned,
    Strikes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    WolvesDead,
    Parity,
    VillagersDead,
    /// Every role of the village is dead but the plain villagers.
    PowersDead,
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
    Pair(Seat, Seat),
    Nobody,
}

impl Event {
    pub fn audience(&self) -> Audience {
        match *self {
            Self::Dealt { seat, .. }
            | Self::Chose { seat, .. }
            | Self::Passed { seat, .. }
            | Self::VictimShown { witch: seat, .. }
            | Self::Saw { seer: seat, .. }
            | Self::Saved { doctor: seat, .. }
            | Self::Armed { hunter: seat }
            | Self::Struck { seat, at_night: true }
            | Self::Voted { seat, .. }
            | Self::Thought { seat, .. } => Audience::Seat(seat),
            Self::Whispered { seat, to, .. } => Audience::Pair(seat, to),
            Self::PackMet { .. }
            | Self::Conferred { .. }
            | Self::PackSpoke { .. }
            | Self::TurnsDrawn { at_night: true, .. }
            | Self::PackBallotShown { .. }
            | Self::PackChose { .. } => Audience::Wolves,
            // The house arrives at once, so arrivals would show who sits where.
            Self::Arrived { .. } | Self::Woke { .. } => Audience::Nobody,
            Self::Seated { .. }
            | Self::SelfSaveBanned
            | Self::Gathering
            | Self::NeverCame { .. }
            | Self::NightFell { .. }
            | Self::DayBroke
            | Self::NobodyDied
            | Self::Died { .. }
            | Self::Struck { at_night: false, .. }
            | Self::LastWordsOpened { .. }
            | Self::RoundOpened { .. }
            | Self::Spoke { .. }
            | Self::TalkOpened
            | Self::TalkEnded { .. }
            | Self::VoteOpened
            | Self::BallotShown { .. }
            | Self::TurnsDrawn { at_night: false, .. }
            | Self::Shot { .. }
            | Self::Tied { .. }
            | Self::VoteFailed { .. }
            | Self::Ended { .. }
            | Self::RolesShown { .. } => Audience::Everyone,
        }
    }

    /// The seat whose turn this event settles, and how.
    pub fn answer(&self) -> Option<(Seat, Answer)> {
        let (seat, played, missed) = match *self {
            Self::Spoke { seat, ref text, missed } | Self::PackSpoke { seat, ref text, missed } => {
                (seat, Move::Speak(text.clone()), missed)
            }
            Self::Whispered { seat, to, ref text } => {
                (seat, Move::Whisper(to, text.clone()), false)
            }
            Self::TalkEnded { seat, missed } => (seat, Move::Speak(None), missed),
            Self::Voted { seat, target, missed } => (seat, Move::Vote(target), missed),
            Self::Chose { seat, power, target, missed } => (seat, Move::Use(power, target), missed),
            Self::Passed { seat, missed } => (seat, Move::Pass, missed),
            Self::Died { seat, cause: Cause::Resigned, .. } => (seat, Move::Resign, false),
            _ => return None,
        };
        Some((seat, Answer { played, missed }))
    }

    /// The speaker and the speech, if a player says something to anyone.
    pub fn speech(&self) -> Option<(Seat, &Speech)> {
        match *self {
            Self::Spoke { seat, text: Some(ref text), .. }
            | Self::PackSpoke { seat, text: Some(ref text), .. }
            | Self::Whispered { seat, ref text, .. } => Some((seat, text)),
            _ => None,
        }
    }

    /// The author and the text, if the event holds a player's words. They are never to be trusted.
    pub fn words(&self) -> Option<(Seat, &str)> {
        match *self {
            Self::Thought { seat, ref text, .. } => Some((seat, text)),
            _ => self.speech().map(|(seat, speech)| (seat, &**speech)),
        }
    }
}
