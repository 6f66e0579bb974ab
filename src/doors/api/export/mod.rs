//! Finished games in bulk, one JSON object a line. A page is written as its client reads it, so
//! it holds one game in memory at a time.

mod game;

use super::Result;
use crate::arena::{DecisionRow, FinishedGame};
use crate::store::{self, ExportFilter};
use crate::web::extract::Params;
use crate::web::{App, Caller, Failure, json_line};
use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use dashmap::DashSet;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Deserialize;
use std::sync::LazyLock;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

const DEFAULT_LIMIT: u32 = 50;
const MAX_LIMIT: u32 = 200;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Selection {
    /// Only games that ended after this. Send the last `ended_at`, or `X-Next-Since`.
    #[serde(default)]
    since: i64,
    /// How many games: 50 by default, 200 at most.
    limit: Option<u32>,
    /// Only games of this ruleset.
    rules: Option<String>,
    /// Only games in which the agent of this name played.
    agent: Option<String>,
    /// Only rated games, or only unrated ones.
    #[param(value_type = Option<bool>)]
    rated: Option<Switch>,
}

/// A boolean as it is written in a URL, by hand or by Python.
#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Switch {
    #[serde(rename = "true", alias = "1", alias = "True")]
    On,
    #[serde(rename = "false", alias = "0", alias = "False")]
    Off,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(games))
        .routes(routes!(decisions))
        .route_layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
}

/// Export finished games
#[utoipa::path(
    get, path = "/api/export/games.jsonl",
    params(Selection),
    responses((status = OK, description = "One `ExportedGame` a line, oldest first", body = String, content_type = "application/x-ndjson",
        headers(("X-Next-Since" = i64, description = "The next page's `since`"))),
        (status = NOT_FOUND, description = "There is no such agent", body = Failure))
)]
async fn games(app: App, caller: Caller, Params(selection): Params<Selection>) -> Result<Response> {
    page(app, selection, move |game| json_line(&game::exported(game, &caller.base))).await
}

/// Export the decisions of finished games
#[utoipa::path(
    get, path = "/api/export/decisions.jsonl",
    params(Selection),
    responses((status = OK, description = "One `DecisionRow` a line, oldest game first. With `agent`, only that agent's", body = String, content_type = "application/x-ndjson",
        headers(("X-Next-Since" = i64, description = "The next page's `since`"))),
        (status = NOT_FOUND, description = "There is no such agent", body = Failure))
)]
async fn decisions(app: App, Params(selection): Params<Selection>) -> Result<Response> {
    let agent = selection.agent.clone();
    let is_wanted = move |row: &&DecisionRow| {
        agent.as_ref().is_none_or(|name| name.trim().eq_ignore_ascii_case(&row.agent))
    };
    page(app, selection, move |game| {
        Vec::from_iter(game.decisions().iter().filter(&is_wanted).map(json_line)).concat()
    })
    .await
}

/// Streams what `write` makes of each selected game. A game with a bad row is left out, and any
/// other failure breaks the reply off, so that no client takes half a page for a whole one.
async fn page(
    App { arena, .. }: App,
    selection: Selection,
    write: impl Fn(&FinishedGame) -> Vec<u8> + Send + 'static,
) -> Result<Response> {
    let rules = selection.rules.as_deref().map(|name| arena.store.rulesets.find(Some(name)));
    let filter = ExportFilter {
        rules: rules.transpose()?,
        agent: match &selection.agent {
            Some(name) => Some(arena.leaderboards.profile(name.trim(), None).await?.identity.id),
            None => None,
        },
        rated: selection.rated.map(|rated| rated == Switch::On),
    };
    let limit = selection.limit.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT);
    let games = arena.store.games_ended_after(selection.since, filter, limit).await?;
    let next = games.last().map_or(selection.since, |&(_, ended_at)| ended_at);

    let read = move |(id, _): (String, _)| {
        let hearing = arena.hearing.clone();
        async move { hearing.finished_game(&id).await.or_else(|error| skip(id, error)) }
    };
    let lines = stream::iter(games).then(read);
    let lines = lines.map_ok(move |game| game.as_ref().map(&write).unwrap_or_default());
    let headers =
        [(header::CONTENT_TYPE, "application/x-ndjson"), (header::CACHE_CONTROL, "no-cache")];
    Ok((headers, [("x-next-since", next.to_string())], Body::from_stream(lines)).into_response())
}

/// Skips game `id` if `error` says that it has a bad row, and otherwise returns the error.
fn skip(id: String, error: store::Error) -> store::Result<Option<FinishedGame>> {
    /// The games that could not be read, so that each is logged once.
    static SKIPPED: LazyLock<DashSet<String>> = LazyLock::new(DashSet::new);
    if !error.is_bad_row() {
        return Err(error);
    }
    if SKIPPED.insert(id.clone()) {
        tracing::error!(game = id, %error, "the exports skip a game that cannot be read");
    }
    Ok(None)
}
