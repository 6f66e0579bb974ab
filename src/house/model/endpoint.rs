//! One call to an OpenAI-compatible chat endpoint. The key goes there and nowhere else.

use super::completion::Completion;
use super::failure::Failure;
use super::key::Key;
use super::prompt::Prompt;
use super::request::{Dialect, NEW_LIMIT, RequestOptions};
use crate::outbound::{self, BodyError};
use crate::text;
use parking_lot::Mutex;
use reqwest::header::{AUTHORIZATION, RETRY_AFTER};
use reqwest::{Client, Url};
use std::time::{Duration, SystemTime};
use tokio::time::{Instant, timeout_at};

const MAX_REPLY_BYTES: usize = 256 * 1024;
const EXPLANATION_LIMIT: usize = 400;
/// Their reasoning models refuse `max_tokens`, while most other servers ignore the newer name.
const HOSTS_WITH_NEW_LIMIT: [&str; 3] =
    ["api.openai.com", ".openai.azure.com", ".cognitiveservices.azure.com"];
/// What stands for a reply that repeats the key.
const WITHHELD: &str = "[withheld: it held the key]";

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
    pub options: RequestOptions,
    http: Client,
    url: Url,
    key: Option<Key>,
    /// The form of request that last worked.
    dialect: Mutex<Dialect>,
}

impl Endpoint {
    /// Builds the client for one model. It is `None` if the URL is https and the system has no CA
    /// certificates.
    pub fn new(base: BaseUrl, key: Option<Key>, options: RequestOptions) -> Option<Self> {
        let http = outbound::client_for(&base.0)?;
        let mut url = base.0;
        url.set_path(&format!("{}/chat/completions", url.path().trim_end_matches('/')));
        let host = url.host_str().unwrap_or_default();
        let has_new_limit = HOSTS_WITH_NEW_LIMIT.iter().any(|known| host.ends_with(known));
        let dialect = Mutex::new(Dialect { has_new_limit, takes_schema: true });
        Some(Self { options, http, url, key, dialect })
    }

    /// Sends the prompt and reads the reply, unless that takes until `by`.
    pub async fn ask(&self, prompt: &Prompt, by: Instant) -> Completion {
        let started = Instant::now();
        let completion = timeout_at(by, self.negotiate(prompt)).await;
        Completion {
            took: started.elapsed(),
            ..completion.unwrap_or_else(|_| Failure::Slow.into())
        }
    }

    /// A request whose form is refused is sent again in a plainer one, which is kept if it works.
    async fn negotiate(&self, prompt: &Prompt) -> Completion {
        let usual = *self.dialect.lock();
        let mut dialect = usual;
        loop {
            let completion = self.send(prompt, dialect).await.unwrap_or_else(Completion::from);
            if let Some(other) = self.dialect_after(&completion, dialect) {
                dialect = other;
                continue;
            }
            if dialect != usual && completion.reply.as_ref().err().is_none_or(Failure::is_bad_reply)
            {
                *self.dialect.lock() = dialect;
            }
            return self.without_key(completion);
        }
    }

    async fn send(&self, prompt: &Prompt, dialect: Dialect) -> Result<Completion, Failure> {
        let mut request =
            self.http.post(self.url.clone()).json(&self.options.body(prompt, dialect));
        if let Some(key) = &self.key {
            request = request.header(AUTHORIZATION, key.header.clone());
        }
        let response = request.send().await.map_err(|_| Failure::Unreachable)?;
        let status = response.status();
        let header = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
        let retry_after = header.and_then(|value| retry_after(value, SystemTime::now()));
        let body = outbound::capped_body(response, MAX_REPLY_BYTES).await;
        if !status.is_success() {
            return Ok(Completion::of_error(
                status.as_u16(),
                retry_after,
                &body.unwrap_or_default(),
            ));
        }
        let body = body.map_err(|error| match error {
            BodyError::Broken => Failure::Unreachable,
            BodyError::TooLarge => Failure::TooLarge,
        })?;
        Ok(Completion::read(&body, prompt.question))
    }

    /// The form to try next, if the endpoint refused `tried` and there is another.
    fn dialect_after(&self, completion: &Completion, tried: Dialect) -> Option<Dialect> {
        let Err(Failure::Status { status, .. }) = completion.reply else { return None };
        let mentions = |word| completion.explanation.as_ref().is_some_and(|it| it.contains(word));
        let is_refused = matches!(status, 400 | 422);
        if is_refused && !tried.has_new_limit && mentions(NEW_LIMIT) {
            return Some(Dialect { has_new_limit: true, ..tried });
        }
        let may_be_schema = is_refused || mentions("response_format") || mentions("json_schema");
        (may_be_schema && self.options.sends_schema(tried))
            .then_some(Dialect { takes_schema: false, ..tried })
    }

    /// Makes a completion safe to log and to publish. A move that holds the key is refused.
    fn without_key(&self, mut completion: Completion) -> Completion {
        let explanation = completion.explanation.take().map(|words| {
            let line = text::one_line(&words, EXPLANATION_LIMIT).text;
            self.key.as_ref().map(|key| key.hidden_in(&line)).unwrap_or(line)
        });
        completion.explanation = explanation.filter(|line| !line.is_empty());
        let Some(key) = &self.key else { return completion };
        let is_in_move = completion.reply.as_ref().is_ok_and(|reply| {
            std::iter::once(&reply.words).chain(&reply.thought).any(|words| key.is_in(words))
        });
        if is_in_move {
            completion.reply = Err(Failure::Illegal);
        }
        if is_in_move || key.is_in(&completion.content) {
            WITHHELD.clone_into(&mut completion.content);
        }
        completion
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
