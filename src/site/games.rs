//! `/games`: finished games, filtered and paged.

use super::game_list::GameList;
use super::page::{Frame, PageRequest, Result, render};
use crate::arena::{Arena, Error};
use crate::store::{Category, GameFilter, Millis, Page, Summary, Verdict};
use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};

const PAGE_SIZE: u32 = 25;
const LIVE_SHOWN: u32 = 8;

/// The form's fields as they were sent. An empty one is no filter.
#[derive(Default)]
struct Query {
    agent: String,
    winner: String,
    rules: String,
    kind: String,
    house: bool,
    spoilers: bool,
    before: Option<Millis>,
}

impl Query {
    fn of(request: &PageRequest) -> Result<Self> {
        Ok(Self {
            agent: request.text("agent")?,
            winner: request.text("winner")?,
            rules: request.text("rules")?,
            kind: request.text("kind")?,
            house: request.is_on("house")?,
            spoilers: request.is_on("spoilers")?,
            before: request.param("before")?,
        })
    }

    /// Writes the filters back as a query. Each has been checked, so none needs escaping.
    fn link(&self) -> String {
        let Self { agent, winner, rules, kind, house, spoilers, .. } = self;
        let [agent, rules] = [agent, rules].map(|name| name.trim());
        let [house, spoilers] = [house, spoilers].map(|&is_on| if is_on { "1" } else { "" });
        format!(
            "/games?agent={agent}&winner={winner}&rules={rules}&kind={kind}&house={house}&spoilers={spoilers}"
        )
    }
}

#[derive(Default, Template)]
#[template(path = "site/games.html")]
struct Games<'a> {
    frame: Frame,
    query: Query,
    unknown_agent: Option<String>,
    live: Vec<String>,
    games: GameList<'a>,
    /// The cursor of the next page.
    older: Option<Millis>,
}

/// Leaves out games of house bots alone, unless they are asked for or there are no others.
pub async fn finished(arena: &Arena, mut filter: GameFilter, limit: u32) -> Result<Vec<Summary>> {
    let any_with_guests = GameFilter { before: None, ..filter };
    filter.with_house_only |=
        arena.store.finished_games(any_with_guests, Page::first(1)).await?.is_empty();
    Ok(arena.store.finished_games(filter, Page::first(limit)).await?)
}

pub async fn games(request: PageRequest) -> Result {
    let query = Query::of(&request)?;
    let frame = request
        .frame("Games", "Every game of Werewolf played in this arena, with its full transcript.");
    let agent = match query.agent.trim() {
        "" => None,
        name => match request.arena.leaderboards.usual_profile(name).await {
            Err(Error::UnknownAgent(name)) => {
                let page = Games { frame, query, unknown_agent: Some(name), ..Games::default() };
                return Ok((StatusCode::NOT_FOUND, Html(render(&page))).into_response());
            }
            profile => Some(profile?.identity.id),
        },
    };
    let filter = GameFilter {
        agent,
        verdict: request.one_of("winner", &Verdict::ALL, Verdict::word)?,
        rules: request.rules()?,
        before: query.before,
        category: request.one_of("kind", &Category::ALL, Category::word)?,
        with_house_only: query.house,
        with_practice: true,
    };
    let mut games = finished(&request.arena, filter, PAGE_SIZE + 1).await?;
    let has_more = games.len() > PAGE_SIZE as usize;
    games.truncate(PAGE_SIZE as usize);
    let older =
        games.last().filter(|_| has_more).and_then(|last| Some(last.outcome.as_ref()?.ended_at));
    let live = request.arena.tables.live(Page::first(LIVE_SHOWN));
    let live = live.iter().map(|table| table.id().to_owned()).collect();
    // Whoever filters by the winner has asked who won.
    let has_spoilers = query.spoilers || filter.verdict.is_some();
    let games = GameList::about(&games, filter.agent, has_spoilers);
    let frame = Frame { rules: filter.rules.map(|rules| rules.name), ..frame };
    Ok(request.page(&Games { frame, query, unknown_agent: None, live, games, older }))
}
