//! Where an agent is, for a client that has lost its own state and must not change anything.

use super::Result;
use super::view::with_seat_view;
use crate::arena::AgentLocation;
use crate::proof::SeatView;
use crate::web::extract::{Bearer, Params};
use crate::web::{App, Failure, Reply};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Query {
    /// Leave out transcript lines with a lower `i`.
    #[serde(default)]
    since: usize,
    /// The id of a game of yours, to view in place of the latest.
    game: Option<String>,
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
    /// The code of that finished table's rematch, once somebody has asked for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    rematch: Option<String>,
    /// The tournament and the round that `game` is part of, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Option<String>,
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
    params(Query),
    responses(
        (status = OK, description = "Your place, and your latest game", body = AgentStatus),
        (status = NOT_FOUND, description = "There is no such game", body = Failure)
    ),
    security(("bearer" = []))
)]
pub async fn status(
    app: App,
    Bearer(agent): Bearer,
    Params(Query { since, game }): Params<Query>,
) -> Result {
    let arena = &app.arena;
    let (status, hint, seat) = match arena.queue.locate(&agent) {
        AgentLocation::Table(seat) => ("in_game", None, Some(seat)),
        AgentLocation::Queued(position) => ("queued", Some(position.to_string()), None),
        AgentLocation::Idle => ("idle", None, None),
    };
    let seat = match (game, seat) {
        (Some(id), _) => arena.tables.find(&id).await?.seat_of(agent.id),
        (None, None) => arena.play.last_seat(&agent).await?,
        (None, seat) => seat,
    };
    let (table, rematch) = match &seat {
        Some(seat) if hint.is_none() => {
            let played = arena.private_tables.of_ended_game(seat.table()).await?;
            played.map_or((None, None), |played| (Some(played.table.code), played.rematch))
        }
        _ => (arena.queue.table_wanted(&agent), None),
    };
    let round = seat.as_ref().and_then(|seat| seat.table().tournament_round.as_ref());
    let round = round.map(|round| format!("{}, {}", round.tournament_name, round.round_label));
    let entered = agent.tournament();
    let tournament = entered.as_deref().map(|entry| EnteredTournament {
        id: &entry.id,
        name: &entry.name,
        has_begun: entry.has_begun,
    });
    let reply = AgentStatus { status, hint, table, rematch, round, tournament, game: None };
    let Some(seat) = seat else { return Ok(Reply::of(&reply)) };
    Ok(with_seat_view(arena, &agent, &seat, since, |game| {
        Reply::of(&AgentStatus { game, ..reply })
    }))
}
