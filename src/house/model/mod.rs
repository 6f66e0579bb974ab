//! A language model as a player: what it is told, how it is reached and how its reply is read.
//! Nothing that an endpoint sends is trusted, and none of it gets into a [`Failure`].

mod endpoint;
mod prompt;
mod reply;

pub use endpoint::{BaseUrl, Endpoint, Key};
pub use prompt::Prompt;
pub use reply::Reply;

use std::time::Duration;

/// How the thought starts on a move that a model should have made.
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
