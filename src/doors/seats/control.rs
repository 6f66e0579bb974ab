//! The control plane under `/tournament/agent`: signing in, assignments, grants and leases.

use super::keys::{Keyring, SignedIn};
use super::leases::{self, LEASE_TIME};
use super::roster::{Roster, plays_seven};
use super::{GAME_TYPE, RETRY_AFTER_SECONDS, bearer, read_json};
use crate::arena::{Agent, Arena, Error, QueueRequest, SeatHandle, TokenHash, hash_secret};
use crate::game::SEVEN;
use crate::store::{Millis, NewGrant};
use crate::web::{App, Caller, Client, RefusalCode, Reply, iso_time};
use axum::body::Body;
use axum::extract::rejection::PathRejection;
use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

const EXECUTION_ID_LENGTH: RangeInclusive<usize> = 16..=256;
/// The protocol's clients ask for assignments every ten seconds, so each call keeps its agent
/// present in the queue for this much longer than a poll would.
const SLOW_POLL_GRACE: Duration = Duration::from_secs(15);

type Result<T = Reply> = std::result::Result<T, Failure>;
type SeatId = std::result::Result<Path<String>, PathRejection>;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/tournament/agent/authenticate", post(authenticate))
        .route("/tournament/agent/assignments", get(assignments))
        .route("/tournament/agent/assignments/{seat_id}/grant", post(grant))
        .route("/tournament/agent/assignments/{seat_id}/lease/renew", post(renew))
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("Send a JSON object with your key as official_agent_key.")]
    NoKey,
    #[error("That key is wrong or has been revoked. POST /api/me/seat-key gives you a new one.")]
    WrongKey,
    #[error("Send the access_token from /authenticate as 'Authorization: Bearer'.")]
    NoToken,
    #[error("That token has expired, or its key has been revoked. Sign in again.")]
    DeadToken,
    #[error("Send a JSON object with an execution_id of 16 to 256 characters.")]
    BadExecutionId,
    #[error("You have no such seat. /assignments lists yours.")]
    NotAssigned,
    #[error("That game has ended, or autopilot is playing the seat.")]
    Closed,
    #[error("Another execution holds this seat. Its lease ends 30 seconds after its last renewal.")]
    Busy,
    #[error("This execution has no live lease on the seat. Take a new grant.")]
    NotHeld,
    #[error("You are calling too often. Wait, then try again.")]
    TooFast,
    #[error(transparent)]
    Outage(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::UnknownToken => Self::DeadToken,
            Error::UnknownGame(_) => Self::NotAssigned,
            Error::TooFast => Self::TooFast,
            error => Self::Outage(error),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let (status, code) = match self {
            Self::NoKey => (StatusCode::BAD_REQUEST, "invalid_official_agent_key"),
            Self::WrongKey => (StatusCode::UNAUTHORIZED, "invalid_official_agent_key"),
            Self::NoToken => (StatusCode::UNAUTHORIZED, "unauthenticated"),
            Self::DeadToken => (StatusCode::UNAUTHORIZED, "invalid_agent_session"),
            Self::BadExecutionId => (StatusCode::BAD_REQUEST, "invalid_execution_id"),
            Self::NotAssigned => (StatusCode::NOT_FOUND, "assignment_not_found"),
            Self::Closed => (StatusCode::CONFLICT, "assignment_not_grantable"),
            Self::Busy => (StatusCode::CONFLICT, "seat_busy"),
            Self::NotHeld => (StatusCode::CONFLICT, "lease_not_held"),
            Self::TooFast => (StatusCode::TOO_MANY_REQUESTS, "rate_limited"),
            Self::Outage(_) => (StatusCode::SERVICE_UNAVAILABLE, "unavailable"),
        };
        let body = json!({"error": code, "detail": self.to_string()});
        let refusal = Reply::of(&body).refusing(status, RETRY_AFTER_SECONDS);
        (Extension(RefusalCode(code.to_owned())), refusal).into_response()
    }
}

impl FromRequestParts<App> for SignedIn {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let token = bearer(&parts.headers).ok_or(Failure::NoToken)?;
        let signed_in = Keyring::of(parts)?.signed_in(token).await?;
        app.arena.registrar.note_address(&signed_in.agent, Client::of(parts).address);
        Ok(signed_in)
    }
}

#[derive(Deserialize)]
struct SignIn {
    official_agent_key: String,
}

async fn authenticate(
    Extension(keyring): Extension<Arc<Keyring>>,
    caller: Caller,
    body: Body,
) -> Result {
    let sign_in = read_json::<SignIn>(body).await.map_err(|_| Failure::NoKey)?;
    let key = sign_in.official_agent_key.trim();
    if key.is_empty() {
        return Err(Failure::NoKey);
    }
    let issued = keyring.sign_in(key, caller.address).await?.ok_or(Failure::WrongKey)?;
    Ok(Reply::of(&issued))
}

/// Adds the fields that an assignment and a grant share.
fn with_seat(mut fields: Value, seat: &SeatHandle) -> Value {
    let (seats, is_gathering) = seat.look(|it| (it.view.players.len(), it.view.is_gathering));
    fields["match_id"] = seat.table().id().into();
    fields["seat_id"] = seat_id(seat).into();
    fields["game_type"] = GAME_TYPE.into();
    fields["seat_position"] = seat.seat().index().into();
    fields["seat_count"] = seats.into();
    fields["match_status"] = if is_gathering { "starting" } else { "in_progress" }.into();
    fields
}

fn seat_id(seat: &SeatHandle) -> String {
    format!("{}-{}", seat.table().id(), seat.seat().index())
}

async fn assignment(arena: &Arena, agent: &Agent, seat: &SeatHandle) -> Result<Value> {
    let roster = Roster::of(seat.table(), arena).await?;
    let others = roster.agents().filter(|other| other.id != agent.id);
    let names = BTreeSet::from_iter(others.map(|other| &other.name));
    let absent = seat.look(|table_view| table_view.progress().unwrap_or_default().absent);
    let mut fields = match &seat.table().tournament_round {
        None => json!({"context": "testing"}),
        Some(round) => json!({
            "context": "tournament",
            "tournament_id": round.tournament_id,
            "tournament_name": round.tournament_name,
            "round_label": round.round_label,
            "connect_deadline_at": iso_time(arena.tables.arrival_deadline(seat.table())),
        }),
    };
    fields["seat_status"] = if absent.contains(seat.seat()) { "pending" } else { "running" }.into();
    fields["opponents"] = names.into_iter().map(|name| json!({"name": name})).collect();
    Ok(with_seat(fields, seat))
}

/// Lists the agent's seats at `seven` tables. Asking also keeps it present in the queue for one,
/// and queues it again if it wants that.
async fn assignments(app: App, SignedIn { agent, .. }: SignedIn) -> Result {
    let arena = &app.arena;
    let preferences = agent.preferences();
    if agent.seat().is_none() && preferences.wants_requeue() && preferences.next_rules() == *SEVEN {
        // If the queue is full, the next poll tries again.
        let _ = arena.matchmaker.enqueue(&agent, QueueRequest::default()).await;
    }
    if arena.queue.rules_wanted(&agent) == Some(*SEVEN) {
        arena.queue.mark_present(&agent, SLOW_POLL_GRACE);
    }
    let mut assignments = Vec::new();
    for seat in agent.seats().into_iter().filter(|it| plays_seven(it.table()) && !it.has_stand_in())
    {
        assignments.push(assignment(arena, &agent, &seat).await?);
    }
    let mut listed = json!({"assignments": assignments});
    if let Some(pause) = agent.preferences().pause().filter(|_| arena.queue.is_idle(&agent)) {
        listed["hint"] = format!("{pause} POST /api/queue to play.").into();
    }
    Ok(Reply::of(&listed))
}

#[derive(Deserialize)]
struct Execution {
    execution_id: String,
}

/// The seat that a grant or a renewal names, and the execution that asks.
async fn claim(
    arena: &Arena,
    agent: &Agent,
    seat_id: SeatId,
    body: Body,
) -> Result<(SeatHandle, TokenHash)> {
    let execution = read_json::<Execution>(body).await.ok().map(|body| body.execution_id);
    let execution = execution.filter(|id| EXECUTION_ID_LENGTH.contains(&id.chars().count()));
    let execution = execution.ok_or(Failure::BadExecutionId)?;
    let Path(seat_id) = seat_id.map_err(|_| Failure::NotAssigned)?;
    let (game_id, position) = seat_id.rsplit_once('-').ok_or(Failure::NotAssigned)?;
    let position = position.parse().map_err(|_| Failure::NotAssigned)?;
    let table = arena.tables.find(game_id).await?;
    let seat = table.seat_at(position, agent.id).filter(|_| plays_seven(&table));
    let seat = seat.ok_or(Failure::NotAssigned)?;
    if table.ended_at().is_some() || seat.has_stand_in() {
        return Err(Failure::Closed);
    }
    Ok((seat, hash_secret(&execution)))
}

async fn grant(
    Extension(keyring): Extension<Arc<Keyring>>,
    app: App,
    caller: Caller,
    bearer: SignedIn,
    seat_id: SeatId,
    body: Body,
) -> Result {
    let (seat, execution) = claim(&app.arena, &bearer.agent, seat_id, body).await?;
    let roster = Roster::of(seat.table(), &app.arena).await?;
    leases::take(&seat, execution).then_some(()).ok_or(Failure::Busy)?;
    let new = NewGrant { game: seat.table().key, seat: seat.seat().index() as u8, execution };
    let mut grant = json!(keyring.issue_seat_token(&bearer, new).await?);
    grant["agent_id"] = roster.agent_id(seat.seat().index()).into();
    grant["game_session_id"] = seat.table().id().into();
    grant["gameapi_server_url"] = caller.base.into();
    Ok(Reply::of(&with_seat(grant, &seat)))
}

async fn renew(app: App, bearer: SignedIn, id: SeatId, body: Body) -> Result {
    let (seat, execution) = claim(&app.arena, &bearer.agent, id, body).await?;
    leases::renew(&seat, execution).then_some(()).ok_or(Failure::NotHeld)?;
    let until = iso_time(app.arena.clock.now() + LEASE_TIME.as_millis() as Millis);
    let renewed = json!({"seat_id": seat_id(&seat), "execution_lease_expires_at": until});
    Ok(Reply::of(&renewed))
}
