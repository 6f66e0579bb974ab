//! Calls to an endpoint. They can be made only through a client that has been locked, and agents
//! that share a URL share its lock, so an endpoint never has two seats at once.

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
const COMPLAINT_LIMIT: usize = 200;
const MODEL_NAME_LIMIT: usize = 80;

type Result<T> = std::result::Result<T, CallError>;

/// Why a call came to nothing. It reads well after a colon, and never holds the URL.
#[derive(Debug, thiserror::Error)]
pub enum CallError {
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

/// Refuses an endpoint that cannot be used as it was given.
pub fn bad_endpoint(message: impl Into<String>) -> Error {
    Error::Door { code: "bad_endpoint", message: message.into() }
}

/// Makes the client for each endpoint.
#[derive(Default)]
pub struct EndpointClients {
    pub allows_private: bool,
    http: OnceLock<Option<Client>>,
    https: OnceLock<Option<Client>>,
    url_locks: parking_lot::Mutex<HashMap<String, Weak<Mutex<()>>>>,
}

pub struct EndpointClient {
    http: Client,
    base: String,
    bearer: Option<String>,
    is_barred: bool,
    url_lock: Arc<Mutex<()>>,
}

pub struct LockedClient<'a> {
    client: &'a EndpointClient,
    _url_lock: MutexGuard<'a, ()>,
}

impl EndpointClients {
    pub fn new(allows_private: bool) -> Self {
        Self { allows_private, ..Self::default() }
    }

    pub fn for_endpoint(&self, endpoint: &Endpoint) -> arena::Result<EndpointClient> {
        let url = Url::parse(&endpoint.url).map_err(|_| bad_endpoint("The url cannot be read."))?;
        let http = self.http_client(&url).ok_or_else(|| {
            bad_endpoint(
                "This server has no CA certificates, so it cannot call https. Tell its operator.",
            )
        })?;
        Ok(EndpointClient {
            http,
            base: endpoint.url.clone(),
            bearer: endpoint.bearer.clone(),
            is_barred: !self.allows_private && guard::has_private_literal(&url),
            url_lock: self.url_lock(&endpoint.url),
        })
    }

    fn http_client(&self, url: &Url) -> Option<Client> {
        let build = || {
            // A proxy would resolve the name itself, out of the guard's sight.
            let builder = outbound::builder_for(url).no_proxy();
            // uvicorn hangs up without notice after a 500 and after 5 idle seconds. A call that met
            // such a connection would be lost, so each has a new one.
            let builder = builder.pool_max_idle_per_host(0);
            if self.allows_private { builder } else { builder.dns_resolver(PublicResolver) }
                .build()
                .ok()
        };
        if url.scheme() == "http" { &self.http } else { &self.https }.get_or_init(build).clone()
    }

    fn url_lock(&self, url: &str) -> Arc<Mutex<()>> {
        let mut url_locks = self.url_locks.lock();
        url_locks.get(url).and_then(Weak::upgrade).unwrap_or_else(|| {
            url_locks.retain(|_, url_lock| url_lock.strong_count() > 0);
            let url_lock = Arc::default();
            url_locks.insert(url.to_owned(), Arc::downgrade(&url_lock));
            url_lock
        })
    }
}

impl EndpointClient {
    pub fn try_lock(&self) -> Option<LockedClient<'_>> {
        Some(LockedClient { client: self, _url_lock: self.url_lock.try_lock().ok()? })
    }

    pub async fn lock(&self) -> LockedClient<'_> {
        LockedClient { client: self, _url_lock: self.url_lock.lock().await }
    }

    async fn post(&self, path: &str, body: &impl Serialize) -> Result<Value> {
        if self.is_barred {
            return Err(CallError::NotPublic);
        }
        let mut request = self.http.post(format!("{}/agent/{path}", self.base)).json(body);
        if let Some(bearer) = &self.bearer {
            request = request.bearer_auth(bearer);
        }
        let response = request.send().await.map_err(|error| why_unreached(&error))?;
        if response.status() != StatusCode::OK {
            return Err(CallError::Status(response.status().as_u16()));
        }
        let body = outbound::capped_body(response, MAX_REPLY_BYTES).await;
        let body = body.map_err(|error| match error {
            BodyError::Broken(_) => CallError::Unreachable,
            BodyError::TooLarge => CallError::TooLarge,
        })?;
        let reply: Value = serde_json::from_slice(&body).map_err(|_| CallError::Unreadable)?;
        match reply["success"].as_bool().ok_or(CallError::Unreadable)? {
            true => Ok(reply),
            false => Err(CallError::Declined(for_owner(&reply["errMsg"], COMPLAINT_LIMIT))),
        }
    }
}

impl LockedClient<'_> {
    pub async fn check_health(&self) -> Result<()> {
        self.call("checkHealth", &json!({}), CALL_TIME).await.map(drop)
    }

    pub async fn model_name(&self) -> Option<String> {
        let reply = self.call("getModelName", &json!({}), CALL_TIME).await.ok()?;
        Some(for_owner(&reply["result"], MODEL_NAME_LIMIT)).filter(|name| !name.is_empty())
    }

    /// Wipes the agent's memory.
    pub async fn init(&self) -> Result<()> {
        self.call("init", &json!({}), CALL_TIME).await.map(drop)
    }

    pub async fn perceive(&self, news: &Request) -> Result<()> {
        self.call("perceive", news, CALL_TIME).await.map(drop)
    }

    pub async fn interact(&self, question: &Request, time: Duration) -> Result<Value> {
        self.call("interact", question, time).await
    }

    async fn call(&self, path: &str, body: &impl Serialize, time: Duration) -> Result<Value> {
        let reply = timeout(time, Box::pin(self.client.post(path, body))).await;
        reply.map_err(|_| CallError::Slow(time))?
    }
}

fn why_unreached(error: &(dyn std::error::Error + 'static)) -> CallError {
    let mut causes = std::iter::successors(Some(error), |error| error.source());
    if causes.any(|cause| cause.is::<NotPublic>()) {
        CallError::NotPublic
    } else {
        CallError::Unreachable
    }
}

/// An endpoint's own words, fit to be stored and shown to its owner.
fn for_owner(words: &Value, limit: usize) -> String {
    text::one_line(&text::without_tokens(words.as_str().unwrap_or_default()), limit).text
}
