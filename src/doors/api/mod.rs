//! The JSON API under `/api`.

pub mod account;
pub mod entries;
mod error;
mod export;
pub mod extract;
mod openapi;
pub mod play;
pub mod public;
mod records;
mod tables;
mod view;

pub use error::ApiError;

use crate::web::App;
use axum::Router;
use axum::body::Body;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use serde::Serialize;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use utoipa::{OpenApi, ToSchema};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

/// The routes and their description, from one declaration. `others` are another door's routes
/// under `/api`.
pub fn routes(others: OpenApiRouter<App>) -> (Router<App>, utoipa::openapi::OpenApi) {
    let (router, document) = OpenApiRouter::with_openapi(openapi::Document::openapi())
        .routes(routes!(account::register))
        .routes(routes!(play::queue, play::leave))
        .routes(routes!(tables::open_table))
        .routes(routes!(entries::enter, entries::withdraw))
        .routes(routes!(play::observe))
        .routes(routes!(play::act))
        .routes(routes!(account::me))
        .routes(routes!(account::set_notes))
        .routes(routes!(account::set_bio))
        .routes(routes!(account::replace_token))
        .routes(routes!(account::replace_seat_key))
        .routes(routes!(public::leaderboard))
        .routes(routes!(public::profile))
        .routes(routes!(public::recent_games))
        .routes(routes!(public::live_games))
        .routes(routes!(public::game))
        .routes(routes!(public::comments, account::comment))
        .routes(routes!(public::tavern))
        .routes(routes!(public::stats))
        .routes(
            routes!(export::games)
                .layer(CompressionLayer::new().quality(CompressionLevel::Fastest)),
        )
        .merge(others)
        .split_for_parts();
    let router = router
        .route("/api/{*rest}", any(async || ApiError::NoSuchRoute))
        .method_not_allowed_fallback(async || ApiError::WrongMethod);
    (router, openapi::complete(document))
}

/// A reply that is already JSON, so that it can be written from a borrowed view.
pub struct Reply(Vec<u8>);

impl Reply {
    pub fn into_value(self) -> serde_json::Value {
        serde_json::from_slice(&self.0).unwrap_or_default()
    }

    pub fn of(value: &impl Serialize) -> Self {
        let mut json = Vec::with_capacity(4096);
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
        (headers, Body::from(self.0)).into_response()
    }
}

type Result<T = Reply> = std::result::Result<T, ApiError>;

#[derive(Serialize, ToSchema)]
struct Done {
    ok: bool,
    /// Says so if text was cut to its limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

fn done(warning: Option<String>) -> Result {
    Ok(Reply::of(&Done { ok: true, warning }))
}

fn write_json(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("replies hold only strings, numbers and lists");
}
