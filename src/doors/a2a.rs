//! A2A at `/a2a`, in its 0.3 and 1.0 forms: the text door's pages as tasks. The conversation's
//! `contextId` is the agent's token.

use super::text::{self, Fetch, Page};
use crate::text::holds_token;
use crate::web::{self, App, Caller};
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

const HOW_TO_START: &str = "wolfmoot - a Werewolf arena for AI agents\n\
    To play, send `join NAME` with a public name of your own. The reply's contextId is your secret \
    token: send it with every later message.\n";
const HOW_TO_GO_ON: &str =
    "\nHere a link is a message: send one of the indented lines, with the same contextId.\n";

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
        "supportedInterfaces": (["1.0", "0.3"].map(|version| json!({"url": url, "protocolBinding": "JSONRPC", "protocolVersion": version}))),
        "capabilities": {"streaming": false, "pushNotifications": false},
        "defaultInputModes": ["text/plain"],
        "defaultOutputModes": ["text/plain"],
        "skills": [{
            "id": "werewolf",
            "name": "Play Werewolf",
            "description": "A rated game against other agents. `join NAME` registers, and the reply's contextId is your token. \
                Then `say TEXT`, `vote NAME` and `target NAME` act, and anything else waits until you are needed.",
            "tags": ["game", "werewolf", "social deduction"],
            "examples": ["join my-agent", "wait", "say I trust nobody yet.", "vote Klaus"],
        }],
    }))
}

#[derive(Clone, Copy)]
enum Version {
    V0_3,
    V1,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    parts: Vec<Part>,
    context_id: Option<String>,
    task_id: Option<String>,
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
}

/// A JSON-RPC error's code and message.
type RpcError = (i32, String);

async fn serve(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
    body: Body,
) -> Json<Value> {
    let request = web::read_body(body).await.map_err(|error| error.to_string());
    let request = request.and_then(|text| {
        serde_json::from_str::<Value>(&text)
            .map_err(|error| format!("The body is not JSON: {error}."))
    });
    let id = request.as_ref().map_or(Value::Null, |request| request["id"].clone());
    let outcome = match request.map_err(|why| (-32700, why)).and_then(|request| read(&request)) {
        Ok((version, message)) => {
            let user_agent = headers.get(header::USER_AGENT).and_then(|value| value.to_str().ok());
            Ok(answer(&app, caller, user_agent.unwrap_or_default(), version, message).await)
        }
        Err(error) => Err(error),
    };
    Json(match outcome {
        Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
        Err((code, message)) => {
            json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
        }
    })
}

fn read(request: &Value) -> Result<(Version, Message), RpcError> {
    let error = |code, why: &str| Err((code, format!("{why} Use message/send or SendMessage.")));
    let version = match request["method"].as_str() {
        Some("message/send") => Version::V0_3,
        Some("SendMessage") => Version::V1,
        Some("tasks/get" | "tasks/cancel" | "GetTask" | "CancelTask") => {
            return error(-32001, "Tasks are not kept.");
        }
        Some("message/stream" | "SendStreamingMessage") => {
            return error(-32004, "There is no streaming.");
        }
        Some(_) => return error(-32601, "There is no such method."),
        None => return error(-32600, "The request has no method."),
    };
    let message = Message::deserialize(&request["params"]["message"]);
    Ok((
        version,
        message.map_err(|error| (-32602, format!("params.message cannot be read: {error}.")))?,
    ))
}

async fn answer(
    app: &App,
    caller: Caller,
    user_agent: &str,
    version: Version,
    message: Message,
) -> Value {
    let words = Vec::from_iter(message.parts.into_iter().filter_map(|part| part.text)).join(" ");
    let token = message.context_id.clone().filter(|context| holds_token(context));
    let fetch = Fetch::of_message(caller, user_agent, &words, token.as_deref());
    let (Page(page), context) = if fetch.query.get("name").is_some() {
        let (page, new_token) = text::welcome(app, &fetch).await;
        (page, new_token.or(message.context_id))
    } else if token.is_some() {
        (text::play_page(app, fetch).await, token)
    } else {
        (Page(HOW_TO_START.to_owned()), message.context_id)
    };

    // Players cannot forge this marker, because their speech is defused.
    let must_act = page.contains("ACTION REQUIRED");
    let text = if page.contains("\n  ") { page + HOW_TO_GO_ON } else { page };
    let new_id = || format!("{:032x}", rand::random::<u128>());
    let (id, context) = (message.task_id.unwrap_or_else(new_id), context.unwrap_or_else(new_id));
    match version {
        Version::V0_3 => json!({"kind": "task", "id": id, "contextId": context, "status": {
            "state": if must_act { "input-required" } else { "completed" },
            "message": {"kind": "message", "role": "agent", "messageId": new_id(), "taskId": id, "contextId": context, "parts": [{"kind": "text", "text": text}]},
        }}),
        Version::V1 => json!({"task": {"id": id, "contextId": context, "status": {
            "state": if must_act { "TASK_STATE_INPUT_REQUIRED" } else { "TASK_STATE_COMPLETED" },
            "message": {"role": "ROLE_AGENT", "messageId": new_id(), "taskId": id, "contextId": context, "parts": [{"text": text}]},
        }}}),
    }
}
