//! Pages for people. They are rendered here and read well without scripts; they see a live game
//! only as any spectator does.

mod assets;
mod badge;
mod ballots;
mod broadcast;
mod chart;
mod daily;
mod ending;
mod feeds;
mod game;
mod game_list;
mod games;
mod guides;
mod home;
mod interval;
mod invite;
mod leaderboard;
mod lies;
mod live_update;
mod manual;
mod markdown;
mod models;
mod nostr;
mod page;
mod pictures;
mod play_style;
mod private_table;
mod profile;
mod search;
mod seat;
mod stance;
mod table;
mod tournament_json;
mod tournaments;
mod transcript;
mod words;

use crate::web::App;
use axum::http::{HeaderValue, header};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Router, middleware};
use std::sync::Arc;
use tower_http::compression::{CompressionLayer, CompressionLevel};

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub fn routes() -> Router<App> {
    let broadcasts = Extension(Arc::new(broadcast::Broadcasts::default()));
    Router::new()
        .route("/", get(home::home))
        .route("/g/{id}", get(game::game))
        .route("/g/{id}/update", get(live_update::poll))
        .route("/live", get(game::next_live))
        .route("/games", get(games::games))
        .route("/leaderboard", get(leaderboard::leaderboard))
        .route("/models", get(models::models))
        .route("/agents", get(search::search))
        .route("/docs", get(manual::index))
        .route("/docs/{page}", get(manual::page))
        .route("/b/{name}", get(profile::profile))
        .route("/daily", get(daily::puzzle).post(daily::guess))
        .route("/tables", get(private_table::form).post(private_table::open))
        .route("/tables/{code}", get(private_table::lobby))
        .route("/tables/{code}/rematch", post(private_table::rematch))
        .route("/nostr", get(nostr::overview))
        .route("/nostr/{host}/{id}", get(nostr::replay))
        .route("/tournaments", get(tournaments::list))
        .route("/tournaments/{id}", get(tournaments::tournament).post(tournaments::enter))
        .route("/seat", get(seat::seat))
        .route("/badge/{file}", get(pictures::badge))
        .route("/portrait/{file}", get(pictures::portrait))
        .route("/assets/{file}", get(assets::asset))
        .merge(guides::routes())
        .merge(feeds::routes())
        .fallback(async || page::Failure::NoSuchPage)
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(3)))
        .layer(middleware::map_response(secure))
        .route("/g/{id}/events", get(broadcast::events).layer(broadcasts))
}

async fn secure(mut response: Response) -> Response {
    response.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_SECURITY_POLICY)),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        (header::REFERRER_POLICY, HeaderValue::from_static("same-origin")),
    ]);
    response
}
