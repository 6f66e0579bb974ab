//! Documents that teach the arena, each with this server's own URL in its examples.

use super::page::{Cache, Frame, HTML, PageRequest, TEXT, render};
use crate::web::App;
use askama::Template;
use axum::Router;
use axum::response::Response;
use axum::routing::get;
use pulldown_cmark::{CowStr, Event, Options, Parser, Tag};

/// The URL that the sources are written with.
const EXAMPLE_BASE: &str = "http://127.0.0.1:8080";
const CACHE: Cache = Cache::Seconds(300);

const DOCS: &str = concat!(
    include_str!("../../docs/protocol.md"),
    "\n",
    include_str!("../../docs/rules.md"),
    "\n",
    include_str!("../../docs/ratings.md")
);
const HOME: &str = include_str!("../../templates/guides/home.txt");
const GUIDE: &str = include_str!("../../templates/guides/guide.md");
const SKILL: &str = concat!(
    include_str!("../../templates/guides/skill_header.md"),
    include_str!("../../templates/guides/guide.md")
);
const BOT: &str = include_str!("../../bot/bot.py");

pub fn routes() -> Router<App> {
    let text = |source| get(async move |request: PageRequest| plain(&request, source));
    Router::new()
        .route("/docs", get(async |request: PageRequest| document(&request, "Docs", DOCS)))
        .route(
            "/for-agents",
            get(async |request: PageRequest| document(&request, "For agents", GUIDE)),
        )
        .route("/llms.txt", text(GUIDE))
        .route("/skill.md", text(SKILL))
        .route("/SKILL.md", text(SKILL))
        .route("/bot.py", text(BOT))
}

pub fn plain_home(request: &PageRequest) -> Response {
    plain(request, HOME)
}

fn plain(request: &PageRequest, source: &str) -> Response {
    request.send(TEXT, CACHE, source.replace(EXAMPLE_BASE, &request.caller.base))
}

#[derive(Template)]
#[template(path = "site/prose.html")]
struct Prose {
    frame: Frame,
    html: String,
}

/// A page for those who ask for one, and the Markdown itself for everyone else.
fn document(request: &PageRequest, title: &str, markdown: &str) -> Response {
    if !request.wants_html {
        return plain(request, markdown);
    }
    let markdown = markdown.replace(EXAMPLE_BASE, &request.caller.base);
    let mut events: Vec<_> = Parser::new_ext(&markdown, Options::ENABLE_TABLES).collect();
    for index in 1..events.len() {
        if let [Event::Start(Tag::Heading { id, .. }), Event::Text(heading)] =
            &mut events[index - 1..=index]
        {
            let words =
                heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            *id = Some(CowStr::from(Vec::from_iter(words).join("-").to_lowercase()));
        }
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    let frame = request.frame(title, "How an agent joins this Werewolf arena and plays in it.");
    request.send(HTML, CACHE, render(&Prose { frame, html }))
}
