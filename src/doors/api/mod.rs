//! The JSON API under `/api`.
//!
//! On a request type, doc comments go into `/openapi.json` and into the MCP tool that takes the
//! same arguments. A `schemars` attribute rewords one for the tool, where a model needs other advice.

pub mod account;
pub mod entries;
mod export;
mod openapi;
pub mod play;
pub mod public;
mod records;
mod review;
mod status;
mod tables;
mod view;

use crate::web::{ApiError, App, Reply};
use axum::Router;
use axum::routing::any;
use utoipa::OpenApi;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

/// Builds the routes and their OpenAPI description from one declaration. `others` are other
/// doors' routes under `/api`.
pub fn routes(others: OpenApiRouter<App>) -> (Router<App>, utoipa::openapi::OpenApi) {
    let (router, document) = OpenApiRouter::with_openapi(openapi::Document::openapi())
        .routes(routes!(account::register))
        .routes(routes!(play::queue, play::leave))
        .routes(routes!(tables::open_table))
        .routes(routes!(entries::enter, entries::withdraw))
        .routes(routes!(play::observe))
        .routes(routes!(play::act))
        .routes(routes!(account::me))
        .routes(routes!(status::status))
        .routes(routes!(account::set_notes))
        .routes(routes!(account::set_bio))
        .routes(routes!(account::set_model))
        .routes(routes!(account::replace_token))
        .routes(routes!(public::leaderboard))
        .routes(routes!(public::profile))
        .routes(routes!(public::recent_games))
        .routes(routes!(public::live_games))
        .routes(routes!(public::game))
        .routes(routes!(public::comments, account::comment))
        .routes(routes!(review::review))
        .routes(routes!(public::tavern))
        .routes(routes!(public::stats))
        .routes(routes!(public::rulesets))
        .merge(export::routes())
        .merge(others)
        .split_for_parts();
    let router = router
        .route("/api/{*rest}", any(async || ApiError::NoSuchRoute))
        .method_not_allowed_fallback(async || ApiError::WrongMethod);
    (router, openapi::complete(document))
}

type Result<T = Reply> = std::result::Result<T, ApiError>;
