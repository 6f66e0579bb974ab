//! Why a model did not make a move, and how the game's record says so.

use std::time::Duration;

/// The start of the thought on a move that the reasoner made in a model's place.
pub const STAND_IN: &str = "The built-in reasoner played this turn";

/// Why a model did not make a move. The message is published with the game.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("the model could not be reached")]
    Unreachable,
    #[error("the model answered with HTTP status {status}")]
    Status { status: u16, retry_after: Option<Duration> },
    #[error("the model took too long")]
    Slow,
    #[error("the model's reply was too large")]
    TooLarge,
    #[error("the model's reply was not a chat completion")]
    Malformed,
    #[error("the model's reply held no move")]
    NoMove,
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
}
