//! One call to an OpenAI-compatible chat endpoint. The key goes there and nowhere else.

use super::failure::Failure;
use super::prompt::Prompt;
use super::reply::Reply;
use crate::outbound::{self, BodyError};
use crate::text;
use reqwest::header::{AUTHORIZATION, HeaderValue, RETRY_AFTER};
use reqwest::{Client, Url};
use serde_json::{Value, json};
use std::time::{Duration, SystemTime};

const MAX_REPLY_BYTES: usize = 256 * 1024;
/// The length from which a key is looked for in replies. A shorter one is a dummy for a local
/// server, and may be a word that players use.
const SHORTEST_SECRET: usize = 8;

/// An endpoint's API key. It has no `Debug` or `Display`, so it cannot be logged.
pub struct Key {
    secret: String,
    header: HeaderValue,
}

impl Key {
    /// Wraps a key. It is `None` if the key is empty or cannot be sent in a header.
    pub fn new(secret: &str) -> Option<Self> {
        let secret = Some(secret.trim()).filter(|secret| !secret.is_empty())?;
        let mut header = HeaderValue::from_str(&format!("Bearer {secret}")).ok()?;
        header.set_sensitive(true);
        Some(Self { secret: secret.to_owned(), header })
    }

    fn is_in(&self, words: &str) -> bool {
        self.secret.len() >= SHORTEST_SECRET
            && (words.contains(&self.secret)
                || text::one_line(words, words.len()).text.contains(&self.secret))
    }
}

pub struct BaseUrl(Url);

impl BaseUrl {
    /// Checks an endpoint's base URL. An error never repeats the URL, which may hold a secret.
    pub fn parse(raw: &str) -> Result<Self, &'static str> {
        let url =
            Url::parse(raw.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or("must be an http or https URL, such as http://127.0.0.1:11434/v1")?;
        if !url.username().is_empty() || url.password().is_some() {
            Err("must hold no user or password; name the key's variable in key_env")
        } else if url.query().is_some() || url.fragment().is_some() {
            Err("must hold no ? or #")
        } else if url.path().trim_end_matches('/').ends_with("/chat/completions") {
            Err("must stop before /chat/completions, which is added to it")
        } else {
            Ok(Self(url))
        }
    }
}

pub struct Endpoint {
    pub model: String,
    http: Client,
    url: Url,
    key: Option<Key>,
    max_tokens: u32,
}

impl Endpoint {
    /// Builds the client for one model. It is `None` if the URL is https and the system has no CA
    /// certificates.
    pub fn new(base: BaseUrl, model: String, key: Option<Key>, max_tokens: u32) -> Option<Self> {
        let http = outbound::client_for(&base.0)?;
        let mut url = base.0;
        url.set_path(&format!("{}/chat/completions", url.path().trim_end_matches('/')));
        Some(Self { model, http, url, key, max_tokens })
    }

    /// Sends the prompt and reads the move in the reply, refusing one that holds the key. It has no
    /// time limit, so the caller must set one.
    pub async fn ask(&self, prompt: &Prompt) -> Result<Reply, Failure> {
        let mut request = self.http.post(self.url.clone()).json(&self.body(prompt));
        if let Some(key) = &self.key {
            request = request.header(AUTHORIZATION, key.header.clone());
        }
        let response = request.send().await.map_err(|_| Failure::Unreachable)?;
        if !response.status().is_success() {
            let header = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
            let retry_after = header.and_then(|value| retry_after(value, SystemTime::now()));
            return Err(Failure::Status { status: response.status().as_u16(), retry_after });
        }
        let body = outbound::capped_body(response, MAX_REPLY_BYTES).await;
        let body = body.map_err(|error| match error {
            BodyError::Broken => Failure::Unreachable,
            BodyError::TooLarge => Failure::TooLarge,
        })?;
        let reply = Reply::read(&body, prompt.question)?;
        let mut published = std::iter::once(&reply.answer).chain(&reply.thought);
        if published.any(|words| self.key.as_ref().is_some_and(|key| key.is_in(words))) {
            return Err(Failure::Illegal);
        }
        Ok(reply)
    }

    fn body(&self, prompt: &Prompt) -> Value {
        // OpenAI's reasoning models refuse the older name, and other servers ignore the newer.
        let is_openai = self.url.host_str() == Some("api.openai.com");
        let limit = if is_openai { "max_completion_tokens" } else { "max_tokens" };
        json!({
            "model": self.model,
            "messages": [
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
            limit: self.max_tokens,
        })
    }
}

/// Parses a `Retry-After` header, which holds either seconds or a date.
fn retry_after(value: &str, now: SystemTime) -> Option<Duration> {
    match value.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => httpdate::parse_http_date(value).ok()?.duration_since(now).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let seconds = |value| retry_after(value, SystemTime::UNIX_EPOCH).map(|wait| wait.as_secs());
        assert_eq!(seconds("90"), Some(90));
        assert_eq!(seconds("Thu, 01 Jan 1970 00:02:00 GMT"), Some(120));
        assert_eq!(["soon", "-1", "NaN", "1e99"].map(seconds), [None; 4]);
    }
}
