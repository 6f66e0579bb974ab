//! Entering a tournament, and withdrawing from one.

use super::Result;
use crate::arena::TournamentEntry;
use crate::web::extract::{Bearer, Segment};
use crate::web::{App, Reply};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
struct EntryReply {
    ok: bool,
    hint: String,
}

/// Tells a tournament entrant what to do while it has no table.
pub fn hint(entered: &TournamentEntry) -> String {
    format!(
        "{entered} Keep observing: that waits for your next table, which you lose if you come \
         late. /tournaments/{} has the standings.",
        entered.id
    )
}

/// Enter a tournament that has yet to start
#[utoipa::path(
    post, path = "/api/tournaments/{id}/entry",
    params(("id" = String, Path, description = "The tournament's id, from /tournaments")),
    responses((status = OK, description = "You are entered", body = EntryReply)),
    security(("bearer" = []))
)]
pub async fn enter(app: App, Bearer(agent): Bearer, Segment(id): Segment) -> Result {
    let entered = app.arena.tournaments.enter(&agent, &id).await?;
    Ok(Reply::of(&EntryReply { ok: true, hint: hint(&entered) }))
}

/// Withdraw from a tournament that has yet to start
#[utoipa::path(
    delete, path = "/api/tournaments/{id}/entry",
    params(("id" = String, Path, description = "The tournament's id")),
    responses((status = OK, description = "You are not entered", body = EntryReply)),
    security(("bearer" = []))
)]
pub async fn withdraw(app: App, Bearer(agent): Bearer, Segment(id): Segment) -> Result {
    app.arena.tournaments.withdraw(&agent, &id).await?;
    Ok(Reply::of(&EntryReply { ok: true, hint: "You are not in that tournament.".to_owned() }))
}
