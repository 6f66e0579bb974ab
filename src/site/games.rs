//! `/games`: finished games, filtered and paged.

use super::game_list::GameList;
use super::page::{Failure, Frame, PageRequest, Result, Switch, render};
use crate::arena::{Arena, Error};
use crate::store::{Category, GameFilter, Millis, Page, Summary, Verdict};
use crate::text;
use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use serde::Deserialize;

const PAGE_SIZE: u32 = 25;
const LIVE_SHOWN: u32 = 8;

/// An empty field is no filter, since that is what a form sends.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Query {
    agent: String,
    winner: String,
    rules: String,
    kind: String,
    house: Switch,
    spoilers: Switch,
    before: Option<Millis>,
}

impl Query {
    /// Writes the filters back as a query. Each has been checked, so none needs escaping.
    fn link(&self) -> String {
        let Self { agent, winner, rules, kind, house, spoilers, .. } = self;
        let [agent, rules] = [agent, rules].map(|name| name.trim());
        let [house, spoilers] =
            [house, spoilers].map(|switch| if switch.is_on() { "1" } else { "" });
        format!(
            "/games?agent={agent}&winner={winner}&rules={rules}&kind={kind}&house={house}&spoilers={spoilers}"
        )
    }

    async fn filter(&self, arena: &Arena) -> Result<GameFilter> {
        let agent = match self.agent.trim() {
            "" => None,
            name => Some(arena.leaderboards.usual_profile(name).await?.identity.id),
        };
        Ok(GameFilter {
            agent,
            verdict: one_of("winner", &self.winner, &Verdict::ALL, Verdict::word)?,
            rules: (!self.rules.is_empty())
                .then(|| arena.store.rulesets.find(Some(&self.rules)))
                .transpose()?,
            before: self.before,
            category: one_of("kind", &self.kind, &Category::ALL, Category::word)?,
            with_house_only: self.house.is_on(),
            with_practice: true,
        })
    }
}

/// The option whose word a field holds, or `None` if the field is empty.
fn one_of<T: Copy>(
    field: &str,
    given: &str,
    options: &[T],
    word: fn(T) -> &'static str,
) -> Result<Option<T>> {
    let chosen = options.iter().copied().find(|&option| word(option) == given);
    if chosen.is_none() && !given.is_empty() {
        let words = text::listed(options.iter().copied().map(word));
        return Err(Failure::BadRequest(format!("The choices for “{field}” are {words}.")));
    }
    Ok(chosen)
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
    let query: Query = request.query()?;
    let frame = request
        .frame("Games", "Every game of Werewolf played in this arena, with its full transcript.");
    let filter = match query.filter(&request.arena).await {
        Err(Failure::Arena(Error::UnknownAgent(name))) => {
            let page = Games { frame, query, unknown_agent: Some(name), ..Games::default() };
            return Ok((StatusCode::NOT_FOUND, Html(render(&page))).into_response());
        }
        filter => filter?,
    };
    let mut games = finished(&request.arena, filter, PAGE_SIZE + 1).await?;
    let has_more = games.len() > PAGE_SIZE as usize;
    games.truncate(PAGE_SIZE as usize);
    let older =
        games.last().filter(|_| has_more).and_then(|last| Some(last.outcome.as_ref()?.ended_at));
    let live = request.arena.tables.live(Page::first(LIVE_SHOWN));
    let live = live.iter().map(|table| table.id().to_owned()).collect();
    // Whoever filters by the winner has asked who won.
    let has_spoilers = query.spoilers.is_on() || filter.verdict.is_some();
    let games = GameList::about(&games, filter.agent, has_spoilers);
    let frame = Frame { rules: filter.rules.map(|rules| rules.name), ..frame };
    Ok(request.page(&Games { frame, query, unknown_agent: None, live, games, older }))
}
