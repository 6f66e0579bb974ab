//! A push agent on 127.0.0.1 that answers as a test tells it to.

use super::*;
use crate::game::{Game, WITCH};
use crate::store::{Entry, NewGame, Tempo};
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use reqwest::Method;
use std::sync::Arc;

/// The id of a game that [`resume`] sets up.
pub const STAGED: &str = "stagedgm";

#[derive(Clone, Debug, PartialEq)]
pub struct PushCall {
    /// What follows `/agent/`.
    pub path: String,
    pub authorization: Option<String>,
    pub body: Value,
}

impl PushCall {
    pub fn is_question(&self) -> bool {
        self.path == "interact"
    }

    pub fn field(&self, name: &str) -> &str {
        self.body[name].as_str().unwrap_or("-")
    }
}

/// Answers a call, or returns `None` to leave it unanswered for ever.
type Answer = Box<dyn FnMut(&PushCall) -> Option<Response> + Send>;

pub struct MockEndpoint {
    pub url: String,
    calls: Arc<Mutex<Vec<PushCall>>>,
    answer: Arc<Mutex<Answer>>,
}

impl MockEndpoint {
    pub async fn start(answer: impl FnMut(&PushCall) -> Option<Response> + Send + 'static) -> Self {
        let calls = Arc::new(Mutex::new(Vec::new()));
        let answer = Arc::new(Mutex::new(Box::new(answer) as Answer));
        let (log, script) = (calls.clone(), answer.clone());
        let handler = async move |request: Request| {
            let (head, body) = request.into_parts();
            assert_eq!(
                (&head.method, head.headers["content-type"].as_bytes()),
                (&Method::POST, &b"application/json"[..])
            );
            let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
            let authorization = head.headers.get("authorization");
            let call = PushCall {
                path: head.uri.path().strip_prefix("/agent/").unwrap().to_owned(),
                authorization: authorization.map(|value| value.to_str().unwrap().to_owned()),
                body: serde_json::from_slice(&body).unwrap(),
            };
            let response = script.lock()(&call);
            log.lock().push(call);
            match response {
                Some(response) => response,
                None => std::future::pending().await,
            }
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(handler)).into_future());
        Self { url, calls, answer }
    }

    pub fn answer_with(&self, answer: impl FnMut(&PushCall) -> Option<Response> + Send + 'static) {
        *self.answer.lock() = Box::new(answer);
    }

    /// Registers an agent that is called here, and forgets the calls that this took.
    pub async fn register_agent(&self, server: &TestServer, name: &str, language: &str) -> Bot {
        let bot = server.register(name).await;
        let reply = put_endpoint(&bot, json!({"url": self.url, "language": language})).await;
        assert_eq!(reply, json!({"ok": true}));
        self.take_calls();
        bot
    }

    pub fn calls(&self) -> Vec<PushCall> {
        self.calls.lock().clone()
    }

    pub fn take_calls(&self) -> Vec<PushCall> {
        std::mem::take(&mut self.calls.lock())
    }

    pub fn count(&self, is_wanted: impl Fn(&PushCall) -> bool) -> usize {
        self.calls.lock().iter().filter(|call| is_wanted(call)).count()
    }

    pub async fn until_questions(&self, count: usize) {
        eventually(|| self.count(PushCall::is_question) >= count).await;
    }

    pub async fn until_results(&self, count: usize) {
        eventually(|| self.count(|call| call.field("status") == "result") >= count).await;
    }
}

pub fn says(result: &str) -> Option<Response> {
    Some(axum::Json(json!({"success": true, "result": result, "errMsg": null})).into_response())
}

/// Says one thing, chooses the first seat on offer, and keeps its potions.
pub fn answers_everything(call: &PushCall) -> Option<Response> {
    says(match (call.path.as_str(), call.field("status")) {
        ("getModelName", _) => "mock-1",
        (_, "skill") if call.field("role") == "witch" => "Do Not Use",
        (_, "skill" | "vote") => call.field("message"),
        _ => "I wonder.",
    })
}

/// Acknowledges news, but never answers a question.
pub fn ignores_questions(call: &PushCall) -> Option<Response> {
    answers_everything(call).filter(|_| !call.is_question())
}

pub async fn put_endpoint(bot: &Bot, body: Value) -> Value {
    bot.api.call(Method::PUT, "/api/me/endpoint", body.to_string()).await.1
}

/// Starts a practice game against the house, and returns its id.
pub async fn practise(bot: &Bot, role: &str) -> String {
    let request =
        json!({"rules": "witch", "practice": true, "role": role, "seed": 3, "auto_requeue": false});
    string(&bot.api.post("/api/queue", request).await["game_id"]).to_owned()
}

/// Restarts the server with `game` under way, and these agents in its seats.
pub async fn resume(server: TestServer, game: &Game, bots: &mut [Bot]) -> TestServer {
    let mut agents = Vec::new();
    for bot in &*bots {
        agents.push(server.arena().registrar.authenticate(&bot.token).await.unwrap().id);
    }
    let new = NewGame {
        id: STAGED.to_owned(),
        rules: &WITCH,
        agents,
        has_guests: true,
        tempo: Tempo::USUAL,
        unrated: None,
        autopilots: Vec::new(),
        opening: Entry { at: 1, events: game.log().to_vec() },
    };
    server.arena().store.start_game(new).await.unwrap();
    let server = server.restart().await;
    bots.iter_mut().for_each(|bot| *bot = server.bot(&bot.name, &bot.token));
    server
}

/// The errors of the agent's endpoint, newest first, with a `!` before each failure.
pub async fn errors_of(bot: &Bot) -> Vec<String> {
    let me = bot.api.get("/api/me").await;
    let mark = |error: &Value| if error["failure"] == true { "!" } else { "" };
    let errors = list(&me["endpoint"]["errors"]).iter();
    errors.map(|error| format!("{}{}", mark(error), string(&error["error"]))).collect()
}
