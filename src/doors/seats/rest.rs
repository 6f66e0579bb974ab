//! The REST fallback under `/games`. Every move answers with the seat's state.

use super::error::{self, GameError};
use super::keys::{Keyring, SeatBearer};
use super::replies::Common;
use super::roster::{Roster, plays_seven};
use super::seat_state::{Next, SeatState};
use super::session::{Draft, Session, Version};
use super::tools::Since;
use super::{GAME_TYPE, RETRY_AFTER_SECONDS, bearer, read_json};
use crate::arena::{Arena, Error};
use crate::store::Page;
use crate::web::{App, RefusalCode, Reply, wants_html};
use axum::body::Body;
use axum::extract::{FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router, middleware};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const GAMES_LISTED: usize = 100;

type Result<T = Reply> = std::result::Result<T, Failure>;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/games/{id}", get(fetch))
        .route("/games/{id}/step", post(step))
        .route("/games/{id}/message", post(message))
        .route("/games/{id}/messages", get(messages))
        .route("/games/{id}/resign", post(resign))
}

pub struct Failure {
    status: StatusCode,
    code: String,
    detail: String,
    /// `None` has the client fetch the state.
    recovery: Option<Box<NextAction>>,
}

impl Failure {
    fn new(status: StatusCode, code: &str, detail: &impl ToString) -> Self {
        Self { status, code: code.to_owned(), detail: detail.to_string(), recovery: None }
    }

    fn malformed(detail: &impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid_request", detail)
    }
}

impl From<GameError> for Failure {
    fn from(error: GameError) -> Self {
        let (status, code) = error.over_rest();
        Self::new(status, &code, &error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::UnknownToken => {
                let detail = "Send the access_token of a live grant as 'Authorization: Bearer'.";
                Self::new(StatusCode::UNAUTHORIZED, "unauthenticated", &detail)
            }
            Error::TooFast => {
                Self::new(StatusCode::TOO_MANY_REQUESTS, "rate_limit_exceeded", &error)
            }
            error => GameError::from(error).into(),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let fetch_state =
            || NextAction::fetch("{id}", "fetch_state", "Fetch the state of your game.");
        let recovery = self.recovery.map_or_else(fetch_state, |next| *next);
        let body = json!({"error": self.code, "detail": self.detail, "recovery_action": recovery});
        let refusal = Reply::of(&body).refusing(self.status, RETRY_AFTER_SECONDS);
        (Extension(RefusalCode(self.code)), refusal).into_response()
    }
}

/// A seat token, and the game that the path names.
struct GameRequest {
    bearer: SeatBearer,
    session_id: String,
}

impl FromRequestParts<App> for GameRequest {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let (keyring, token) = (Keyring::of(parts)?, bearer(&parts.headers));
        let bearer = keyring.seat_bearer(token.ok_or(Error::UnknownToken)?).await?;
        keyring.admit_seat(&bearer)?;
        let Path(session_id) =
            Path::from_request_parts(parts, app).await.map_err(|_| GameError::SessionNotFound)?;
        Ok(Self { bearer, session_id })
    }
}

impl GameRequest {
    async fn open<'a>(&self, arena: &'a Arena) -> Result<Session<'a>> {
        Ok(Session::open(arena, &self.bearer, &self.session_id).await?)
    }
}

async fn fetch(app: App, request: GameRequest) -> Result {
    let session = request.open(&app.arena).await?;
    session.connect().await;
    answer(&session, Ok(None))
}

#[derive(Deserialize)]
struct Step {
    action: i64,
}

async fn step(app: App, request: GameRequest, body: Body) -> Result {
    let Step { action } = read_json(body).await.map_err(|why| Failure::malformed(&why))?;
    let session = request.open(&app.arena).await?;
    answer(&session, session.play(&action.to_string(), Version::Any, None).await.map(|()| None))
}

async fn message(app: App, request: GameRequest, body: Body) -> Result {
    let draft: Draft = read_json(body).await.map_err(|why| Failure::malformed(&why))?;
    let session = request.open(&app.arena).await?;
    answer(&session, session.send(&draft).await)
}

async fn resign(app: App, request: GameRequest) -> Result {
    let session = request.open(&app.arena).await?;
    answer(&session, session.resign().await.map(|()| None))
}

async fn messages(app: App, request: GameRequest, uri: Uri) -> Result {
    let Query(Since { since }) = Query::try_from_uri(&uri)
        .map_err(|_| Failure::malformed(&"since is the seq of a message: an integer."))?;
    let session = request.open(&app.arena).await?;
    Ok(session.read(|now| Reply::of(&now.history(since))))
}

/// Answers with the state, and any warning, or else with the refusal.
fn answer(session: &Session<'_>, outcome: error::Result<Option<String>>) -> Result {
    session.read(|now| match outcome {
        Ok(warning) => Ok(Reply::of(&GameState { warning, ..GameState::of(now) })),
        Err(error) => {
            let recovery = next_actions(now).into_iter().next().map(Box::new);
            Err(Failure { recovery, ..error.into() })
        }
    })
}

#[derive(Serialize)]
struct GameState<'a> {
    #[serde(flatten)]
    common: Common<'a>,
    game_name: &'static str,
    current_player: Option<Value>,
    legal_actions: Vec<usize>,
    legal_actions_str: Vec<String>,
    returns: Option<BTreeMap<&'a str, f64>>,
    termination_reason: Option<&'static str>,
    move_count: u32,
    next_actions: Vec<NextAction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

impl<'a> GameState<'a> {
    fn of(now: &SeatState<'a>) -> Self {
        let (ids, labels) = now.actions().into_iter().map(|it| (it.id, it.label)).unzip();
        Self {
            common: now.common(),
            game_name: GAME_TYPE,
            current_player: now.actor().map(|seat| json!({"name": now.roster.name(seat)})),
            legal_actions: ids,
            legal_actions_str: labels,
            returns: now.returns(),
            termination_reason: now.termination_reason(),
            move_count: now.version(),
            next_actions: next_actions(now),
            warning: None,
        }
    }
}

#[derive(Serialize)]
struct NextAction {
    action: &'static str,
    endpoint: String,
    hint: &'static str,
    required_fields: &'static [&'static str],
}

impl NextAction {
    fn fetch(game_id: &str, action: &'static str, hint: &'static str) -> Self {
        Self { action, endpoint: format!("GET /games/{game_id}"), hint, required_fields: &[] }
    }
}

fn next_actions(now: &SeatState<'_>) -> Vec<NextAction> {
    let id = now.table_view.id();
    let post = |action, route: &str, hint, required_fields| NextAction {
        action,
        endpoint: format!("POST /games/{id}/{route}"),
        hint,
        required_fields,
    };
    let fetch = |action, hint| NextAction::fetch(id, action, hint);
    match now.next() {
        Next::Move => vec![post("make_move", "step", "Play one of legal_actions.", &["action"])],
        Next::Talk if now.view.talking.contains(now.me.seat) => {
            let hint = "Chat to all, or to one seat.";
            let chat = post("send_message", "message", hint, &["type", "content"]);
            let end = post("terminate_messaging", "message", "End your talk.", &["type"]);
            (now.me.chats_left != Some(0)).then_some(chat).into_iter().chain([end]).collect()
        }
        // REST cannot park, so a seat that has ended its talk is not sent back to end it again.
        Next::Talk | Next::Wait => {
            vec![fetch("wait_for_opponent", "Fetch the state again shortly.")]
        }
        Next::SeeResult => vec![fetch("game_over", "The game has ended; returns has the scores.")],
    }
}

/// The site has a page at `/games`, so the protocol's list goes only to those who do not ask for
/// HTML.
pub async fn list_games_if_asked(app: App, request: Request, site: middleware::Next) -> Response {
    let is_for_list = request.uri().path() == "/games"
        && matches!(*request.method(), Method::GET | Method::HEAD)
        && !wants_html(request.headers());
    if !is_for_list {
        return site.run(request).await;
    }
    let has_filters = request.uri().query().is_some_and(|query| !query.is_empty());
    let mut response = list_games(&app.arena, has_filters).await.into_response();
    response.headers_mut().insert(header::VARY, HeaderValue::from_static("accept"));
    response
}

async fn list_games(arena: &Arena, has_filters: bool) -> Result {
    let tables = arena.tables.live(Page::first(u32::MAX));
    let mut games = Vec::new();
    for table in tables.iter().filter(|table| plays_seven(table)).take(GAMES_LISTED) {
        games.push(json!({
            "session_id": table.id(),
            "game_name": GAME_TYPE,
            "status": "in_progress",
            "players": Roster::of(table, arena).await?,
        }));
    }
    let mut list = json!({"games": games});
    if has_filters {
        list["warning"] =
            "This list of live seven games takes no parameters. Ask for text/html to \
            filter finished games, or fetch /api/games/recent."
                .into();
    }
    Ok(Reply::of(&list))
}
