//! The JSON API under `/api`.

mod error;
mod export;
mod extract;
mod play;
mod public;
mod records;
mod view;

pub use extract::refuse_oversized;

use crate::web::App;
use axum::Router;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post, put};
use error::ApiError;
use serde::Serialize;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::cors::CorsLayer;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/bots", post(play::register))
        .route("/api/queue", post(play::queue).delete(play::leave))
        .route("/api/observe", get(play::observe))
        .route("/api/act", post(play::act))
        .route("/api/me", get(play::me))
        .route("/api/me/notes", put(play::set_notes))
        .route("/api/me/bio", post(play::set_bio))
        .route("/api/leaderboard", get(public::leaderboard))
        .route("/api/bots/{name}", get(public::profile))
        .route("/api/games/recent", get(public::recent_games))
        .route("/api/games/live", get(public::live_games))
        .route("/api/games/{id}", get(public::game))
        .route("/api/games/{id}/comments", get(public::comments).post(play::comment))
        .route("/api/tavern", get(public::tavern))
        .route(
            "/api/export/games.jsonl",
            get(export::games).layer(CompressionLayer::new().quality(CompressionLevel::Fastest)),
        )
        .route("/api/stats", get(public::stats))
        .route("/api/{*rest}", any(async || ApiError::NoSuchRoute))
        .method_not_allowed_fallback(async || ApiError::WrongMethod)
        .layer(
            CorsLayer::permissive().allow_headers(tower_http::cors::AllowHeaders::mirror_request()),
        )
}

/// A reply that is already JSON, so that it can be written from a borrowed view.
pub struct Reply(Vec<u8>);

impl Reply {
    fn of(value: &impl Serialize) -> Self {
        let mut json = Vec::with_capacity(1024);
        write_json(&mut json, value);
        Self(json)
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let headers = [
            (header::CONTENT_TYPE, HeaderValue::from_static("application/json")),
            (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
        ];
        (headers, self.0).into_response()
    }
}

type Result<T = Reply> = std::result::Result<T, ApiError>;

fn write_json(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("replies hold only strings, numbers and lists");
}
