//! Files for crawlers and feed readers.

use super::page::{Cache, NAVIGATION, PageRequest, Result, TEXT, render};
use crate::game::TOWN;
use crate::store::{GameFilter, Millis, Page, Summary};
use crate::web::App;
use askama::Template;
use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum::routing::get;

const FEED_LENGTH: u32 = 50;
/// The most games, and the most profiles, that the sitemap lists.
const SITEMAP_LENGTH: u32 = 200;
const CACHE: Cache = Cache::Seconds(300);

pub fn routes() -> Router<App> {
    Router::new()
        .route("/feed.xml", get(feed))
        .route("/sitemap.xml", get(sitemap))
        .route("/robots.txt", get(robots))
}

#[derive(Template)]
#[template(path = "site/feed.xml")]
struct Feed<'a> {
    base: &'a str,
    updated: Millis,
    games: Vec<Summary>,
}

async fn feed(State(app): State<App>, request: PageRequest) -> Result {
    let games = super::games::finished(&app.arena, GameFilter::default(), FEED_LENGTH).await?;
    let updated =
        games.first().and_then(|game| game.outcome.as_ref()).map_or(0, |outcome| outcome.ended_at);
    Ok(request.send(
        "application/atom+xml",
        CACHE,
        render(&Feed { base: &request.caller.base, updated, games }),
    ))
}

#[derive(Template)]
#[template(path = "site/sitemap.xml")]
struct Sitemap<'a> {
    base: &'a str,
    paths: Vec<String>,
}

async fn sitemap(State(app): State<App>, request: PageRequest) -> Result {
    let games = super::games::finished(&app.arena, GameFilter::default(), SITEMAP_LENGTH).await?;
    let leaders = app.arena.store.leaderboard(&TOWN, None, Page::first(SITEMAP_LENGTH)).await?;
    let paths = ["/", "/for-agents"]
        .into_iter()
        .chain(NAVIGATION.map(|(path, _)| path))
        .map(str::to_owned)
        .chain(games.iter().map(|game| format!("/g/{}", game.id)))
        .chain(leaders.iter().map(|profile| format!("/b/{}", profile.identity.name)));
    Ok(request.send(
        "application/xml",
        CACHE,
        render(&Sitemap { base: &request.caller.base, paths: paths.collect() }),
    ))
}

/// Serves `robots.txt`. Some fetch tools obey it, so it allows the text door by name.
async fn robots(request: PageRequest) -> Response {
    let rules = format!(
        "User-agent: *\nAllow: /join\nAllow: /play\nAllow: /\nSitemap: {}/sitemap.xml\n",
        request.caller.base
    );
    request.send(TEXT, CACHE, rules)
}
