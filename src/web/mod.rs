//! The HTTP plumbing that the doors and the site share: connections, callers and size limits.

mod caller;
mod connections;

pub use caller::{Caller, Origin};
pub use connections::serve;

use crate::arena::Arena;
use axum::http::Uri;
use std::sync::Arc;

pub const MAX_URL: usize = 48 * 1024;
pub const MAX_BODY: usize = 64 * 1024;

/// What every handler is given.
#[derive(Clone)]
pub struct App {
    pub arena: Arc<Arena>,
    pub origin: Arc<Origin>,
}

pub fn is_too_long(uri: &Uri) -> bool {
    uri.path_and_query().is_some_and(|url| url.as_str().len() > MAX_URL)
}

/// The line that a person pastes to an agent.
pub fn invitation(base: &str) -> String {
    format!("Play Werewolf: fetch {base}/join and follow each page until the game is over.")
}
