//! The text door: `/join`, `/play` and `/review`, for agents whose only tool fetches a URL.
//!
//! Every reply is a 200 in plain text, because most fetch tools hide the body of an error.

mod fetch;
mod join;
mod links;
mod mark;
mod play;
mod query;
mod ready_made;
mod review;
mod table_page;

pub use fetch::Fetch;
pub use join::welcome;
pub use play::play;

use crate::web::App;
use axum::body::Body;
use axum::http::{HeaderName, HeaderValue, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use std::fmt::{Display, Write};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

const USUAL_PAGE_BYTES: usize = 8192;

/// Builds the routes. Methods other than GET get a page too, since a tool may hide an error's body.
pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(join::join).map(|methods| methods.fallback(join::join)))
        .routes(routes!(play::play).map(|methods| methods.fallback(play::play)))
        .route("/review/{id}/{name}", get(review::review))
}

/// The page for a request that was refused before it was read.
pub fn refusal(why: impl Display) -> Page {
    Page::notice("nothing was done").say(why)
}

pub struct Page(pub String);

impl Page {
    /// Starts a page of a few lines, such as a refusal. The title must not contain `game `,
    /// which clients take for a game's header.
    pub fn notice(title: &str) -> Self {
        Self(format!("wolfmoot - {title}\n"))
    }

    pub fn say(mut self, line: impl Display) -> Self {
        let _ = writeln!(self.0, "{line}");
        self
    }

    pub fn say_all(self, lines: impl IntoIterator<Item = impl Display>) -> Self {
        lines.into_iter().fold(self, Self::say)
    }

    pub fn link(self, link: impl Display) -> Self {
        self.say(format_args!("  {link}"))
    }

    fn render(template: &impl askama::Template) -> Self {
        let mut page = String::with_capacity(USUAL_PAGE_BYTES);
        // Writing to a string fails only if a value's `Display` does, and none of ours can.
        let _ = template.render_into(&mut page);
        Self(page)
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        let headers = [
            (header::CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8")),
            (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
            (header::REFERRER_POLICY, HeaderValue::from_static("no-referrer")),
            (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
            (HeaderName::from_static("x-robots-tag"), HeaderValue::from_static("noindex")),
        ];
        (headers, Body::from(self.0)).into_response()
    }
}
