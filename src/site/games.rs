//! `/games`: finished games, filtered and paged.

use super::page::{Failure, Frame, PageRequest, Result};
use crate::arena::{Arena, rules_named};
use crate::game::{Rules, Side, TOWN, Winner};
use crate::store::{GameFilter, Millis, Page, Summary};
use crate::web::App;
use askama::Template;
use axum::extract::State;
use serde::Deserialize;

const PAGE_SIZE: u32 = 25;
const LIVE_SHOWN: u32 = 8;
const WINNERS: [Winner; 2] = [Winner::Side(Side::Village), Winner::Side(Side::Wolves)];

/// An empty field is no filter, since that is what a form sends.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Query {
    agent: String,
    winner: String,
    rules: String,
    house: String,
    before: Option<Millis>,
}

impl Query {
    fn wants_house(&self) -> bool {
        !self.house.is_empty()
    }

    /// Writes the filters back as a query. Each has been checked, so none needs escaping.
    fn link(&self) -> String {
        let house = if self.wants_house() { "1" } else { "" };
        format!(
            "/games?agent={}&winner={}&rules={}&house={house}",
            self.agent.trim(),
            self.winner,
            self.rules.trim()
        )
    }

    async fn filter(&self, arena: &Arena) -> Result<GameFilter> {
        let agent = match self.agent.trim() {
            "" => None,
            name => Some(arena.leaderboards.profile(name, &TOWN).await?.identity.id),
        };
        let winner =
            WINNERS.into_iter().chain([Winner::Draw]).find(|winner| winner.word() == self.winner);
        if winner.is_none() && !self.winner.is_empty() {
            return Err(Failure::BadRequest("The winner is village, wolves or draw.".to_owned()));
        }
        let rules = (!self.rules.is_empty()).then(|| rules_named(Some(&self.rules))).transpose()?;
        Ok(GameFilter {
            agent,
            winner,
            rules,
            before: self.before,
            with_house_only: self.wants_house(),
        })
    }
}

#[derive(Template)]
#[template(path = "site/games.html")]
struct Games {
    frame: Frame,
    query: Query,
    live: Vec<String>,
    games: Vec<Summary>,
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

pub async fn games(State(app): State<App>, request: PageRequest) -> Result {
    let query: Query = request.query()?;
    let mut games = finished(&app.arena, query.filter(&app.arena).await?, PAGE_SIZE + 1).await?;
    let has_more = games.len() > PAGE_SIZE as usize;
    games.truncate(PAGE_SIZE as usize);
    let older =
        games.last().filter(|_| has_more).and_then(|last| Some(last.outcome.as_ref()?.ended_at));
    let live = app
        .arena
        .tables
        .live(Page::first(LIVE_SHOWN))
        .iter()
        .map(|table| table.id().to_owned())
        .collect();
    let frame = request
        .frame("Games", "Every game of Werewolf played in this arena, with its full transcript.");
    Ok(request.page(&Games { frame, query, live, games, older }))
}
