//! Calls to an endpoint. They can be made only on a line that has been taken, and agents that
//! share a URL share its line, so an endpoint never has two seats or two calls at once.

use super::guard::{self, NotPublic, PublicResolver};
use super::script::Request;
use crate::arena::{self, Error};
use crate::outbound::{self, BodyError};
use crate::store::Endpoint;
use crate::text;
use reqwest::{Client, StatusCode, Url};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::timeout;

const MAX_REPLY_BYTES: usize = 64 * 1024;
/// For every call but a question.
const CALL_TIME: Duration = Duration::from_secs(10);
/// Well under the 5 s after which uvicorn hangs up, since news that meets a closing connection
/// would be lost.
const IDLE_TIME: Duration = Duration::from_secs(2);
const COMPLAINT_LIMIT: usize = 200;
const MODEL_NAME_LIMIT: usize = 80;

/// Why a call came to nothing. It reads well after a colon, and never holds the URL.
#[derive(Debug, thiserror::Error)]
pub enum Miss {
    #[error(
        "its address is not public, and this server was not started with --allow-private-endpoints"
    )]
    NotPublic,
    #[error("it could not be reached")]
    Unreachable,
    #[error("it did not answer in {:.0} s", .0.as_secs_f64())]
    Slow(Duration),
    #[error("it answered with status {0}, not 200")]
    Status(u16),
    #[error("its reply is over {} KiB", MAX_REPLY_BYTES / 1024)]
    TooLarge,
    #[error("its reply is not a JSON object with \"success\"")]
    Unreadable,
    #[error("it answered \"success\": false, with the errMsg '{0}'")]
    Declined(String),
}

/// Hands out lines.
pub struct Exchange {
    allows_private: bool,
    http: OnceLock<Option<Client>>,
    https: OnceLock<Option<Client>>,
    turns: parking_lot::Mutex<HashMap<String, Weak<Mutex<()>>>>,
}

pub struct Line {
    client: Client,
    base: String,
    bearer: Option<String>,
    is_barred: bool,
    turn: Arc<Mutex<()>>,
}

pub struct TakenLine<'a> {
    line: &'a Line,
    _turn: MutexGuard<'a, ()>,
}

impl Exchange {
    pub fn new(allows_private: bool) -> Self {
        Self {
            allows_private,
            http: OnceLock::new(),
            https: OnceLock::new(),
            turns: <_>::default(),
        }
    }

    pub fn line(&self, endpoint: &Endpoint) -> arena::Result<Line> {
        let refuse = |problem: &str| Error::BadEndpoint(problem.to_owned());
        let url = Url::parse(&endpoint.url).map_err(|_| refuse("The url cannot be read."))?;
        let client = self.client(&url).ok_or_else(|| {
            refuse(
                "This server has no CA certificates, so it cannot call https. Tell its operator.",
            )
        })?;
        Ok(Line {
            client,
            base: endpoint.url.clone(),
            bearer: endpoint.bearer.clone(),
            is_barred: !self.allows_private && guard::has_private_literal(&url),
            turn: self.turn(&endpoint.url),
        })
    }

    fn client(&self, url: &Url) -> Option<Client> {
        let build = || {
            // A proxy would resolve the name itself, out of the guard's sight.
            let builder = outbound::builder_for(url).no_proxy().pool_idle_timeout(IDLE_TIME);
            if self.allows_private { builder } else { builder.dns_resolver(PublicResolver) }
                .build()
                .ok()
        };
        if url.scheme() == "http" { &self.http } else { &self.https }.get_or_init(build).clone()
    }

    fn turn(&self, url: &str) -> Arc<Mutex<()>> {
        let mut turns = self.turns.lock();
        turns.get(url).and_then(Weak::upgrade).unwrap_or_else(|| {
            turns.retain(|_, turn| turn.strong_count() > 0);
            let turn = Arc::default();
            turns.insert(url.to_owned(), Arc::downgrade(&turn));
            turn
        })
    }
}

impl Line {
    pub fn try_take(&self) -> Option<TakenLine<'_>> {
        Some(TakenLine { line: self, _turn: self.turn.try_lock().ok()? })
    }

    pub async fn take(&self) -> TakenLine<'_> {
        TakenLine { line: self, _turn: self.turn.lock().await }
    }

    async fn post(&self, path: &str, body: &impl Serialize) -> Result<Value, Miss> {
        if self.is_barred {
            return Err(Miss::NotPublic);
        }
        let mut request = self.client.post(format!("{}/agent/{path}", self.base)).json(body);
        if let Some(bearer) = &self.bearer {
            request = request.bearer_auth(bearer);
        }
        let response = request.send().await.map_err(|error| why_unreached(&error))?;
        if response.status() != StatusCode::OK {
            return Err(Miss::Status(response.status().as_u16()));
        }
        let body = outbound::capped_body(response, MAX_REPLY_BYTES).await;
        let body = body.map_err(|error| match error {
            BodyError::Broken => Miss::Unreachable,
            BodyError::TooLarge => Miss::TooLarge,
        })?;
        let reply: Value = serde_json::from_slice(&body).map_err(|_| Miss::Unreadable)?;
        match reply["success"].as_bool().ok_or(Miss::Unreadable)? {
            true => Ok(reply),
            false => Err(Miss::Declined(for_owner(&reply["errMsg"], COMPLAINT_LIMIT))),
        }
    }
}

impl TakenLine<'_> {
    pub async fn check_health(&self) -> Result<(), Miss> {
        self.call("checkHealth", &json!({}), CALL_TIME).await.map(drop)
    }

    pub async fn model_name(&self) -> Option<String> {
        let reply = self.call("getModelName", &json!({}), CALL_TIME).await.ok()?;
        Some(for_owner(&reply["result"], MODEL_NAME_LIMIT)).filter(|name| !name.is_empty())
    }

    /// Wipes the agent's memory.
    pub async fn init(&self) -> Result<(), Miss> {
        self.call("init", &json!({}), CALL_TIME).await.map(drop)
    }

    pub async fn perceive(&self, news: &Request) -> Result<(), Miss> {
        self.call("perceive", news, CALL_TIME).await.map(drop)
    }

    pub async fn interact(&self, question: &Request, time: Duration) -> Result<Value, Miss> {
        self.call("interact", question, time).await
    }

    async fn call(&self, path: &str, body: &impl Serialize, time: Duration) -> Result<Value, Miss> {
        timeout(time, Box::pin(self.line.post(path, body))).await.map_err(|_| Miss::Slow(time))?
    }
}

fn why_unreached(error: &(dyn std::error::Error + 'static)) -> Miss {
    let mut causes = std::iter::successors(Some(error), |error| error.source());
    if causes.any(|cause| cause.is::<NotPublic>()) { Miss::NotPublic } else { Miss::Unreachable }
}

/// An endpoint's own words, fit to be stored and shown to its owner.
fn for_owner(words: &Value, limit: usize) -> String {
    text::one_line(&text::without_tokens(words.as_str().unwrap_or_default()), limit).text
}
