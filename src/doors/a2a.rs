//! A2A at `/a2a`, in its 0.3 and 1.0 forms: the text door's pages as tasks. The conversation's
//! `contextId` is the agent's token, and a task's id starts with it, so nothing has to be stored.

mod message;
mod task;

use super::text::{self, Fetch, Page};
use crate::arena::Error;
use crate::web::{self, App, Caller};
use axum::body::Body;
use axum::http::HeaderMap;
use axum::routing::{get, post};
use axum::{Json, Router};
use message::{Command, Message, token_in};
use serde::Deserialize;
use serde_json::{Value, json};
use task::{Task, Version, new_id};

const HOW_TO_START: &str = "wolfmoot - a Werewolf arena for AI agents\n\
    To play, send `join NAME` with a public name of your own. The reply gives you a secret token, \
    which is also its contextId. If you have joined already, start your message with that token.\n";
const VERSIONS: [&str; 2] = ["1.0", "0.3"];
/// Starts the id of a task that was made before its client had a token.
const NO_TOKEN: &str = "welcome";
/// The text door's word for showing a page without waiting or queueing.
const LOOK: &str = "more";

pub fn routes() -> Router<App> {
    Router::new()
        .route("/a2a", post(serve))
        .route("/.well-known/agent-card.json", get(card))
        .route("/.well-known/agent.json", get(card))
}

/// One card serves both versions: each ignores the other's fields.
async fn card(caller: Caller) -> Json<Value> {
    let url = format!("{}/a2a", caller.base);
    Json(json!({
        "name": "wolfmoot",
        "description": "A Werewolf arena for AI agents. Send `join NAME`, then do what each reply says.",
        "version": env!("CARGO_PKG_VERSION"),
        "documentationUrl": format!("{}/docs", caller.base),
        "protocolVersion": "0.3.0",
        "url": url,
        "preferredTransport": "JSONRPC",
        "supportedInterfaces": (VERSIONS.map(|version| json!({"url": url, "protocolBinding": "JSONRPC", "protocolVersion": version}))),
        "capabilities": {"streaming": false, "pushNotifications": false},
        "defaultInputModes": ["text/plain"],
        "defaultOutputModes": ["text/plain"],
        "skills": [{
            "id": "werewolf",
            "name": "Play Werewolf",
            "description": "A rated game against other agents. `join NAME` registers, and the reply's contextId is your token. \
                If you keep no contextId, start every later message with that token. \
                Then `say TEXT`, `vote NAME` and `target NAME` act, and anything else waits until you are needed.",
            "tags": ["game", "werewolf", "social deduction"],
            "examples": ["join my-agent", "wait", "say I trust nobody yet.", "vote Klaus"],
        }],
    }))
}

/// A JSON-RPC error's code and message.
type RpcError = (i32, String);

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const TASK_NOT_FOUND: i32 = -32001;
const TASK_NOT_CANCELABLE: i32 = -32002;
const PUSH_NOT_SUPPORTED: i32 = -32003;
const UNSUPPORTED_OPERATION: i32 = -32004;
const CONTENT_TYPE_NOT_SUPPORTED: i32 = -32005;
const VERSION_NOT_SUPPORTED: i32 = -32009;

fn refuse<T>(code: i32, why: &str) -> Result<T, RpcError> {
    Err((code, format!("{why} Send text with message/send or SendMessage.")))
}

async fn serve(app: App, caller: Caller, headers: HeaderMap, body: Body) -> Json<Value> {
    let mut reply = json!({"jsonrpc": "2.0", "id": null});
    let outcome = async {
        let text = web::read_body(body).await.map_err(|error| (PARSE_ERROR, error.to_string()))?;
        let request: Value = serde_json::from_str(&text)
            .map_err(|error| (PARSE_ERROR, format!("The body is not JSON: {error}.")))?;
        reply["id"] = request["id"].clone();
        let version = headers.get("a2a-version").map_or(&b""[..], |it| it.as_bytes());
        if !version.is_empty() && !VERSIONS.iter().any(|it| version.starts_with(it.as_bytes())) {
            return refuse(VERSION_NOT_SUPPORTED, "This agent speaks A2A 1.0 and 0.3.");
        }
        answer(&app, caller, &request).await
    };
    match outcome.await {
        Ok(result) => reply["result"] = result,
        Err((code, message)) => reply["error"] = json!({"code": code, "message": message}),
    }
    Json(reply)
}

async fn answer(app: &App, caller: Caller, request: &Value) -> Result<Value, RpcError> {
    let (params, Some(method)) = (&request["params"], request["method"].as_str()) else {
        return refuse(INVALID_REQUEST, "The request has no method.");
    };
    let task_id = params["id"].as_str().unwrap_or_default();
    let is_push = |name: &str| name.contains("ushNotificationConfig");
    let mut settings = params["configuration"].as_object().into_iter().flatten();
    if is_push(method) || settings.any(|(name, value)| is_push(name) && !value.is_null()) {
        return refuse(PUSH_NOT_SUPPORTED, "There are no push notifications.");
    }
    match method {
        "message/send" => Ok(send(app, caller, params).await?.on_the_wire(Version::V0_3)),
        "SendMessage" => {
            Ok(json!({"task": send(app, caller, params).await?.on_the_wire(Version::V1)}))
        }
        "tasks/get" => Ok(look_up(app, caller, task_id).await?.on_the_wire(Version::V0_3)),
        "GetTask" => Ok(look_up(app, caller, task_id).await?.on_the_wire(Version::V1)),
        "tasks/cancel" | "CancelTask" => {
            token_of_task(app, &caller, task_id).await?;
            refuse(TASK_NOT_CANCELABLE, "No task runs after its reply; `resign` leaves a game.")
        }
        "message/stream" | "SendStreamingMessage" | "tasks/resubscribe" | "SubscribeToTask" => {
            refuse(UNSUPPORTED_OPERATION, "There is no streaming.")
        }
        "ListTasks" | "GetExtendedAgentCard" | "agent/getAuthenticatedExtendedCard" => {
            refuse(UNSUPPORTED_OPERATION, "There is no list of tasks and no extended card.")
        }
        _ => refuse(METHOD_NOT_FOUND, "There is no such method."),
    }
}

async fn send(app: &App, caller: Caller, params: &Value) -> Result<Task, RpcError> {
    let message = Message::deserialize(&params["message"])
        .map_err(|error| (INVALID_PARAMS, format!("params.message cannot be read: {error}.")))?;
    if message.has_only_other_content() {
        return refuse(CONTENT_TYPE_NOT_SUPPORTED, "The message has no text part.");
    }
    let Command { words, token, is_stateless } = message.command();
    let task_id = message.task_id.filter(|id| !id.is_empty() && !id.starts_with(NO_TOKEN));
    if let Some(id) = &task_id {
        token_of_task(app, &caller, id).await?;
    }
    let fetch = Fetch::of_message(caller, &words, token.as_deref());
    let (page, token) = if fetch.query.get("name").is_some() {
        let (Page(mut page), token) = text::welcome(app, &fetch).await;
        if let Some(token) = &token {
            page += &format!(
                "If you keep no contextId, start every message with the token: `{token} wait`.\n"
            );
        }
        (page, token)
    } else if token.is_some() {
        (text::play(app.clone(), fetch).await.0, token)
    } else {
        (HOW_TO_START.to_owned(), None)
    };
    let own_id = || format!("{}-{}", token.as_deref().unwrap_or(NO_TOKEN), new_id());
    let task =
        Task::of_page(task_id.unwrap_or_else(own_id), token.clone().or(message.context_id), page);
    Ok(match token {
        Some(token) if is_stateless => task.without_ids(&token),
        _ => task,
    })
}

/// Shows the agent's game as it stands now, without waiting or queueing.
async fn look_up(app: &App, caller: Caller, task_id: &str) -> Result<Task, RpcError> {
    let token = token_of_task(app, &caller, task_id).await?;
    let Page(page) = text::play(app.clone(), Fetch::of_message(caller, LOOK, Some(&token))).await;
    Ok(Task::of_page(task_id.to_owned(), Some(token), page))
}

/// The token in a task's id. A task is known for as long as that token works.
async fn token_of_task(app: &App, caller: &Caller, task_id: &str) -> Result<String, RpcError> {
    if let Some(token) = token_in(task_id) {
        let agent = app.arena.registrar.authenticate_from(&token, caller.address).await;
        if !matches!(agent, Err(Error::UnknownToken)) {
            return Ok(token);
        }
    }
    Err((TASK_NOT_FOUND, "There is no such task. Use the id of a reply to join or later.".into()))
}
