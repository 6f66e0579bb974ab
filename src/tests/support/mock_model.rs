//! A chat endpoint on 127.0.0.1 that answers as a test tells it to.

use super::*;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use std::sync::Arc;
use tempfile::NamedTempFile;

pub const SPEECH: &str = "The miller was out late.";
pub const THOUGHT: &str = "Somebody has to be blamed.";
/// A test cannot set a variable safely, so one that is always set stands in for the key's.
const KEY_VARIABLE: &str = "PATH";

pub fn key() -> String {
    std::env::var(KEY_VARIABLE).unwrap()
}

#[derive(Clone)]
pub struct ModelCall {
    /// How many calls came before it.
    pub number: usize,
    pub path: String,
    pub authorization: String,
    pub body: Value,
}

impl ModelCall {
    pub fn system(&self) -> &str {
        string(&self.body["messages"][0]["content"])
    }

    pub fn user(&self) -> &str {
        string(&list(&self.body["messages"]).last().unwrap()["content"])
    }

    pub fn first_option(&self) -> Option<&str> {
        self.user().lines().find_map(|line| line.strip_prefix("Options: ")?.split(", ").next())
    }
}

pub struct MockModel {
    calls: Arc<Mutex<Vec<ModelCall>>>,
    file: NamedTempFile,
}

impl MockModel {
    /// Starts the endpoint and writes a house file for its bot, with `fields` added to the entry.
    /// A call for which `answer` returns `None` is never answered.
    pub async fn start(fields: &str, answer: fn(&ModelCall) -> Option<Response>) -> Self {
        let calls = Arc::new(Mutex::new(Vec::new()));
        let log = calls.clone();
        let handler = async move |request: Request| {
            let (head, body) = request.into_parts();
            let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
            let mut call = ModelCall {
                number: 0,
                path: head.uri.path().to_owned(),
                authorization: head
                    .headers
                    .get("authorization")
                    .map_or("", |key| key.to_str().unwrap())
                    .to_owned(),
                body: serde_json::from_slice(&body).unwrap(),
            };
            {
                let mut log = log.lock();
                call.number = log.len();
                log.push(call.clone());
            }
            match answer(&call) {
                Some(response) => response,
                None => std::future::pending().await,
            }
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(handler)).into_future());
        let file = NamedTempFile::new().unwrap();
        let entry = format!(
            "[[bot]]\nname = 'mock'\nbase_url = 'http://{address}/v1/'\nmodel = 'mock-1'\n\
             key_env = '{KEY_VARIABLE}'\n{fields}"
        );
        std::fs::write(&file, entry).unwrap();
        Self { calls, file }
    }

    /// Its entry in the house file.
    pub fn entry(&self) -> String {
        std::fs::read_to_string(self.file.path()).unwrap()
    }

    pub fn flag(&self) -> String {
        format!("--house {}", self.file.path().display())
    }

    pub fn calls(&self) -> Vec<ModelCall> {
        self.calls.lock().clone()
    }
}

pub fn completion(content: impl Into<Value>) -> Option<Response> {
    let message = json!({"role": "assistant", "content": content.into()});
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 10});
    Some(axum::Json(json!({"choices": [{"message": message}], "usage": usage})).into_response())
}

/// Says one thing, and chooses the first option.
pub fn plays_first_option(call: &ModelCall) -> Option<Response> {
    let reply = json!({"thought": THOUGHT, "say": SPEECH, "target": call.first_option()});
    completion(format!("<think>Hm.</think>\n```json\n{reply}\n```"))
}

/// The texts of one kind of line that `bot` wrote in a finished game.
pub fn lines_by<'a>(record: &'a Value, bot: &str, kind: &str) -> Vec<&'a str> {
    let player = list(&record["game"]["players"]).iter().find(|player| player["bot"] == bot);
    let alias = &player.expect("it did not play")["name"];
    let lines = list(&record["game"]["events"]).iter();
    let lines = lines.filter(|line| line["from"] == *alias && line["kind"] == kind);
    lines.map(|line| string(&line["text"])).collect()
}
