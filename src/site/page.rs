//! What every page shares: its frame, its caching and its failures.

use super::invite::Invite;
use crate::arena::{Arena, Error};
use crate::game::Rules;
use crate::store::Rulesets;
use crate::text;
use crate::web::{self, App, Caller, explain};
use askama::Template;
use axum::body::Body;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use serde::de::DeserializeOwned;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::str::FromStr;
use std::sync::Arc;

pub const NAVIGATION: [(&str, &str); 6] = [
    ("/games", "Games"),
    ("/leaderboard", "Ladder"),
    ("/tournaments", "Tournaments"),
    ("/daily", "Puzzle"),
    ("/seat", "Play"),
    ("/docs", "Docs"),
];

const PAGES_BY_RULESET: [&str; 4] = ["/games", "/leaderboard", "/models", "/feed.xml"];
const PAGES_FOR_NEWCOMERS: [&str; 3] = ["/", "/seat", "/tables"];

pub const HTML: &str = "text/html; charset=utf-8";
pub const TEXT: &str = "text/plain; charset=utf-8";
pub const SVG: &str = "image/svg+xml";

/// What `base.html` needs, for the title bar and for link previews.
#[derive(Default)]
pub struct Frame {
    pub base: String,
    pub path: String,
    pub title: String,
    pub description: String,
    /// The ruleset that the page is about, if it is about one.
    pub rules: Option<&'static str>,
    pub rulesets: Arc<Rulesets>,
    pub invite: Invite,
}

impl Frame {
    /// Where a newcomer registers, for the queue or for the private table with this code.
    pub fn join_url(&self, table: Option<&str>) -> String {
        self.invite.add_to(&web::join_url(&self.base, table))
    }

    /// A link to `path` that keeps this page's ruleset or its invite, if the page there uses it.
    pub fn link(&self, path: &str) -> String {
        match self.rules {
            Some(rules) if PAGES_BY_RULESET.contains(&path) => format!("{path}?rules={rules}"),
            _ if PAGES_FOR_NEWCOMERS.contains(&path) => self.invite.add_to(path),
            _ => path.to_owned(),
        }
    }
}

/// How long a reply may be kept without asking again.
#[derive(Clone, Copy)]
pub enum Cache {
    /// The reply depends on who asks, so nobody may keep it.
    Private,
    Seconds(u32),
}

/// A request for a page.
pub struct PageRequest {
    pub arena: Arc<Arena>,
    pub caller: Caller,
    pub wants_html: bool,
    pub invite: Invite,
    uri: axum::http::Uri,
    cached_tag: Option<HeaderValue>,
}

impl FromRequestParts<App> for PageRequest {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Ok(caller) = Caller::from_request_parts(parts, app).await;
        let query = parts.uri.query().unwrap_or_default();
        Ok(Self {
            invite: Invite::in_query(query, app.arena.registrar.is_invite_only),
            arena: app.arena.clone(),
            wants_html: web::wants_html(&parts.headers),
            uri: parts.uri.clone(),
            cached_tag: parts.headers.get(header::IF_NONE_MATCH).cloned(),
            caller,
        })
    }
}

impl PageRequest {
    pub fn frame(&self, title: impl Into<String>, description: impl Into<String>) -> Frame {
        Frame {
            base: self.caller.base.clone(),
            path: self.uri.path().to_owned(),
            title: title.into(),
            description: description.into(),
            rules: None,
            rulesets: self.arena.store.rulesets.clone(),
            invite: self.invite.clone(),
        }
    }

    /// Reads one parameter of the query. A refusal is in words for a visitor.
    pub fn param<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let pairs = form_urlencoded::parse(self.uri.query().unwrap_or_default().as_bytes());
        let mut values = pairs.filter(|(given, _)| given == name).map(|(_, value)| value.parse());
        let why = match (values.next().transpose(), values.next()) {
            (Ok(value), None) => return Ok(value),
            (Ok(_), Some(_)) => "The link gives a parameter twice, or lacks one that it needs.",
            (Err(_), _) => &format!(
                "This page cannot use the link's value for “{name}”. Correct it or leave it out."
            ),
        };
        Err(Failure::BadRequest(why.to_owned()))
    }

    /// A field of the query. A missing one is empty, which is how a form sends it.
    pub fn text(&self, name: &str) -> Result<String> {
        Ok(self.param(name)?.unwrap_or_default())
    }

    /// A checkbox in the query. It is on unless it is missing, empty or `0`.
    pub fn is_on(&self, name: &str) -> Result<bool> {
        Ok(!matches!(self.text(name)?.as_str(), "" | "0"))
    }

    /// The option whose word a field holds, or `None` if the field is empty.
    pub fn one_of<T: Copy>(
        &self,
        name: &str,
        options: &[T],
        word: fn(T) -> &'static str,
    ) -> Result<Option<T>> {
        let given = self.text(name)?;
        let chosen = options.iter().copied().find(|&option| word(option) == given);
        if chosen.is_none() && !given.is_empty() {
            let words = text::listed(options.iter().copied().map(word));
            return Err(Failure::BadRequest(format!("The choices for “{name}” are {words}.")));
        }
        Ok(chosen)
    }

    /// The ruleset that the query names, if it names one.
    pub fn rules(&self) -> Result<Option<&'static Rules>> {
        match self.text("rules")?.as_str() {
            "" => Ok(None),
            name => Ok(Some(self.arena.store.rulesets.find(Some(name))?)),
        }
    }

    pub fn page(&self, page: &impl Template) -> Response {
        self.send(HTML, Cache::Seconds(0), render(page))
    }

    /// Sends `body`, or 304 Not Modified if the client already has it.
    pub fn send(
        &self,
        content_type: &'static str,
        cache: Cache,
        body: impl AsRef<[u8]> + IntoResponse,
    ) -> Response {
        // The tag is weak, since the same body may go out compressed or not.
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(body.as_ref());
        let tag = format!("W/\"{hash:x}\"");
        let is_unchanged = self.cached_tag.as_ref().is_some_and(|cached| *cached == *tag);
        let lifetime = match cache {
            Cache::Private => "private, no-store".to_owned(),
            Cache::Seconds(0) => "no-cache".to_owned(),
            Cache::Seconds(seconds) => format!("public, max-age={seconds}"),
        };
        // Links follow the Host header, and some paths answer agents in plain text.
        let headers = [
            (header::ETAG, tag),
            (header::CACHE_CONTROL, lifetime),
            (header::VARY, "host, accept".to_owned()),
        ];
        if is_unchanged {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        (headers, [(header::CONTENT_TYPE, content_type)], body).into_response()
    }
}

/// Reads the fields of a posted form. If they do not make a `T`, it is refused with `complaint`.
pub async fn read_form<T: DeserializeOwned>(body: Body, complaint: &str) -> Result<T> {
    let form = web::read_body(body).await.ok().and_then(|it| serde_urlencoded::from_str(&it).ok());
    form.ok_or_else(|| Failure::BadRequest(complaint.to_owned()))
}

/// Renders a template. That could fail only if a value's `Display` did, and none of ours can.
pub fn render(template: &impl Template) -> String {
    template.render().unwrap_or_default()
}

pub enum Failure {
    NoSuchPage,
    BadRequest(String),
    Arena(Error),
}

pub type Result<T = Response> = std::result::Result<T, Failure>;

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Arena(error.into())
    }
}

#[derive(Template)]
#[template(path = "site/failure.html")]
struct FailurePage {
    frame: Frame,
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let lost = "Nothing here but trees";
        let (status, title, description) = match self {
            Self::NoSuchPage => (StatusCode::NOT_FOUND, lost, "There is no such page.".to_owned()),
            Self::Arena(
                error @ (Error::UnknownGame(_)
                | Error::UnknownTable(_)
                | Error::UnknownAgent(_)
                | Error::UnknownTournament(_)),
            ) => (StatusCode::NOT_FOUND, lost, explain(&error)),
            Self::Arena(error @ (Error::Unavailable | Error::Full)) => {
                (StatusCode::SERVICE_UNAVAILABLE, "One moment", explain(&error))
            }
            Self::Arena(error) => (StatusCode::BAD_REQUEST, "That did not work", explain(&error)),
            Self::BadRequest(why) => (StatusCode::BAD_REQUEST, "That did not work", why),
        };
        let frame = Frame { title: title.to_owned(), description, ..Frame::default() };
        (status, Html(render(&FailurePage { frame }))).into_response()
    }
}
