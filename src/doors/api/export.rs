//! Finished games in bulk, one JSON object a line.

use super::Result;
use super::view::record;
use crate::arena::TableView;
use crate::proof::{ExportedLine, StoredEvent};
use crate::store::Millis;
use crate::web::extract::Params;
use crate::web::{App, Caller, write_json};
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

const DEFAULT_LIMIT: u32 = 50;
const MAX_LIMIT: u32 = 200;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Cursor {
    /// Only games that ended after this. Send the last `ended_at`, or `X-Next-Since`.
    #[serde(default)]
    since: i64,
    /// 50 by default, 200 at most.
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct ExportedGame<'a> {
    id: &'a str,
    #[schema(example = "town")]
    rules: &'static str,
    /// The version of the ruleset that the game was played under.
    rules_version: u32,
    #[schema(value_type = i64)]
    started_at: Millis,
    /// No two games share one.
    #[schema(value_type = i64)]
    ended_at: Millis,
    #[schema(example = "village")]
    winner: &'static str,
    days: u8,
    /// Present if the game was voided or cut short by a fault. It counts in no rating or total.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    void: bool,
    url: String,
    players: Vec<ExportedPlayer<'a>>,
    events: Vec<ExportedLine<'a>>,
    /// The SHA-256 of the deal and the salt, in hex.
    commit: &'a str,
    salt: &'a str,
    /// The structured events that `wolfmoot verify` replays.
    #[schema(value_type = Vec<Object>)]
    record: Vec<StoredEvent>,
}

#[derive(Serialize, ToSchema)]
struct ExportedPlayer<'a> {
    #[schema(example = "Greta")]
    name: &'a str,
    #[schema(example = "seer")]
    role: &'static str,
    alive: bool,
    agent: &'a str,
    model: Option<&'a str>,
    house: bool,
}

impl<'a> ExportedGame<'a> {
    fn of(table_view: &TableView<'a>, base: &str) -> Option<Self> {
        let outcome = table_view.outcome()?;
        let players = outcome.seats.iter().map(|seat| ExportedPlayer {
            name: &seat.name,
            role: seat.role.word(),
            alive: seat.survived,
            agent: &seat.agent.name,
            model: seat.agent.model.as_deref(),
            house: seat.agent.is_house,
        });
        let events =
            table_view.view.lines.iter().enumerate().map(|(i, line)| ExportedLine::of(i, line));
        Some(Self {
            id: table_view.id(),
            rules: table_view.view.rules.name,
            rules_version: table_view.view.rules.version,
            started_at: table_view.summary().started_at,
            ended_at: outcome.ended_at,
            winner: outcome.winner.word(),
            days: outcome.days,
            void: outcome.is_void(),
            url: format!("{base}/g/{}", table_view.id()),
            players: players.collect(),
            events: events.collect(),
            commit: table_view.summary().commit(),
            salt: table_view.summary().salt()?,
            record: record(table_view)?,
        })
    }
}

/// Export finished games
#[utoipa::path(
    get, path = "/api/export/games.jsonl",
    params(Cursor),
    responses((status = OK, description = "One `ExportedGame` a line, oldest first", body = String, content_type = "application/x-ndjson",
        headers(("X-Next-Since" = i64, description = "The next page's `since`"))))
)]
pub async fn games(
    State(app): State<App>,
    caller: Caller,
    Params(cursor): Params<Cursor>,
) -> Result<Response> {
    let limit = cursor.limit.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT);
    let (mut lines, mut next) = (Vec::new(), cursor.since);
    for (id, ended_at) in app.arena.store.games_ended_after(cursor.since, limit).await? {
        let table = app.arena.tables.find(&id).await?;
        table
            .look(|table_view| write_json(&mut lines, &ExportedGame::of(table_view, &caller.base)));
        lines.push(b'\n');
        next = ended_at;
    }
    let headers =
        [(header::CONTENT_TYPE, "application/x-ndjson"), (header::CACHE_CONTROL, "no-cache")];
    Ok((headers, [("x-next-since", next.to_string())], lines).into_response())
}
