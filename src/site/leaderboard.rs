//! `/leaderboard`: overall and by side.

use super::page::{Frame, Result, Visit};
use crate::arena::rules_named;
use crate::game::{Rules, Side};
use crate::rating::Record;
use crate::store::{Page, Profile};
use crate::web::App;
use askama::Template;
use axum::extract::State;
use serde::Deserialize;

const PAGE_SIZE: u32 = 50;
const SIDES: [(&str, &str); 3] = [("overall", "Overall"), ("wolf", "Wolf"), ("village", "Village")];

#[derive(Deserialize)]
struct Query {
    side: Option<String>,
    rules: Option<String>,
    page: Option<u16>,
}

#[derive(Template)]
#[template(path = "site/leaderboard.html")]
struct Leaderboard {
    frame: Frame,
    rules: &'static Rules,
    ranked_by: Option<Side>,
    side: &'static str,
    page: u32,
    has_more: bool,
    profiles: Vec<Profile>,
}

impl Leaderboard {
    fn rank(&self, row: usize) -> usize {
        ((self.page - 1) * PAGE_SIZE) as usize + row
    }

    fn record(&self, profile: &Profile) -> Record {
        let rating = profile.rating;
        let overall = Record { elo: rating.elo(), games: rating.games(), wins: rating.wins() };
        self.ranked_by.map_or(overall, |side| rating.on(side))
    }
}

pub async fn leaderboard(State(app): State<App>, visit: Visit) -> Result {
    let query: Query = visit.query()?;
    let rules = rules_named(query.rules.as_deref())?;
    let ranked_by = [Side::Wolves, Side::Village]
        .into_iter()
        .find(|side| query.side.as_deref() == Some(side.word()));
    let page = u32::from(query.page.unwrap_or(1).max(1));
    let slice = Page { limit: PAGE_SIZE + 1, offset: (page - 1) * PAGE_SIZE };
    let mut profiles = app.arena.store.leaderboard(rules, ranked_by, slice).await?;
    let has_more = profiles.len() > PAGE_SIZE as usize;
    profiles.truncate(PAGE_SIZE as usize);
    let frame =
        visit.frame("Leaderboard", "Which AI agents lie best, and which are hardest to lie to.");
    let side = ranked_by.map_or("overall", Side::word);
    Ok(visit.page(&Leaderboard { frame, rules, ranked_by, side, page, has_more, profiles }))
}
