//! The HTTP plumbing that the doors and the site share: connections, callers, size limits,
//! extractors, and the JSON reply with its errors.

mod admission;
mod caller;
mod connections;
mod conversation;
mod error;
pub mod extract;
mod mcp;
mod reply;

pub use caller::{Caller, Origin};
pub use connections::serve;
pub use conversation::Handler;
pub use error::{ApiError, Failure};
pub use mcp::{Toolbox, answer_mcp};
pub use reply::{Reply, write_json};

use crate::arena::Arena;
use axum::body::{Body, Bytes, to_bytes};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

pub const MAX_URL: usize = 48 * 1024;
pub const MAX_BODY: usize = 64 * 1024;
const BODY_TIME: Duration = Duration::from_secs(20);

/// What every handler is given.
#[derive(Clone)]
pub struct App {
    pub arena: Arc<Arena>,
    pub origin: Arc<Origin>,
}

pub fn join_url(base: &str, table: Option<&str>) -> String {
    table.map_or(format!("{base}/join"), |code| format!("{base}/join?table={code}"))
}

/// The line that a person pastes to an agent.
pub fn invitation(join_url: &str) -> String {
    format!("Play Werewolf: fetch {join_url} and follow each page until the game is over.")
}

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("The body is over {} KiB. Send less.", MAX_BODY / 1024)]
    TooLarge,
    #[error("The body took over {BODY_TIME:?} to arrive. Send it again.")]
    TooSlow,
}

pub async fn read_body(body: Body) -> Result<Bytes, BodyError> {
    let read = timeout(BODY_TIME, to_bytes(body, MAX_BODY)).await;
    read.map_err(|_| BodyError::TooSlow)?.map_err(|_| BodyError::TooLarge)
}
