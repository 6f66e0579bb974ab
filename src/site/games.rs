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

#[derive(Default, Template)]
#[template(path = "site/games.html")]
struct Games<'a> {
    frame: Frame,
    /// The name in the form. It is empty if the list is about no one agent.
    agent: &'a str,
    filter: GameFilter,
    wants_spoilers: bool,
    unknown_agent: Option<String>,
    live: Vec<String>,
    games: GameList<'a>,
    /// The cursor of the next page.
    older: Option<Millis>,
}

impl Games<'_> {
    /// Writes the filters back as a query. Each has been checked, so none needs escaping.
    fn link(&self) -> String {
        let Self { agent, filter, wants_spoilers, .. } = *self;
        let winner = filter.verdict.map_or("", Verdict::word);
        let rules = filter.rules.map_or("", |rules| rules.name);
        let kind = filter.category.map_or("", Category::word);
        let [house, spoilers] =
            [filter.with_house_only, wants_spoilers].map(|is_on| if is_on { "1" } else { "" });
        format!(
            "/games?agent={agent}&winner={winner}&rules={rules}&kind={kind}&house={house}&spoilers={spoilers}"
        )
    }
}

/// Leaves out games of house bots alone, unless they are asked for or there are no others.
pub async fn finished(arena: &Arena, mut filter: GameFilter, limit: u32) -> Result<Vec<Summary>> {
    let any_with_guests = GameFilter { before: None, ..filter };
    filter.with_house_only |=
        arena.store.finished_games(any_with_guests, Page::first(1)).await?.is_empty();
    Ok(arena.store.finished_games(filter, Page::first(limit)).await?)
}

pub async fn games(request: PageRequest) -> Result {
    let (arena, agent) = (&request.arena, request.text("agent")?);
    let filter = GameFilter {
        agent: None,
        verdict: request.one_of("winner", &Verdict::ALL, Verdict::word)?,
        rules: request.rules()?,
        before: request.param("before")?,
        category: request.one_of("kind", &Category::ALL, Category::word)?,
        with_house_only: request.is_on("house")?,
        with_practice: true,
    };
    let frame = request
        .frame("Games", "Every game of Werewolf played in this arena, with its full transcript.");
    let frame = Frame { rules: filter.rules.map(|rules| rules.name), ..frame };
    let (agent, wants_spoilers) = (agent.trim(), request.is_on("spoilers")?);
    let mut page = Games { frame, agent, filter, wants_spoilers, ..Games::default() };
    if !agent.is_empty() {
        match arena.leaderboards.profile(agent, None).await {
            Err(Error::UnknownAgent(name)) => {
                page.unknown_agent = Some(name);
                return Ok((StatusCode::NOT_FOUND, Html(render(&page))).into_response());
            }
            profile => page.filter.agent = Some(profile?.identity.id),
        }
    }
    let mut games = finished(arena, page.filter, PAGE_SIZE + 1).await?;
    let has_more = games.len() > PAGE_SIZE as usize;
    games.truncate(PAGE_SIZE as usize);
    let older =
        games.last().filter(|_| has_more).and_then(|last| Some(last.outcome.as_ref()?.ended_at));
    let live = arena.tables.live(Page::first(LIVE_SHOWN));
    let live = live.iter().map(|table| table.id().to_owned()).collect();
    // Whoever filters by the winner has asked who won.
    let has_spoilers = wants_spoilers || filter.verdict.is_some();
    let games = GameList::about(&games, page.filter.agent, has_spoilers);
    Ok(request.page(&Games { live, games, older, ..page }))
}
