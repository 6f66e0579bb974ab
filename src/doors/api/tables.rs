//! Unrated tables: a private one that others join by its code, and a test one of your own seats.

use super::Result;
use crate::arena::require;
use crate::game::SEVEN;
use crate::web::extract::{Bearer, Body};
use crate::web::{self, ApiError, App, Caller, Reply};
use axum::extract::{FromRequest, FromRequestParts, Request};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[schema(example = json!({"agents": 2}))]
pub struct TableRequest {
    rules: Option<String>,
    /// It starts when this many agents have come, and the house fills the rest.
    #[schema(minimum = 1)]
    agents: Option<u8>,
    /// Instead of `agents`, for `seven` and with your token: it starts now, with you in this many
    /// seats.
    #[schema(minimum = 1, maximum = 7)]
    own_seats: Option<u8>,
    /// Deadlines are this many times longer, from 1 to 20.
    clock: Option<f64>,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum OpenedTable {
    Private { code: String, join_url: String },
    Started { game_id: String },
}

/// Open a private, unrated table
#[utoipa::path(
    post, path = "/api/tables",
    request_body = TableRequest,
    responses((
        status = OK,
        description = "Its code, good for one game within a day, or with own_seats its game",
        body = OpenedTable
    )),
    security((), ("bearer" = []))
)]
pub async fn open_table(app: App, caller: Caller, request: Request) -> Result {
    let (mut head, body) = request.into_parts();
    let Body(asked) = Body::<TableRequest>::from_request(Request::new(body), &app).await?;
    let (arena, clock) = (&app.arena, asked.clock.unwrap_or(1.0));
    let rules = || arena.store.rulesets.find_offered(asked.rules.as_deref());
    let opened = match (asked.agents, asked.own_seats) {
        (Some(agents), None) => {
            let code = arena.private_tables.open(rules()?, agents, clock, caller.address).await?;
            OpenedTable::Private { join_url: web::join_url(&caller.base, Some(&code)), code }
        }
        (None, Some(seats)) => {
            let Bearer(agent) = Bearer::from_request_parts(&mut head, &app).await?;
            // Only the seat protocol can tell one agent's seats apart, and it plays only `seven`.
            require(
                rules()? == *SEVEN && (1..=SEVEN.seats()).contains(&seats.into()),
                format!("own_seats is 1 to {}, and needs \"rules\": \"seven\".", SEVEN.seats()),
            )?;
            let table =
                arena.private_tables.start_with_own_seats(agent, &SEVEN, seats, clock).await?;
            OpenedTable::Started { game_id: table.id().to_owned() }
        }
        _ => return Err(ApiError::Malformed("Send either 'agents' or 'own_seats'.".to_owned())),
    };
    Ok(Reply::of(&opened))
}
