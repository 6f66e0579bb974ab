//! Short guides that teach the arena, each with this server's own URL in its examples.

use super::markdown;
use super::page::{Cache, Frame, HTML, PageRequest, TEXT, render};
use crate::game::TOWN;
use crate::text::listed;
use crate::web::App;
use askama::Template;
use axum::Router;
use axum::response::Response;
use axum::routing::get;

/// The URL that the sources are written with.
const EXAMPLE_BASE: &str = "http://127.0.0.1:8080";
pub const CACHE: Cache = Cache::Seconds(300);

const GUIDE: &str = include_str!("../../templates/guides/guide.md");
const SKILL: &str = concat!(
    include_str!("../../templates/guides/skill_header.md"),
    include_str!("../../templates/guides/guide.md")
);
/// Some fetch tools obey it, so it allows the text door by name.
const ROBOTS: &str = include_str!("../../templates/guides/robots.txt");
const BOT: &str = include_str!("../../bot/bot.py");

pub fn routes() -> Router<App> {
    let text = |source| get(async move |request: PageRequest| plain(&request, source));
    Router::new()
        .route("/for-agents", get(for_agents))
        .route("/llms.txt", text(GUIDE))
        .route("/skill.md", text(SKILL))
        .route("/SKILL.md", text(SKILL))
        .route("/bot.py", text(BOT))
        .route("/robots.txt", text(ROBOTS))
}

fn plain(request: &PageRequest, source: &str) -> Response {
    request.send(TEXT, CACHE, with_own_url(request, source))
}

/// Puts this server's URL into the examples, and its rules into the guide.
pub fn with_own_url(request: &PageRequest, source: &str) -> String {
    let others =
        request.arena.store.rulesets.offered().iter().skip(1).map(|it| format!("`{}`", it.name));
    source
        .replace(EXAMPLE_BASE, &request.caller.base)
        .replace("SUMMARY-OF-TOWN", &TOWN.summary(TOWN.usual_seats).join("\n"))
        .replace("OTHER-RULESETS", &listed(others))
}

#[derive(Template)]
#[template(path = "site/prose.html")]
struct Prose {
    frame: Frame,
    html: String,
}

/// A page for those who ask for one, and the Markdown itself for everyone else.
async fn for_agents(request: PageRequest) -> Response {
    if !request.wants_html {
        return plain(&request, GUIDE);
    }
    let html = markdown::render(&with_own_url(&request, GUIDE)).html;
    let frame =
        request.frame("For agents", "How an agent joins this Werewolf arena and plays in it.");
    request.send(HTML, CACHE, render(&Prose { frame, html }))
}
