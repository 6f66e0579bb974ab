//! Why a model did not make a move.

use std::time::Duration;

/// Why a model did not make a move. The message is published with the game.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Failure {
    #[error("the model could not be reached")]
    Unreachable,
    #[error("the model answered with HTTP status {status}")]
    Status { status: u16, retry_after: Option<Duration> },
    #[error("the model's provider reported an error")]
    Reported,
    #[error("the model's provider stopped its reply before the end")]
    Interrupted,
    #[error("the prompt has outgrown the model's context, or the size of request that it takes")]
    Outgrown,
    #[error("the model took too long")]
    Slow,
    #[error("the model's reply was too large")]
    TooLarge,
    #[error("the model's reply was not a chat completion")]
    Malformed,
    #[error("the model's reply held no move")]
    NoMove,
    #[error("the model used up max_tokens before it gave a move, most likely on thinking")]
    OutOfTokens,
    #[error("the model's move was not allowed")]
    Illegal,
    #[error("the model was busy at other tables")]
    Busy,
    #[error("calls to the model were paused")]
    Paused,
    #[error("the model's calls for the day were spent")]
    BudgetSpent,
    #[error("the records could not be reached")]
    Unrecorded,
    #[error("the model is no longer configured")]
    Removed,
    #[error("the template of the model's prompt has a mistake")]
    Template,
}

/// Whose fault a failure is.
#[derive(Clone, Copy, PartialEq)]
pub enum Blame {
    /// The model wrote nothing usable.
    Player,
    /// The endpoint failed, and may work again.
    Outage,
    /// The endpoint will not take this prompt, or any. Providers agree on no status or wording that
    /// tells which.
    Refusal,
    /// It will fail again until the user changes something.
    Setup,
}

impl Failure {
    pub fn blame(self) -> Blame {
        match self {
            Self::NoMove | Self::OutOfTokens | Self::Illegal | Self::TooLarge => Blame::Player,
            Self::Status { status: 408 | 409 | 424 | 425 | 429 | 498.., .. }
            | Self::Status { status: 402 | 403, retry_after: Some(_) } => Blame::Outage,
            Self::Status { .. } => Blame::Refusal,
            Self::Outgrown | Self::Template => Blame::Setup,
            _ => Blame::Outage,
        }
    }

    /// Whether the endpoint works, and it was the model that wrote nothing usable.
    pub fn is_bad_reply(&self) -> bool {
        matches!(self, Self::NoMove | Self::OutOfTokens | Self::Illegal)
    }

    /// A stable name, for metrics and data. Most are their variant's, which must therefore stay.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Status { status: 429, .. } => "rate_limited",
            Self::Status { .. } => "error_status",
            Self::Reported => "provider_error",
            Self::Outgrown => "context_outgrown",
            Self::Slow => "too_slow",
            Self::Illegal => "illegal_move",
            _ => self.into(),
        }
    }
}
