//! One call to an OpenAI-compatible chat endpoint. The key goes there and nowhere else.

use super::completion::Completion;
use super::dialect::{Dialect, Habit};
use super::failure::Failure;
use super::key::Key;
use super::prompt::Prompt;
use super::request::RequestOptions;
use super::usage::{Gauge, Usage};
use crate::outbound::{self, BodyError};
use crate::text;
use parking_lot::Mutex;
use reqwest::header::{AUTHORIZATION, RETRY_AFTER};
use reqwest::{Client, Url};
use std::collections::HashSet;
use std::time::{Duration, SystemTime};
use tokio::time::{Instant, timeout_at};

const MAX_REPLY_BYTES: usize = 1024 * 1024;
const EXPLANATION_LIMIT: usize = 400;
/// Their reasoning models refuse `max_tokens`, while most other servers ignore the newer name.
const HOSTS_WITH_NEW_LIMIT: [&str; 3] =
    ["api.openai.com", ".openai.azure.com", ".cognitiveservices.azure.com"];
/// What stands for a reply that repeats the key.
const WITHHELD: &str = "[withheld: it held the key]";
const NO_SCHEMA: &str = "takes no JSON schema, so nothing holds the model to a legal move";
const NO_SYSTEM: &str = "takes no system message, so that text opens the user's";
const CUTS: &str = "seems to cut the prompt, since prompt_tokens stopped growing with it; give the model a larger context";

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
    habit: Mutex<Habit>,
    gauge: Mutex<Gauge>,
    /// The caveats that have been given.
    told: Mutex<HashSet<&'static str>>,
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
        let takes_schema = !options.extra.contains_key("response_format");
        let habit = Habit::new(Dialect { has_new_limit, takes_schema, takes_system: true }).into();
        Some(Self {
            options,
            http,
            url,
            key,
            habit,
            gauge: Mutex::default(),
            told: Mutex::default(),
        })
    }

    /// Sends the prompt and reads the reply, unless that takes until `by`.
    pub async fn ask(&self, prompt: &Prompt, by: Instant) -> Completion {
        let started = Instant::now();
        let completion = timeout_at(by, self.negotiate(prompt)).await;
        let completion = completion.unwrap_or_else(|_| self.lost(prompt, Failure::Slow));
        Completion { took: started.elapsed(), ..self.without_key(completion) }
    }

    /// Logs what went wrong with a call at a live table. Returns its completion if the model
    /// answers for that, and otherwise the endpoint's failure.
    pub fn logged(&self, bot: &str, completion: Completion) -> Result<Completion, Failure> {
        let caveats = self.new_caveats().into_iter().map(|caveat| format!("its endpoint {caveat}"));
        completion
            .complaint()
            .into_iter()
            .chain(caveats)
            .for_each(|it| tracing::warn!(bot, "{it}"));
        completion.failure().filter(|failure| !failure.is_bad_reply()).map_or(Ok(completion), Err)
    }

    /// An estimate of a call whose reply is never seen.
    pub fn unanswered(&self, prompt: &Prompt) -> Usage {
        self.gauge.lock().unanswered(prompt.bytes(), self.options.limit())
    }

    /// A failure that comes after the model may have run, and been paid for.
    fn lost(&self, prompt: &Prompt, failure: Failure) -> Completion {
        Completion { usage: Some(self.unanswered(prompt)), ..failure.into() }
    }

    /// A request that is refused is sent again in plainer forms.
    async fn negotiate(&self, prompt: &Prompt) -> Completion {
        let mut negotiation = self.habit.lock().negotiation();
        let mut completion = self.send(prompt, negotiation.dialect).await;
        while negotiation.advance(&completion) {
            completion = self.send(prompt, negotiation.dialect).await;
        }
        if completion.failure().is_none_or(|failure| failure.is_bad_reply()) {
            self.habit.lock().learn(&negotiation);
        }
        completion
    }

    /// What the endpoint has been found to do that may put its model at a disadvantage. Each caveat
    /// is given once.
    pub fn new_caveats(&self) -> Vec<&'static str> {
        let Dialect { takes_schema, takes_system, .. } = self.habit.lock().usual;
        let has_format = takes_schema || self.options.extra.contains_key("response_format");
        let caveats = [
            (!has_format, NO_SCHEMA),
            (!takes_system, NO_SYSTEM),
            (self.gauge.lock().has_seen_cut, CUTS),
        ];
        let caveats = caveats.into_iter().filter_map(|(holds, caveat)| holds.then_some(caveat));
        caveats.filter(|caveat| self.told.lock().insert(caveat)).collect()
    }

    async fn send(&self, prompt: &Prompt, dialect: Dialect) -> Completion {
        let mut request =
            self.http.post(self.url.clone()).json(&self.options.body(prompt, dialect));
        if let Some(key) = &self.key {
            request = request.header(AUTHORIZATION, key.header.clone());
        }
        let response = match request.send().await {
            Ok(response) => response,
            Err(error) if error.is_connect() => return Failure::Unreachable.into(),
            Err(_) => return self.lost(prompt, Failure::Unreachable),
        };
        let status = response.status();
        let header = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
        let retry_after = header.and_then(|value| retry_after(value, SystemTime::now()));
        let body = outbound::capped_body(response, MAX_REPLY_BYTES).await;
        if !status.is_success() {
            // A gateway that gave up waiting has not stopped the model.
            let usage = matches!(status.as_u16(), 408 | 504 | 524).then(|| self.unanswered(prompt));
            let error =
                Completion::of_error(status.as_u16(), retry_after, &body.unwrap_or_default());
            return Completion { usage, ..error };
        }
        let completion = match body {
            Ok(body) => Completion::read(&body, prompt, self.options.limit()),
            Err(BodyError::Broken(_)) => return self.lost(prompt, Failure::Unreachable),
            Err(BodyError::TooLarge) => return self.lost(prompt, Failure::TooLarge),
        };
        match completion.usage {
            Some(usage) => Completion {
                usage: Some(self.gauge.lock().complete(usage, prompt.bytes())),
                ..completion
            },
            None if completion.reply == Err(Failure::Malformed) => {
                Completion { usage: Some(self.unanswered(prompt)), ..completion }
            }
            None => completion,
        }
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
        if key.is_in(&completion.reasoning) {
            WITHHELD.clone_into(&mut completion.reasoning);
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
