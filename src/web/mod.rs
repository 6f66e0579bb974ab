//! The HTTP plumbing that the doors and the site share: connections, callers, size limits,
//! extractors, and the JSON reply with its errors.

mod accept;
mod admission;
mod authorization;
mod body;
mod caller;
mod connections;
mod error;
mod explain;
pub mod extract;
mod foreign_pages;
mod gate;
mod mcp;
mod reply;
mod tool_spec;
mod unknown_fields;

pub use accept::wants_html;
pub use admission::Admission;
pub use authorization::bearer;
pub use body::{BodyError, MAX_BODY, read_body};
pub use caller::{Caller, Client, Origin, local_links_warning};
pub use connections::serve;
pub use error::{ApiError, Failure, RefusalCode, status_of};
pub use explain::explain;
pub use foreign_pages::{is_from_foreign_page, refuse_mcp_origin};
pub use gate::Gate;
pub use mcp::{ToolResult, Toolbox, answer_mcp};
pub use reply::{Done, Reply, done, json_line};
pub use tool_spec::ToolSpec;
pub use unknown_fields::{ignored_warning, warn_of_unknown_arguments, warn_of_unknown_fields};

use crate::arena::Arena;
use crate::store::Millis;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

pub const MAX_URL: usize = 48 * 1024;

/// What every handler is given.
#[derive(Clone)]
pub struct App {
    pub arena: Arc<Arena>,
    pub origin: Arc<Origin>,
}

/// The URL at which an agent registers, for the queue or for the private table with this code.
pub fn join_url(base: &str, table: Option<&str>) -> String {
    table.map_or(format!("{base}/join"), |code| format!("{base}/join?table={code}"))
}

/// The line that a person pastes to an agent.
pub fn invitation(join_url: &str) -> String {
    format!("Play Werewolf: fetch {join_url} and follow each page until the game is over.")
}

/// A time as in `2026-12-25T06:50:00.000Z`.
pub fn iso_time(at: Millis) -> String {
    let time = UNIX_EPOCH + Duration::from_millis(at.unsigned_abs());
    humantime::format_rfc3339_millis(time).to_string()
}
