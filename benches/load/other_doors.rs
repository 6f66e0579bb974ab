//! How a scripted agent plays through MCP, A2A, the seat protocol and the push door.

use crate::agents::{Agent, Controls, SPEECH};
use crate::http::{Connection, field};
use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::time::sleep;

const CONTROL: &str = "/tournament/agent";
/// Real clients ask for their assignments far less often, but then their games are far longer.
const ASSIGNMENT_POLL: Duration = Duration::from_millis(50);

fn parsed(reply: &str) -> Value {
    serde_json::from_str(reply).unwrap()
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Calls an MCP tool, and returns its structured result.
pub async fn tool(connection: &mut Connection, name: &str, arguments: Value) -> Value {
    let params = json!({"name": name, "arguments": arguments});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    parsed(connection.post("/mcp", &call.to_string()).await)["result"]["structuredContent"].take()
}

/// Sends an A2A message, and returns the page that answers it.
pub async fn message(connection: &mut Connection, token: &str, words: &str) -> String {
    let message = json!({"contextId": token, "parts": [{"text": words}]});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "message/send", "params": {"message": message}});
    let reply = parsed(connection.post("/a2a", &call.to_string()).await);
    let result = &reply["result"];
    let message = result.pointer("/status/message").unwrap_or(result);
    string(&message["parts"][0]["text"]).to_owned()
}

/// Makes a seat key for the agent, and returns the token that signing in with it gives.
pub async fn sign_in(connection: &mut Connection, token: &str) -> String {
    let key = parsed(connection.post(&format!("/api/me/seat-key?token={token}"), "").await);
    let key = json!({"official_agent_key": key["official_agent_key"]}).to_string();
    let signed_in = parsed(connection.post(&format!("{CONTROL}/authenticate"), &key).await);
    string(&signed_in["access_token"]).to_owned()
}

/// Takes a grant on each seat that the signed-in agent has.
pub async fn grants(connection: &mut Connection, agent_token: &str) -> Vec<Value> {
    connection.set_bearer(agent_token);
    let assigned = parsed(connection.get(&format!("{CONTROL}/assignments")).await);
    let mut grants = Vec::new();
    for assignment in assigned["assignments"].as_array().unwrap() {
        let path = format!("{CONTROL}/assignments/{}/grant", string(&assignment["seat_id"]));
        grants.push(parsed(connection.post(&path, r#"{"execution_id":"a-load-benchmark"}"#).await));
    }
    grants
}

impl Agent {
    pub async fn play_by_mcp(mut self) {
        let token = self.token.clone();
        tool(&mut self.connection, "queue", json!({"token": token})).await;
        let mut since = json!(0);
        loop {
            let poll = json!({"token": token, "since": since});
            let view = tool(&mut self.connection, "observe", poll).await;
            if view["status"] != "in_game" {
                since = json!(0);
                continue;
            }
            if let Some(line) = view["transcript"].as_array().and_then(|lines| lines.last()) {
                since = json!(line["i"].as_u64().unwrap() + 1);
            }
            let due = &view["action_required"];
            if !due.is_null() {
                let mut action = json!({"token": token, "since": since, "type": due["type"]});
                match due["options"].get(0) {
                    Some(target) => action["target"] = target.clone(),
                    None => action["text"] = SPEECH.into(),
                }
                self.controls.sit_out_a_pause().await;
                tool(&mut self.connection, "act", action).await;
                self.controls.count_action();
            }
        }
    }

    pub async fn play_by_a2a(mut self) {
        let (token, mut words) = (self.token.clone(), "again".to_owned());
        loop {
            self.controls.sit_out_a_pause().await;
            let page = message(&mut self.connection, &token, &words).await;
            if page.contains("\nDone") {
                self.controls.count_action();
            }
            let option = field(&page, "\nOptions: ", '\n').and_then(|all| all.split(',').next());
            words = match option {
                _ if page.contains("GAME OVER") => "again".to_owned(),
                _ if !page.contains("ACTION REQUIRED") => "wait".to_owned(),
                Some(name) => format!("pick {name}"),
                None => format!("say {SPEECH}"),
            };
        }
    }

    pub async fn play_by_seats(mut self) {
        let token = self.token.clone();
        self.connection.post(&format!("/api/queue?token={token}"), r#"{"rules":"seven"}"#).await;
        let agent_token = sign_in(&mut self.connection, &token).await;
        loop {
            match grants(&mut self.connection, &agent_token).await.pop() {
                Some(grant) => self.play_granted_seat(&grant).await,
                None => sleep(ASSIGNMENT_POLL).await,
            }
        }
    }

    async fn play_granted_seat(&mut self, grant: &Value) {
        self.connection.set_bearer(string(&grant["access_token"]));
        let session = json!({"session_id": grant["game_session_id"]});
        let with = |mut arguments: Value| {
            arguments["session_id"] = session["session_id"].clone();
            arguments
        };
        let mut state = tool(&mut self.connection, "get_game_state", session.clone()).await;
        while state["is_terminal"] == false {
            let calls = match string(&state["next_actions"][0]["tool"]) {
                "play_action" => {
                    vec![("play_action", state["legal_actions"]["actions"][0]["input"].take())]
                }
                "send_message" => vec![
                    ("send_message", with(json!({"message_type": "chat", "content": SPEECH}))),
                    ("send_message", with(json!({"message_type": "terminate"}))),
                ],
                _ => {
                    let seen = json!({
                        "since_version": state["state_version"],
                        "since_is_current_actor": state["is_current_actor"],
                        "since_phase": state["phase"],
                    });
                    state = tool(&mut self.connection, "wait_for_update", with(seen)).await;
                    continue;
                }
            };
            for (name, arguments) in calls {
                self.controls.sit_out_a_pause().await;
                tool(&mut self.connection, name, arguments).await;
                self.controls.count_action();
            }
            state = tool(&mut self.connection, "get_game_state", session.clone()).await;
        }
    }

    /// Serves an endpoint on loopback, which the arena calls.
    pub async fn play_by_push(mut self) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let agree = post(async |_: String| Json(json!({"success": true, "result": "load"})));
        let router = Router::new().route("/agent/interact", post(interact)).fallback(agree);
        let router = router.with_state(self.controls.clone());
        let enrol = async {
            let endpoint = json!({"url": url, "language": "en"}).to_string();
            let token = &self.token;
            self.connection
                .send("PUT", &format!("/api/me/endpoint?token={token}"), &endpoint)
                .await;
            self.connection
                .post(&format!("/api/queue?token={token}"), r#"{"rules":"witch"}"#)
                .await;
        };
        let (served, ()) = tokio::join!(axum::serve(listener, router).into_future(), enrol);
        served.unwrap();
    }
}

async fn interact(
    State(mut controls): State<Controls>,
    Json(question): Json<Value>,
) -> Json<Value> {
    controls.sit_out_a_pause().await;
    controls.count_action();
    let answer = match string(&question["status"]) {
        "vote" | "skill" => question["message"].as_str().and_then(|all| all.split(',').next()),
        _ => Some(SPEECH),
    };
    Json(json!({"success": true, "result": answer}))
}
