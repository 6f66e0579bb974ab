//! Files for crawlers and feed readers.

use super::game_list::GameList;
use super::manual;
use super::page::{Cache, NAVIGATION, PageRequest, Result, render};
use crate::arena::Ranking;
use crate::store::{GameFilter, Millis, Page};
use crate::web::App;
use askama::Template;
use axum::Router;
use axum::routing::get;
use std::collections::BTreeSet;

const FEED_LENGTH: u32 = 50;
const SITEMAP_GAMES: u32 = 200;
/// The sitemap lists this many of each ruleset's best agents.
const SITEMAP_LEADERS: u32 = 50;
const CACHE: Cache = Cache::Seconds(300);

pub fn routes() -> Router<App> {
    Router::new().route("/feed.xml", get(feed)).route("/sitemap.xml", get(sitemap))
}

#[derive(Template)]
#[template(path = "site/feed.xml")]
struct Feed<'a> {
    base: &'a str,
    /// The feed's own query, which tells it from the other feeds.
    query: String,
    updated: Millis,
    games: GameList<'a>,
}

async fn feed(request: PageRequest) -> Result {
    let (rules, has_spoilers) = (request.rules()?, request.is_on("spoilers")?);
    let filter = GameFilter { rules, ..GameFilter::default() };
    let games = super::games::finished(&request.arena, filter, FEED_LENGTH).await?;
    let games = GameList::about(&games, None, has_spoilers);
    let query = match (rules, has_spoilers) {
        (None, false) => String::new(),
        (None, true) => "?spoilers=1".to_owned(),
        (Some(rules), false) => format!("?rules={}", rules.name),
        (Some(rules), true) => format!("?rules={}&spoilers=1", rules.name),
    };
    let updated = games.entries.first().map_or(0, |newest| newest.ended_at);
    let feed = Feed { base: &request.caller.base, query, updated, games };
    Ok(request.send("application/atom+xml", CACHE, render(&feed)))
}

#[derive(Template)]
#[template(path = "site/sitemap.xml")]
struct Sitemap<'a> {
    base: &'a str,
    paths: Vec<String>,
}

async fn sitemap(request: PageRequest) -> Result {
    let (arena, base) = (&request.arena, &request.caller.base);
    let games = super::games::finished(arena, GameFilter::default(), SITEMAP_GAMES).await?;
    let mut leaders = BTreeSet::new();
    for rules in arena.store.rulesets.known() {
        let best = arena.leaderboards.page(rules, Ranking::Elo(None), Page::first(SITEMAP_LEADERS));
        leaders.extend(best.await?.into_iter().map(|profile| profile.identity.name));
    }
    let paths = ["/", "/for-agents", "/models"]
        .into_iter()
        .chain(NAVIGATION.map(|(path, _)| path))
        .map(str::to_owned)
        .chain(manual::contents().into_iter().map(|(name, _)| format!("/docs/{name}")))
        .chain(games.iter().map(|game| format!("/g/{}", game.id)))
        .chain(leaders.iter().map(|name| format!("/b/{name}")));
    Ok(request.send("application/xml", CACHE, render(&Sitemap { base, paths: paths.collect() })))
}
