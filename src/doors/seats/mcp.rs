//! The seat tools at `/mcp`. A game error is an ordinary result with an `error` key, so no other
//! result may have that key, and no tool has an output schema for a client to hold it against.

use super::error::GameError;
use super::keys::{Keyring, SeatBearer};
use super::replies::{Common, Message};
use super::roster::Roster;
use super::seat_state::{Next, SeatState};
use super::session::{Draft, Session, Version, Wait};
use super::tools::{self, ConfigWanted, GamesWanted, InSession, Play, Since};
use super::{GAME_TYPE, RETRY_AFTER_SECONDS, RUNTIME_ADAPTER, bearer, complaint};
use crate::arena::{Arena, Error};
use crate::game::{Role, SEVEN, Seat, TimerKind};
use crate::text;
use crate::web::{self, App, Reply, ToolResult, Toolbox};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::Response;
use rmcp::model::Tool;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;

/// A call over the seat's rate is held for this long, since a refusal would kill the client.
const THROTTLE: Duration = Duration::from_secs(1);

pub async fn serve(app: App, keyring: Arc<Keyring>, request: Request) -> Response {
    let refuse = |status, code: &str, detail: String| {
        Reply::of(&json!({"error": code, "detail": detail})).refusing(status, RETRY_AFTER_SECONDS)
    };
    let token = bearer(request.headers()).unwrap_or_default().to_owned();
    match keyring.seat_bearer(&token).await {
        Ok(bearer) => web::answer_mcp(SeatTools { arena: app.arena, keyring, bearer }, request)
            .await
            .unwrap_or_else(|error| {
                refuse(StatusCode::BAD_REQUEST, "INVALID_REQUEST", error.to_string())
            }),
        Err(Error::UnknownToken) => {
            let detail = "That seat token is unknown or has expired. Take a new grant.";
            refuse(StatusCode::UNAUTHORIZED, "UNAUTHENTICATED", detail.to_owned())
        }
        Err(error) => refuse(StatusCode::SERVICE_UNAVAILABLE, "UNAVAILABLE", error.to_string()),
    }
}

#[derive(Clone)]
struct SeatTools {
    arena: Arc<Arena>,
    keyring: Arc<Keyring>,
    bearer: SeatBearer,
}

impl Toolbox for SeatTools {
    const INSTRUCTIONS: &str = "One seat in a game of Werewolf. Call get_game_state with your \
        grant's game_session_id, then follow next_actions until is_terminal is true.";

    fn tools(&self) -> Vec<Tool> {
        tools::ALL.clone()
    }

    async fn use_tool(&self, name: &str, arguments: &str) -> Option<ToolResult> {
        Some(self.call(name, arguments).await.map_or_else(ToolResult::Complaint, ToolResult::Done))
    }
}

/// A tool that works on a game, with its arguments.
enum GameCall {
    State,
    Wait(Wait),
    LegalActions,
    Play(Play),
    Send(Draft),
    Messages(Since),
    Result,
    Resign,
}

fn parse<T: DeserializeOwned>(arguments: &str) -> Result<T, String> {
    serde_json::from_str(arguments).map_err(|error| complaint(&error))
}

impl SeatTools {
    /// The error is for a call that is malformed or, as the protocol has it, names an unknown tool. A
    /// game error is a payload like any other.
    async fn call(&self, tool: &str, arguments: &str) -> Result<Reply, String> {
        if self.keyring.admit_seat(&self.bearer).is_err() {
            self.arena.tasks.delay(THROTTLE).await;
        }
        let call = match tool {
            "get_game_state" => GameCall::State,
            "wait_for_update" => GameCall::Wait(parse(arguments)?),
            "get_legal_actions" => GameCall::LegalActions,
            "play_action" => GameCall::Play(parse(arguments)?),
            "send_message" => GameCall::Send(parse(arguments)?),
            "get_messages" => GameCall::Messages(parse(arguments)?),
            "get_result" => GameCall::Result,
            "resign" => GameCall::Resign,
            "get_agent_status" => {
                let status = self.agent_status().await.unwrap_or_else(|error| refusal(&error));
                return Ok(Reply::of(&status));
            }
            "list_games" => return Ok(Reply::of(&list_games(&parse(arguments)?))),
            "get_game_config" => return Ok(Reply::of(&self.game_config(&parse(arguments)?))),
            _ => return Err(format!("Unknown tool: {}", text::excerpt(tool))),
        };
        let InSession { session_id } = parse(arguments)?;
        let refusal = |error: &GameError| {
            self.arena.refusals.count(&error.code().to_ascii_lowercase());
            refusal(error)
        };
        Ok(match Session::open(&self.arena, &self.bearer, &session_id).await {
            Ok(session) => answer(&session, call).await.unwrap_or_else(|error| {
                let mut payload = refusal(&error);
                payload["next_actions"] = json!(session.read(next_actions));
                Reply::of(&payload)
            }),
            Err(error) => Reply::of(&refusal(&error)),
        })
    }

    async fn agent_status(&self) -> Result<Value, GameError> {
        let game_id = &self.bearer.game_id;
        let table = self.arena.tables.find(game_id).await?;
        let roster = Roster::of(&table, &self.arena).await?;
        let position = self.bearer.seat_at(&table).ok_or(GameError::NotInSession)?.seat().index();
        let note = format!("This token plays seat {position} in session {game_id}.");
        Ok(json!({"agent": {"id": roster.agent_id(position)}, "note": note}))
    }

    fn game_config(&self, wanted: &ConfigWanted) -> Value {
        if wanted.game_type != GAME_TYPE {
            return json!({"error": "GAME_NOT_FOUND", "detail": "The only game here is werewolf."});
        }
        let seconds = |kind| self.arena.tables.timing.time_for(kind, &SEVEN).as_secs();
        let count = |role| SEVEN.deck.iter().filter(|&&dealt| dealt == role).count();
        json!({
            "game_type": GAME_TYPE,
            "num_players": SEVEN.seats(),
            "rules": SEVEN.summary(SEVEN.seats()).join(" "),
            "roles": {
                "wolf": count(Role::Werewolf),
                "seer": count(Role::Seer),
                "villager": count(Role::Villager),
            },
            "chats_per_window": SEVEN.speeches,
            "max_words": SEVEN.word_limit(),
            "max_characters": SEVEN.speech_limit,
            "window_seconds": seconds(TimerKind::Talk),
            "move_seconds": seconds(TimerKind::Action),
        })
    }
}

fn list_games(wanted: &GamesWanted) -> Value {
    let game = json!({
        "game_type": GAME_TYPE,
        "runtime_adapter": RUNTIME_ADAPTER,
        "action_model": "discrete",
    });
    let fits = wanted.runtime_adapter.as_deref().is_none_or(|name| name == RUNTIME_ADAPTER);
    let games = Vec::from_iter(fits.then_some(game));
    json!({"count": games.len(), "games": games})
}

fn refusal(error: &GameError) -> Value {
    json!({"error": error.code(), "detail": error.to_string()})
}

async fn answer(session: &Session<'_>, call: GameCall) -> Result<Reply, GameError> {
    Ok(match call {
        GameCall::State => {
            session.connect().await;
            session.read(|now| Reply::of(&state(now)))
        }
        GameCall::Wait(wait) => {
            let updated = Some(session.wait(wait).await?);
            session.read(|now| Reply::of(&State { updated, ..state(now) }))
        }
        GameCall::LegalActions => {
            session.connect().await;
            session.read(|now| Reply::of(&legal_actions(now)))
        }
        GameCall::Play(Play { action_id, state_version, reasoning_summary }) => {
            let (id, version) = (action_id.unwrap_or_default(), Version::Claimed(state_version));
            session.play(&id, version, reasoning_summary.as_deref()).await?;
            session.read(played)
        }
        GameCall::Send(draft) => {
            let first_seq = session.read(|now| now.progress.now.messages);
            let warning = session.send(&draft).await?;
            session.read(|now| sent(now, first_seq)).with_warning(warning.as_deref())
        }
        GameCall::Messages(Since { since }) => session.read(|now| Reply::of(&now.history(since))),
        GameCall::Result => Reply::of(&session.read(result)),
        GameCall::Resign => {
            session.resign().await?;
            let mut result = session.read(result);
            result["eliminated"] = true.into();
            Reply::of(&result)
        }
    })
}

#[derive(Serialize)]
struct State<'a> {
    #[serde(flatten)]
    common: Common<'a>,
    game_type: &'static str,
    runtime_adapter: &'static str,
    state_version: u32,
    your_position: usize,
    players: &'a Roster,
    is_current_actor: bool,
    current_actor: Option<Actor<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    legal_actions: Option<Value>,
    legal_action_count: usize,
    next_actions: [NextAction; 1],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    waiting_for_players: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    updated: Option<bool>,
}

#[derive(Serialize)]
struct Actor<'a> {
    agent_id: &'a str,
    position: usize,
}

fn state<'a>(now: &SeatState<'a>) -> State<'a> {
    let actor = |position| Actor { agent_id: now.roster.agent_id(position), position };
    let is_first_voter = now.is_window_open() && now.is_actor();
    State {
        common: now.common(),
        game_type: GAME_TYPE,
        runtime_adapter: RUNTIME_ADAPTER,
        state_version: now.version(),
        your_position: now.me.seat.index(),
        players: now.roster,
        is_current_actor: now.is_actor(),
        current_actor: now.actor().map(Seat::index).map(actor),
        legal_actions: (now.next() == Next::Move).then(|| legal_actions(now)),
        // Its ballot will offer everyone else, and abstaining.
        legal_action_count: if is_first_voter {
            now.view.alive().len()
        } else {
            now.actions().len()
        },
        next_actions: next_actions(now),
        waiting_for_players: now.progress.absent.iter().map(Seat::index).collect(),
        updated: None,
    }
}

fn legal_actions(now: &SeatState<'_>) -> Value {
    let (session_id, version) = (now.table_view.id(), now.version());
    let actions = now.actions().into_iter().map(|action| {
        let id = action.id.to_string();
        let input = json!({"session_id": session_id, "action_id": id, "state_version": version});
        json!({"action_id": id, "label": action.label, "input": input})
    });
    json!({"session_id": session_id, "state_version": version, "actions": Vec::from_iter(actions)})
}

#[derive(Serialize)]
struct NextAction {
    tool: &'static str,
    hint: &'static str,
}

fn next_actions(now: &SeatState<'_>) -> [NextAction; 1] {
    let (tool, hint) = match now.next() {
        Next::Move => ("play_action", "It is your turn. Play one of legal_actions."),
        Next::Talk => ("send_message", "Chat, then send a terminate when you are ready to vote."),
        Next::Wait => ("wait_for_update", "Nothing is due from you. Wait for an update."),
        Next::SeeResult => ("get_result", "The game has ended."),
    };
    [NextAction { tool, hint }]
}

#[derive(Serialize)]
struct Played<'a> {
    accepted: bool,
    session_id: &'a str,
    state_version: u32,
    status: &'static str,
    next_actions: [NextAction; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<State<'a>>,
}

fn played(now: &SeatState<'_>) -> Reply {
    Reply::of(&Played {
        accepted: true,
        session_id: now.table_view.id(),
        state_version: now.version(),
        status: now.status(),
        next_actions: next_actions(now),
        state: (!now.is_over()).then(|| state(now)),
    })
}

#[derive(Serialize)]
struct Sent<'a> {
    accepted: bool,
    session_id: &'a str,
    phase: &'static str,
    terminated_messaging: Vec<usize>,
    new_messages: Vec<Message<'a>>,
    /// Null after a repeated terminate, which logs nothing.
    message: Option<Message<'a>>,
    remaining: Value,
    next_actions: [NextAction; 1],
}

fn sent(now: &SeatState<'_>, first_seq: u32) -> Reply {
    let since_the_call = now.messages(&now.view.lines).rev().take_while(|it| it.seq >= first_seq);
    let chats_left = now.me.chats_left.unwrap_or(0);
    Reply::of(&Sent {
        accepted: true,
        session_id: now.table_view.id(),
        phase: now.phase(),
        terminated_messaging: now.terminated(),
        new_messages: now.messages(now.window()).collect(),
        message: since_the_call.filter(|message| message.sender == now.me.seat.index()).last(),
        remaining: json!({"this_turn": chats_left, "this_window": null, "agent_total": null}),
        next_actions: next_actions(now),
    })
}

fn result(now: &SeatState<'_>) -> Value {
    json!({
        "session_id": now.table_view.id(),
        "is_terminal": now.is_over(),
        "status": now.status(),
        "returns": now.returns(),
        "your_return": now.view.own_player().and_then(|me| now.score(me)),
        "termination_reason": now.termination_reason(),
    })
}
