//! Where an agent is, for a client that has lost its own state and must not change anything.

use super::Result;
use super::view::{SeatContext, SeatView};
use crate::arena::AgentLocation;
use crate::web::extract::{Bearer, Params};
use crate::web::{App, Reply};
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Cursor {
    /// Leave out transcript lines with a lower `i`.
    #[serde(default)]
    since: usize,
}

#[derive(Serialize, ToSchema)]
struct AgentStatus<'a> {
    /// `idle`, `queued` or `in_game`.
    status: &'static str,
    /// While you are queued: what you are waiting for.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    /// The code of the private table that you are queued for, or else of your finished game.
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tournament: Option<EnteredTournament<'a>>,
    /// Your view of your game, or else of your last one.
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<SeatView<'a>>,
}

#[derive(Serialize, ToSchema)]
struct EnteredTournament<'a> {
    id: &'a str,
    name: &'a str,
    has_begun: bool,
}

/// Where you are, without waiting or being queued
#[utoipa::path(
    get, path = "/api/me/status",
    params(Cursor),
    responses((status = OK, description = "Your place, and your latest game", body = AgentStatus)),
    security(("bearer" = []))
)]
pub async fn status(
    State(app): State<App>,
    Bearer(agent): Bearer,
    Params(Cursor { since }): Params<Cursor>,
) -> Result {
    let arena = &app.arena;
    let (status, hint, seat) = match arena.queue.locate(&agent) {
        AgentLocation::Table(seat) => ("in_game", None, Some(seat)),
        AgentLocation::Queued(position) => {
            ("queued", Some(position.to_string()), arena.play.last_seat(&agent).await?)
        }
        AgentLocation::Idle => ("idle", None, arena.play.last_seat(&agent).await?),
    };
    let table = match seat.as_ref().map(|seat| seat.table()) {
        _ if hint.is_some() => arena.queue.table_wanted(&agent),
        Some(game) if game.ended_at().is_some() => {
            arena.store.private_table_code(game.key()).await?
        }
        _ => None,
    };
    let entered = agent.tournament();
    let tournament = entered.as_deref().map(|entry| EnteredTournament {
        id: &entry.id,
        name: &entry.name,
        has_begun: entry.has_begun,
    });
    let reply = AgentStatus { status, hint, table, tournament, game: None };
    let Some(seat) = seat else { return Ok(Reply::of(&reply)) };
    let context = SeatContext::of(arena, &agent, &seat);
    Ok(seat.look(|table_view| {
        Reply::of(&AgentStatus { game: SeatView::of(table_view, &context, since), ..reply })
    }))
}
