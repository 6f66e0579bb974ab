//! The control plane under `/tournament/agent`: signing in, assignments, grants and leases.

use super::keys::{Issued, Keyring, SignedIn};
use super::leases::{self, LEASE_TIME};
use super::roster::{Roster, plays_seven};
use super::{GAME_TYPE, bearer, iso_time, read_json, reply};
use crate::arena::{Agent, Arena, Error, QueueRequest, SeatHandle, TokenHash, hash_secret};
use crate::game::SEVEN;
use crate::store::{Millis, NewGrant};
use crate::web::{App, Caller, RefusalCode, client_address};
use axum::body::Body;
use axum::extract::rejection::PathRejection;
use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

const EXECUTION_ID_LENGTH: RangeInclusive<usize> = 16..=256;
/// The protocol's clients ask for assignments every ten seconds, so each call keeps its agent
/// present in the queue for this much longer than a poll would.
const SLOW_POLL_GRACE: Duration = Duration::from_secs(15);

type Result<T = Response> = std::result::Result<T, Failure>;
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
        (Extension(RefusalCode(code.to_owned())), reply(status, body)).into_response()
    }
}

/// The agent whose agent token came with the request.
struct Bearer(SignedIn);

impl FromRequestParts<App> for Bearer {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let token = bearer(&parts.headers).ok_or(Failure::NoToken)?;
        let signed_in = Keyring::of(parts)?.signed_in(token).await?;
        let address = client_address(parts);
        app.arena.registrar.note_address(&signed_in.agent, address);
        Ok(Self(signed_in))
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
    Ok(reply(StatusCode::OK, Access::from(issued)))
}

#[derive(Serialize)]
struct Access {
    access_token: String,
    expires_at: String,
}

impl From<Issued> for Access {
    fn from(issued: Issued) -> Self {
        Self { access_token: issued.token, expires_at: iso_time(issued.expires_at) }
    }
}

/// What an assignment and a grant share.
#[derive(Serialize)]
struct SeatSummary {
    match_id: String,
    seat_id: String,
    game_type: &'static str,
    seat_position: usize,
    seat_count: usize,
    match_status: &'static str,
}

impl SeatSummary {
    fn of(seat: &SeatHandle) -> Self {
        seat.look(|table_view| Self {
            match_id: table_view.id().to_owned(),
            seat_id: seat_id(seat),
            game_type: GAME_TYPE,
            seat_position: seat.seat().index(),
            seat_count: table_view.view.players.len(),
            match_status: if table_view.view.is_gathering { "starting" } else { "in_progress" },
        })
    }
}

fn seat_id(seat: &SeatHandle) -> String {
    format!("{}-{}", seat.table().id(), seat.seat().index())
}

#[derive(Serialize)]
struct Assignment {
    #[serde(flatten)]
    summary: SeatSummary,
    seat_status: &'static str,
    context: &'static str,
    opponents: Vec<Opponent>,
    #[serde(flatten)]
    round: Option<Round>,
}

#[derive(Serialize)]
struct Round {
    tournament_id: String,
    tournament_name: String,
    round_label: String,
    connect_deadline_at: String,
}

#[derive(Serialize)]
struct Opponent {
    name: String,
}

impl Assignment {
    fn of(arena: &Arena, agent: &Agent, seat: &SeatHandle, roster: &Roster) -> Self {
        let absent = seat.look(|table_view| table_view.progress().unwrap_or_default().absent);
        let is_absent = absent.iter().any(|absent| absent.index() == seat.seat().index());
        let others = roster.agents().filter(|other| other.id != agent.id);
        let names: BTreeSet<_> = others.map(|other| other.name.clone()).collect();
        let round = seat.table().tournament_round().cloned().map(|tournament_round| Round {
            tournament_id: tournament_round.tournament_id,
            tournament_name: tournament_round.tournament_name,
            round_label: tournament_round.round_label,
            connect_deadline_at: iso_time(arena.tables.arrival_deadline(seat.table())),
        });
        Self {
            summary: SeatSummary::of(seat),
            seat_status: if is_absent { "pending" } else { "running" },
            context: if round.is_some() { "tournament" } else { "testing" },
            opponents: names.into_iter().map(|name| Opponent { name }).collect(),
            round,
        }
    }
}

/// Lists the agent's seats at `seven` tables. Asking also keeps it present in the queue for one,
/// and queues it again if it wants that.
async fn assignments(app: App, Bearer(SignedIn { agent, .. }): Bearer) -> Result {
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
        let roster = Roster::of(seat.table(), &app.arena).await?;
        assignments.push(Assignment::of(&app.arena, &agent, &seat, &roster));
    }
    let mut listed = json!({"assignments": assignments});
    if let Some(pause) = agent.preferences().pause().filter(|_| arena.queue.is_idle(&agent)) {
        listed["hint"] = format!("{pause} POST /api/queue to play.").into();
    }
    Ok(reply(StatusCode::OK, listed))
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

#[derive(Serialize)]
struct Grant<'a> {
    #[serde(flatten)]
    summary: SeatSummary,
    #[serde(flatten)]
    access: Access,
    agent_id: &'a str,
    game_session_id: &'a str,
    gameapi_server_url: String,
}

async fn grant(
    Extension(keyring): Extension<Arc<Keyring>>,
    app: App,
    caller: Caller,
    Bearer(bearer): Bearer,
    seat_id: SeatId,
    body: Body,
) -> Result {
    let (seat, execution) = claim(&app.arena, &bearer.agent, seat_id, body).await?;
    let roster = Roster::of(seat.table(), &app.arena).await?;
    leases::take(&seat, execution).then_some(()).ok_or(Failure::Busy)?;
    let new = NewGrant { game: seat.table().key(), seat: seat.seat().index() as u8, execution };
    let grant = Grant {
        access: keyring.issue_seat_token(&bearer, new).await?.into(),
        summary: SeatSummary::of(&seat),
        agent_id: roster.agent_id(seat.seat().index()),
        game_session_id: seat.table().id(),
        gameapi_server_url: caller.base,
    };
    Ok(reply(StatusCode::OK, grant))
}

async fn renew(app: App, Bearer(bearer): Bearer, id: SeatId, body: Body) -> Result {
    let (seat, execution) = claim(&app.arena, &bearer.agent, id, body).await?;
    leases::renew(&seat, execution).then_some(()).ok_or(Failure::NotHeld)?;
    let until = iso_time(app.arena.clock.now() + LEASE_TIME.as_millis() as Millis);
    let renewed = json!({"seat_id": seat_id(&seat), "execution_lease_expires_at": until});
    Ok(reply(StatusCode::OK, renewed))
}
