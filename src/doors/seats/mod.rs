//! The seat protocol, which agents written for the AltruAgent tournament speak. `control` hands
//! out seats at `seven` tables, and `mcp` and `rest` are two ways to play one `session`.

mod control;
mod error;
mod key_route;
mod keys;
mod leases;
mod mcp;
mod replies;
mod rest;
mod roster;
mod seat_state;
mod session;
mod tools;

pub use key_route::routes as api_routes;
pub use keys::Keyring;
pub use mcp::serve as serve_mcp;
pub use rest::list_games_if_asked;

use crate::arena::{Arena, Error};
use crate::store;
use crate::text::{self, TOKEN_PREFIX};
use crate::web::{self, App, bearer};
use axum::body::Body;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use serde::de::DeserializeOwned;
use std::sync::Arc;

const GAME_TYPE: &str = "werewolf";
/// Clients pick their parser by this name.
const RUNTIME_ADAPTER: &str = "openspiel";
const RETRY_AFTER_SECONDS: u64 = 2;

/// Restores the leases on the seats of live games, and returns the door's one piece of state.
pub async fn open(arena: Arc<Arena>) -> store::Result<Arc<Keyring>> {
    leases::resume(&arena).await?;
    Ok(Arc::new(Keyring::new(arena)))
}

pub fn routes(keyring: Arc<Keyring>) -> Router<App> {
    control::routes().merge(rest::routes()).layer(Extension(keyring))
}

/// Whether a request to `/mcp` is for this door. Any bearer token but an ordinary agent's counts,
/// so that a bad one gets this protocol's 401.
pub fn bears_seat_token(headers: &HeaderMap) -> bool {
    bearer(headers).is_some_and(|token| !token.starts_with(TOKEN_PREFIX))
}

/// The refusal of a caller who is over its address's rate, if the path is one of this door's.
pub fn too_fast(path: &str) -> Option<Response> {
    if path.starts_with("/tournament/agent/") {
        Some(control::Failure::from(Error::TooFast).into_response())
    } else {
        path.starts_with("/games/").then(|| rest::Failure::from(Error::TooFast).into_response())
    }
}

/// An empty body is `{}`. The error is a sentence for the caller.
async fn read_json<T: DeserializeOwned>(body: Body) -> Result<T, String> {
    let text = web::read_body(body).await.map_err(|error| error.to_string())?;
    let json = if text.trim_ascii().is_empty() { "{}" } else { &text };
    serde_json::from_str(json).map_err(|error| complaint(&error))
}

fn complaint(error: &serde_json::Error) -> String {
    web::extract::complaint("JSON", &text::without_tokens(&error.to_string()))
}
