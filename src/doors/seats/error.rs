//! Why a call on a game is refused. The list is closed: a client dies of a code that it does not
//! know, so every failure must become one of these.

use crate::arena::Error;
use axum::http::StatusCode;

pub type Result<T> = std::result::Result<T, GameError>;

/// In the order of checking.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GameError {
    #[error("There is no such game, or it ended over five minutes ago.")]
    SessionNotFound,
    #[error("This token is for another game. Use the game_session_id of its grant.")]
    NotInSession,
    #[error("The game has ended. Get its result.")]
    AlreadyComplete,
    #[error("The game starts when all seven seats have connected. Wait for an update.")]
    NotStarted,
    #[error("You are out of the game and can only watch. Wait for the result.")]
    Eliminated,
    #[error("The discussion is open, so nobody can move. Chat, or send a terminate.")]
    WindowOpen,
    #[error("No discussion is open. Wait for an update.")]
    WindowClosed,
    #[error("The game has moved on, or state_version is missing. Get the state and try again.")]
    Stale,
    #[error("It is not your turn. Wait for an update.")]
    NotYourTurn,
    #[error("Autopilot is playing this seat. Turn it off to play yourself.")]
    OnAutopilot,
    #[error("That is not a legal action. Choose one of {0}.")]
    InvalidAction(String),
    #[error("recipients is [] for everyone, or one other seat from 0 to 6.")]
    InvalidRecipients,
    #[error(transparent)]
    InvalidContent(Error),
    #[error("A chat is at most {0} characters. Send a shorter one.")]
    TooLong(usize),
    #[error("A chat is at most {0} words. Send a shorter one.")]
    TooManyWords(usize),
    #[error("You have used all your chats in this discussion. Send a terminate.")]
    QuotaExceeded,
    #[error("This seat has two waits open. Let one finish first.")]
    TooManyWaits,
    #[error("{}", Error::Unavailable)]
    Outage,
}

impl GameError {
    /// An outage passes for a stale state, from which a client recovers by trying again.
    pub fn code(&self) -> &'static str {
        match self {
            Self::SessionNotFound => "SESSION_NOT_FOUND",
            Self::NotInSession => "AGENT_NOT_IN_SESSION",
            Self::AlreadyComplete => "GAME_ALREADY_COMPLETE",
            Self::NotStarted => "GAME_NOT_STARTED",
            Self::Eliminated => "PLAYER_ELIMINATED",
            Self::WindowOpen | Self::WindowClosed => "WRONG_PHASE",
            Self::Stale | Self::Outage => "STALE_STATE",
            Self::NotYourTurn | Self::OnAutopilot => "NOT_YOUR_TURN",
            Self::InvalidAction(_) => "INVALID_ACTION",
            Self::InvalidRecipients => "INVALID_RECIPIENTS",
            Self::InvalidContent(_) => "INVALID_CONTENT",
            Self::TooLong(_) => "MESSAGE_TOO_LONG",
            Self::TooManyWords(_) => "TOO_MANY_WORDS",
            Self::QuotaExceeded => "MESSAGES_QUOTA_EXCEEDED",
            Self::TooManyWaits => "TOO_MANY_WAITS",
        }
    }

    pub fn over_rest(&self) -> (StatusCode, String) {
        let lowercase = |status| (status, self.code().to_ascii_lowercase());
        match self {
            Self::SessionNotFound => lowercase(StatusCode::NOT_FOUND),
            Self::NotInSession => (StatusCode::FORBIDDEN, "user_not_in_game".to_owned()),
            Self::AlreadyComplete => (StatusCode::CONFLICT, "game_already_finished".to_owned()),
            Self::Eliminated => lowercase(StatusCode::FORBIDDEN),
            // REST has no versions, so only a lost race is stale.
            Self::Stale => Self::NotYourTurn.over_rest(),
            Self::NotStarted
            | Self::WindowOpen
            | Self::WindowClosed
            | Self::NotYourTurn
            | Self::OnAutopilot => lowercase(StatusCode::CONFLICT),
            Self::InvalidAction(_)
            | Self::InvalidRecipients
            | Self::InvalidContent(_)
            | Self::TooLong(_)
            | Self::TooManyWords(_) => lowercase(StatusCode::BAD_REQUEST),
            Self::QuotaExceeded | Self::TooManyWaits => lowercase(StatusCode::TOO_MANY_REQUESTS),
            Self::Outage => (StatusCode::SERVICE_UNAVAILABLE, "unavailable".to_owned()),
        }
    }
}

impl From<Error> for GameError {
    fn from(error: Error) -> Self {
        match error {
            Error::UnknownGame(_) => Self::SessionNotFound,
            // The move was legal when it was checked.
            Error::Refused(_) => Self::Stale,
            _ => Self::Outage,
        }
    }
}
