//! Why a move is refused. The code is stable; the message says how to recover.

use super::Question;

#[derive(Clone, Debug, PartialEq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    #[error("This game has ended, so nothing more can be played in it.")]
    GameEnded,
    #[error("This game has not started: not every player has come. Wait until you are asked.")]
    NotStarted,
    #[error("You are dead and can only watch. Wait for the result.")]
    Dead,
    #[error("It is not your turn. Wait until you are asked to act.")]
    NotYourTurn,
    #[error("That is not what is due. You are asked to {} (action: {}).", .0.task(), .0.word())]
    WrongAction(Question),
    #[error("This ruleset has no {0}. Play what you are asked, or wait.")]
    NotInRules(&'static str),
    #[error("A chat is at most {0} words. Send a shorter one.")]
    TooManyWords(usize),
    #[error("You have used all of today's chats. End your talk, and wait for the vote.")]
    ChatsSpent,
    #[error("{target} is dead. Choose one of {options}.")]
    TargetDead { target: String, options: String },
    #[error("You cannot choose yourself. Choose one of {options}.")]
    TargetSelf { options: String },
    #[error("You cannot choose {target}. Choose one of {options}.")]
    TargetNotAllowed { target: String, options: String },
    #[error("'{typed}' names nobody you can choose. Choose one of {options}.")]
    TargetUnknown { typed: String, options: String },
    #[error("'{typed}' does not state a choice. Send exactly one of {options}.")]
    ChoiceUnclear { typed: String, options: String },
    #[error("That names {names}. Send exactly one of {options}.")]
    TargetAmbiguous { names: String, options: String },
}

impl Refusal {
    /// Most codes are their variant's name, so to rename a variant changes the protocol.
    pub fn code(&self) -> &'static str {
        match self {
            Self::TargetSelf { .. } | Self::TargetNotAllowed { .. } => "target_not_allowed",
            Self::TargetUnknown { .. } | Self::ChoiceUnclear { .. } => "target_unknown",
            _ => self.into(),
        }
    }
}
