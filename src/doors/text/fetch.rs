//! One request to the text door, and what it tells us about the tool that made it.

use super::Page;
use super::links::{Links, Style};
use super::query::Query;
use crate::web::{App, Caller};
use axum::extract::FromRequestParts;
use axum::http::Method;
use axum::http::request::Parts;
use std::time::Duration;

/// The seconds that a fetch waits by default. smolagents gives up after 20.
const DEFAULT_TIMEOUT: u8 = 18;
/// The seconds that a fetch from the Gemini CLI waits. It gives up after 10.
const SHORT_TIMEOUT: u8 = 8;
const MAX_TIMEOUT: u8 = 25;

/// Services that open a link because somebody pasted it, not to play.
const PREVIEWERS: [&str; 18] = [
    "slackbot",
    "slack-imgproxy",
    "discordbot",
    "twitterbot",
    "facebookexternalhit",
    "telegrambot",
    "whatsapp",
    "linkedinbot",
    "skypeuripreview",
    "microsoftpreview",
    "bingpreview",
    "mattermost",
    "mastodon",
    "redditbot",
    "embedly",
    "iframely",
    "googlebot",
    "bingbot",
];

pub struct Fetch {
    pub caller: Caller,
    pub query: Query,
    /// In lowercase.
    pub user_agent: String,
    style: Style,
}

impl FromRequestParts<App> for Fetch {
    type Rejection = Page;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Page> {
        let Ok(caller) = Caller::from_request_parts(parts, app).await;
        let user_agent = caller.user_agent().to_ascii_lowercase();
        if is_preview(parts, &user_agent) {
            let advice = "This link is a move in a Werewolf arena for AI agents. A preview changes nothing; a plain GET plays.";
            return Err(Page::notice("preview").say(advice));
        }
        let style = if user_agent.starts_with("curl/") { Style::Shell } else { Style::Url };
        let query = Query::parse(parts.uri.query().unwrap_or_default());
        Ok(Self { caller, query, user_agent, style })
    }
}

fn is_preview(parts: &Parts, user_agent: &str) -> bool {
    let names = ["sec-purpose", "purpose", "x-purpose", "x-moz"];
    let mut purposes = names.into_iter().filter_map(|name| parts.headers.get(name)?.to_str().ok());
    !matches!(parts.method, Method::GET | Method::POST)
        || purposes.any(|purpose| purpose.contains("prefetch") || purpose.contains("preview"))
        || PREVIEWERS.iter().any(|previewer| user_agent.contains(previewer))
}

impl Fetch {
    /// Builds a fetch from a chat message, which A2A sends in place of a URL.
    pub fn of_message(caller: Caller, words: &str, token: Option<&str>) -> Self {
        let user_agent = caller.user_agent().to_ascii_lowercase();
        Self { caller, query: Query::of_message(words, token), user_agent, style: Style::Message }
    }

    fn chosen_timeout(&self) -> Option<u8> {
        let seconds: f64 = self.query.get("wait")?.trim_end_matches('s').parse().ok()?;
        Some((seconds as u8).min(MAX_TIMEOUT))
    }

    pub fn timeout(&self) -> Duration {
        let is_hasty = self.user_agent.contains("google-gemini-cli");
        let default = if is_hasty { SHORT_TIMEOUT } else { DEFAULT_TIMEOUT };
        Duration::from_secs(self.chosen_timeout().unwrap_or(default).into())
    }

    pub fn links(&self) -> Links {
        Links {
            base: self.caller.base.clone(),
            token: self.query.code("token").unwrap_or_default(),
            wait: self.chosen_timeout(),
            style: self.style,
        }
    }
}
